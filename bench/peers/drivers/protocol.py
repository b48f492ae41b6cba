"""How the benchmark talks to a driver: a line of JSON each way for each picture, and the pixels in a file.

python -m bench.peers.drivers.NAME SCENE.pickle OUT.npy
"""

import json
import os
import pickle
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ..scenes.flat import Array, Scene

Options = dict[str, Any]
THREADS = len(os.sched_getaffinity(0))


@dataclass(frozen=True)
class Request:
    width: int
    height: int
    samples: int
    options: Options
    seed: int = 0
    denoise: bool = False
    rehearse: bool = False  # compile first, so that processor time counts only the render


@dataclass
class Picture:
    pixels: Array = field(default_factory=lambda: np.empty(0))  # linear RGB, rows from the top
    seconds: float = 0
    processor_seconds: float = 0


@contextmanager
def timed() -> Iterator[Picture]:
    """Times its block, by the clock and over all threads and child processes."""

    def processor_time() -> float:
        return time.process_time() + os.times().children_user + os.times().children_system

    picture, start, processor_start = Picture(), time.perf_counter(), processor_time()
    yield picture
    picture.seconds, picture.processor_seconds = time.perf_counter() - start, processor_time() - processor_start


def serve(load: Callable[[Scene], Callable[[Request], Picture]]) -> None:
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # renderers print to standard output
    scene = Path(sys.argv[1])
    os.chdir(scene.parent)
    render = load(pickle.loads(scene.read_bytes()))
    for line in sys.stdin:
        picture = render(Request(**json.loads(line)))
        np.save(sys.argv[2], picture.pixels)
        print(json.dumps([picture.seconds, picture.processor_seconds]), file=replies, flush=True)
    os._exit(0)  # tearing down is no part of the time to a picture
