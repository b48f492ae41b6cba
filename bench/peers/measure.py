"""Measures one renderer on one scene: its references, its best settings, its curves and its thumbnail."""

import hashlib
import json
import math
import time
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from .drivers.protocol import Options, Request
from .error import decibels, squared_error
from .renderers import Renderer
from .scenes.flat import Array

Record = dict[str, Any]

REFERENCE_SEEDS, TRIAL_SEED, SEEDS = (0, 1), 2, (3, 4, 5)
REFERENCE_SECONDS, TRIAL_SECONDS = 12, 2.5  # of processor time, for each picture
LONGEST_RAW, LONGEST_DENOISED = 8, 3  # seconds that a step of a curve may be expected to take
REPEAT_SECONDS = 1  # a measurement is repeated while it has taken less in all
DOUBLING_GAINS = 2  # decibels, at the least
WORTHWHILE = 0.95  # a trial must bring error times time down to this share
SHORTEST = 1e-3  # seconds
THUMBNAIL_SAMPLES = 16


class Contestant:
    def __init__(self, renderer: Renderer, effort: float) -> None:
        """`effort` multiplies every allowance of time."""
        self.renderer, self.effort, self.case = renderer, effort, renderer.stage.case
        self._set_up: dict[bool, tuple[float, float]] = {}

    @cached_property
    def references(self) -> Array:
        """Two independent uniform renders. Each renderer has its own, since their materials differ a little."""
        path = self._cached("references.npy", self.renderer.settings.reference)
        if not path.exists():
            samples = min(self._samples_within(REFERENCE_SECONDS, base=2), 16 * self.case.samples)
            request = self.renderer.request(samples, self.renderer.settings.reference)
            np.save(path, [self.renderer.render(replace(request, seed=seed)).pixels for seed in REFERENCE_SEEDS])
        return np.asarray(np.load(path))

    @cached_property
    def trial(self) -> Record:
        """The settings that a short trial picks, and the score of each change that it tried."""
        if not self.renderer.settings.trials:
            return {"options": self.renderer.settings.defaults}
        path = self._cached("trial.json", self.renderer.settings.trials)
        if not path.exists():
            path.write_text(json.dumps(self._run_trial()))
        return dict(json.loads(path.read_text()))

    def settings(self) -> Record:
        return self.trial

    def raw(self, options: Options | None = None) -> Record:
        methods = [method | (options or {}) for method in self.renderer.settings.methods]
        return self._curves(methods, max(self.case.samples // 64, 1), denoise=False)

    def denoised(self) -> Record:
        return self._curves(self.renderer.settings.denoisers, 1, denoise=True)

    def thumbnail(self) -> Record:
        request = self.renderer.request(THUMBNAIL_SAMPLES, self.renderer.settings.quick_start)
        runs = [self.renderer.whole_process(request)]
        while len(runs) < len(SEEDS) and sum(seconds for seconds, _ in runs) < 2 * REPEAT_SECONDS * self.effort:
            runs.append(self.renderer.whole_process(request))
        return dict(zip(("seconds", "megabytes"), min(runs), strict=True))

    def step(self, request: Request) -> Record:
        """The least time, without set-up, and the mean error, over a few seeds."""
        set_up, times, errors = self.set_up(request.denoise)[0], [], []
        references, start = self.references, time.perf_counter()
        for seed in SEEDS:
            picture = self.renderer.render(replace(request, seed=seed))
            times.append(picture.seconds)
            errors.append(squared_error(picture.pixels, references))
            if time.perf_counter() - start > REPEAT_SECONDS * self.effort:
                break
        seconds, quality = max(min(times) - set_up, SHORTEST), decibels(float(np.mean(errors)))
        details = {"times": times, "set_up": set_up, "processor_seconds": picture.processor_seconds}
        return {"samples": request.samples, "seconds": seconds, "decibels": quality, **details}

    def set_up(self, denoise: bool) -> tuple[float, float]:
        """What a picture of next to nothing takes, by the clock and in processor time."""
        if denoise not in self._set_up:
            request = self.renderer.request(1, self.renderer.settings.quick_start, width=16, height=16, denoise=denoise)
            pictures = [self.renderer.render(request) for _ in SEEDS]
            self._set_up[denoise] = min(p.seconds for p in pictures), min(p.processor_seconds for p in pictures)
        return self._set_up[denoise]

    def _curves(self, changes: list[Options], samples: int, denoise: bool) -> Record:
        options = [self.trial["options"] | change for change in changes]
        curves = [self._curve(self.renderer.request(samples, each, denoise=denoise)) for each in options]
        return {"options": options, "curves": curves}

    def _curve(self, request: Request) -> list[Record]:
        """Up to the final quality, or as far as time allows. Samples go up four times a step, or twice near the end."""
        longest = self.effort * (LONGEST_DENOISED if request.denoise else LONGEST_RAW)
        points = [self.step(request)]
        while request.samples < 16 * self.case.samples:
            seconds, short = points[-1]["seconds"], self.case.final - points[-1]["decibels"]
            if short <= 0 or (2 * seconds > longest and len(points) > 1):
                break
            growth = 2 if short < DOUBLING_GAINS or 4 * seconds > longest else 4
            request = replace(request, samples=growth * request.samples)
            points.append(self.step(request))
        return points

    def _run_trial(self) -> Record:
        """At half size, which allows enough samples for adaptive sampling to show its worth."""
        width, height = self.renderer.stage.width // 2, self.renderer.stage.height // 2
        references = self.references.reshape(2, height, 2, width, 2, 3).mean((2, 4))
        samples = min(self._samples_within(4 * TRIAL_SECONDS, base=4), self.case.samples)

        def score(options: Options) -> float:
            request = self.renderer.request(samples, options, width=width, height=height, seed=TRIAL_SEED)
            pixels, seconds = self._processor_time(request)
            return squared_error(pixels, references) * seconds

        best = self.renderer.settings.defaults
        scores = [(best, lowest := score(best))]
        for change in self.renderer.settings.trials:
            scores.append((change, value := score(best | change)))
            if 0 < value < WORTHWHILE * lowest:
                best, lowest = best | change, value
        return {"options": best, "trial_samples": samples, "trial_scores": scores}

    def _processor_time(self, request: Request) -> tuple[Array, float]:
        """Pixels and seconds. Unlike the clock's, these hold on a busy machine."""
        set_up = self.set_up(False)[1]
        picture = self.renderer.render(replace(request, rehearse=True))
        return picture.pixels, max(picture.processor_seconds - set_up, SHORTEST)

    @cached_property
    def _seconds_a_sample(self) -> float:
        return self._processor_time(self.renderer.request(16, self.renderer.settings.reference))[1] / 16

    def _samples_within(self, seconds: float, base: int) -> int:
        """The nearest power of `base`."""
        return int(base ** max(round(math.log(seconds * self.effort / self._seconds_a_sample, base)), 1))

    def _cached(self, name: str, settings: object) -> Path:
        key = repr((self.renderer.version, self.effort, self.renderer.settings.defaults, settings))
        return self.renderer.scratch / f"{hashlib.sha256(key.encode()).hexdigest()[:8]}-{name}"
