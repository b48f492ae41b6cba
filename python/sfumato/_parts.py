"""The settings, the camera, the sky, objects and lights."""

import os
from collections.abc import Mapping
from typing import Any

from . import _core
from ._arguments import PathLike, instance, wrong
from ._bitmap import Bitmap, to_picture
from ._errors import UsageError
from ._material import Material
from ._model import Model
from ._options import CameraOptions, SettingsOptions
from ._table import Key, Table, Vector


class Settings(SettingsOptions):
    """How a scene is rendered: the `[image]` and `[render]` tables of a scene file. None leaves it to the renderer."""

    _native_type = _core.Settings


class Placed(Table):
    """Metres, seconds and degrees; right-handed, with +Y up. Scale comes first, then rotation, then position."""

    position = Key[Vector]("Where it is at time 0.")
    rotate = Key[Vector | None]("Degrees about X, then Y, then Z, all fixed axes. It displaces `look_at`.")
    scale = Key[Vector]("One number, or three.")
    look_at = Key[Vector | None]("Aims local -Z there, as of time 0. It displaces `rotate`.")
    up = Key[Vector]("Which way is up for `look_at`.")
    velocity = Key[Vector]("Metres a second.")
    spin = Key[Vector]("Degrees a second, about a world axis through `position`.")
    keys = Key[tuple[Mapping[str, Any], ...]]("Dicts of `time` and any of `position`, `rotate`, `scale` and `look_at`.")


class Camera(Placed, CameraOptions):
    """Until a placing key is set they all read as None, and the camera is a model's own or frames the geometry."""

    _native_type = _core.Camera

    focus_distance = Key[float | None]("Metres along the axis. By default, as far as `look_at`.")
    focus_on = Key[str | None]("An object's name. It displaces `focus_distance`.")
    pivot = Key[Vector | None]("A point on a turntable's axis.")


class Environment(Table):
    """Light from infinitely far, as in `Environment(color=1)` or `Environment(file="sky.hdr", rotate=90)`."""

    _native_type = _core.Environment

    color = Key[Vector | None]("The same radiance from everywhere. It displaces `file`.")
    file = Key[Bitmap | None]("A path, an array or a `Bitmap`: equirectangular, with -Z at its centre and +Y on top.")
    strength = Key[float]("Multiplies either.")
    rotate = Key[float]("Degrees about +Y.")

    def update(self, **keys: object) -> None:
        """Sets several keys at once. If one is wrong, none changes."""
        if keys.get("file") is not None:
            keys["file"] = to_picture("file", keys["file"])
        super().update(**keys)


class Light(Placed):
    """A lamp, as in `Light("rectangle", size=2, position=(0, 3, 0), look_at=(0, 0, 0))`. It shines along local -Z."""

    _native_type = _core.Light

    type = Key[str]("rectangle, disk, sphere, point, spot or sun.")
    color = Key[Vector]('One number or three, linear, or "#rrggbb".')
    strength = Key[float]("Radiance of a rectangle, disk or sphere; intensity of a point or spot; a sun's irradiance.")
    visible = Key[bool]("Whether the camera sees it directly.")
    size = Key[tuple[float, float] | None]("Of a rectangle.")
    radius = Key[float | None]("Of a disk or sphere.")
    angle = Key[float | None]("A sun's diameter.")
    cone = Key[tuple[float, float] | None]("Degrees from a spot's axis at which it starts to fade, and is dark.")

    def __init__(self, type: str, **keys: object) -> None:
        super().__init__(type=type, **keys)


class Object(Placed):
    """A model or a shape in its place: `Object(model)`, `Object(file="fox.glb")` or `Object(shape="box", size=2)`.

    As in a scene file, a `file` keeps its own coordinates unless `up_axis` comes with it.
    """

    _native_type = _core.Object
    _model: Model | None = None
    _material: Material | None = None

    name = Key[str | None]("For `focus_on`, the id pass and `scene.objects[name]`.")
    model = Key[Model | None]("It displaces `shape`.")
    shape = Key[str | None]("sphere, plane, box, disk or cylinder, centred on the origin. It displaces `model`.")
    radius = Key[float | None]("Of a sphere, disk or cylinder.")
    height = Key[float | None]("Of a cylinder, along Y.")
    size = Key[tuple[float, ...] | None]("X and Z of a plane, or X, Y and Z of a box.")
    material = Key[Material | str | None]("A `Material`, or a name in `scene.materials`. It replaces a model's own.")
    clip = Key[str | None]("Which of the model's animations plays, by name or number.")
    shadow_catcher = Key[bool]("Whether the camera sees through it, but for the shadows that fall on it.")

    def __init__(self, model: Model | PathLike | None = None, **keys: object) -> None:
        super().__init__(**{"shape": None, **keys}, **({} if model is None else {"model": model}))

    def update(self, **keys: Any) -> None:
        """Sets several keys at once. If one is wrong, none changes."""
        model = _take_model(keys)
        material = keys.get("material", self._material)
        if isinstance(material, Material):
            keys["material"] = None
        elif material is not None and not isinstance(material, str):
            raise wrong("material", "a Material or the name of one", type(material).__name__)
        super().update(**keys)
        self._model = model or (None if keys.get("shape") else self._model)
        self._material = material if isinstance(material, Material) else None

    def _keys(self) -> dict[str, Any]:
        keys = super()._keys()
        del keys["file"]
        return keys | {"model": self._model, "material": self._material or keys["material"]}

    def _snapshot(self) -> tuple[_core.Object, _core.Model | None, _core.Material | None]:
        model, material = self._model, self._material
        return self._native, model._current() if model else None, material._native if material else None


def _take_model(keys: dict[str, Any]) -> Model | None:
    """Leaves the library's own model under the scene file's key."""
    if "model" in keys and "file" in keys:
        raise UsageError("'model' and 'file' cannot both be given")
    name = "model" if "model" in keys else "file"
    if name not in keys:
        return None
    given = keys.pop(name)
    if isinstance(given, str | os.PathLike):
        given = Model(given, up=keys.pop("up_axis", "y"))
    model = None if given is None else instance(name, given, Model)
    keys["file"] = model and model._native
    return model
