"""Kills renders at random moments, and checks that each goes on to the bytes of an unbroken run."""

import argparse
import random
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bench import PROGRAM, ROOT

JOBS = {
    "noise target": ["showcase.toml", "--noise", "0.02"],
    "adaptive samples": ["gloss.toml", "--samples", "96"],
    "one jittered round": ["penumbra.toml", "--adaptive", "off", "--sampler", "jitter", "--samples", "100"],
    "edges": ["defocus.toml", "--adaptive", "edges", "--samples", "256"],
    "sequence": ["motion.toml", "--samples", "32", "--frames", "0:3"],
}
CAMERA_RAYS_AT = 120  # in a checkpoint: see docs/long-renders.md
KILLS_IN_RENDER = 10


def pictures(folder: Path) -> dict[str, bytes]:
    return {file.name: file.read_bytes() for file in folder.glob("*.exr")}


def progress(folder: Path) -> tuple[int, int]:
    """The finished pictures, and the camera rays in the newest checkpoint."""
    newest = max(folder.glob("saved*"), default=None)
    return len(pictures(folder)), struct.unpack_from("<Q", newest.read_bytes(), CAMERA_RAYS_AT)[0] if newest else 0


def render_with_kills(
    command: list[str], unbroken: dict[str, bytes], longest_life: float, allowed: int, chance: random.Random
) -> tuple[int, int]:
    """Returns the kills, and the stray files that they left. Exits if anything is lost."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        kills = 0
        while True:
            before = progress(folder)
            try:
                life = chance.uniform(0, longest_life) if kills < allowed else None
                subprocess.run(command, cwd=folder, check=True, timeout=life)  # a timeout sends SIGKILL
                break
            except subprocess.TimeoutExpired:
                kills += 1
            if progress(folder) < before or not pictures(folder).items() <= unbroken.items():
                sys.exit(f"kills: work was lost or a picture is wrong, after killing {' '.join(command)}")
        if pictures(folder) != unbroken:
            sys.exit(f"kills: the bytes differ from the unbroken run's, for {' '.join(command)}")
        return kills, len(list(folder.glob(".*")))


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench kills", description=__doc__)
    parser.add_argument("--kills", type=int, default=100, help="in all (default: %(default)s)")
    parser.add_argument("--size", default="160x90", help="of the pictures (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=1, help="of the moments (default: %(default)s)")
    options = parser.parse_args()
    chance = random.Random(options.seed)

    print("| Job | Kills | Renders with the unbroken bytes | Stray files |\n|---|--:|--:|--:|")
    for index, (job, (scene, *words)) in enumerate(JOBS.items()):
        command = [str(PROGRAM), "render", str(ROOT / "examples" / scene), *words, "--size", options.size, "--quiet"]
        command += ["-o", "picture.exr"]
        with tempfile.TemporaryDirectory() as folder:
            start = time.monotonic()
            subprocess.run(command, cwd=folder, check=True)
            seconds = time.monotonic() - start
            unbroken = pictures(Path(folder))

        # Checkpoints come so often that many kills fall while one is being written.
        command += ["--checkpoint", "saved", "--checkpoint-every", "0.01"]
        wanted = len(range(index, options.kills, len(JOBS)))
        kills = renders = strays = 0
        while kills < wanted:
            allowed = min(wanted - kills, KILLS_IN_RENDER)
            more_kills, more_strays = render_with_kills(command, unbroken, 0.7 * seconds, allowed, chance)
            kills, renders, strays = kills + more_kills, renders + 1, strays + more_strays
        print(f"| {job} | {kills} | {renders} of {renders} | {strays} |", flush=True)


if __name__ == "__main__":
    main()
