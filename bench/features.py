"""Times every feature through every interface, on a small and a large input, to find the slow corners."""

import argparse
import http.client
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

import sfumato
from bench import PROGRAM
from bench._features import GROUPS, SCALES, Feature, write_assets
from bench.ranks import OPEN_MPI, RANKS
from tests.viewer.harness import viewer

# Each of these takes a scene from its file to a finished picture.


def by_command(command: list[str], scene: Path, feature: Feature, output: Path) -> None:
    checkpoint = [f"--checkpoint={output.with_name('checkpoint')}"] if feature.checkpoint else []
    subprocess.run([*command, scene, "-o", output, "--quiet", *checkpoint], check=True, env=os.environ | OPEN_MPI)


def by_python(scene: Path, feature: Feature, output: Path) -> None:
    renderer, loaded = sfumato.Renderer(), sfumato.load(scene)
    if feature.checkpoint:
        renderer.render(loaded, checkpoint=output.with_name("checkpoint")).save(output)
        return
    for number, frame in enumerate(renderer.render_frames(loaded)):
        frame.save(output.with_stem(f"frame{number}"))


def by_viewer(scene: Path, _feature: Feature, _output: Path) -> None:
    with viewer(PROGRAM, scene) as (url, _):
        connection = http.client.HTTPConnection(urlsplit(url).netloc)
        connection.request("POST", "/picture", headers={"Origin": url.rstrip("/")})
        for line in connection.getresponse():
            message = json.loads(line)
            if "error" in message:
                raise RuntimeError(message["error"])
            if "files" in message:
                return


INTERFACES: dict[str, Callable[[Path, Feature, Path], None]] = {
    "command": lambda *job: by_command([str(PROGRAM), "render"], *job),
    "python": by_python,
    "viewer": by_viewer,
    "mpi": lambda *job: by_command(RANKS, *job),
}
NOT_IN_VIEWER = ("Outputs", "Passes", "Long renders")


def seconds_for(interface: str, feature: Feature, scale: str, folder: Path) -> float:
    """For each frame."""
    scene = folder / scale / "scene.toml"
    scene.write_text(feature.scene(SCALES[scale]))
    with tempfile.TemporaryDirectory() as outputs:
        start = time.perf_counter()
        INTERFACES[interface](scene, feature, Path(outputs, feature.output))
        return (time.perf_counter() - start) / feature.frames


def summary(seconds: dict[str, float]) -> str:
    slowest = max(seconds, key=lambda name: seconds[name])
    median = f"{statistics.median(seconds.values()):.2f}"
    return f"{median}; {slowest} {seconds[slowest]:.2f}" if len(seconds) > 1 else median


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench features", description=__doc__)
    parser.add_argument("--groups", nargs="+", choices=GROUPS, default=list(GROUPS))
    parser.add_argument("--interfaces", nargs="+", choices=INTERFACES, default=list(INTERFACES))
    parser.add_argument("--scales", nargs="+", choices=SCALES, default=list(SCALES))
    parser.add_argument("--each", action="store_true", help="a row for each feature, and not for each group")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        for scale in options.scales:
            Path(scratch, scale).mkdir()
            write_assets(Path(scratch, scale), SCALES[scale])
            print(f"\n| Seconds, {scale}: median; slowest | {' | '.join(options.interfaces)} |")
            print("|---" * (1 + len(options.interfaces)) + "|")
            for group in options.groups:
                features = GROUPS[group]
                rows = {name: {name: one} for name, one in features.items()} if options.each else {group: features}
                for title, members in rows.items():
                    cells = [
                        summary({name: seconds_for(way, one, scale, Path(scratch)) for name, one in members.items()})
                        if way != "viewer" or group not in NOT_IN_VIEWER
                        else ""
                        for way in options.interfaces
                    ]
                    print(f"| {title} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
