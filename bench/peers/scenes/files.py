"""Writes the scene files, models and maps of generated scenes."""

import json
from pathlib import Path

import numpy as np

from .flat import Array, Material, Mesh, joined
from .shapes import Table


def write_scene(path: Path, scene: Table) -> None:
    """JSON's numbers, strings and arrays are valid TOML."""

    def table(header: str, values: Table) -> str:
        pairs = (f"{key} = {json.dumps(np.asarray(value).tolist())}" for key, value in values.items())
        return "\n".join([header, *pairs, ""])

    tables = []
    for name, value in scene.items():
        if name == "material":
            tables += [table(f"[material.{key}]", values) for key, values in value.items()]
        elif isinstance(value, list):
            tables += [table(f"[[{name}]]", values) for values in value]
        else:
            tables.append(table(f"[{name}]", value))
    path.write_text("\n".join(tables))


def write_model(path: Path, meshes: list[Mesh]) -> str:
    """Writes glTF, and returns its name."""
    buffer, views, accessors = bytearray(), [], []

    def accessor(array: Array, **more: object) -> int:
        views.append({"buffer": 0, "byteOffset": len(buffer), "byteLength": array.nbytes})
        kind = {"componentType": 5126, "type": "VEC3"} if array.ndim == 2 else {"componentType": 5125, "type": "SCALAR"}
        accessors.append({"bufferView": len(views) - 1, "count": len(array), **kind, **more})
        buffer.extend(array.tobytes())
        return len(accessors) - 1

    primitives, materials = [], []
    for index, mesh in enumerate(joined(meshes)):
        positions = mesh.poses[0]
        attributes = {"POSITION": accessor(positions, min=positions.min(0).tolist(), max=positions.max(0).tolist())}
        if mesh.normals is not None:
            attributes["NORMAL"] = accessor(mesh.normals)
        primitives.append({"attributes": attributes, "indices": accessor(mesh.triangles.ravel()), "material": index})
        materials.append({"name": f"material{index}", **_gltf_material(mesh.material)})
    document = {
        "asset": {"version": "2.0"},
        "extensionsUsed": sorted({name for material in materials for name in material["extensions"]}),
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": primitives}],
        "materials": materials,
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{"uri": f"{path.stem}.bin", "byteLength": len(buffer)}],
    }
    path.write_text(json.dumps(document))
    path.with_suffix(".bin").write_bytes(buffer)
    return path.name


def _gltf_material(material: Material) -> Table:
    assert isinstance(material.color, tuple)
    extensions: Table = {"KHR_materials_specular": {"specularFactor": material.specular}}
    if material.transmission:
        extensions["KHR_materials_transmission"] = {"transmissionFactor": material.transmission}
        extensions["KHR_materials_volume"] = {"thicknessFactor": 0.01}
    factors = {"metallicFactor": material.metallic, "roughnessFactor": material.roughness}
    return {"pbrMetallicRoughness": {"baseColorFactor": [*material.color, 1], **factors}, "extensions": extensions}


def write_sky(path: Path, sun: Array) -> str:
    """Writes a clear sky, paler at the horizon and round the sun's direction, as Radiance HDR. Returns its name."""
    height, width = 128, 256
    polar = (np.arange(height)[:, None] + 0.5) / height * np.pi
    azimuth = ((np.arange(width) + 0.5) / width - 0.5) * 2 * np.pi
    x, y, z = np.broadcast_arrays(np.sin(polar) * np.sin(azimuth), np.cos(polar), -np.sin(polar) * np.cos(azimuth))
    haze = np.exp(-5 * np.abs(y))[..., None]
    halo = np.exp(6 * (np.dstack([x, y, z]) @ sun / np.linalg.norm(sun) - 1))[..., None]
    radiance = (1 - haze) * (0.16, 0.3, 0.62) + haze * (0.72, 0.76, 0.8) + halo * (0.9, 0.75, 0.5)
    _, exponent = np.frexp(radiance.max(axis=2, keepdims=True))
    rgbe = np.dstack([np.ldexp(radiance, 8 - exponent), exponent + 128]).astype("u1")
    path.write_bytes(f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {height} +X {width}\n".encode() + rgbe.tobytes())
    return path.name
