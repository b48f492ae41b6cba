"""Races Sfumato against other renderers, and writes a table, plots and the raw measurements.

Other parts of the benchmark run as `./dev bench NAME`. docs/benchmark.md has the method.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from .. import ROOT
from .cases import CASES, PEERS, SECTIONS
from .install import install


def parse() -> argparse.Namespace:
    def folder(text: str) -> Path:
        return Path(text).resolve()

    def positive(text: str) -> float:
        if not 0 < float(text) <= 1000:
            raise argparse.ArgumentTypeError("it must be above 0 and at most 1000")
        return float(text)

    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    add, scenes = parser.add_argument, list(dict.fromkeys(case.scene for case in CASES))
    for name, choices in (("scenes", scenes), ("peers", PEERS), ("sections", SECTIONS)):
        add(f"--{name}", nargs="*", choices=choices, default=choices, metavar="NAME", help=f"of {', '.join(choices)}")
    add("--resume", action="store_true", help="go on with the last run")
    add("--data", type=folder, default=os.environ.get("SFUMATO_TEST_DATA"), help="the folder of public models")
    add("--cache", type=folder, default=ROOT / ".cache/bench", help="for peers, converted scenes and references")
    add("--out", type=folder, help="for the results (default: results in the cache)")
    add("--scale", type=positive, default=1.0, help="multiplies the sides of the pictures")
    add("--effort", type=positive, default=1.0, help="multiplies the time for references, trials and curves")
    return parser.parse_args()


def main() -> None:
    arguments = parse()
    tools = install(arguments.cache / "env", with_povray="povray" in arguments.peers and "edges" in arguments.scenes)
    if Path(sys.executable).resolve() != tools.python.resolve():
        environment = os.environ | tools.environment | {"PYTHONPATH": str(ROOT)}
        os.execve(tools.python, [str(tools.python), "-m", "bench.peers", *sys.argv[1:]], environment)

    # These need the packages of that environment.
    from .pictures import draw_curves, draw_side_by_side
    from .race import race
    from .results import Results
    from .tables import report

    variant = "" if arguments.scale == arguments.effort == 1 else f"-{arguments.scale:g}-{arguments.effort:g}"
    out = arguments.out or arguments.cache / f"results{variant}"
    (out / "raw").mkdir(parents=True, exist_ok=True)
    # With no section to measure, the last run is reported again.
    results = Results(out / "raw/results.json", arguments.resume or not arguments.sections)
    try:
        worked = race(arguments, tools, results)
    except KeyboardInterrupt:
        print("bench: interrupted. --resume goes on from here", file=sys.stderr)
        sys.exit(130)
    (out / "results.md").write_text(text := report(results))
    for untuned, suffix in ((False, ""), (True, "-untuned")):
        draw_side_by_side(results, [case for case in CASES if case.untuned == untuned], out / f"converged{suffix}.png")
    draw_curves(results, out / "curves.png")
    print(f"{text}\nThe table, plots and measurements are in {out}")
    sys.exit(not worked)


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as failure:
        sys.exit(f"bench: this failed, for the reason above: {' '.join(map(str, failure.cmd))}")
