"""The settings, the camera, the environment, objects and lights."""

import os
from typing import TYPE_CHECKING, Any

from . import _core
from ._arguments import instance, wrong
from ._bitmap import to_picture
from ._errors import UsageError
from ._keys import CameraKeys, EnvironmentKeys, LightKeys, ObjectKeys, SettingsKeys
from ._material import Material
from ._model import Model
from ._table import Key


class Settings(SettingsKeys):
    """How a scene is rendered: the `[image]` and `[render]` tables of a scene file. None leaves it to the renderer."""


class Camera(CameraKeys):
    """Until a placing key is set they all read as None, and the camera is a model's own or frames the geometry."""


class Environment(EnvironmentKeys):
    """Light from infinitely far, as in `Environment(color=1)` or `Environment(file="sky.hdr", rotate=90)`.

    `file` is a path, an array or a `Bitmap`.
    """

    def _edit(self, keys: dict[str, Any]) -> None:
        if keys.get("file") is not None:
            keys["file"] = to_picture("file", keys["file"])
        super()._edit(keys)


class Light(LightKeys):
    """A lamp, as in `Light("rectangle", size=2, position=(0, 3, 0), look_at=(0, 0, 0))`. It shines along local -Z."""

    if not TYPE_CHECKING:  # the stub has the typed signature

        def __init__(self, type, **keys):
            super().__init__(type=type, **keys)


class Object(ObjectKeys):
    """A model or a shape in its place: `Object(model)`, `Object(file="fox.glb")` or `Object(shape="box", size=2)`.

    As in a scene file, a `file` keeps its own coordinates unless `up_axis` comes with it. `material` is a name
    in `scene.materials`, or a `Material` itself.
    """

    _model: Model | None = None
    _material: Material | None = None

    model = Key[Model | None]("Its geometry, if that is a `Model`. It displaces `shape`.")

    if not TYPE_CHECKING:  # the stub has the typed signature

        def __init__(self, model=None, **keys):
            super().__init__(**{"shape": None, **keys}, **({} if model is None else {"model": model}))

    def _edit(self, keys: dict[str, Any]) -> None:
        model = _take_model(keys)
        material = keys.get("material", self._material)
        if isinstance(material, Material):
            keys["material"] = None
        elif material is not None and not isinstance(material, str):
            raise wrong("material", "a Material or the name of one", type(material).__name__)
        super()._edit(keys)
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
