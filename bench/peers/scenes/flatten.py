"""Turns a scene file into a flat scene. It covers the keys that the benchmark's scenes use.

python -m bench.peers.scenes.flatten SCENE.toml OUT.pickle
"""

import pickle
import sys
import tomllib
from dataclasses import replace
from pathlib import Path

import numpy as np

from .flat import BLACK, Array, Camera, Crowd, Light, Material, Mesh, Scene, Sphere, joined, unit
from .models import read_map, read_model
from .shapes import Table, box, plane, pose, triple

MOST_COPIES = 8  # a model that is placed more often is instanced
POSES = 3  # of a mesh that moves, over the shutter


def flatten(path: Path) -> Scene:
    spec = tomllib.loads(path.read_text())
    opens, closes = spec["camera"].get("shutter", (0, 0))
    materials = {name: _material(table) for name, table in spec.get("material", {}).items()}
    scene = Scene(_camera(spec["camera"], opens, closes), spec["render"]["bounces"], _sky(spec, path.parent))
    scene.lights = [_light(node) for node in spec.get("light", [])]

    placings: dict[tuple[str, str | None, str | None], list[Table]] = {}
    for node in spec["object"]:
        if "file" in node:
            placings.setdefault((node["file"], node.get("clip"), node.get("material")), []).append(node)
        elif node["shape"] == "sphere":
            centre, velocity = pose(node)[:3, 3], _velocity(node)
            travel = (closes - opens) * velocity
            scene.spheres.append(Sphere(materials[node["material"]], centre + opens * velocity, node["radius"], travel))
        else:
            shape = {"plane": plane, "box": box}[node["shape"]]
            scene.meshes.append(shape(materials[node["material"]], node["size"]).moved(pose(node)))

    for (file, clip, material), nodes in placings.items():
        times = np.linspace(opens, closes, POSES if clip and closes > opens else 1)
        meshes = read_model(path.parent / file, clip, times, path.parent)
        if material:
            meshes = [replace(mesh, material=materials[material]) for mesh in meshes]
        if len(nodes) > MOST_COPIES:
            scene.crowds.append(Crowd(meshes, [pose(node) for node in nodes]))
        else:
            scene.meshes += [_placed(mesh, node, times) for node in nodes for mesh in meshes]

    for mesh in scene.meshes:
        if mesh.material.emission != BLACK and not mesh.material.emits_from_back:
            scene.lights.append(_panel_light(mesh))
            mesh.material = replace(mesh.material, emission=BLACK)
    scene.meshes = joined(scene.meshes)
    return scene


def _velocity(node: Table) -> Array:
    return triple(node.get("velocity", 0))


def _placed(mesh: Mesh, node: Table, times: Array) -> Mesh:
    mesh = mesh.moved(pose(node))
    return replace(mesh, poses=mesh.poses + times[:, None, None] * _velocity(node))


def _material(table: Table) -> Material:
    return Material(**{**table, "color": tuple(triple(table.get("color", 0.8)).tolist())})


def _camera(node: Table, opens: float, closes: float) -> Camera:
    matrix, focal_length = pose(node), node["focal_length"]
    focus_distance = float(np.linalg.norm(matrix[:3, 3] - node["look_at"]))
    matrix[:3, 3] += opens * _velocity(node)
    lens_radius = focal_length / 2000 / node.get("f_stop", np.inf)
    return Camera(matrix, (closes - opens) * _velocity(node), 18 / focal_length, lens_radius, focus_distance)


def _sky(spec: Table, folder: Path) -> Array:
    table = spec.get("environment", {})
    radiance = read_map(folder / table["file"]) if "file" in table else triple(table.get("color", 0))
    return np.ascontiguousarray(radiance * table.get("strength", 1), "f4")


def _light(node: Table) -> Light:
    size = node.get("size", [node.get("angle", 0.53) if node["type"] == "sun" else node.get("radius", 0)])
    return Light(node["type"], pose(node), triple(node.get("color", 1)) * node["strength"], tuple(size))


def _panel_light(mesh: Mesh) -> Light:
    """A light just before a rectangle that glows on one side. The meshes of Cycles and OSPRay glow on both."""
    assert len(mesh.triangles) == 2 and isinstance(mesh.material.emission, tuple), "only a plain rectangle is covered"
    a, b, c = mesh.poses[0, mesh.triangles[0]]
    back = unit(np.cross(c - a, b - a))
    short, long, _ = sorted([b - a, c - b, a - c], key=lambda side: float(side @ side))
    matrix = np.eye(4)
    matrix[:3] = np.column_stack([unit(short), np.cross(back, unit(short)), back, mesh.poses[0].mean(0) - 1e-3 * back])
    size = float(np.linalg.norm(short)), float(np.linalg.norm(long))
    return Light("rectangle", matrix, np.array(mesh.material.emission), size)


if __name__ == "__main__":
    Path(sys.argv[2]).write_bytes(pickle.dumps(flatten(Path(sys.argv[1]))))
