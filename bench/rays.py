"""Times Sfumato's traversal against Embree 4, on the camera, bounce and shadow rays of four meshes."""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

from bench import PROGRAM, ROOT

OWN_SCENES = ("staircase", "car")
PUBLISHED_SCENES = ("classroom", "coffee")


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench rays", description=__doc__)
    parser.add_argument("scenes", nargs="*", type=Path, help="scene files or models, in place of the usual four")
    parser.add_argument(
        "--data", type=Path, default=os.environ.get("SFUMATO_TEST_DATA"), help="the folder of public models"
    )
    options = parser.parse_args()
    if not options.scenes and options.data is None:
        parser.error("name some scenes, or the folder of public models with --data")

    with tempfile.TemporaryDirectory() as scratch:
        scenes = options.scenes
        if not scenes:
            data = options.data.resolve()
            scenes = [Path(scratch, f"{name}.toml") for name in OWN_SCENES]
            for scene in scenes:
                scene.write_text((ROOT / "bench/peers/scenes" / scene.name).read_text().replace("../data", str(data)))
            scenes += [data / "classics" / name / "twin.toml" for name in PUBLISHED_SCENES]
        subprocess.run([Path(PROGRAM).with_name("bench_rays"), *scenes], check=True)


if __name__ == "__main__":
    main()
