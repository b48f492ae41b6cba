"""One scene file for each feature: the plain scene, with that feature added."""

import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from bench import PROGRAM
from bench._inputs import Glb, grainy, torus, write_obj, write_ply, write_stl


@dataclass(frozen=True)
class Scale:
    size: tuple[int, int]
    samples: int
    triangles: int
    texture_side: int


SCALES = {"small": Scale((64, 36), 4, 2000, 256), "large": Scale((400, 225), 8, 100_000, 2048)}

PLAIN = """
image.size = [{scale.size[0]}, {scale.size[1]}]
render.samples = {scale.samples}
render.denoise = {feature.denoise}
camera.position = [0, 2, 4]
camera.look_at = [0, 0, 0]
environment.color = 0.4
light = [{{ type = "disk", position = [2, 4, 2], look_at = [0, 0, 0], strength = 30 }}]
material.ring.ior = 1.5
object = [{{ file = "{feature.model}"{material} }}, {{ shape = "plane", size = 20, position = [0, -0.4, 0] }}]
{feature.keys}
"""


@dataclass(frozen=True)
class Feature:
    keys: str = ""
    model: str = "ring.glb"
    own_material: bool = False
    denoise: str = "false"
    output: str = "picture.png"
    checkpoint: bool = False
    frames: int = 1

    def scene(self, scale: Scale) -> str:
        return PLAIN.format(scale=scale, feature=self, material="" if self.own_material else ', material = "ring"')


def _material(*keys: str) -> Feature:
    return Feature("\n".join(f"material.ring.{key}" for key in keys))


MODELS = ("ring.obj", "ring.ply", "ring.stl", "ring.off", "ring.gltf", "ring.fbx", "ring.dae", "ring.3mf")
PICTURES = ("png", "jpg", "webp", "tga", "bmp", "tif", "exr", "pfm", "hdr")
PASSES = ("depth", "distance", "normal", "albedo", "id", "flow", "motion", "sharp", "noisy", "samples")
SHUTTER = "camera.shutter = [0.2, 0.3]"

GROUPS: dict[str, dict[str, Feature]] = {
    "Plain": {"glb": Feature()},
    "Model formats": {Path(name).suffix[1:]: Feature(model=name) for name in MODELS},
    "Textures": {name: _material(f'color = "texture.{name}"') for name in PICTURES},
    "Outputs": {name: Feature(output=f"picture.{name}") for name in ("jpg", "exr", "pfm", "hdr")},
    "Samplers": {name: Feature(f'render.sampler = "{name}"') for name in ("jitter", "poisson", "grid", "random")},
    "Methods": {
        "classic": Feature('render.method = "classic"'),
        "edges": Feature('render.adaptive = "edges"'),
        "off": Feature('render.adaptive = "off"'),
        "thin lens": Feature("camera.f_stop = 0.5"),
        "cone": Feature('camera.f_stop = 0.5\nrender.lens = "cone"'),
    },
    "Materials": {
        "metal": _material("metallic = 1"),
        "glass": _material("transmission = 1", "attenuation_color = 0.5", "attenuation_distance = 1"),
        "thin glass": _material("transmission = 1", "thin = true"),
        "clearcoat": _material("clearcoat = 1"),
        "sheen": _material("sheen = 1", "sheen_roughness = 0.5"),
        "anisotropy": _material("anisotropy = 0.7", "metallic = 1"),
        "iridescence": _material("iridescence = 1"),
        "normal map": _material('normal = "texture.jpg"'),
        "emission": _material("emission = 2"),
        "unlit": _material("unlit = true"),
    },
    "Geometry": {
        "foliage": Feature(model="foliage.glb", own_material=True),
        "points": Feature(model="points.ply"),
        "rigid motion": Feature(SHUTTER, model="turning.glb"),
        "morphing": Feature(SHUTTER, model="morphing.glb"),
        "skinning": Feature(SHUTTER, model="skinned.glb"),
    },
    "Passes": {name: Feature(f'render.passes = ["{name}"]', output="picture.exr") for name in PASSES},
    "Long renders": {
        "sequence": Feature("render.turntable = 3", output="frame#.png", frames=3),
        "checkpoint": Feature(checkpoint=True),
    },
    "Denoiser": {"denoiser": Feature(denoise="true")},
}


def _animate(model: Glb, node: int, path: str, values: list[list[float]] | list[float]) -> None:
    times, keys = model.accessor(np.array([0, 1], "<f4")), model.accessor(np.array(values, "<f4"))
    channel = {"sampler": 0, "target": {"node": node, "path": path}}
    model.document["animations"] = [{"samplers": [{"input": times, "output": keys}], "channels": [channel]}]


def _write_rings(folder: Path, triangles: int) -> None:
    positions, uvs, faces = torus(triangles)
    quarter_turn = [[0.0, 0, 0, 1], [0.707, 0, 0, 0.707]]

    def turn(model: Glb) -> None:
        _animate(model, 0, "rotation", quarter_turn)

    def morph(model: Glb) -> None:
        offsets = model.accessor(np.sin(3 * positions[:, ::-1]))
        model.document["meshes"][0]["primitives"][0]["targets"] = [{"POSITION": offsets}]
        _animate(model, 0, "weights", [0, 0.5])

    def skin(model: Glb) -> None:
        share = np.clip(positions[:, :1], 0, 1)
        model.document["meshes"][0]["primitives"][0]["attributes"] |= {
            "JOINTS_0": model.accessor(np.tile(np.array([0, 1, 0, 0], "<u4"), (len(share), 1))),
            "WEIGHTS_0": model.accessor(np.hstack([1 - share, share, 0 * share, 0 * share])),
        }
        model.document |= {"nodes": [{"mesh": 0, "skin": 0}, {}, {}], "skins": [{"joints": [1, 2]}]}
        _animate(model, 2, "rotation", quarter_turn)

    changes: dict[str, Callable[[Glb], None]] = {"turning": turn, "morphing": morph, "skinned": skin}
    for name in ("ring", *changes):
        model = Glb()
        model.add_mesh(positions, uvs, faces, {})
        if name in changes:
            changes[name](model)
        model.write(folder / f"{name}.glb")
    write_obj(folder / "ring.obj", positions, faces)
    write_ply(folder / "ring.ply", positions, faces)
    write_ply(folder / "points.ply", positions)
    write_stl(folder / "ring.stl", positions, faces)
    with (folder / "ring.off").open("w") as stream:
        stream.write(f"OFF\n{len(positions)} {len(faces)} 0\n")
        np.savetxt(stream, positions, "%f")
        np.savetxt(stream, faces, "3 %d %d %d")
    export = [sys.executable, str(Path(__file__).with_name("_assimp_export.py")), f"{PROGRAM}-import"]
    subprocess.run([*export, folder / "ring.obj", "gltf2:gltf", "fbx:fbx", "collada:dae", "3mf:3mf"], check=True)


def _write_foliage(folder: Path, triangles: int) -> None:
    """A ball of cards, each cut to a round leaf."""
    random = np.random.default_rng(1)
    sides = random.normal(size=(triangles // 2, 2, 3)) * 2 / np.sqrt(triangles)
    uvs = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], "<f4")
    positions = random.normal(0.2, 0.4, (len(sides), 1, 3)) + uvs @ sides
    faces = 4 * np.arange(len(sides), dtype="<u4")[:, None] + np.array([0, 1, 2, 0, 2, 3], "<u4")
    leaf = Image.new("RGB", (256, 256), "green")
    leaf.putalpha(Image.radial_gradient("L").point(lambda distance: 255 - distance))
    leaf.save(folder / "leaf.png")
    model = Glb()
    material = {"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicFactor": 0}}
    model.add_mesh(positions.reshape(-1, 3).astype("<f4"), np.tile(uvs, (len(sides), 1)), faces, material)
    model.document |= {"textures": [{"source": 0}], "images": [{"uri": "leaf.png"}]}
    model.write(folder / "foliage.glb")


def _write_textures(folder: Path, side: int) -> None:
    picture = Image.fromarray(grainy(side, side, 1))
    for extension in PICTURES[:-3]:
        picture.save(folder / f"texture.{extension}", compress_level=1, method=0)
    (folder / "sky.toml").write_text('environment.file = "texture.png"\ncamera.projection = "panorama"')
    outputs = [f"--output=texture.{extension}" for extension in PICTURES[-3:]]
    options = [f"--size={side}", "--samples=1", "--no-denoise", "--quiet"]
    subprocess.run([PROGRAM, "render", "sky.toml", *options, *outputs], cwd=folder, check=True)


def write_assets(folder: Path, scale: Scale) -> None:
    _write_rings(folder, scale.triangles)
    _write_foliage(folder, scale.triangles)
    _write_textures(folder, scale.texture_side)
