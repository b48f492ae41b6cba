"""Pictures for textures and skies."""

import os
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core, _jobs
from ._arguments import PathLike, encoded, numeric, packed, wrong


class Bitmap:
    """A picture for a texture or a sky, read from a file or copied from an array. It never changes.

    An array is (height, width), or (height, width, channels) with 1 to 4 channels, in rows from the top. uint8 and
    uint16 stand for 0 to 1, and are sRGB where they give a colour. Floats are linear.
    """

    __slots__ = ("_native",)
    _native: _core.Picture

    def __init__(self, source: PathLike | ArrayLike) -> None:
        self._native = to_picture("source", source)

    @classmethod
    def _of(cls, native: _core.Picture) -> Self:
        bitmap = cls.__new__(cls)
        bitmap._native = native
        return bitmap

    @property
    def texels(self) -> NDArray[Any]:
        """A read-only view, at the precision that the picture came in."""
        return self._native.texels()

    def __repr__(self) -> str:
        return f"<Bitmap {self.texels.shape} of {self.texels.dtype}>"


def to_picture(name: str, source: Any) -> _core.Picture:
    if isinstance(source, _core.Picture):
        return source
    if isinstance(source, Bitmap):
        return source._native
    if isinstance(source, str | os.PathLike):
        picture: _core.Picture = _jobs.run(lambda: _core.read_picture(encoded(name, source)))
        return picture

    texels = np.atleast_3d(numeric(name, source, ("height", "width"), ("height", "width", "channels")))
    if not 0 < texels.size < 2**31 or texels.shape[2] > 4:
        raise wrong(name, "a picture with pixels, and 1 to 4 channels last", f"of shape {texels.shape}")
    dtype = texels.dtype.newbyteorder("=")
    if dtype not in (np.uint8, np.uint16, np.float16):
        if dtype.kind in "iu":
            raise wrong(name, "of uint8, uint16 or floats", dtype)
        dtype = np.dtype(np.float32)
    return _core.make_picture(packed(texels, dtype))
