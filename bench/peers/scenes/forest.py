"""Wooded hills round a lake: 6,000 instances of trees and rocks, under sun and sky."""

from pathlib import Path

import numpy as np

from .files import write_model, write_sky
from .flat import Array, Material, Mesh, unit
from .shapes import Table, grid, lathe, plane

INSTANCES = 6000
BARK = Material((0.16, 0.1, 0.06), specular=0)
GRASS = Material((0.22, 0.25, 0.07), specular=0)
STONE = Material((0.38, 0.36, 0.33), roughness=0.7)
WATER = Material((0.01, 0.035, 0.045), roughness=0.1)


def generate(folder: Path) -> Table:
    random = np.random.default_rng(1)
    models = {
        "spruce": _spruce(random),
        "oak": _broadleaf(random, (0.14, 0.27, 0.04)),
        "birch": _broadleaf(random, (0.6, 0.42, 0.04)),
        "maple": _broadleaf(random, (0.55, 0.13, 0.03)),
        "rock": [lathe(STONE, [(1.2, -0.6), (1.4, 0.3), (0.8, 1), (0, 1.1)], sides=7, smoothing=1)],
    }
    files = [write_model(folder / f"{name}.gltf", meshes) for name, meshes in models.items()]
    z, x = np.meshgrid(np.linspace(120, -420, 160), np.linspace(-300, 300, 160), indexing="ij")
    land = [grid(GRASS, np.dstack([x, _height(x, z), z])), plane(WATER, (400, 400))]
    objects: list[Table] = [{"file": write_model(folder / "land.gltf", land)}]
    while len(objects) <= INSTANCES:
        place = random.uniform((-220, 0, -330), (220, 0, 50))
        place[1] = _height(place[0], place[2])
        if place[1] > 0.4:
            objects.append(
                {
                    "file": random.choice(files, p=(0.45, 0.2, 0.15, 0.1, 0.1)),
                    "position": place.round(3),
                    "rotate": [0, round(random.uniform(0, 360), 1), 0],
                    "scale": round(random.uniform(0.7, 1.3), 3),
                }
            )
    sun = np.array([-1, 0.6, 0.35])
    return {
        "image": {"size": [960, 540]},
        "render": {"bounces": 6},
        "camera": {"position": [5, 24, 75], "look_at": [0, 10, -60], "focal_length": 38},
        "environment": {"file": write_sky(folder / "sky.hdr", sun)},
        "object": objects,
        "light": [{"type": "sun", "position": sun, "look_at": [0, 0, 0], "color": [1, 0.9, 0.75], "strength": 5}],
    }


def _height(x: Array, z: Array) -> Array:
    from_lake = np.hypot(x / 42, (z - 10) / 75)
    hills = 7 * np.sin(x / 37 + 1) * np.cos(z / 45) + 3 * np.sin(x / 15 + z / 21)
    height: Array = 30 * np.tanh((from_lake - 1) / 3) + hills * np.minimum(from_lake / 2.5, 1)
    return height


def _leaves(random: np.random.Generator, color: tuple[float, ...], centres: Array, size: float) -> Mesh:
    corners = centres[:, None] + size * unit(random.normal(size=(len(centres), 3, 3)))
    return Mesh(Material(color, specular=0), corners.reshape(1, -1, 3), np.arange(3 * len(centres)).reshape(-1, 3))


def _trunk(height: float) -> Mesh:
    return lathe(BARK, [(0.3, -0.5), (0.18, 1), (0.03, height)], sides=8, smoothing=0)


def _spruce(random: np.random.Generator) -> list[Mesh]:
    depth, angle = np.sqrt(random.random(4000)), random.uniform(0, 2 * np.pi, 4000)
    radius = 2.2 * depth * np.sqrt(random.random(4000)) * (0.6 + 0.4 * (9 * depth % 1))
    centres = np.column_stack([radius * np.cos(angle), 12 - 10.5 * depth, radius * np.sin(angle)])
    return [_trunk(11.5), _leaves(random, (0.05, 0.14, 0.05), centres, 0.24)]


def _broadleaf(random: np.random.Generator, color: tuple[float, ...]) -> list[Mesh]:
    boughs = (0, 5.8, 0) + unit(random.normal(size=(24, 3))) * (1.8, 2.3, 1.8)
    centres = boughs[:, None] + unit(random.normal(size=(24, 170, 3))) * random.uniform(0.5, 1, (24, 170, 1))
    return [_trunk(7), _leaves(random, color, centres.reshape(-1, 3), 0.22)]
