"""The `sfumato` command of the wheel. It stands outside the package, to start without loading that and NumPy."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execv(Path(__file__).parent / "sfumato/bin/sfumato", ["sfumato", *sys.argv[1:]])
