"""Times two MPI ranks against two threads, and from what they exchange, models the speed on many cores."""

import argparse
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from bench import PROGRAM, ROOT

THREADS = [str(PROGRAM), "render", "--threads", "2"]
RANKS = ["mpirun", "-n", "2", f"{PROGRAM}-mpi", "render", "--threads", "1"]
# Open MPI may run as root, and keeps to shared memory and loopback.
OPEN_MPI = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "^tcp,ofi,uct,openib",
    "OMPI_MCA_oob_tcp_if_include": "lo",
}

# The job and the cluster that are modelled.
PIXELS = 1920 * 1080
SAMPLES = 4096
CORES_IN_NODE = 64
LINK_BYTES_A_SECOND = 1e9
MOST_SCOUTS = 4e6  # paths, which each rank traces for itself

Statistics = dict[str, Any]


def render(command: list[str], *words: str) -> Statistics:
    with tempfile.TemporaryDirectory() as folder:
        start = time.monotonic()
        outputs = ["-o", "picture.exr", "--stats", "stats.json", "--quiet"]
        subprocess.run([*command, *words, *outputs], cwd=folder, check=True, env=os.environ | OPEN_MPI)
        wall = time.monotonic() - start
        result: Statistics = json.loads(Path(folder, "stats.json").read_text())
        return result | {"wall": wall, "picture": Path(folder, "picture.exr").read_bytes()}


def print_model(threads: Statistics, ranks: Statistics, rounds: int) -> None:
    """Rank 1 did half the work. With many ranks, all of it passes through rank 0's link and its serial code."""
    pixels = math.prod(ranks["size"])
    bytes_in_round = 2 * ranks["bytes_shared"] / ranks["rounds"] / pixels
    serial_in_round = 2 * ranks["serial_seconds"] / ranks["rounds"] / pixels
    seconds = threads["seconds"]
    for_sample = 2 * seconds["trace"] / threads["camera_rays"]
    launch = ranks["wall"] - sum(ranks["seconds"].values())
    print(f"\nMeasured: {launch:.2f} s to launch, and {for_sample * 1e9:.0f} ns of a core for each sample.")
    print(f"For each pixel in a round, {bytes_in_round:.0f} bytes and {serial_in_round * 1e9:.0f} serial ns.")

    print(f"\nA model of {SAMPLES} samples at 1920x1080, in {rounds} rounds:\n")
    print("| Cores | Tracing | Rank 0 and its link | Not shared | In all | Of perfect scaling |")
    print("|--:|--:|--:|--:|--:|--:|")
    work = for_sample * PIXELS * SAMPLES
    start = launch + seconds["load"] + seconds["compile"]
    for cores in (16, 256, 4096):
        node = min(cores, CORES_IN_NODE)
        leader = rounds * PIXELS * (serial_in_round + (1 - node / cores) * bytes_in_round / LINK_BYTES_A_SECOND)
        finishing = (2 * seconds.get("denoise", 0) / node + seconds["write"]) * PIXELS / pixels
        alone = start + MOST_SCOUTS * for_sample / node + finishing
        total = work / cores + leader + alone
        times = " | ".join(f"{part:.1f} s" for part in (work / cores, leader, alone, total))
        print(f"| {cores:,} | {times} | {work / cores / total:.0%} |")


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench ranks", description=__doc__)
    parser.add_argument("--scene", type=Path, default=ROOT / "examples/showcase.toml")
    parser.add_argument("--size", default="400x225", help="(default: %(default)s)")
    parser.add_argument("--samples", default="256", help="(default: %(default)s)")
    parser.add_argument("--repeats", type=int, default=3, help="(default: %(default)s)")
    options = parser.parse_args()
    if not Path(f"{PROGRAM}-mpi").exists():
        sys.exit("ranks: sfumato-mpi was not built, since CMake found no MPI")

    scene = str(options.scene.absolute())
    job = [scene, "--size", options.size, "--samples", options.samples]
    pairs = [(render(THREADS, *job), render(RANKS, *job)) for _ in range(options.repeats)]
    if len({run["picture"] for pair in pairs for run in pair}) != 1:
        sys.exit("ranks: the pictures differ")

    print("| Median seconds | Two threads | Two ranks | Speed of the ranks |\n|---|--:|--:|--:|")
    for name, times in {
        "Tracing": [[run["seconds"]["trace"] for run in pair] for pair in pairs],
        "The whole command": [[run["wall"] for run in pair] for pair in pairs],
    }.items():
        threads, ranks = (statistics.median(column) for column in zip(*times, strict=True))
        print(f"| {name} | {threads:.2f} | {ranks:.2f} | {threads / ranks:.0%} |")
    rounds = render(THREADS, scene, "--size", "16x9", "--samples", str(SAMPLES))["rounds"]
    print_model(*sorted(pairs, key=lambda pair: pair[1]["wall"])[len(pairs) // 2], rounds)


if __name__ == "__main__":
    main()
