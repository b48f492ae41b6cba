"""Times whole processes: `sfumato --version`, and a first small picture of a model beside Blender's."""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
import tomllib
from pathlib import Path

from bench import PROGRAM, ROOT
from bench.peers.install import install

SCENES = ("car", "fox", "staircase")
SIDE, SAMPLES = 256, 16


def least_seconds(command: list[str | Path], repeats: int) -> float:
    def once() -> float:
        start = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        return time.perf_counter() - start

    return min(once() for _ in range(repeats))


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench startup", description=__doc__)
    add = parser.add_argument
    add("--data", type=Path, default=os.environ.get("SFUMATO_TEST_DATA"), help="the folder of public models")
    add("--cache", type=Path, default=ROOT / ".cache/bench", help="where the peers are installed")
    add("--keep", type=Path, help="a folder to leave the pictures in")
    options = parser.parse_args()
    print(f"sfumato --version: {1000 * least_seconds([PROGRAM, '--version'], 20):.0f} ms")
    if options.data is None:
        parser.error("the rest needs the public models: name their folder with --data")

    tools = install(options.cache / "env", with_povray=False)
    print(f"\n| Scene | bpy {tools.versions['cycles']} | Sfumato | Times sooner |\n|---|--:|--:|--:|")
    ratios = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        Path(scratch, "data").symlink_to(options.data.resolve())
        Path(scratch, "scenes").mkdir()
        for name in SCENES:
            scene = Path(shutil.copy(ROOT / f"bench/peers/scenes/{name}.toml", Path(scratch, "scenes")))
            job = tomllib.loads(scene.read_text()) | {"folder": str(scene.parent), "side": SIDE, "samples": SAMPLES}
            script = Path(__file__).with_name("_startup_blender.py")
            theirs = least_seconds([tools.python, "-P", script, json.dumps(job), folder / f"{name}-blender.png"], 2)
            budget = [f"--size={SIDE}", f"--samples={SAMPLES}", "--no-denoise"]
            ours = least_seconds([PROGRAM, "render", scene, *budget, "-o", folder / f"{name}.png"], 2)
            ratios.append(theirs / ours)
            print(f"| {name} | {theirs:.2f} s | {ours:.2f} s | {ratios[-1]:.1f} |", flush=True)
    print(f"| Geometric mean | | | {statistics.geometric_mean(ratios):.1f} |")


if __name__ == "__main__":
    main()
