"""Times big inputs, and the same at a tenth of the size, to show that time and memory grow no faster than the job."""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

from bench import PROGRAM, ROOT
from bench._inputs import Glb, grainy, torus, write_obj, write_ply, write_png, write_sky, write_stl

FIRST_PIXELS = ["--size", "256x144", "--samples", "4"]
PLAIN = {"pbrMetallicRoughness": {"baseColorFactor": [0.6, 0.3, 0.2, 1], "metallicFactor": 0}}

# Each of these writes its input into a folder, and returns the words of the command.


def triangles(extension: str, folder: Path, count: float) -> list[str]:
    positions, uvs, faces = torus(count)
    file = folder / f"ring.{extension}"
    if extension == "glb":
        model = Glb()
        model.add_mesh(positions, uvs, faces, PLAIN)
        model.write(file)
    else:
        writers: dict[str, Callable[..., None]] = {"ply": write_ply, "stl": write_stl, "obj": write_obj}
        writers[extension](file, positions, faces)
    return [file.name, *FIRST_PIXELS]


def instances(folder: Path, count: float) -> list[str]:
    random = np.random.default_rng(1)
    model = Glb()
    model.add_mesh(*torus(1000), PLAIN)
    places = random.uniform(0, 1, (int(count), 3)) * [2 * math.sqrt(count), 4, 2 * math.sqrt(count)]
    turns = random.normal(size=(int(count), 4))
    attributes = {"TRANSLATION": model.accessor(places.astype("<f4")), "ROTATION": model.accessor(turns.astype("<f4"))}
    model.document["nodes"][0]["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": attributes}}
    model.write(folder / "heap.glb")
    return ["heap.glb", *FIRST_PIXELS]


def points(folder: Path, count: float) -> list[str]:
    positions = np.random.default_rng(1).permutation(torus(2 * count)[0])
    write_ply(folder / "cloud.ply", positions, colors=(128 + 90 * positions).astype(np.uint8))
    return ["cloud.ply", *FIRST_PIXELS]


def lights(folder: Path, count: float) -> list[str]:
    random = np.random.default_rng(1)
    lines = [
        "camera = { position = [0, 14, 40], look_at = [0, 0, 8] }",
        'object = [{ shape = "plane", size = 100 }, { shape = "sphere", radius = 4, position = [0, 4, 12] }]',
    ]
    for place in random.uniform([-40, 0.3, -40], [40, 2, 40], (int(count), 3)):
        lines += ["[[light]]", 'type = "sphere"', "radius = 0.05", f"strength = {1e5 / count}"]
        lines += [f"position = {place.tolist()}", f"color = {random.uniform(size=3).tolist()}"]
    (folder / "lights.toml").write_text("\n".join(lines))
    return ["lights.toml", *FIRST_PIXELS]


def textures(folder: Path, texels: float) -> list[str]:
    side = round(math.sqrt(texels))
    lines = ['environment.file = "sky.hdr"', 'object = [{ shape = "sphere", material = "painted" }]']
    for seed, name in enumerate(("color", "roughness", "normal")):
        write_png(folder / f"{name}.png", grainy(side, side, seed))
        lines.append(f'material.painted.{name} = "{name}.png"')
    write_sky(folder / "sky.hdr", side)
    (folder / "painted.toml").write_text("\n".join(lines))
    return ["painted.toml", *FIRST_PIXELS]


def picture(_folder: Path, pixels: float) -> list[str]:
    unit = round(math.sqrt(pixels / (16 * 9)))
    return [str(ROOT / "examples/penumbra.toml"), "--size", f"{16 * unit}x{9 * unit}", "--samples", "1"]


CASES: dict[str, tuple[Callable[[Path, float], list[str]], float, str]] = {
    **{name: (partial(triangles, name), 1e7, "triangles") for name in ("ply", "stl", "obj", "glb")},
    "instances": (instances, 1e6, "instances"),
    "points": (points, 5e6, "points"),
    "lights": (lights, 1e4, "lights"),
    "textures": (textures, 8192**2, "texels"),
    "picture": (picture, 15360 * 8640, "pixels"),
}


def measure(name: str, count: float, folder: Path) -> tuple[float, float, dict[str, float]]:
    """Seconds and peak bytes of the whole process, and the seconds of its stages."""
    with ProcessPoolExecutor(1) as writer:  # a child's peak memory counts from its parent's
        words = writer.submit(CASES[name][0], folder, count).result()
    os.sync()
    start = time.monotonic()
    options = ["--no-denoise", "--quiet", "-o", f"{name}.png", "--stats", "stats.json"]
    process = subprocess.Popen([PROGRAM, "render", *words, *options], cwd=folder)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.monotonic() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        sys.exit(f"sizes: {name} failed")
    return seconds, 1024 * usage.ru_maxrss, json.loads((folder / "stats.json").read_text())["seconds"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench sizes", description=__doc__)
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--scale", type=float, default=1, help="multiplies the sizes")
    parser.add_argument("--keep", type=Path, help="a folder to leave the inputs and the pictures in")
    options = parser.parse_args()

    print("| Input | Size | Seconds | Peak MB | Bytes each | Against a tenth: time | Memory | Longest stages |")
    print("|---|--:|--:|--:|--:|--:|--:|---|")
    for name in options.cases:
        _, count, unit = CASES[name]
        count *= options.scale
        with tempfile.TemporaryDirectory() as scratch:
            folder = options.keep or Path(scratch)
            small_seconds, small_peak, _ = measure(name, count / 10, folder)
            seconds, peak, stages = measure(name, count, folder)
        longest = ", ".join(f"{stage} {stages[stage]:.1f}" for stage in sorted(stages, key=lambda s: -stages[s])[:3])
        print(
            f"| {name} | {count:,.0f} {unit} | {seconds:.1f} | {peak / 1e6:,.0f} | {peak / count:,.0f} "
            f"| {seconds / small_seconds:.1f}x | {peak / small_peak:.1f}x | {longest} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
