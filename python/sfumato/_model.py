"""Geometry, from files and from arrays."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core, _jobs
from ._arguments import PathLike, encoded, instance, load_overrides, numeric, packed, wrong
from ._material import Material
from ._table import NamedList


class Model:
    """Geometry with its materials and animation. Any number of objects can share one. Only its materials can change.

    `Model(file)` reads glTF, GLB, OBJ, PLY, STL, FBX, COLLADA, 3MF or OFF, and turns the axis `up` to +Y: by default,
    the one that is usual for the format. `allow` is as for `load`. `mesh`, `points` and `lines` copy arrays.
    """

    _native: _core.Model
    _materials: NamedList[Material] | None = None
    _built_from: list[tuple[Material, int]]

    def __init__(
        self, file: PathLike, *, up: Literal["auto", "x", "y", "z"] = "auto", allow: PathLike | Iterable[PathLike] = ()
    ) -> None:
        path = encoded("file", file)
        if path.lower().endswith(b".toml"):
            raise wrong("file", "a model", "a scene file, which sfumato.load reads")
        scene = _jobs.run(lambda: _core.load(path, load_overrides(allow, up=None if up == "auto" else up)))
        *_, objects, _ = scene.parts()
        self._native = objects[0].keys()["file"]

    @classmethod
    def _of(cls, native: _core.Model) -> Self:
        model = cls.__new__(cls)
        model._native = native
        return model

    @classmethod
    def mesh(
        cls,
        positions: ArrayLike,
        triangles: ArrayLike,
        *,
        normals: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        colors: ArrayLike | None = None,
    ) -> Self:
        """Triangles: (n, 3) positions, and (m, 3) indices that run anticlockwise round each triangle's front.

        Without `normals` (n, 3) they are flat. `uvs` (n, 2) start at the top left of a picture. `colors` are (n, 3), or
        (n, 4) with opacity, and linear.
        """
        points = _positions(positions)
        indices = _indices("triangles", triangles, 3, len(points))
        return cls._make(points, indices, normals=normals, uvs=uvs, colors=colors)

    @classmethod
    def points(cls, positions: ArrayLike, *, radius: float | None = None, colors: ArrayLike | None = None) -> Self:
        """A sphere at each of (n, 3) positions. By default they are just large enough to close up into a surface."""
        size = 0 if radius is None else _radius(radius)
        return cls._make(_positions(positions), np.empty((0, 1), np.uint32), colors=colors, radius=size)

    @classmethod
    def lines(cls, positions: ArrayLike, lines: ArrayLike, *, radius: float, colors: ArrayLike | None = None) -> Self:
        """Rods between (n, 3) positions, given by (m, 2) indices."""
        points = _positions(positions)
        return cls._make(points, _indices("lines", lines, 2, len(points)), colors=colors, radius=_radius(radius))

    @classmethod
    def _make(
        cls,
        positions: NDArray[np.float32],
        indices: NDArray[np.uint32],
        *,
        normals: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        radius: float = 0,
    ) -> Self:
        count = len(positions)
        attributes = _attribute("normals", normals, count, 3), _attribute("uvs", uvs, count, 2), _colors(colors, count)
        corners = indices.shape[1]
        return cls._of(_jobs.run(lambda: _core.make_model(corners, indices.ravel(), positions, *attributes, radius)))

    def instances(self, transforms: ArrayLike) -> Self:
        """A new model that is this one many times over, for the memory of one.

        `transforms` are (n, 3) positions, or (n, 4, 4) or (n, 3, 4) matrices that multiply column vectors.
        """
        given = numeric("transforms", transforms, ("n", 3), ("n", 4, 4), ("n", 3, 4))
        if given.ndim == 2:
            given = np.dstack([np.broadcast_to(np.eye(3), (len(given), 3, 3)), given])
        if not np.allclose(given[:, 3:], (0, 0, 0, 1)):
            raise wrong("transforms", "affine, with a last row of 0, 0, 0, 1", "projective or transposed")
        return self._of(self._current().with_copies(packed(given[:, :3], np.float64)))

    @property
    def file(self) -> Path | None:
        """Where it was read from."""
        return Path(self._native.file()) if self._native.file() else None

    @property
    def materials(self) -> NamedList[Material]:
        """Its own materials, by number or name. Edit or replace them, but keep their count."""
        with _jobs.lock:
            if self._materials is None:
                self._materials = NamedList(map(Material._of, self._native.materials()))
                self._built_from = [(material, 0) for material in self._materials]
            return self._materials

    def _current(self) -> _core.Model:
        """The same one for as long as no material changes, which is how a renderer knows it again."""
        if self._materials is None:
            return self._native
        with _jobs.lock:
            state = [(each, instance("model.materials", each, Material)._edits) for each in self._materials]
            if len(state) != len(self._built_from):
                raise wrong("model.materials", f"{len(self._built_from)} long", len(state))
            if state != self._built_from:
                self._native = self._native.with_materials([material._native for material, _ in state])
                self._built_from = state
            return self._native

    def __getstate__(self) -> dict[str, Any]:
        return {"_native": self._current()}

    def __repr__(self) -> str:
        return f"<Model from {self.file or 'arrays'}>"


def _positions(positions: ArrayLike) -> NDArray[np.float32]:
    return packed(numeric("positions", positions, ("n", 3)), np.float32)


def _indices(name: str, value: ArrayLike, corners: int, count: int) -> NDArray[np.uint32]:
    indices = numeric(name, value, ("m", corners))
    if indices.dtype.kind not in "iu":
        raise wrong(name, "integers", indices.dtype)
    if indices.size and not 0 <= indices.min() <= indices.max() < count:
        raise wrong(name, f"indices into the {count} positions", f"from {indices.min()} to {indices.max()}")
    return packed(indices, np.uint32)


def _attribute(name: str, value: ArrayLike | None, count: int, width: int) -> NDArray[np.float32]:
    return packed(np.empty((0, width)) if value is None else numeric(name, value, (count, width)), np.float32)


def _colors(value: ArrayLike | None, count: int) -> NDArray[np.float32]:
    if value is None:
        return np.empty((0, 4), np.float32)
    given = numeric("colors", value, (count, 3), (count, 4))
    if given.size and not 0 <= given.min() <= given.max() <= 1:
        raise wrong("colors", "linear, from 0 to 1", f"from {given.min()} to {given.max()}")
    colors = np.ones((count, 4), np.float32)
    colors[:, : given.shape[1]] = given
    return colors


def _radius(value: float) -> float:
    radius = float(numeric("radius", value, ()))
    if radius <= 0:
        raise wrong("radius", "above 0", radius)
    return radius
