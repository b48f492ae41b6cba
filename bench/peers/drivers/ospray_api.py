"""The part of OSPRay 3's C API that the driver uses. The numbers are those of OSPEnums.h."""

import ctypes
import os
import sys
from ctypes import byref, c_char_p, c_float, c_int64, c_void_p
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np

from ..scenes.flat import Array

library = ctypes.CDLL(f"{sys.prefix}/lib/libospray.so", ctypes.RTLD_GLOBAL)


class Type(IntEnum):
    BOOL = 250
    UCHAR = 2500
    INT = 4000
    UINT = 4500
    FLOAT = 6000
    BOX1F = 10000
    AFFINE3F = 12003
    Data = 0x8000000 + 100
    Camera = Data + 1
    FrameBuffer = Data + 2
    GeometricModel = Data + 4
    Geometry = Data + 5
    Group = Data + 6
    ImageOperation = Data + 7
    Instance = Data + 8
    Light = Data + 9
    Material = Data + 10
    Renderer = Data + 11
    Texture = Data + 12
    World = Data + 16


class Channel(IntEnum):
    COLOR = 1
    ACCUM = 4
    VARIANCE = 8
    NORMAL = 16
    ALBEDO = 32


@dataclass
class Value:
    """A parameter whose type Python's own does not tell."""

    type: int
    memory: Array


@dataclass
class Handle:
    type: Type
    pointer: c_void_p

    def commit(self, **parameters: Any) -> "Handle":
        """Sets parameters, with `__` in a name for `.`, and leaves out those that are None."""
        for name, value in parameters.items():
            if value is not None:
                typed = _typed(value)
                key = name.replace("__", ".").encode()
                library.ospSetParam(self.pointer, key, typed.type, c_void_p(typed.memory.ctypes.data))
        library.ospCommit(self.pointer)
        return self


def call(name: str, *arguments: Any, returns: Any = c_void_p) -> Any:
    function = getattr(library, name)
    function.restype = returns
    result = function(*(each.pointer if isinstance(each, Handle) else each for each in arguments))
    return c_void_p(result) if returns is c_void_p else result


def _fail(_: int, code: int, message: bytes) -> None:
    if b"Instanced scene is not set" in message:
        return  # Embree 4.4 says this of a moving camera, which OSPRay 3.2 renders correctly all the same
    print(f"OSPRay error {code}: {message.decode()}", file=sys.stderr, flush=True)
    os._exit(1)


_on_error = ctypes.CFUNCTYPE(None, c_void_p, ctypes.c_int, c_char_p)(_fail)


def start(threads: int) -> None:
    for module in (b"cpu", b"denoiser"):
        library.ospLoadModule(module)
    device = call("ospNewDevice", b"cpu")
    library.ospDeviceSetErrorCallback(device, _on_error, None)
    library.ospDeviceSetParam(device, b"numThreads", Type.INT, byref(ctypes.c_int(threads)))
    library.ospDeviceSetParam(device, b"disableMipMapGeneration", Type.BOOL, byref(ctypes.c_int(1)))
    library.ospDeviceCommit(device)
    library.ospSetCurrentDevice(device)


def new(kind: Type, subtype: str | None = None, /, **parameters: Any) -> Handle:
    return Handle(kind, call(f"ospNew{kind.name}", subtype and subtype.encode())).commit(**parameters)


def enum(number: int) -> Value:
    return Value(Type.UINT, np.array(number, "u4"))


def affine(matrix: Array) -> Value:
    return Value(Type.AFFINE3F, np.ascontiguousarray(matrix[:3].T, "f4"))


def data(array: Array, element: int | None = None) -> Handle:
    """A copy of a list or a table of vectors, which lie along the last axis."""
    array = np.ascontiguousarray(array, "f4" if array.dtype.kind == "f" else None)
    if element is None:
        element = {"f": Type.FLOAT, "I": Type.UINT, "B": Type.UCHAR}[array.dtype.char] + array.shape[-1] - 1
    columns, rows, one, packed = (c_int64(n) for n in (array.shape[-2], np.prod(array.shape[:-2], dtype=int), 1, 0))
    memory = c_void_p(array.ctypes.data)
    shared = call("ospNewSharedData", memory, element, columns, packed, rows, packed, one, packed, None, None)
    copy = call("ospNewData", element, columns, rows, one)
    library.ospCopyData(shared, copy, packed, packed, packed)
    library.ospRelease(shared)
    return Handle(Type.Data, copy).commit()


def frame_buffer(width: int, height: int, channels: int) -> Handle:
    rgba32f = 3
    return Handle(Type.FrameBuffer, call("ospNewFrameBuffer", width, height, rgba32f, channels)).commit()


def render_frame(frame: Handle, renderer: Handle, camera: Handle, world: Handle) -> None:
    task_finished = 100000
    future = call("ospRenderFrame", frame, renderer, camera, world)
    library.ospWait(future, task_finished)
    library.ospRelease(future)


def colors(frame: Handle, width: int, height: int) -> Array:
    """RGB, with rows from the bottom."""
    mapped = call("ospMapFrameBuffer", frame, Channel.COLOR, returns=ctypes.POINTER(c_float))
    pixels = np.ctypeslib.as_array(mapped, (height, width, 4))[..., :3].copy()
    library.ospUnmapFrameBuffer(mapped, frame.pointer)
    return pixels


def _typed(value: Any) -> Value:
    if isinstance(value, Value):
        return value
    if isinstance(value, list):
        value = data(np.array([[each.pointer.value] for each in value], "u8"), value[0].type)
    if isinstance(value, Handle):
        return Value(value.type, np.array(value.pointer.value, "u8"))
    if isinstance(value, int):
        return Value(Type.BOOL if isinstance(value, bool) else Type.INT, np.array(value, "i4"))
    vector = np.array(value, "f4")
    return Value(Type.FLOAT + vector.size - 1, vector)
