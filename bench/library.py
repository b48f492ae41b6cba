"""Times the Python package: its import, the cost of a call, labelled frames against Blender's, and its memory."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import sfumato

from . import ROOT
from .peers.error import decibels, display, time_to
from .peers.install import install

PASSES = ["sharp", "depth", "distance", "normal", "albedo", "id", "flow"]
# What both renderers draw. `sun` points toward it.
SHOT: dict[str, Any] = {
    "side": 256,
    "fps": 24,
    "frames": [5, 11],
    "bounces": 4,
    "position": (210, 110, 150),
    "look_at": (0, 35, 0),
    "floor": {"size": 4000, "color": 0.5},
    "sky": 0.4,
    "sun": {"position": (1, 2, -0.5), "strength": 2, "angle": 10},
}
# Most samples, and the threshold of adaptive sampling, or 0.
CYCLES_SETTINGS = [(16, 0), (64, 0), (256, 0.1)]


def make_scene(fox: Path) -> sfumato.Scene:
    scene = sfumato.load(fox, clip="Run", size=SHOT["side"], bounces=SHOT["bounces"], filter="box", denoise=False)
    scene.camera.update(position=SHOT["position"], look_at=SHOT["look_at"], shutter=(-0.25 / 24, 0.25 / 24))
    scene.environment = sfumato.Environment(color=SHOT["sky"])
    matte = sfumato.Material(color=SHOT["floor"]["color"], specular=0)
    scene.add(sfumato.Object(shape="plane", size=SHOT["floor"]["size"], material=matte))
    scene.add(sfumato.Light("sun", look_at=(0, 0, 0), **SHOT["sun"]))
    return scene


def time_import() -> None:
    script = "import numpy, time; start = time.perf_counter(); import sfumato; print(time.perf_counter() - start)"
    seconds = [float(subprocess.check_output([sys.executable, "-c", script])) for _ in range(9)]
    print(f"import sfumato, beyond NumPy: {statistics.median(seconds):.3f} s")


def time_calls(fox: Path, large: Path) -> None:
    """With 64 camera rays, all the time is the call's own."""
    for name, scene in (("the running fox", make_scene(fox)), (large.name, sfumato.load(large))):
        model = scene.objects[0].model
        assert model
        edits: dict[str, tuple[object, str, Any]] = {
            "nothing": (scene.settings, "seed", 1),
            "the camera": (scene.camera, "focal_length", 2),
            "an object": (scene.objects[0], "position", np.full(3, 1e-6)),
            "a material": (model.materials[0], "roughness", 0.01),
        }
        print(f"A call on {name}, {scene.info().triangles} triangles, after changing")
        for what, (part, key, step) in edits.items():
            seconds = []
            for i in range(1, 42):
                start = time.perf_counter()
                setattr(part, key, i * step)
                sfumato.render(scene, size=8, samples=1, denoise=False, passes=PASSES)
                seconds.append(time.perf_counter() - start)
            print(f"  {what}: {1000 * statistics.median(seconds):.2f} ms")


def error_of(pictures: NDArray[Any]) -> float:
    """In decibels, from pictures whose first axis is two seeds: half their squared difference is the variance."""
    first, second = display(pictures[..., :3])
    return decibels(float(np.mean((first - second) ** 2)) / 2)


def our_frames(scene: sfumato.Scene, samples: int) -> tuple[float, NDArray[Any]]:
    start = time.perf_counter()
    frames = [
        [sfumato.render(scene, at=k / SHOT["fps"], samples=samples, seed=seed, passes=PASSES) for k in SHOT["frames"]]
        for seed in (1, 2)
    ]
    seconds = (time.perf_counter() - start) / (2 * len(SHOT["frames"]))
    return seconds, np.array([[(frame.color, frame["sharp"]) for frame in row] for row in frames])


def blender_frames(python: Path, fox: Path, samples: int, threshold: float) -> tuple[float, NDArray[Any]]:
    with tempfile.TemporaryDirectory() as scratch:
        job = json.dumps(SHOT | {"model": str(fox), "samples": samples, "threshold": threshold})
        script = Path(__file__).with_name("_library_blender.py")
        subprocess.run([python, "-P", script, job, scratch], check=True, stdout=subprocess.DEVNULL)
        with np.load(Path(scratch, "frames.npz")) as result:
            return float(result["seconds"]), result["pictures"]


def race(fox: Path, cache: Path, rows: list[int]) -> None:
    tools, scene = install(cache / "env", with_povray=False), make_scene(fox)
    our_frames(scene, 1)
    runs = [our_frames(scene, 2**k) for k in range(1, 8)]
    curve = [(seconds, error_of(pictures)) for seconds, pictures in runs]
    print(f"Seconds for a blurred frame, its sharp twin and its labels, beside bpy {tools.versions['cycles']}")
    for samples, threshold in (CYCLES_SETTINGS[row] for row in rows):
        seconds, pictures = blender_frames(tools.python, fox, samples, threshold)
        ours = time_to(error_of(pictures), curve)
        apart = np.abs(display(pictures.mean(0)) - display(runs[-1][1].mean(0)))[..., :3].mean()
        print(
            f"  {samples} samples, threshold {threshold}: {error_of(pictures):.1f} dB, bpy {seconds:.2f},"
            f" Sfumato {ours.seconds:.3f} ({ours.kind}), {seconds / ours.seconds:.1f}x. Pictures differ by {apart:.4f}"
        )


def watch_memory(fox: Path) -> None:
    scene = make_scene(fox)
    print("Resident memory, with a new pose, camera and texture for each frame, and every tenth denoised")
    for k in range(1, 2001):
        scene.camera.position = np.add(SHOT["position"], (0, k % 50, 0))
        scene.objects[1].material = sfumato.Material(color=np.full((64, 64, 3), k % 256, np.uint8))
        sfumato.render(scene, size=64, samples=1, at=k % 24 / 24, denoise=k % 10 == 0, passes=PASSES)
        if k in (100, 500, 1000, 1500, 2000):
            pages = int(Path("/proc/self/statm").read_text().split()[1])
            print(f"  after {k} frames: {pages * os.sysconf('SC_PAGE_SIZE') / 1e6:.1f} MB")


def main() -> None:
    sections = ["import", "calls", "race", "memory"]
    parser = argparse.ArgumentParser(prog="./dev bench library", description=__doc__)
    add = parser.add_argument
    add("--sections", nargs="+", choices=sections, default=sections)
    add("--rows", nargs="+", type=int, choices=range(3), default=range(3), help="which of Blender's settings to race")
    add("--data", type=Path, default=os.environ.get("SFUMATO_TEST_DATA"), help="the folder of public models")
    add("--cache", type=Path, default=ROOT / ".cache/bench", help="where the peers are installed")
    arguments = parser.parse_args()
    fox, car = (
        Path(arguments.data or "", "gltf", name) for name in ("Fox/glTF-Binary/Fox.glb", "ToyCar/glTF/ToyCar.gltf")
    )
    if not (fox.exists() and car.exists()):
        parser.error(f"it needs {fox} and {car}, of Khronos's sample assets. Name their folder with --data")

    if "import" in arguments.sections:
        time_import()
    if "calls" in arguments.sections:
        time_calls(fox, car)
    if "race" in arguments.sections:
        race(fox, arguments.cache, arguments.rows)
    if "memory" in arguments.sections:
        watch_memory(fox)


if __name__ == "__main__":
    main()
