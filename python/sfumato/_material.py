"""Materials."""

import os
from collections.abc import Mapping
from pathlib import PurePath
from typing import Any, TypeAlias

import numpy as np

from ._bitmap import Bitmap, to_picture
from ._keys import MaterialKeys

Texture: TypeAlias = Mapping[str, Any]


class Material(MaterialKeys):
    """glTF's metallic-roughness model with its extensions, as in `Material(color="#ffd080", metallic=1)`.

    A colour is one number or three, linear, or "#rrggbb". A texture is an array, a `Bitmap`, an image's path, or a
    dict: `{"file": image, "scale": 4, "channel": "g", "factor": 0.5}` or `{"checker": [0.1, 0.9], "scale": 8}`.
    It reads back as a mapping of "file" and "factor".
    """

    _edits = 0

    @property
    def name(self) -> str:
        """What the file that it came from calls it."""
        return str(self._native.name())

    def _edit(self, keys: dict[str, Any]) -> None:
        super()._edit({name: _with_picture(name, value) for name, value in keys.items()})
        self._edits += 1


def _with_picture(name: str, value: Any) -> object:
    if isinstance(value, Mapping) and value.get("file") is not None:
        return {**value, "file": to_picture(name, value["file"])}
    is_path = isinstance(value, os.PathLike) or (isinstance(value, str) and PurePath(value).suffix[1:2].isalpha())
    is_array = hasattr(value, "__array__") and np.ndim(value) > 1
    return to_picture(name, value) if is_path or is_array or isinstance(value, Bitmap) else value
