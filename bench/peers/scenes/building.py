"""A reading room, lit only by the sun and sky through a wall of unglazed windows."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from .files import write_model, write_sky
from .flat import Material, Mesh
from .shapes import Table, box, lathe, plane, put

PLASTER = Material((0.78, 0.75, 0.7), specular=0)
LAWN = Material((0.2, 0.26, 0.12), specular=0)
IRON = Material((0.04, 0.04, 0.045), roughness=0.45)
WALNUT = Material((0.2, 0.09, 0.04), roughness=0.35)
BRASS = Material((0.9, 0.68, 0.32), roughness=0.3, metallic=1)
GLAZE = Material((0.06, 0.25, 0.3), roughness=0.15)
BOARDS = [Material((0.46 * shade, 0.28 * shade, 0.14 * shade), roughness=0.35) for shade in (0.8, 1, 1.15)]
BINDINGS = [
    Material(color, specular=0)
    for color in ((0.45, 0.06, 0.04), (0.06, 0.16, 0.3), (0.1, 0.25, 0.12), (0.7, 0.55, 0.3), (0.65, 0.62, 0.55))
]
WIDTH, HEIGHT, DEPTH = 7.0, 3.8, 12.0


def generate(folder: Path) -> Table:
    random = np.random.default_rng(1)
    meshes = [*_shell(random), *_windows(), *_shelves(random), *_furniture()]
    sun = np.array([-1, 0.62, -0.3])
    return {
        "image": {"size": [960, 540]},
        "render": {"bounces": 8},
        "camera": {"position": [1.9, 1.55, 5.2], "look_at": [-0.9, 1.4, -3], "focal_length": 26},
        "environment": {"file": write_sky(folder / "sky.hdr", sun), "strength": 2.5},
        "object": [{"file": write_model(folder / "room.gltf", meshes)}],
        "light": [{"type": "sun", "position": sun, "look_at": [0, 0, 0], "color": [1, 0.9, 0.76], "strength": 14}],
    }


def _shell(random: np.random.Generator) -> Iterator[Mesh]:
    yield put(plane(LAWN, (400, 400)), 0, -0.05, 0)
    yield put(box(PLASTER, (WIDTH + 0.6, 0.3, DEPTH + 0.6)), 0, HEIGHT + 0.15, 0)
    yield put(box(PLASTER, (0.3, HEIGHT + 0.2, DEPTH)), WIDTH / 2 + 0.15, HEIGHT / 2, 0)
    for end in (-1, 1):
        yield put(box(PLASTER, (WIDTH + 0.6, HEIGHT + 0.2, 0.3)), 0, HEIGHT / 2, end * (DEPTH / 2 + 0.15))
    for z in np.arange(-4.5, 5, 1.5):
        yield put(box(WALNUT, (WIDTH, 0.22, 0.14)), 0, HEIGHT - 0.11, z)
    for x in np.arange(-WIDTH / 2 + 0.1, WIDTH / 2, 0.2):
        for z in np.arange(-DEPTH / 2 - random.uniform(0, 2), DEPTH / 2, 2):
            start, stop = max(z, -DEPTH / 2), min(z + 2, DEPTH / 2)
            yield put(plane(BOARDS[random.integers(3)], (0.2, stop - start)), x, 0, (start + stop) / 2)


def _windows() -> Iterator[Mesh]:
    x, sill, lintel = -WIDTH / 2 - 0.15, 0.7, 3.2
    yield put(box(PLASTER, (0.3, sill + 0.1, DEPTH)), x, sill / 2 - 0.05, 0)
    yield put(box(PLASTER, (0.3, HEIGHT - lintel, DEPTH)), x, (HEIGHT + lintel) / 2, 0)
    for z in np.linspace(-6, 6, 5):
        yield put(box(PLASTER, (0.3, lintel - sill, 1.1)), x, (sill + lintel) / 2, z)
    for z in np.linspace(-4.5, 4.5, 4):
        for offset in (-0.32, 0.32):
            yield put(box(IRON, (0.05, lintel - sill, 0.04)), x, (sill + lintel) / 2, z + offset)
        for y in np.linspace(sill, lintel, 5):
            yield put(box(IRON, (0.04, 0.04, 1.9)), x, y, z)


def _shelves(random: np.random.Generator) -> Iterator[Mesh]:
    z, levels = -DEPTH / 2 + 0.18, np.arange(0.1, 2.9, 0.45)
    for x in np.linspace(-2.4, 2.4, 5):
        yield put(box(WALNUT, (0.05, 2.85, 0.36)), x, 1.425, z)
    for y in levels:
        yield put(box(WALNUT, (4.8, 0.04, 0.34)), 0, y, z)
    for y in levels[:-1]:
        for x in np.arange(-2.33, 2.35, 0.06):
            if random.random() < 0.8:
                height = random.uniform(0.22, 0.36)
                yield put(box(BINDINGS[random.integers(5)], (0.052, height, 0.22)), x, y + 0.02 + height / 2, z)


def _furniture() -> Iterator[Mesh]:
    leg = lathe(WALNUT, [(0.018, 0), (0.025, 0.3), (0.045, 0.55), (0.03, 0.72)], sides=16)
    shade = lathe(BRASS, [(0.24, 0), (0.22, 0.12), (0.05, 0.22), (0.02, 0.3)])
    vase = lathe(GLAZE, [(0.05, 0), (0.15, 0.12), (0.12, 0.26), (0.03, 0.32), (0.06, 0.42)])
    for z in (1.2, -2.6):
        yield put(box(WALNUT, (1.1, 0.05, 2.4)), -0.6, 0.745, z)
        yield put(vase, -0.6, 0.77, z + 0.4)
        yield put(box(BINDINGS[0], (0.22, 0.04, 0.3)), -0.35, 0.79, z - 0.4, rotate=(0, 20, 0))
        for side in (-1, 1):
            yield put(box(WALNUT, (0.34, 0.04, 2.1)), -0.6 + 0.9 * side, 0.45, z)
            yield put(shade, -0.6, 2.3, z + 0.6 * side)
            yield put(box(IRON, (0.012, 1.2, 0.012)), -0.6, 3.2, z + 0.6 * side)
            for end in (-1, 1):
                yield put(leg, -0.6 + 0.45 * side, 0, z + 1.08 * end)
                yield put(box(IRON, (0.3, 0.43, 0.04)), -0.6 + 0.9 * side, 0.215, z + 0.9 * end)
