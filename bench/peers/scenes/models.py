"""Reads the benchmark's model files into flat meshes: geometry through Blender's importers, materials from glTF."""

import io
import json
import struct
from pathlib import Path

import bpy
import numpy as np
from PIL import Image

from ..error import display, linear
from .flat import BLACK, WHITE, Array, Color, Material, Mesh, joined
from .shapes import Table

Z_UP_TO_Y_UP = np.array([[1.0, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]])
CREASE = np.radians(40)  # where Sfumato stops smoothing an OBJ file that has no normals


class GltfMaterials:
    """Writes each image to `folder` with its channel picked and its factor applied, which not every peer can do."""

    def __init__(self, path: Path, folder: Path) -> None:
        self.path, self.folder = path, folder
        text = path.read_bytes()
        if path.suffix == ".glb":
            end = 20 + struct.unpack_from("<I", text, 12)[0]
            text, self.buffer = text[20:end], text[end + 8 :]
        self.document = json.loads(text)

    def by_name(self) -> dict[str, tuple[Material, Array]]:
        """Each material, and the scale of its texture coordinates."""
        return {spec["name"]: (self._material(spec), self._uv_scale(spec)) for spec in self.document["materials"]}

    def _material(self, spec: Table) -> Material:
        def extension(name: str) -> Table:
            return dict(spec.get("extensions", {}).get(f"KHR_materials_{name}", {}))

        pbr, coat, sheen = spec["pbrMetallicRoughness"], extension("clearcoat"), extension("sheen")
        packed = pbr.get("metallicRoughnessTexture")
        glow = np.multiply(spec.get("emissiveFactor", BLACK), extension("emissive_strength").get("emissiveStrength", 1))
        return Material(
            color=self._color(pbr.get("baseColorTexture"), tuple(pbr.get("baseColorFactor", WHITE)[:3])),
            roughness=self._number(packed, 1, pbr.get("roughnessFactor", 1)),
            metallic=self._number(packed, 2, pbr.get("metallicFactor", 1)),
            specular=extension("specular").get("specularFactor", 1),
            transmission=extension("transmission").get("transmissionFactor", 0),
            thin=not extension("volume").get("thicknessFactor"),
            emission=self._color(spec.get("emissiveTexture"), tuple(glow.tolist())),
            emits_from_back=spec.get("doubleSided", False),
            normal=self._save(self._texels(spec["normalTexture"])) if "normalTexture" in spec else None,
            clearcoat=self._number(coat.get("clearcoatTexture"), 0, coat.get("clearcoatFactor", 0)),
            sheen=tuple(sheen.get("sheenColorFactor", BLACK)),
            sheen_roughness=sheen.get("sheenRoughnessFactor", 0),
        )

    @staticmethod
    def _uv_scale(spec: Table) -> Array:
        texture = spec["pbrMetallicRoughness"].get("baseColorTexture", {})
        return np.array(texture.get("extensions", {}).get("KHR_texture_transform", {}).get("scale", (1, 1)))

    def _color(self, texture: Table | None, factor: Color) -> Color | str:
        if not texture:
            return factor
        texels = self._texels(texture)
        return self._save(texels if factor == WHITE else 255 * display(linear(texels / 255) * factor))

    def _number(self, texture: Table | None, channel: int, factor: float) -> float | str:
        return self._save(self._texels(texture)[..., channel] * factor) if texture else factor

    def _texels(self, texture: Table) -> Array:
        image = self.document["images"][self.document["textures"][texture["index"]]["source"]]
        if "uri" in image:
            encoded = (self.path.parent / image["uri"]).read_bytes()
        else:
            view = self.document["bufferViews"][image["bufferView"]]
            encoded = self.buffer[view.get("byteOffset", 0) :][: view["byteLength"]]
        return np.asarray(Image.open(io.BytesIO(encoded)).convert("RGB"), "f4")

    def _save(self, texels: Array) -> str:
        path = self.folder / f"texture-{len(list(self.folder.glob('texture-*')))}.png"
        Image.fromarray(texels.round().astype("u1")).save(path, compress_level=1)
        return path.name


def read_model(path: Path, clip: str | None, times: Array, folder: Path) -> list[Mesh]:
    """The model's meshes, posed at each of `times`."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene, materials = bpy.context.scene, {}
    if path.suffix == ".obj":
        bpy.ops.wm.obj_import(filepath=str(path))
        for mesh in bpy.data.meshes:
            mesh.shade_smooth()
            mesh.set_sharp_from_angle(angle=CREASE)
    else:
        bpy.ops.import_scene.gltf(filepath=str(path), disable_bone_shape=True)
        materials = GltfMaterials(path, folder).by_name()
    for node in scene.objects:
        if clip and node.type == "ARMATURE":
            node.animation_data.action = bpy.data.actions[clip]

    snapshots = []
    for frame in times * scene.render.fps:
        scene.frame_set(int(frame), subframe=frame % 1)
        nodes = bpy.context.evaluated_depsgraph_get().objects
        snapshots.append([mesh for node in nodes if node.type == "MESH" for mesh in _corners(node, materials)])
    return joined([_welded(poses) for poses in zip(*snapshots, strict=True)])


def _corners(node: bpy.types.Object, materials: dict[str, tuple[Material, Array]]) -> list[Mesh]:
    """A mesh for each of the node's materials, with three vertices of its own for each triangle."""

    def fetch(items: bpy.types.bpy_prop_collection, name: str, width: int, kind: str = "f4") -> Array:
        values = np.empty(len(items) * width, kind)
        items.foreach_get(name, values)
        return values.reshape(-1, width)

    data, meshes = node.data, []
    triangles = fetch(data.loop_triangles, "loops", 3, "i4")
    slots = fetch(data.loop_triangles, "material_index", 1, "i4")[:, 0]
    smooth = fetch(data.loop_triangles, "use_smooth", 1, "?")[:, 0]
    positions = fetch(data.vertices, "co", 3)[fetch(data.loops, "vertex_index", 1, "i4")[:, 0]]
    for slot in np.unique(slots):
        material, uv_scale = materials[data.materials[slot].name] if materials else (Material(), np.ones(2))
        corners = triangles[slots == slot].ravel()
        mesh = Mesh(material, positions[None, corners], np.arange(len(corners)).reshape(-1, 3))
        if smooth[slots == slot].any():
            mesh.normals = fetch(data.corner_normals, "vector", 3)[corners]
        if data.uv_layers and any(isinstance(value, str) for value in vars(material).values()):
            mesh.uvs = fetch(data.uv_layers[0].uv, "vector", 2)[corners] * uv_scale
        meshes.append(mesh.moved(Z_UP_TO_Y_UP @ np.array(node.matrix_world)))
    return meshes


def _welded(snapshots: tuple[Mesh, ...]) -> Mesh:
    """One mesh from its snapshots in time, with equal vertices shared."""
    first = snapshots[0]
    normals, uvs = first.normals, first.uvs
    keys = np.hstack([part for part in (first.poses[0], normals, uvs) if part is not None])
    _, kept, index = np.unique(keys.view(f"V{keys[0].nbytes}")[:, 0], return_index=True, return_inverse=True)
    return Mesh(
        first.material,
        np.stack([snapshot.poses[0, kept] for snapshot in snapshots]),
        index.reshape(-1, 3),
        None if normals is None else normals[kept],
        None if uvs is None else uvs[kept],
    )


def read_map(path: Path) -> Array:
    image = bpy.data.images.load(str(path))
    texels = np.empty(len(image.pixels), "f4")
    image.pixels.foreach_get(texels)
    return texels.reshape(image.size[1], image.size[0], 4)[::-1, :, :3]
