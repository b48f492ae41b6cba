"""A part of a scene, whose attributes are the keys of its table in a scene file. The library reads and checks them."""

import numbers
import os
from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, SupportsIndex, TypeAlias, TypeVar, overload

import numpy as np

from . import _core
from ._arguments import encoded, wrong
from ._bitmap import Bitmap

T = TypeVar("T")
Vector: TypeAlias = tuple[float, float, float]
MOST_NUMBERS = 16


class Key(Generic[T]):
    """An attribute that reads as T. It takes whatever a scene file could give it, and None for its default."""

    def __init__(self, doc: str) -> None:
        self.__doc__ = doc

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, table: None, owner: type) -> Self: ...
    @overload
    def __get__(self, table: "Table", owner: type) -> T: ...
    def __get__(self, table: "Table | None", owner: type) -> Any:
        return self if table is None else _from_library(table._keys()[self._name])

    def __set__(self, table: "Table", value: object) -> None:
        table.update(**{self._name: value})


class Table:
    _native_type: ClassVar[type]
    _native: Any

    def __init__(self, **keys: object) -> None:
        self._native = self._native_type()
        self.update(**keys)

    @classmethod
    def _of(cls, native: object) -> Self:
        table = cls.__new__(cls)
        table._native = native
        return table

    def update(self, **keys: object) -> None:
        """Sets several keys at once. If one is wrong, none changes."""
        self._edit(keys)

    def _edit(self, keys: dict[str, Any]) -> None:
        self._native.edit(to_library(keys))

    def _keys(self) -> dict[str, Any]:
        keys: dict[str, Any] = self._native.keys()
        return keys

    if not TYPE_CHECKING:  # which would let any name pass

        def __setattr__(self, name: str, value: object) -> None:
            if name.startswith("_"):
                super().__setattr__(name, value)
            else:
                self.update(**{name: value})

    def _given(self) -> dict[str, Any]:
        defaults = self._native_type().keys()
        return {key: value for key, value in self._keys().items() if value != defaults.get(key)}

    def __getstate__(self) -> tuple[dict[str, Any]]:
        return (self._given(),)

    def __setstate__(self, state: tuple[dict[str, Any]]) -> None:
        Table.__init__(self, **state[0])

    def __repr__(self) -> str:
        keys = (f"{key}={_from_library(value)!r}" for key, value in self._given().items() if value is not None)
        return f"{type(self).__name__}({', '.join(keys)})"


class NamedList(list[T]):
    """A list whose items can also be found by their `name`."""

    @overload
    def __getitem__(self, key: SupportsIndex | str) -> T: ...
    @overload
    def __getitem__(self, key: slice) -> list[T]: ...
    def __getitem__(self, key: SupportsIndex | str | slice) -> T | list[T]:
        if not isinstance(key, str):
            return super().__getitem__(key)
        names = [getattr(item, "name", None) for item in self]
        if names.count(key) != 1:
            raise KeyError(f"{names.count(key)} are named {key!r}. The names are {names}")
        return super().__getitem__(names.index(key))


def to_library(keys: Mapping[str, object]) -> dict[bytes, object]:
    return {encoded("a key", name): _plain(name, value) for name, value in keys.items()}


def _plain(name: str, value: Any) -> object:
    """The value in the few types that the module takes."""
    if value is None or isinstance(value, bool | float | _core.Picture | _core.Model):
        return value
    if isinstance(value, str | bytes | os.PathLike):
        return encoded(name, value)
    if isinstance(value, numbers.Integral):
        return int(value) if abs(int(value)) < 2**63 else b"inf"
    if isinstance(value, numbers.Real):
        return float(value)
    if isinstance(value, Mapping):
        return to_library(value)
    if hasattr(value, "__array__"):
        array = np.asarray(value).squeeze()  # OpenCV's vectors are rows or columns
        if array.size > MOST_NUMBERS or array.dtype.kind not in "biufU":
            raise wrong(name, "a few numbers", f"an array of {array.dtype} and shape {array.shape}")
        return _plain(name, array.tolist())
    if isinstance(value, Iterable):
        return [_plain(name, item) for item in value]
    raise wrong(name, "a number, a string, a list or a dict", type(value).__name__)


def _from_library(value: object) -> object:
    """Nothing that this returns can be changed in place, which would leave the scene as it was."""
    if isinstance(value, _core.Picture):
        return Bitmap._of(value)
    if isinstance(value, dict):
        return MappingProxyType({key: _from_library(item) for key, item in value.items()})
    return tuple(map(_from_library, value)) if isinstance(value, tuple) else value
