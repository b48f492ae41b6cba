"""Waits for the library's calls, and ends its threads before a fork and at exit."""

import atexit
import os
import select
import sys
import threading
import warnings
import weakref
from collections.abc import Callable
from typing import Any, Protocol, TypeAlias

import numpy as np

from . import _core
from ._errors import SceneWarning

Progress: TypeAlias = Callable[[float], object]
POLL_MILLISECONDS = 20


class ThreadUser(Protocol):
    def release(self) -> None: ...


# Held while the process forks, and from exit on, so that no job starts then.
lock = threading.RLock()
thread_users: weakref.WeakSet[ThreadUser] = weakref.WeakSet()
# One that was interrupted stays until it is over: the denoiser, for one, cannot be stopped at once.
_running: set[_core.Job] = set()


def run(start: Callable[[], _core.Job], progress: Progress | None = None) -> Any:
    """Starts a job, and returns its result. Other threads run meanwhile, and so do signal handlers."""
    with lock:
        _forget_finished()
        job = start()
        _running.add(job)
    try:
        stopped = progress is not None and not _report(job, progress)
        while not _is_over(job, POLL_MILLISECONDS):
            pass
    except BaseException:
        job.cancel()
        raise
    with lock:
        _forget_finished()
    for fields in job.warnings():
        warnings.warn(SceneWarning(*fields), stacklevel=_depth_in_package())
    result = job.result()
    if progress is not None and not stopped:
        progress(1.0)
    return result


def _is_over(job: _core.Job, milliseconds: int | None) -> bool:
    poll = select.poll()
    poll.register(job, select.POLLIN)
    return bool(poll.poll(milliseconds))


def _forget_finished() -> None:
    for job in [job for job in _running if _is_over(job, 0)]:
        job.join()
        _running.discard(job)


def _report(job: _core.Job, progress: Progress) -> bool:
    """Tells `progress` of each step until the job is over. Returns False if that stopped it."""
    told = None
    while told is None or not _is_over(job, POLL_MILLISECONDS):
        done = 0.0 if told is None else job.progress()
        if done == told or done == 1:
            continue
        told = done
        answer = progress(done)
        if answer is False or answer is np.False_:
            job.stop()
            return False
    return True


def _depth_in_package() -> int:
    depth = 1
    while sys._getframe(depth).f_back and sys._getframe(depth).f_globals.get("__package__") == __package__:
        depth += 1
    return depth


def _end_threads() -> None:
    """Leaves the lock held."""
    lock.acquire()
    for job in _running:
        _is_over(job, None)
    _forget_finished()
    for user in list(thread_users):
        user.release()
    _core.end_threads()


@atexit.register
def _stop() -> None:
    with lock:
        for job in _running:
            job.cancel()
        _end_threads()


os.register_at_fork(before=_end_threads, after_in_parent=lock.release, after_in_child=lock.release)
