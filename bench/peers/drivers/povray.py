"""POV-Ray, for matte shapes under point lights. Samples bound its own adaptive supersampling."""

import math
import re
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np

from ..scenes.flat import Material, Scene
from .protocol import THREADS, Picture, Request, serve, timed

FADE_DISTANCE = 0.01  # well past this, light falls with the square of distance
LARGEST_GRID = 12  # rays along a pixel's side, in a reference


def load(scene: Scene) -> Callable[[Request], Picture]:
    source, output = Path(sys.argv[2]).with_suffix(".pov"), Path(sys.argv[2]).with_suffix(".ppm")
    source.write_text("\n".join(_statements(scene)))

    def render(request: Request) -> Picture:
        method, side = request.options["method"], math.isqrt(request.samples)
        scale, flags = 1, ["-A"]
        if method == "grid":  # a larger picture, averaged down; each seed has a grid of its own
            scale = max(min(side, LARGEST_GRID) - request.seed % 2, 1)
        elif side > 1:
            number, depth = (2, side.bit_length() - 1) if method == "recursive" else (1, side)
            flags = [f"+A{request.options['threshold']}", f"+AM{number}", f"+R{min(depth, 9)}", "-J"]
        width, height = request.width * scale, request.height * scale
        flags += [f"+W{width}", f"+H{height}", f"+WT{THREADS}", "-D", "+FP16", "File_Gamma=1.0"]
        with timed() as picture:
            command = ["povray", f"+I{source.name}", f"+O{output.name}", *flags]
            log = subprocess.run(command, cwd=source.parent, capture_output=True, text=True, check=True).stderr
        wall, processor = re.findall(r"Trace Time:.*?\(([\d.]+) seconds\).*?([\d.]+) CPU-seconds", log, re.S)[0]
        picture.seconds, picture.processor_seconds = float(wall), float(processor)
        values = np.frombuffer(output.read_bytes()[-6 * width * height :], ">u2")
        picture.pixels = values.reshape(request.height, scale, request.width, scale, 3).mean((1, 3)) / 65535
        return picture

    return render


def _vector(values: Iterable[float]) -> str:
    return f"<{', '.join(str(float(value)) for value in values)}>"


def _surface(material: Material) -> str:
    assert material.is_matte and isinstance(material.color, tuple), "only plain matte surfaces are covered"
    return f"pigment {{ rgb {_vector(material.color)} }} finish {{ ambient 0 diffuse 1 }}"


def _statements(scene: Scene) -> Iterator[str]:
    yield "#version 3.7; global_settings { assumed_gamma 1 }"
    right, up, back, position = scene.camera.matrix[:3].T
    width = 2 * scene.camera.half_width
    yield f"camera {{ location {_vector(position)} direction {_vector(-back)} right {_vector(width * right)}"
    yield f"  up {_vector(width * up)} * image_height / image_width }}"
    for light in scene.lights:
        color = _vector(light.value / (2 * math.pi * FADE_DISTANCE**2))
        fading = f"fade_distance {FADE_DISTANCE} fade_power 2"
        yield f"light_source {{ {_vector(light.matrix[:3, 3])} rgb {color} {fading} }}"
    for sphere in scene.spheres:
        yield f"sphere {{ {_vector(sphere.centre)}, {sphere.radius} {_surface(sphere.material)} }}"
    for mesh in scene.meshes:
        for corners in mesh.poses[0, mesh.triangles]:
            yield f"triangle {{ {', '.join(map(_vector, corners))} {_surface(mesh.material)} }}"


if __name__ == "__main__":
    serve(load)
