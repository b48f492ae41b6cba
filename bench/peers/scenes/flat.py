"""A scene with nothing left to interpret, from which every peer is fed. Units and axes are the scene file's."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Color = tuple[float, ...]
Image = str  # the name of a file beside the flat scene
BLACK, WHITE = (0.0, 0.0, 0.0), (1.0, 1.0, 1.0)


@dataclass(frozen=True)
class Material:
    """glTF's model. An image replaces the value: sRGB for a colour, and linear grey for a number."""

    color: Color | Image = (0.8, 0.8, 0.8)
    roughness: float | Image = 0.5
    metallic: float | Image = 0
    specular: float = 1
    transmission: float = 0
    ior: float = 1.5
    thin: bool = False
    emission: Color | Image = BLACK
    emits_from_back: bool = True
    normal: Image | None = None
    clearcoat: float | Image = 0
    sheen: Color = BLACK
    sheen_roughness: float = 0

    @property
    def is_matte(self) -> bool:
        return self.specular == 0 and self.metallic == 0


@dataclass
class Mesh:
    material: Material
    poses: Array  # (times, vertices, 3), evenly spaced over the shutter
    triangles: Array
    normals: Array | None = None  # flat without them
    uvs: Array | None = None  # v points up the image

    def moved(self, matrix: Array) -> "Mesh":
        poses = self.poses @ matrix[:3, :3].T + matrix[:3, 3]
        normals = None if self.normals is None else unit(self.normals @ np.linalg.inv(matrix[:3, :3]))
        return Mesh(self.material, poses, self.triangles, normals, self.uvs)


@dataclass
class Sphere:
    material: Material
    centre: Array
    radius: float
    travel: Array  # while the shutter is open


@dataclass
class Crowd:
    """Instances of one model."""

    meshes: list[Mesh]
    matrices: list[Array]


@dataclass
class Light:
    kind: str  # rectangle, sphere, point or sun
    matrix: Array  # rigid; shines along its -Z
    value: Array  # colour times strength, in the scene file's units
    size: tuple[float, ...]  # a rectangle's sides; a sphere's radius; the sun's diameter in degrees


@dataclass
class Camera:
    matrix: Array  # rigid; looks along its -Z
    travel: Array
    half_width: float  # of the view, at a distance of 1
    lens_radius: float
    focus_distance: float


@dataclass
class Scene:
    camera: Camera
    bounces: int
    sky: Array  # radiance: (3,) if it is even, or else an equirectangular map with rows from the top
    meshes: list[Mesh] = field(default_factory=list)
    spheres: list[Sphere] = field(default_factory=list)
    crowds: list[Crowd] = field(default_factory=list)
    lights: list[Light] = field(default_factory=list)


def unit(vectors: Array) -> Array:
    result: Array = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-30)
    return result


def translation(offset: Array) -> Array:
    matrix = np.eye(4)
    matrix[:3, 3] = offset
    return matrix


def joined(meshes: list[Mesh]) -> list[Mesh]:
    """One mesh for each material and set of attributes, which is what the peers trace fastest."""
    groups: dict[object, list[Mesh]] = {}
    for mesh in meshes:
        groups.setdefault((mesh.material, len(mesh.poses), mesh.normals is None, mesh.uvs is None), []).append(mesh)
    return [_concatenated(group) for group in groups.values()]


def _concatenated(meshes: list[Mesh]) -> Mesh:
    def attribute(arrays: list[Array | None]) -> Array | None:
        present = [array for array in arrays if array is not None]
        return np.concatenate(present).astype("f4") if present else None

    starts = np.cumsum([0] + [mesh.poses.shape[1] for mesh in meshes[:-1]])
    return Mesh(
        meshes[0].material,
        np.concatenate([mesh.poses for mesh in meshes], axis=1).astype("f4"),
        np.concatenate([mesh.triangles + start for mesh, start in zip(meshes, starts, strict=True)]).astype("u4"),
        attribute([mesh.normals for mesh in meshes]),
        attribute([mesh.uvs for mesh in meshes]),
    )
