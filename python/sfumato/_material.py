"""Materials."""

import os
from collections.abc import Mapping
from pathlib import PurePath
from typing import Any, TypeAlias

import numpy as np

from . import _core
from ._bitmap import Bitmap, to_picture
from ._table import Key, Table, Vector

Texture: TypeAlias = Mapping[str, Any]


class Material(Table):
    """glTF's metallic-roughness model with its extensions, as in `Material(color="#ffd080", metallic=1)`.

    A colour is one number or three, linear, or "#rrggbb". A texture is an array, a `Bitmap`, an image's path, or a
    dict: `{"file": image, "scale": 4, "channel": "g", "factor": 0.5}` or `{"checker": [0.1, 0.9], "scale": 8}`.
    It reads back as a mapping of "file" and "factor".
    """

    _native_type = _core.Material
    _edits = 0

    color = Key[Vector | Texture]("From 0 to 1. It is also multiplied by a mesh's vertex colours.")
    roughness = Key[float | Texture]("0 is a perfect mirror or clear glass.")
    metallic = Key[float | Texture]("1 is metal.")
    specular = Key[float | Texture]("The reflection of what is not metal. 0 leaves a Lambertian surface.")
    specular_color = Key[Vector | Texture]("Tints that reflection.")
    transmission = Key[float | Texture]("1 is glass.")
    ior = Key[float]("The index of refraction.")
    thin = Key[bool]("Makes glass a sheet that does not bend light.")
    attenuation_color = Key[Vector]("What is left of white light after `attenuation_distance` inside solid glass.")
    attenuation_distance = Key[float | None]("Metres; None absorbs nothing.")
    emission = Key[Vector | Texture]("Radiance.")
    emits_from_back = Key[bool]("Whether both sides glow.")
    unlit = Key[bool]("Shows `color`, and reflects nothing.")
    opacity = Key[float | Texture]("0 is not there at all.")
    opacity_cutoff = Key[float | None]("Makes opacity 1 from this value up, and 0 below.")
    normal = Key[Texture | None]("An image of tangent-space normals, with green up.")
    clearcoat = Key[float | Texture]("A layer of varnish.")
    clearcoat_roughness = Key[float | Texture]("The varnish's roughness.")
    clearcoat_normal = Key[Texture | None]("The varnish's normals.")
    sheen = Key[Vector | Texture]("The colour of cloth at grazing angles.")
    sheen_roughness = Key[float | Texture]("How wide the sheen is.")
    anisotropy = Key[float | Texture]("Stretches highlights along the tangent.")
    anisotropy_rotation = Key[float]("Degrees from the tangent toward the bitangent.")
    iridescence = Key[float | Texture]("The strength of a thin film.")
    iridescence_thickness = Key[float | Texture]("The film's thickness, in nanometres.")
    iridescence_ior = Key[float]("The film's index of refraction.")

    @property
    def name(self) -> str:
        """What the file that it came from calls it."""
        return str(self._native.name())

    def update(self, **keys: object) -> None:
        """Sets several keys at once. If one is wrong, none changes."""
        super().update(**{name: _with_picture(name, value) for name, value in keys.items()})
        self._edits += 1


def _with_picture(name: str, value: Any) -> object:
    if isinstance(value, Mapping) and value.get("file") is not None:
        return {**value, "file": to_picture(name, value["file"])}
    is_path = isinstance(value, os.PathLike) or (isinstance(value, str) and PurePath(value).suffix[1:2].isalpha())
    is_array = hasattr(value, "__array__") and np.ndim(value) > 1
    return to_picture(name, value) if is_path or is_array or isinstance(value, Bitmap) else value
