"""Checks of arguments. Each fault names the argument."""

import os
from collections.abc import Iterable
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._errors import UsageError

T = TypeVar("T")
PathLike: TypeAlias = str | os.PathLike[str]


def wrong(name: str, wanted: str, given: object) -> UsageError:
    return UsageError(f"'{name}' must be {wanted}, not {given}")


def instance(name: str, value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise wrong(name, f"of type {kind.__name__}", type(value).__name__)
    return value


def encoded(name: str, value: object) -> bytes:
    """A path or a name, as the library takes it."""
    if not isinstance(value, str | bytes | os.PathLike):
        raise wrong(name, "a string or a path", type(value).__name__)
    try:
        data = value.encode(errors="surrogateescape") if isinstance(value, str) else os.fsencode(value)
    except UnicodeError:
        raise wrong(name, "valid text", ascii(value)) from None
    if b"\0" in data:
        raise wrong(name, "free of null characters", ascii(value))
    return data


def load_overrides(allow: PathLike | Iterable[PathLike], **values: object) -> list[tuple[str, bytes]]:
    """What must be known before any file is read. A value of None is left out."""
    folders = allow if isinstance(allow, Iterable) and not isinstance(allow, str | bytes) else [allow]
    overrides = [("allow", encoded("allow", folder)) for folder in folders]
    return overrides + [(key, encoded(key, str(value))) for key, value in values.items() if value is not None]


def numeric(name: str, value: ArrayLike, *shapes: tuple[int | str, ...]) -> NDArray[Any]:
    """An array of finite numbers, of one of these shapes. A string in a shape stands for any length."""
    try:
        array = np.asarray(value)
    except (TypeError, ValueError, RuntimeError) as fault:
        raise wrong(name, "an array", f"this {type(value).__name__}: {fault}") from None
    if array.dtype.kind not in "biuf":
        raise wrong(name, "an array of numbers", f"of {array.dtype}")
    if not any(_fits(array.shape, shape) for shape in shapes):
        raise wrong(name, "of shape " + " or ".join(str(shape).replace("'", "") for shape in shapes), array.shape)
    if array.dtype.kind == "f" and array.size and not max(-array.min(), array.max()) <= np.finfo(np.float32).max:
        raise wrong(name, "finite in single precision", f"from {array.min()} to {array.max()}")
    return array


def packed(array: ArrayLike, dtype: DTypeLike) -> NDArray[Any]:
    return np.ascontiguousarray(array, dtype)


def _fits(shape: tuple[int, ...], wanted: tuple[int | str, ...]) -> bool:
    return len(shape) == len(wanted) and all(isinstance(w, str) or w == n for n, w in zip(shape, wanted, strict=True))
