"""Writes models and pictures of any size, for the benchmarks to read."""

import json
import math
import struct
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def torus(triangles: float) -> tuple[Array, Array, Array]:
    """Positions, UVs and faces of a rippled ring."""
    rings = max(round(math.sqrt(triangles / 8)), 3)
    u, v = np.meshgrid(np.arange(4 * rings) / (4 * rings), np.arange(rings) / rings, indexing="ij")
    around, across = 2 * np.pi * u, 2 * np.pi * v
    thickness = 0.35 + 0.02 * np.sin(24 * around + 3 * across) + 0.003 * np.sin(190 * around) * np.sin(50 * across)
    reach = 1 + thickness * np.cos(across)
    positions = np.stack([reach * np.cos(around), thickness * np.sin(across), reach * np.sin(around)], -1)
    a = np.arange(u.size, dtype="<u4").reshape(u.shape)
    b, c, d = np.roll(a, -1, 1), np.roll(a, (-1, -1), (0, 1)), np.roll(a, -1, 0)
    faces = np.stack([a, b, c, a, c, d], -1).reshape(-1, 3)
    return positions.reshape(-1, 3).astype("<f4"), np.stack([u, v], -1).reshape(-1, 2).astype("<f4"), faces


def _side_by_side(*columns: Array) -> bytes:
    return np.hstack([np.ascontiguousarray(column).view(np.uint8) for column in columns]).tobytes()


def write_ply(file: Path, positions: Array, faces: Array | None = None, colors: Array | None = None) -> None:
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {len(positions)}"]
    header += [f"property float {name}" for name in "xyz"]
    if colors is not None:
        header += [f"property uchar {name}" for name in ("red", "green", "blue")]
    if faces is not None:
        header += [f"element face {len(faces)}", "property list uchar uint vertex_indices"]
    with file.open("wb") as stream:
        stream.write("\n".join([*header, "end_header\n"]).encode())
        stream.write(positions.tobytes() if colors is None else _side_by_side(positions, colors))
        if faces is not None:
            stream.write(_side_by_side(np.full((len(faces), 1), 3, np.uint8), faces))


def write_stl(file: Path, positions: Array, faces: Array) -> None:
    zeros = np.zeros((len(faces), 12), np.uint8)
    facets = _side_by_side(zeros, positions[faces].reshape(-1, 9), zeros[:, :2])
    file.write_bytes(struct.pack("<80xI", len(faces)) + facets)


def write_obj(file: Path, positions: Array, faces: Array) -> None:
    with file.open("w") as stream:
        for line, rows in (("v %.6f %.6f %.6f\n", positions), ("f %d %d %d\n", faces + 1)):
            for block in np.array_split(rows, len(rows) // 100_000 + 1):
                stream.write(line * len(block) % tuple(block.ravel().tolist()))


class Glb:
    """A glTF file in the making. `document` is its JSON."""

    def __init__(self) -> None:
        self.document: dict[str, Any] = {"asset": {"version": "2.0"}, "accessors": [], "bufferViews": []}
        self._binary = bytearray()

    def accessor(self, values: Array) -> int:
        index = len(self.document["accessors"])
        self.document["bufferViews"].append({"buffer": 0, "byteOffset": len(self._binary), "byteLength": values.nbytes})
        self._binary += values.tobytes()
        kind = "SCALAR" if values.ndim == 1 else f"VEC{values.shape[1]}"
        component = 5126 if values.dtype.kind == "f" else 5125
        self.document["accessors"].append(
            {"bufferView": index, "componentType": component, "count": len(values), "type": kind}
        )
        return index

    def add_mesh(self, positions: Array, uvs: Array, faces: Array, material: dict[str, Any]) -> None:
        attributes = {"POSITION": self.accessor(positions), "TEXCOORD_0": self.accessor(uvs)}
        primitive = {"attributes": attributes, "indices": self.accessor(faces.ravel()), "material": 0}
        self.document |= {"materials": [material], "meshes": [{"primitives": [primitive]}], "nodes": [{"mesh": 0}]}

    def write(self, file: Path) -> None:
        text = json.dumps(self.document | {"buffers": [{"byteLength": len(self._binary)}]}).encode()
        text += b" " * (-len(text) % 4)
        with file.open("wb") as stream:
            stream.write(struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(self._binary), len(text), b"JSON"))
            stream.write(text + struct.pack("<I4s", len(self._binary), b"BIN"))
            stream.write(self._binary)


def grainy(width: int, height: int, seed: int) -> Array:
    """Stripes with some noise, which compress about as a photograph does."""
    texels = np.random.default_rng(seed).integers(0, 8, (height, width, 3), np.uint8)
    texels += (130 + 50 * np.sin(np.linspace(0, 90, width)[:, None] + np.arange(3) + seed)).astype(np.uint8)
    texels += (30 + 30 * np.sin(np.linspace(0, 40, height)))[:, None, None].astype(np.uint8)
    return texels


def write_png(file: Path, texels: Array) -> None:
    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    height, width, _ = texels.shape
    from_left = np.diff(texels, axis=1, prepend=np.uint8(0)).reshape(height, -1)
    rows = zlib.compress(_side_by_side(np.ones((height, 1), np.uint8), from_left), 1)
    header = struct.pack(">4sII5B", b"IHDR", width, height, 8, 2, 0, 0, 0)
    file.write_bytes(b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(b"IDAT" + rows) + chunk(b"IEND"))


def write_sky(file: Path, width: int) -> None:
    """A Radiance picture with a sun."""
    height = width // 2
    exponents = np.full((height, width, 1), 128, np.uint8)
    exponents[height // 4 : height // 4 + width // 400, width // 8 : width // 8 + width // 400] = 142
    header = f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {height} +X {width}\n".encode()
    file.write_bytes(header + np.dstack([grainy(width, height, 0), exponents]).tobytes())
