"""Blender's side of startup.py: its own importers, on the keys that the three scenes use."""

import json
import math
import sys
from pathlib import Path
from typing import Any

import bpy

FPS = 24


def from_y_up(vector: list[float]) -> list[float]:
    return [vector[0], -vector[2], vector[1]]


def place(node: bpy.types.Object, keys: dict[str, Any]) -> None:
    start, velocity = from_y_up(keys.get("position", [0, 0, 0])), from_y_up(keys.get("velocity", [0, 0, 0]))
    bpy.context.preferences.edit.keyframe_new_interpolation_type = "LINEAR"
    for second in (1, 0):
        node.location = [at + second * speed for at, speed in zip(start, velocity, strict=True)]
        if any(velocity):
            node.keyframe_insert("location", frame=second * FPS)


def make_material(keys: dict[str, Any]) -> bpy.types.Material:
    material = bpy.data.materials.new("material")
    inputs = material.node_tree.nodes["Principled BSDF"].inputs
    color = keys["color"]
    inputs["Base Color"].default_value = (*(color if isinstance(color, list) else [color] * 3), 1)
    inputs["Roughness"].default_value = keys.get("roughness", 0.5)
    inputs["Specular IOR Level"].default_value = keys.get("specular", 1) / 2
    return material


def add_object(keys: dict[str, Any], job: dict[str, Any]) -> None:
    earlier = set(bpy.context.scene.objects)
    if "shape" in keys:
        bpy.ops.mesh.primitive_plane_add(size=keys["size"][0])
    else:
        importer = bpy.ops.wm.obj_import if keys["file"].endswith(".obj") else bpy.ops.import_scene.gltf
        importer(filepath=str(Path(job["folder"], keys["file"]).resolve()))
    added = set(bpy.context.scene.objects) - earlier
    root = bpy.data.objects.new("root", None)
    bpy.context.scene.collection.objects.link(root)
    root.scale, root.rotation_euler.z = [keys.get("scale", 1)] * 3, math.radians(keys.get("rotate", [0, 0, 0])[1])
    place(root, keys)
    for node in added:
        node.parent = node.parent or root
        if "material" in keys:
            node.active_material = make_material(job["material"][keys["material"]])
        if node.type == "ARMATURE":
            node.animation_data.action = bpy.data.actions[keys["clip"]]
            node.animation_data.action_slot = node.animation_data.action.slots[0]


def add_camera(keys: dict[str, Any]) -> None:
    scene = bpy.context.scene
    scene.camera = camera = bpy.data.objects.new("camera", bpy.data.cameras.new("camera"))
    scene.collection.objects.link(camera)
    camera.location = from_y_up(keys["look_at"])
    target = camera.location.copy()
    place(camera, keys)
    sight = target - camera.location
    camera.rotation_euler = sight.to_track_quat("-Z", "Y").to_euler()
    camera.data.lens, camera.data.clip_start = keys["focal_length"], 0.01
    lens = camera.data.dof
    lens.use_dof, lens.aperture_fstop, lens.focus_distance = "f_stop" in keys, keys.get("f_stop", 1), sight.length
    opens, closes = keys.get("shutter", [0, 0])
    scene.render.use_motion_blur, scene.render.motion_blur_position = closes > opens, "START"
    scene.render.motion_blur_shutter, scene.frame_current = (closes - opens) * FPS, round(opens * FPS)


def add_environment(keys: dict[str, Any], folder: str) -> None:
    bpy.context.scene.world = bpy.data.worlds.new("world")
    tree = bpy.context.scene.world.node_tree
    texture = tree.nodes.new("ShaderNodeTexEnvironment")
    texture.image = bpy.data.images.load(str(Path(folder, keys["file"]).resolve()))
    tree.links.new(texture.outputs[0], tree.nodes["Background"].inputs["Color"])
    tree.nodes["Background"].inputs["Strength"].default_value = keys.get("strength", 1)


def main(job: dict[str, Any], output: str) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    settings, cycles = bpy.context.scene.render, bpy.context.scene.cycles
    settings.engine, settings.fps, settings.filepath = "CYCLES", FPS, output
    settings.resolution_x = settings.resolution_y = job["side"]
    cycles.samples, cycles.use_denoising, cycles.max_bounces = job["samples"], False, job["render"]["bounces"] - 1
    for keys in job["object"]:
        add_object(keys, job)
    add_camera(job["camera"])
    if "environment" in job:
        add_environment(job["environment"], job["folder"])
    bpy.ops.render.render(write_still=True)


if __name__ == "__main__":
    main(json.loads(sys.argv[1]), sys.argv[2])
