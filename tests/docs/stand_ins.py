"""Small files for those that the manual takes a reader to have."""

import io
import json
import struct

from PIL import Image

CORNERS = [(0, 0, 0), (1, 0, 0), (0, 1, 1)]

SCENE = """
material.felt = { color = "#206030", roughness = 1 }
object = [{ shape = "sphere", material = "felt" }]
"""


def picture(kind):
    file = io.BytesIO()
    Image.new("RGB", (4, 4), "tan").save(file, kind)
    return file.getvalue()


def hdr():
    return b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n" + bytes([128, 128, 128, 128]) * 8


def obj():
    return "".join(f"v {x} {y} {z}\n" for x, y, z in CORNERS).encode() + b"f 1 2 3\n"


def stl():
    return struct.pack("<80xI12x9f2x", 1, *sum(CORNERS, ()))


def glb():
    """A triangle, with the textured material Paint, the variant Peacock and the clip Run."""
    parts = {
        "positions": struct.pack("<9f", *sum(CORNERS, ())),
        "uvs": struct.pack("<6f", 0, 0, 1, 0, 0, 1),
        "times": struct.pack("<3f", 0, 0.5, 1),
        "texture": picture("PNG"),
    }
    data, views = b"", []
    for part in parts.values():
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": len(part)})
        data += part
    floats = {"componentType": 5126, "count": 3}
    document = {
        "asset": {"version": "2.0"},
        "extensionsUsed": ["KHR_materials_variants"],
        "extensions": {"KHR_materials_variants": {"variants": [{"name": "Peacock"}]}},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        "materials": [{"name": "Paint", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}],
        "images": [{"bufferView": 3, "mimeType": "image/png"}],
        "animations": [
            {
                "name": "Run",
                "samplers": [{"input": 2, "output": 0}],
                "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
            }
        ],
        "accessors": [
            {"bufferView": 0, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 1], **floats},
            {"bufferView": 1, "type": "VEC2", **floats},
            {"bufferView": 2, "type": "SCALAR", "min": [0], "max": [1], **floats},
        ],
        "bufferViews": views,
        "buffers": [{"byteLength": len(data)}],
    }
    chunks = chunk(b"JSON", json.dumps(document).encode(), b" ") + chunk(b"BIN\0", data, b"\0")
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def chunk(kind, content, padding):
    content += padding * (-len(content) % 4)
    return struct.pack("<I4s", len(content), kind) + content


def write_stand_ins(folder):
    files = {
        "model.glb chair.glb fox.glb car.glb models/one.glb models/two.glb": glb(),
        "part.stl a.stl": stl(),
        "b.obj": obj(),
        "scene.toml": SCENE.encode(),
        "sky.hdr": hdr(),
        "oak.jpg": picture("JPEG"),
        "oak-packed.png": picture("PNG"),
    }
    for names, content in files.items():
        for name in names.split():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(content)
