"""The attributes and keywords that come from the library's table of options. Their types are in the stub."""

from . import _core
from ._table import Key, Table

Options = dict
KEYWORDS = [option for option in _core.options() if option.name not in ("up", "allow")]  # which only `load` takes


class SettingsOptions(Table):
    pass


class CameraOptions(Table):
    pass


def describe(option: _core.Option) -> str:
    choices = f" Choices: {', '.join(option.choices)}." if option.choices else ""
    return option.help + choices + (f" Default: {option.default}." if option.default else "")


def _add_attributes() -> None:
    for option in KEYWORDS:
        if option.table:
            owner = CameraOptions if option.table == "camera" else SettingsOptions
            key = Key[object](describe(option))
            key.__set_name__(owner, option.name)
            setattr(owner, option.name, key)


_add_attributes()
