"""A whole scene."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeVar, Unpack

from . import _core, _jobs
from ._arguments import PathLike, encoded, instance, load_overrides
from ._bitmap import to_picture
from ._keys import Options
from ._material import Material
from ._model import Model
from ._parts import Camera, Environment, Light, Object, Settings
from ._table import NamedList, Vector, to_library

Part = TypeVar("Part", Object, Light)


class Clip(NamedTuple):
    """One of a model's animations. `duration` is in seconds, to its last key."""

    name: str
    duration: float


class Info(NamedTuple):
    """What is in a scene, before any studio is added. `bounds` are the low and the high corner, at `settings.at`."""

    bounds: tuple[Vector, Vector] | None
    triangles: int
    lines: int
    points: int
    shapes: int
    cameras: tuple[str, ...]
    lights: tuple[str, ...]
    clips: tuple[Clip, ...]
    materials: tuple[str, ...]
    variants: tuple[str, ...]


@dataclass(slots=True, eq=False)
class Scene:
    """All that a render needs. Its lists and its dict are ordinary ones; `objects` can also be indexed by name.

    A render takes a snapshot as it starts, so the scene may be edited meanwhile. `copy.deepcopy` is cheap, since the
    copy shares meshes and bitmaps.
    """

    settings: Settings = field(default_factory=Settings)
    camera: Camera = field(default_factory=Camera)
    environment: Environment | None = None
    materials: dict[str, Material] = field(default_factory=dict)
    objects: NamedList[Object] = field(default_factory=NamedList)
    lights: list[Light] = field(default_factory=list)

    def add(self, part: Part) -> Part:
        """Appends an object or a light, and returns it."""
        if isinstance(part, Light):
            self.lights.append(part)
        else:
            self.objects.append(instance("part", part, Object))
        return part

    def info(self) -> Info:
        """Its bounds, counts, cameras, lights, clips, materials and variants."""
        fields = _jobs.run(self._snapshot({}).describe).fields()
        bounds = fields["bounds"] and tuple(map(tuple, fields["bounds"]))
        return Info(**fields | {"bounds": bounds, "clips": tuple(Clip(*clip) for clip in fields["clips"])})

    def _snapshot(self, options: Options) -> _core.Scene:
        changes: dict[str, object] = dict(options)
        if changes.get("environment") is not None:
            changes["environment"] = to_picture("environment", changes["environment"])
        environment = self.environment
        return _core.make_scene(
            instance("scene.settings", self.settings, Settings)._native,
            instance("scene.camera", self.camera, Camera)._native,
            None if environment is None else instance("scene.environment", environment, Environment)._native,
            [
                (encoded("a material's name", name), instance(f"scene.materials[{name!r}]", material, Material)._native)
                for name, material in instance("scene.materials", self.materials, dict).copy().items()
            ],
            [each._snapshot() for each in _items("scene.objects", self.objects, Object)],
            [light._native for light in _items("scene.lights", self.lights, Light)],
            to_library(changes),
        )


def load(
    file: PathLike,
    *,
    up: Literal["x", "y", "z"] | None = None,
    allow: PathLike | Iterable[PathLike] = (),
    **options: Unpack[Options],
) -> Scene:
    """Reads a scene file, or a bare model, which becomes a scene of one object.

    `up` is the axis of a bare model that points up. `allow` is a folder, or several, from which models may read
    textures and buffers that are not beside them. Options, as `render` takes them, win over the file's own.
    A `time` among them also bounds the loading.
    """
    early = load_overrides(allow, up=up, threads=options.get("threads"), time=options.get("time"))
    scene = _from_snapshot(_jobs.run(lambda: _core.load(encoded("file", file), early)))
    return _from_snapshot(scene._snapshot(options)) if options else scene


def _items(name: str, parts: object, kind: type[Part]) -> list[Part]:
    return [instance(f"{name}[{i}]", part, kind) for i, part in enumerate(instance(name, parts, list).copy())]


def _from_snapshot(snapshot: _core.Scene) -> Scene:
    settings, camera, environment, materials, objects, lights = snapshot.parts()
    scene = Scene(
        Settings._of(settings),
        Camera._of(camera),
        None if environment is None else Environment._of(environment),
        {material.name(): Material._of(material) for material in materials},
        NamedList(map(Object._of, objects)),
        list(map(Light._of, lights)),
    )
    models: dict[int, Model] = {}
    for each in scene.objects:
        if native := each._native.keys()["file"]:
            each._model = models.setdefault(native.address(), Model._of(native))
    return scene
