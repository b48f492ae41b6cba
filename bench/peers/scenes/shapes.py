"""Placing, as the scene file does it, and the meshes that generated scenes are built from."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .flat import Array, Material, Mesh, translation, unit

Table = dict[str, Any]


def triple(value: float | Sequence[float]) -> Array:
    return np.broadcast_to(np.asarray(value, float), 3)


def pose(node: Table) -> Array:
    """The matrix of a table's `scale`, `rotate` or `look_at`, and `position`."""
    matrix = translation(triple(node.get("position", 0)))
    if "look_at" in node:
        back = unit(matrix[:3, 3] - triple(node["look_at"]))
        right = np.cross((0, 1, 0), back)
        right = unit(right) if right.any() else np.array([1.0, 0, 0])
        matrix[:3, :3] = np.column_stack([right, np.cross(back, right), back])
    for axis, angle in enumerate(np.radians(triple(node.get("rotate", 0)))):
        plane = [(axis + 1) % 3, (axis + 2) % 3]
        matrix[plane, :3] = [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]] @ matrix[plane, :3]
    matrix[:3, :3] *= triple(node.get("scale", 1))
    return matrix


def plane(material: Material, size: Sequence[float]) -> Mesh:
    corners = np.array([[-1, 0, 1], [1, 0, 1], [1, 0, -1], [-1, 0, -1]]) * (size[0] / 2, 0, size[1] / 2)
    return Mesh(material, corners[None], np.array([[0, 1, 2], [0, 2, 3]]))


def box(material: Material, size: Sequence[float]) -> Mesh:
    corners = (np.array(list(np.ndindex(2, 2, 2))) - 0.5) * size
    quads = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])
    return Mesh(material, corners[None], quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3))


def grid(material: Material, points: Array, closed: bool = False) -> Mesh:
    """A smooth surface through (rows, columns, 3) points. If closed, the last column joins the first."""
    index = np.arange(points[..., 0].size).reshape(points.shape[:2])
    if closed:
        index = np.column_stack([index, index[:, 0]])
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    triangles = np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)
    vertices = points.reshape(-1, 3)
    corners = vertices[triangles]
    normals = np.zeros_like(vertices)
    np.add.at(normals, triangles, np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, None])
    return Mesh(material, vertices[None], triangles, unit(normals))


def lathe(material: Material, outline: Sequence[Sequence[float]], sides: int = 48, smoothing: int = 2) -> Mesh:
    """Turns (radius, height) points about Y, after cutting their corners (Chaikin 1974). Upward points face out."""
    points = np.array(outline, float)
    for _ in range(smoothing):
        cuts = np.stack([0.75 * points[:-1] + 0.25 * points[1:], 0.25 * points[:-1] + 0.75 * points[1:]], axis=1)
        points = np.vstack([points[0], *cuts, points[-1]])
    radius, height = np.maximum(points[:, :1], 1e-5), points[:, 1:]
    angle = np.linspace(0, 2 * np.pi, sides, endpoint=False)
    rings = np.stack(np.broadcast_arrays(radius * np.cos(angle), height, -radius * np.sin(angle)), axis=-1)
    return grid(material, rings, closed=True)


def put(mesh: Mesh, *position: float, **placing: Any) -> Mesh:
    return mesh.moved(pose({"position": position, **placing}))
