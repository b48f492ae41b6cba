"""Sfumato's benchmarks. Each module or package here is a part, which `./dev bench NAME` runs as a script."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = Path(os.environ.get("SFUMATO", ROOT / "build/bin/sfumato")).absolute()
