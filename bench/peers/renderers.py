"""Runs Sfumato or a peer's driver on a staged scene, and lists the settings that each may try."""

import hashlib
import json
import os
import subprocess
import sys
import time
from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from .. import PROGRAM
from .cases import Case
from .drivers.protocol import THREADS, Options, Picture, Request, timed
from .install import Tools
from .stage import Stage

SET_UP_STAGES = ("load", "compile", "write")


class RenderError(Exception):
    pass


@dataclass(frozen=True)
class Settings:
    defaults: Options
    trials: list[Options] = field(default_factory=list)  # each in turn is kept if it helps
    methods: list[Options] = field(default_factory=lambda: [{}])  # each gets a curve, and the best counts
    denoisers: list[Options] = field(default_factory=list)  # likewise
    reference: Options = field(default_factory=dict)
    quick_start: Options = field(default_factory=dict)


SETTINGS = {
    "sfumato": Settings({}, denoisers=[{}], reference={"adaptive": "off"}),
    "cycles": Settings(
        {
            "adaptive": 0,
            "use_light_tree": True,
            "use_guiding": False,
            "sampling_pattern": "AUTOMATIC",
            "min_light_bounces": 0,
            "denoising_quality": "HIGH",
            "denoising_prefilter": "ACCURATE",
        },
        trials=[
            {"use_light_tree": False},
            {"sampling_pattern": "TABULATED_SOBOL"},
            {"min_light_bounces": 3},
            {"use_guiding": True},
            {"adaptive": 0.5},
            {"adaptive": 0.25},
        ],
        denoisers=[{}, {"denoising_quality": "BALANCED", "denoising_prefilter": "FAST"}],
    ),
    "mitsuba": Settings(
        {"variant": "llvm_ad_rgb", "sampler": "multijitter", "rr_depth": 5, "weighted_lights": True},
        trials=[
            {"variant": "scalar_rgb"},
            {"sampler": "ldsampler"},
            {"sampler": "independent"},
            {"rr_depth": 2},
            {"weighted_lights": False},
        ],
        quick_start={"variant": "scalar_rgb"},
    ),
    "ospray": Settings(
        {"adaptive": 0, "lightSamples": 1, "roulettePathLength": 5, "denoiser_quality": "medium"},
        trials=[
            {"lightSamples": 2},
            {"lightSamples": 8},
            {"roulettePathLength": 2},
            {"adaptive": 0.5},
            {"adaptive": 0.25},
        ],
        denoisers=[{}, {"denoiser_quality": "high"}],
    ),
    "povray": Settings(
        {"method": "recursive", "threshold": 0.02},
        methods=[{"method": method, "threshold": step} for method in ("recursive", "square") for step in (0.03, 0.2)],
        reference={"method": "grid"},
    ),
}


def settings_for(name: str, case: Case) -> Settings:
    settings = SETTINGS[name]
    if name == "mitsuba" and case.instanced:  # its LLVM variant takes too long to start on thousands of instances
        trials = [change for change in settings.trials if "variant" not in change]
        return replace(settings, defaults=settings.defaults | settings.quick_start, trials=trials)
    return settings


class Renderer(ABC):
    def __init__(self, name: str, stage: Stage, tools: Tools) -> None:
        self.name, self.stage, self.tools, self.settings = name, stage, tools, settings_for(name, stage.case)
        self.scratch = stage.folder / name
        self.scratch.mkdir(exist_ok=True)

    @property
    @abstractmethod
    def version(self) -> str: ...

    @abstractmethod
    def render(self, request: Request) -> Picture: ...

    @abstractmethod
    def one_shot(self, request: Request) -> tuple[list[str], str]:
        """The command and input of a process that renders one picture."""

    def close(self) -> None:  # noqa: B027
        pass

    def request(self, samples: int, options: Options | None = None, **more: Any) -> Request:
        size: Options = {"width": self.stage.width, "height": self.stage.height}
        return Request(samples=samples, options=self.settings.defaults | (options or {}), **(size | more))

    def whole_process(self, request: Request) -> tuple[float, float]:
        """Seconds and peak megabytes. GNU time starts it, since a child of ours would inherit our peak."""
        (command, text), peak = self.one_shot(request), self.scratch / "peak"
        start = time.perf_counter()
        run([f"{sys.prefix}/bin/time", "-f", "%M", "-o", str(peak), *command], text)
        return time.perf_counter() - start, int(peak.read_text()) * 1024 / 1e6


def run(command: list[str], text: str = "", **environment: str) -> None:
    done = subprocess.run(command, input=text, capture_output=True, text=True, env=os.environ | environment)
    if done.returncode:
        raise RenderError(f"exit status {done.returncode}: {done.stderr.strip()[-600:]}")


class Sfumato(Renderer):
    """Options are those of its command line, but for `isa`. No samples means no limit on them."""

    stats: dict[str, Any]  # of the last render

    @cached_property
    def version(self) -> str:
        printed = subprocess.run([PROGRAM, "--version"], capture_output=True, text=True, check=True).stdout
        return f"{printed.split()[1]}+{hashlib.sha256(PROGRAM.read_bytes()).hexdigest()[:8]}"

    def one_shot(self, request: Request, output: str = "out.pfm") -> tuple[list[str], str]:
        options = {"size": f"{request.width}x{request.height}", "seed": request.seed, "threads": THREADS}
        options |= {"filter": "box", "tonemap": "none", "output": self.scratch / output, **request.options}
        options |= {"samples": request.samples} if request.samples else {}
        flags = [word for key, value in options.items() if key != "isa" for word in (f"--{key}", str(value))]
        denoise = "--denoise" if request.denoise else "--no-denoise"
        return [str(PROGRAM), "render", str(self.stage.scene_file), "--quiet", denoise, *flags], ""

    def render(self, request: Request, name: str = "out") -> Picture:
        stats = self.scratch / f"{name}.json"
        isa = {"SFUMATO_ISA": request.options["isa"]} if "isa" in request.options else {}
        with timed() as process:
            run([*self.one_shot(request, f"{name}.pfm")[0], "--stats", str(stats)], **isa)
        self.stats = figures = json.loads(stats.read_text())
        if request.denoise and not figures["denoised"]:
            raise RenderError("this build has no denoiser")
        seconds = sum(value for stage, value in figures["seconds"].items() if stage not in SET_UP_STAGES)
        body = (self.scratch / f"{name}.pfm").read_bytes()[-12 * request.width * request.height :]
        pixels = np.frombuffer(body, "<f4").reshape(request.height, request.width, 3)[::-1]
        return Picture(pixels, seconds, process.processor_seconds)


class Peer(Renderer):
    """One process, started on first use, makes all the pictures of a scene."""

    process: subprocess.Popen[str] | None = None

    @property
    def version(self) -> str:
        return self.tools.versions[self.name]

    def one_shot(self, request: Request) -> tuple[list[str], str]:
        python = self.tools.ospray_python if self.name == "ospray" else self.tools.python
        files = self.stage.flat_scene(), self.scratch / "out.npy"
        return [str(python), "-m", f"bench.peers.drivers.{self.name}", *map(str, files)], json.dumps(asdict(request))

    def render(self, request: Request) -> Picture:
        (command, line), log = self.one_shot(request), self.scratch / "log"
        if not self.process:
            with log.open("w") as errors:
                pipe = subprocess.PIPE
                self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=errors, text=True)
        assert self.process.stdin and self.process.stdout
        print(line, file=self.process.stdin, flush=True)
        if not (reply := self.process.stdout.readline()):
            self.close()
            raise RenderError(f"its driver stopped: {log.read_text().strip()[-600:]}")
        return Picture(np.load(self.scratch / "out.npy"), *json.loads(reply))

    def close(self) -> None:
        if self.process:
            self.process.kill()
            self.process.wait()
            self.process = None
