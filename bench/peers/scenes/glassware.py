"""A catalogue shot of a decanter and glasses, clear and frosted, on a paper sweep under three soft boxes."""

from pathlib import Path

import numpy as np

from .files import write_model
from .flat import Material, Mesh
from .shapes import Table, grid, lathe, put

CLEAR = Material((1, 1, 1), roughness=0, transmission=1)
FROSTED = Material((1, 1, 1), roughness=0.3, transmission=1)
GOLD = Material((1, 0.77, 0.34), roughness=0.2, metallic=1)
PEEL = Material((0.85, 0.25, 0.02), roughness=0.35)
PAPER = Material((0.3, 0.42, 0.48), specular=0)

# (radius, height) in centimetres, up the outside and down the inside.
# fmt: off
DECANTER = [(0, 0), (5, 0), (7, 0), (9.5, 3), (8, 8), (2.2, 13), (1.9, 19), (2.2, 22), (3.2, 23.5), (2.9, 23.7),
            (1.9, 22), (1.6, 19), (1.9, 13), (7.6, 7.8), (9, 3.2), (6.6, 0.9), (0, 0.9)]
GOBLET = [(0, 0), (3, 0), (3.7, 0), (3.7, 0.3), (0.8, 0.6), (0.35, 2), (0.35, 7), (0.8, 8.2), (4.3, 10), (4.6, 13.5),
          (3.5, 18), (3.3, 19), (3.1, 19), (3.3, 18), (4.4, 13.5), (4.1, 10.2), (1, 8.8), (0, 8.7)]
TUMBLER = [(0, 0), (3, 0), (3.5, 0), (3.6, 0.6), (4, 8.4), (4, 9), (3.7, 9), (3.7, 8.4), (3.3, 2.2), (3, 1.6), (0, 1.6)]
STOPPER = [(0, 22.6), (1.7, 22.6), (2, 24), (0.9, 24.6), (2.5, 25.6), (2.5, 27.6), (0.9, 28.4), (0, 28.4)]
ORANGE = [(0, 0), (1.6, 0), (3.6, 1.6), (3.6, 4.9), (1.6, 6.5), (0, 6.3)]
# fmt: on


def generate(folder: Path) -> Table:
    def stand(material: Material, outline: list[tuple[float, float]], x: float, z: float) -> Mesh:
        return put(lathe(material, outline, sides=96, smoothing=3), x, 2e-4, z, scale=0.01)

    def soft_box(position: list[float], size: list[float], strength: float) -> Table:
        return {"type": "rectangle", "position": position, "look_at": [0, 0.1, 0], "size": size, "strength": strength}

    meshes = [
        _sweep(),
        stand(CLEAR, DECANTER, 0, -0.04),
        stand(GOLD, STOPPER, 0, -0.04),
        stand(CLEAR, GOBLET, -0.16, 0.03),
        stand(CLEAR, GOBLET, -0.25, -0.1),
        stand(CLEAR, TUMBLER, 0.13, 0.09),
        stand(FROSTED, TUMBLER, 0.23, -0.02),
        stand(PEEL, ORANGE, -0.07, 0.13),
        stand(PEEL, ORANGE, 0.15, -0.13),
    ]
    return {
        "image": {"size": [960, 540]},
        "render": {"bounces": 16},
        "camera": {"position": [0.05, 0.32, 1.25], "look_at": [0, 0.125, 0], "focal_length": 66, "f_stop": 8},
        "environment": {"color": 0.08},
        "object": [{"file": write_model(folder / "glassware.gltf", meshes)}],
        "light": [
            soft_box([-0.9, 0.6, 0.3], [0.45, 0.9], 6),
            soft_box([0.9, 0.5, -0.1], [0.2, 0.9], 5),
            soft_box([0, 1.2, -0.1], [0.7, 0.5], 4),
        ],
    }


def _sweep() -> Mesh:
    bend = np.linspace(0, np.pi / 2, 24)
    profile = [
        (0, 1.5),
        (0, -0.29),
        *zip(0.4 - 0.4 * np.cos(bend), -0.3 - 0.4 * np.sin(bend), strict=True),
        (1.2, -0.7),
    ]
    return grid(PAPER, np.array([[(x, y, z) for x in (-1.5, 1.5)] for y, z in profile]))
