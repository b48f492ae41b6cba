"""A base class for each part of a scene, with the schema's keys as attributes. tools/stubs.py writes their types."""

from . import _core
from ._table import Key, Table

Options = dict


def _base(part: str) -> type:
    keys = {key.name: Key[object](key.doc) for key in _core.keys_by_part()[part] if key.is_attribute}
    return type(f"{part}Keys", (Table,), {"_native_type": getattr(_core, part), **keys})


SettingsKeys = _base("Settings")
CameraKeys = _base("Camera")
EnvironmentKeys = _base("Environment")
MaterialKeys = _base("Material")
ObjectKeys = _base("Object")
LightKeys = _base("Light")
