"""Cycles, through Blender's Python module. Options but `adaptive` are properties of `scene.cycles`."""

import sys
from collections.abc import Callable
from pathlib import Path

import bpy
import numpy as np

from ..scenes.flat import Scene
from .cycles_scene import build
from .protocol import THREADS, Picture, Request, serve, timed


def load(scene: Scene) -> Callable[[Request], Picture]:
    build(scene)
    settings, cycles = bpy.context.scene.render, bpy.context.scene.cycles
    settings.engine, settings.use_persistent_data = "CYCLES", True
    settings.threads_mode, settings.threads = "FIXED", THREADS
    settings.use_compositing = settings.use_sequencer = settings.use_texture_cache = False
    settings.motion_blur_shutter, settings.motion_blur_position = 1, "START"
    settings.image_settings.file_format, settings.image_settings.color_depth = "OPEN_EXR", "32"
    cycles.pixel_filter_type = "BOX"
    cycles.sample_clamp_direct = cycles.sample_clamp_indirect = cycles.blur_glossy = 0
    # Cycles counts the bounces after the first surface.
    cycles.max_bounces = cycles.diffuse_bounces = scene.bounces - 1
    cycles.glossy_bounces = cycles.transmission_bounces = scene.bounces - 1
    return render


def render(request: Request) -> Picture:
    settings, cycles = bpy.context.scene.render, bpy.context.scene.cycles
    options = dict(request.options)
    adaptive = options.pop("adaptive")
    for name, value in options.items():
        setattr(cycles, name, value)
    settings.resolution_x, settings.resolution_y = request.width, request.height
    cycles.seed, cycles.use_denoising = request.seed, request.denoise
    # Adaptive pixels stop at a threshold that falls as noise does, or at four times the samples asked for.
    cycles.samples = request.samples * (4 if adaptive else 1)
    cycles.use_adaptive_sampling, cycles.adaptive_threshold = bool(adaptive), adaptive / request.samples**0.5
    with timed() as picture:
        bpy.ops.render.render()

    path = str(Path(sys.argv[2]).with_suffix(".exr"))
    bpy.data.images["Render Result"].save_render(path)
    image = bpy.data.images.load(path)
    picture.pixels = np.array(image.pixels[:], "f4").reshape(request.height, request.width, 4)[::-1, :, :3]
    bpy.data.images.remove(image)
    return picture


if __name__ == "__main__":
    serve(load)
