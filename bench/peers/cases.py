"""What is raced: each scene, its peers, and the qualities to reach."""

from dataclasses import dataclass

NAMES = {"sfumato": "Sfumato", "cycles": "Cycles", "mitsuba": "Mitsuba", "ospray": "OSPRay", "povray": "POV-Ray"}
PATH_TRACERS = ("cycles", "mitsuba", "ospray")
PEERS = (*PATH_TRACERS, "povray")
SECTIONS = ("settings", "raw", "denoised", "thumbnail", "off", "avx2", "threads", "noise", "time")
DRAFT_BELOW_FINAL = 8  # decibels


@dataclass(frozen=True)
class Case:
    scene: str
    final: float  # decibels: near what half of `samples` give a peer
    peers: tuple[str, ...] = PATH_TRACERS
    untuned: bool = False
    instanced: bool = False
    without: str = ""  # "motion" or "layers": switched off for both, since the peer lacks it
    pixels: int = 192 * 108
    samples: int = 256

    @property
    def name(self) -> str:
        return f"{self.scene}-no-{self.without}" if self.without else self.scene

    @property
    def draft(self) -> float:
        return self.final - DRAFT_BELOW_FINAL


CASES = (
    Case("pool", 40, ("cycles", "ospray")),
    Case("pool", 40, ("mitsuba",), without="motion"),
    Case("box", 35),
    Case("lanterns", 32),
    Case("car", 35, ("cycles", "ospray")),
    Case("car", 35, ("mitsuba",), without="layers"),
    Case("fox", 43, ("cycles", "ospray")),
    Case("fox", 43, ("mitsuba",), without="motion"),
    Case("staircase", 33),
    Case("edges", 57, PEERS, pixels=256 * 256, samples=16),
    Case("building", 30, untuned=True),
    Case("glassware", 35, untuned=True),
    Case("forest", 39, untuned=True, instanced=True),
)
