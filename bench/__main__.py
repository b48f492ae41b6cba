"""Runs the part that the first argument names, or else the comparison with other renderers."""

import pkgutil
import runpy
import sys
from pathlib import Path

DEFAULT_PART = "peers"


def main() -> None:
    parts = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)]) if module.name[0] != "_"]
    named = len(sys.argv) > 1 and not sys.argv[1].startswith("-")
    part = sys.argv.pop(1) if named else DEFAULT_PART
    if part not in parts:
        sys.exit(f"bench: no part is named '{part}'. The parts are: {', '.join(parts)}")
    runpy.run_module(f"bench.{part}", run_name="__main__", alter_sys=True)


main()
