"""What a render gives."""

from collections.abc import Iterator
from typing import Any, NamedTuple, TypedDict, cast

import numpy as np
from numpy.typing import NDArray

from . import _core, _jobs
from ._arguments import PathLike, encoded, packed, wrong
from ._errors import UsageError


class MissingPassError(UsageError, KeyError):
    __str__ = UsageError.__str__


class Statistics(TypedDict):
    """`noise` is the estimated RMS error of displayed values, before denoising. `seconds` are by phase."""

    camera_rays: int
    rays: int
    noise: float | None
    denoised: bool
    isa: str
    threads: int
    seconds: dict[str, float]


class Pose(NamedTuple):
    """From the world to OpenCV's camera, which has X to the right, Y down and Z ahead. `matrix` is [R | t], 3 by 4."""

    rvec: NDArray[np.float64]
    tvec: NDArray[np.float64]
    matrix: NDArray[np.float64]


class Calibration(NamedTuple):
    """A frame's camera in OpenCV's terms. The centre of the top left pixel is (0, 0).

    `intrinsics` are fx, fy, cx, cy, and `camera_matrix` the same as 3 by 3; both are None unless the projection is
    perspective. `distortion` is k1, k2, p1, p2, k3. `pose` is at the middle of the shutter, where labels are taken.
    """

    intrinsics: NDArray[np.float64] | None
    camera_matrix: NDArray[np.float64] | None
    distortion: NDArray[np.float64]
    pose: Pose
    pose_at_open: Pose
    pose_at_close: Pose


class Frame:
    """A finished picture, and its passes by name, as in `frame["depth"]`.

    The arrays are the frame's own memory, in rows from the top. They stay valid for as long as they are kept.
    """

    number: int
    """Its place in a sequence; otherwise 0."""
    statistics: Statistics
    """Rays, noise and time."""

    def __init__(self, native: _core.Frame, number: int) -> None:
        self._native = native
        self.number = number
        self.statistics = cast(Statistics, native.statistics())

    @property
    def color(self) -> NDArray[np.float32]:
        """(height, width, 4): linear RGB, with premultiplied alpha."""
        return self._native.color()

    @property
    def complete(self) -> bool:
        """False if `progress` stopped the render."""
        return self._native.complete

    @property
    def id_names(self) -> list[str]:
        """What each number in the `id` pass stands for. The first is "sky"."""
        return self._native.id_names()

    @property
    def calibration(self) -> Calibration:
        """The camera, as OpenCV takes it."""
        intrinsics, distortion, poses = self._native.calibration()
        middle, at_open, at_close = (Pose(*map(np.array, pose)) for pose in poses)
        if intrinsics is None:
            return Calibration(None, None, np.array(distortion), middle, at_open, at_close)
        fx, fy, cx, cy = intrinsics
        matrix = np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]])
        return Calibration(np.array(intrinsics), matrix, np.array(distortion), middle, at_open, at_close)

    def keys(self) -> list[str]:
        """The names of its passes. So `dict(frame)` has them all, and `np.savez(file, **frame)` saves them."""
        return self._native.pass_names()

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys())

    def __getitem__(self, name: str) -> NDArray[Any]:
        """A pass: (height, width) or (height, width, channels), of float32, or of uint32 for `id` and `samples`."""
        return self._native.layer(self._checked(name))

    def displayed(self, name: str | None = None, *, alpha: bool = False) -> NDArray[np.uint8]:
        """The picture, or its pass `sharp` or `noisy`, as a screen shows it: exposed, tone-mapped, in bytes of sRGB.

        It is (height, width, 3), on white; or with `alpha`, (height, width, 4), as a PNG holds it.
        """
        if name not in (None, "sharp", "noisy"):
            raise wrong("name", "'sharp' or 'noisy'", repr(name))
        pixels = packed(self.color if name is None else self[name], np.float32)
        return np.array(_jobs.run(lambda: self._native.develop(pixels, 4 if alpha else 3)).texels())

    def save(self, file: PathLike, name: str | None = None) -> None:
        """Writes the picture, or the pass of this name, in the format of the extension, whole or not at all.

        .png and .jpg are for display. .exr, .pfm and .hdr hold linear radiance, and an EXR has the passes as layers.
        """
        _jobs.run(lambda: self._native.save(encoded("file", file), None if name is None else self._checked(name)))

    def _checked(self, name: str) -> str:
        if not isinstance(name, str) or name not in self.keys():
            raise MissingPassError(f"the frame has no pass {name!r}, only {self.keys()}. Ask for it with passes=[...]")
        return name

    def _repr_png_(self) -> bytes:
        return bytes(_jobs.run(self._native.encode_png).content())

    def __repr__(self) -> str:
        height, width, _ = self.color.shape
        return f"<Frame {width}x{height}{''.join(f', {name}' for name in self)}>"
