"""Blender's side of library.py. Cycles has no motion pass under blur, so each frame takes two renders.

Only the renders are timed, not the reading of their pixels, and all of one kind come before the other.
"""

import json
import math
import sys
import time
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

PASSES = ("z", "position", "normal", "diffuse_color", "object_index", "vector")


def add(data: bpy.types.ID, position: list[float], target: list[float]) -> bpy.types.Object:
    """Takes glTF's axes."""
    node = bpy.data.objects.new("node", data)
    bpy.context.scene.collection.objects.link(node)
    node.location = target[0], -target[2], target[1]
    looked_at = node.location.copy()
    node.location = position[0], -position[2], position[1]
    node.rotation_euler = (looked_at - node.location).to_track_quat("-Z", "Y").to_euler()
    return node


def build(job: dict[str, Any]) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.render.fps = job["fps"]
    bpy.ops.import_scene.gltf(filepath=job["model"])
    animation = next(node for node in scene.objects if node.type == "ARMATURE").animation_data
    animation.action = bpy.data.actions["Run"]
    animation.action_slot = animation.action.slots[0]

    bpy.ops.mesh.primitive_plane_add(size=job["floor"]["size"])
    matte = bpy.data.materials.new("matte")
    diffuse = matte.node_tree.nodes.new("ShaderNodeBsdfDiffuse")
    diffuse.inputs["Color"].default_value = (*[job["floor"]["color"]] * 3, 1)
    matte.node_tree.links.new(diffuse.outputs[0], matte.node_tree.nodes["Material Output"].inputs["Surface"])
    bpy.context.object.data.materials.append(matte)

    scene.camera = add(bpy.data.cameras.new("camera"), job["position"], job["look_at"])
    scene.camera.data.clip_end = 1e5
    sun = add(bpy.data.lights.new("sun", "SUN"), job["sun"]["position"], [0, 0, 0]).data
    sun.energy, sun.angle = job["sun"]["strength"], math.radians(job["sun"]["angle"])
    scene.world = bpy.data.worlds.new("world")
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (*[job["sky"]] * 3, 1)


def configure(job: dict[str, Any]) -> None:
    settings, cycles = bpy.context.scene.render, bpy.context.scene.cycles
    settings.engine, settings.use_persistent_data = "CYCLES", True
    settings.resolution_x = settings.resolution_y = job["side"]
    settings.use_compositing = settings.use_sequencer = False
    settings.motion_blur_shutter, settings.motion_blur_position = 0.5, "CENTER"
    settings.image_settings.file_format, settings.image_settings.color_depth = "OPEN_EXR", "32"
    cycles.pixel_filter_type, cycles.use_denoising, cycles.use_light_tree = "BOX", False, False
    cycles.sample_clamp_indirect = cycles.blur_glossy = 0
    cycles.max_bounces = job["bounces"] - 1  # Cycles counts those after the first surface
    cycles.use_adaptive_sampling, cycles.adaptive_threshold = bool(job["threshold"]), job["threshold"]


def render(frame: int, seed: int, samples: int, file: Path) -> tuple[float, NDArray[Any]]:
    scene = bpy.context.scene
    start = time.perf_counter()
    scene.cycles.seed, scene.cycles.samples = seed, samples
    scene.update_tag()  # or persistent data would keep the old values
    scene.frame_set(frame)
    bpy.ops.render.render()
    seconds = time.perf_counter() - start
    bpy.data.images["Render Result"].save_render(str(file))
    image = bpy.data.images.load(str(file))
    return seconds, np.array(image.pixels[:], "f4").reshape(*image.size, 4)[::-1]


def main(job: dict[str, Any], folder: Path) -> None:
    build(job)
    configure(job)
    pictures = np.empty((2, len(job["frames"]), 2, job["side"], job["side"], 4), "f4")
    total = 0.0
    for is_sharp in (False, True):
        bpy.context.scene.render.use_motion_blur = not is_sharp
        for name in PASSES:
            setattr(bpy.context.view_layer, f"use_pass_{name}", is_sharp)
        render(0, 0, 1, folder / "picture.exr")
        for seed, k in np.ndindex(pictures.shape[:2]):
            seconds, picture = render(job["frames"][k], seed + 1, job["samples"], folder / "picture.exr")
            pictures[seed, k, int(is_sharp)] = picture
            total += seconds
    np.savez(folder / "frames.npz", seconds=total / (2 * len(job["frames"])), pictures=pictures)


if __name__ == "__main__":
    main(json.loads(sys.argv[1]), Path(sys.argv[2]))
