"""Takes the measurements, a scene at a time, so that renderers that are compared run close together."""

import sys
import time
from argparse import Namespace
from collections.abc import Callable
from contextlib import closing

import numpy as np

from .cases import CASES, SECTIONS, Case
from .install import Tools
from .measure import Contestant, Record
from .own import Ours
from .renderers import Peer, RenderError, Sfumato
from .results import Results
from .stage import MissingDataError, Stage, prepare

START = time.perf_counter()


def say(message: str) -> None:
    print(f"{time.perf_counter() - START:5.0f} s  {message}", file=sys.stderr, flush=True)


def race(arguments: Namespace, tools: Tools, results: Results) -> bool:
    """Whether every render worked."""
    worked = True
    for case in CASES:
        for_other_peers = case.without and arguments.peers and not set(case.peers) & set(arguments.peers)
        if case.scene not in arguments.scenes or for_other_peers:
            continue
        try:
            stage = prepare(case, arguments.cache, arguments.data, arguments.scale)
        except MissingDataError as reason:
            say(f"{case.name} is skipped: {reason}")
            continue
        results.open(stage, arguments.effort)
        for contestant in _contestants(stage, tools, arguments):
            with closing(contestant.renderer):
                worked &= _measure(contestant, arguments, results)
    return worked


def _contestants(stage: Stage, tools: Tools, arguments: Namespace) -> list[Contestant]:
    ours = Ours(Sfumato("sfumato", stage, tools), arguments.effort)
    peers = [name for name in stage.case.peers if name in arguments.peers and name in tools.versions]
    return [ours, *(Contestant(Peer(name, stage, tools), arguments.effort) for name in peers)]


def _measure(contestant: Contestant, arguments: Namespace, results: Results) -> bool:
    case, renderer, worked = contestant.case, contestant.renderer, True
    for section in SECTIONS:
        done = results.is_fresh(results.get(case.name, renderer.name, section))
        if done or section not in arguments.sections or not _applies(section, case, contestant):
            continue
        measure: Callable[[], Record] = getattr(contestant, section)
        try:
            record = measure()
        except RenderError as failure:
            say(f"{case.name}, {renderer.name}, {section}: {failure}")
            worked = False
            continue
        if section == "raw":
            np.save(results.converged(case.name, renderer.name), contestant.references.mean(0))
        results.put(case.name, renderer.name, section, {"version": renderer.version, **record})
        say(f"{case.name}, {renderer.name}, {section}")
    return worked


def _applies(section: str, case: Case, contestant: Contestant) -> bool:
    if section == "settings":
        return bool(contestant.renderer.settings.trials)
    if case.without and section not in ("raw", "avx2", "thumbnail"):
        return False
    return bool(contestant.renderer.settings.denoisers) if section == "denoised" else hasattr(contestant, section)
