"""What is measured of Sfumato alone."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from .error import decibels, squared_error
from .measure import SEEDS, Contestant, Record
from .renderers import Sfumato

THREADED_SECONDS = 0.6  # roughly, on two threads
TIME_LIMIT = 2  # seconds


class Ours(Contestant):
    renderer: Sfumato

    def set_up(self, denoise: bool) -> tuple[float, float]:
        """Its times already leave set-up out, but for the denoiser's."""
        seconds, processor_seconds = super().set_up(denoise)
        return seconds if denoise else 0, processor_seconds

    def off(self) -> Record:
        return self.raw({"adaptive": "off"})

    def avx2(self) -> Record:
        self.renderer.render(self.renderer.request(1))
        default = self.renderer.stats["isa"]
        return {"default": default, **(self.raw({"isa": "avx2"}) if default == "avx512" else {})}

    def threads(self) -> Record:
        """Seconds for one picture on one thread, on two, and in each of two processes that run at once."""
        probe = self.renderer.render(self.renderer.request(32, {"threads": 2}))
        samples = max(round(32 * THREADED_SECONDS * self.effort / probe.seconds), 1)

        def seconds(threads: int, name: str = "out") -> float:
            return self.renderer.render(self.renderer.request(samples, {"threads": threads}), name).seconds

        with ThreadPoolExecutor(2) as pool:
            rounds = [(seconds(1), seconds(2), sum(pool.map(seconds, (1, 1), "ab")) / 2) for _ in range(2)]
        one, two, apart = map(min, zip(*rounds, strict=True))
        return {"samples": samples, "one": one, "two": two, "apart": apart}

    def noise(self) -> Record:
        """The true error, in decibels, when `--noise` asks for the draft and the final quality."""
        reached = []
        for asked in (self.case.draft, self.case.final):
            request = self.renderer.request(0, {"noise": 10 ** (-asked / 20)})
            pictures = [self.renderer.render(replace(request, seed=seed)) for seed in SEEDS[:2]]
            errors = [squared_error(picture.pixels, self.references) for picture in pictures]
            reached.append({"asked": asked, "true": decibels(sum(errors) / len(errors))})
        return {"reached": reached}

    def time(self) -> Record:
        """How long the whole process takes under `--time`, with nine times the pixels and the denoiser on."""
        stage = self.renderer.stage
        request = self.renderer.request(0, {"time": TIME_LIMIT}, width=3 * stage.width, height=3 * stage.height)
        start = time.perf_counter()
        self.renderer.render(replace(request, denoise=True))
        return {"asked": TIME_LIMIT, "clock": time.perf_counter() - start, "stages": self.renderer.stats["seconds"]}
