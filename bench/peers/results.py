"""The measurements, by scene, renderer and section. Each is saved as it comes, and stays until it is measured again."""

import json
import platform
import re
from datetime import UTC, datetime
from pathlib import Path

from .drivers.protocol import THREADS
from .error import time_to
from .measure import Record
from .stage import Stage


class Results:
    def __init__(self, path: Path, resume: bool) -> None:
        self.path = path
        saved = json.loads(path.read_text()) if path.exists() else {}
        saved = saved if saved.get("hardware") == hardware() else {}
        self.run: str = saved["run"] if resume and saved else datetime.now(UTC).isoformat(timespec="seconds")
        self.scenes: dict[str, Record] = saved.get("scenes", {})

    def open(self, stage: Stage, effort: float) -> None:
        """Forgets the measurements of a scene that has changed."""
        about = {"folder": stage.folder.name, "size": [stage.width, stage.height], "effort": effort}
        if self.scenes.get(stage.case.name, {}).get("about") != about:
            self.scenes[stage.case.name] = {"about": about, "renderers": {}}

    def get(self, scene: str, renderer: str, section: str) -> Record | None:
        record: Record | None = self.scenes.get(scene, {}).get("renderers", {}).get(renderer, {}).get(section)
        return record

    def converged(self, scene: str, renderer: str) -> Path:
        """Where the mean of a renderer's references is kept."""
        return self.path.with_name(f"{scene}-{renderer}.npy")

    def is_fresh(self, record: Record | None) -> bool:
        return record is not None and record["run"] == self.run

    def put(self, scene: str, renderer: str, section: str, record: Record) -> None:
        self.scenes[scene]["renderers"].setdefault(renderer, {})[section] = {"run": self.run, **record}
        draft = self.path.with_suffix(".part")
        draft.write_text(json.dumps({"run": self.run, "hardware": hardware(), "scenes": self.scenes}, indent=1))
        draft.replace(self.path)


def best_curve(record: Record, target: float) -> list[tuple[float, float]]:
    """The (seconds, decibels) of the curve that reaches `target` soonest. A lower bound is the last resort."""

    def lateness(curve: list[tuple[float, float]]) -> tuple[bool, float]:
        seconds, kind = time_to(target, curve)
        return kind == "at least", seconds

    return min(([(point["seconds"], point["decibels"]) for point in curve] for curve in record["curves"]), key=lateness)


def hardware() -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.M)
    return f"{THREADS} threads of {model[1] if model else platform.machine()}"
