"""Rendering."""

import inspect
import threading
from collections.abc import Iterator
from typing import Unpack

from . import _core, _jobs
from ._arguments import PathLike, encoded, instance, wrong
from ._frame import Frame
from ._jobs import Progress
from ._keys import Options
from ._scene import Scene


class Renderer:
    """Keeps from one render to the next all that did not change.

    `sfumato.render` has one for each thread. Make your own to go to and fro between large scenes.
    """

    def __init__(self) -> None:
        self._native = _core.Renderer()
        with _jobs.lock:
            _jobs.thread_users.add(self)

    def render(
        self,
        scene: Scene,
        *,
        progress: Progress | None = None,
        checkpoint: PathLike | None = None,
        **options: Unpack[Options],
    ) -> Frame:
        """As `sfumato.render`."""
        snapshot = instance("scene", scene, Scene)._snapshot(options)
        file = b"" if checkpoint is None else encoded("checkpoint", checkpoint)
        return self._frame(snapshot, snapshot.frame_numbers()[0], progress, file)

    def render_frames(
        self, scene: Scene, *, progress: Progress | None = None, **options: Unpack[Options]
    ) -> Iterator[Frame]:
        """As `sfumato.render_frames`."""
        return self._frames(instance("scene", scene, Scene)._snapshot(options), progress)

    def release(self) -> None:
        """Frees what it keeps. It can still be used."""
        self._native = _core.Renderer()

    def _frames(self, snapshot: _core.Scene, progress: Progress | None) -> Iterator[Frame]:
        for number in snapshot.frame_numbers():
            frame = self._frame(snapshot, number, progress)
            yield frame
            if not frame.complete:
                return

    def _frame(self, snapshot: _core.Scene, number: int, progress: Progress | None, checkpoint: bytes = b"") -> Frame:
        if progress is not None and not callable(progress):
            raise wrong("progress", "a function", type(progress).__name__)
        return Frame(_jobs.run(lambda: self._native.render(snapshot, number, checkpoint), progress), number)

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return type(self), ()


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.renderer = Renderer()


_this_thread = _PerThread()


def render(
    scene: Scene, *, progress: Progress | None = None, checkpoint: PathLike | None = None, **options: Unpack[Options]
) -> Frame:
    """Renders the scene's only or first frame, and reuses what has not changed since this thread's last render.

    `progress` is called on this thread with the share that is done, from 0 to 1. If it returns False, the render ends
    with the picture so far. A `checkpoint` file saves the work at intervals, and is resumed from if it exists.

    Options win over the scene's own for this call, and None stands for the default:
    """
    return _this_thread.renderer.render(scene, progress=progress, checkpoint=checkpoint, **options)


def render_frames(scene: Scene, *, progress: Progress | None = None, **options: Unpack[Options]) -> Iterator[Frame]:
    """Renders the frames that `frames` or `turntable` ask for, one by one, with steady framing and exposure.

    It takes the options of `render`. `progress` starts again with each frame.
    """
    return _this_thread.renderer.render_frames(scene, progress=progress, **options)


def release() -> None:
    """Frees what this thread's last render left for the next."""
    _this_thread.renderer.release()


render.__doc__ = (
    inspect.cleandoc(render.__doc__ or "")
    + "\n"
    + "".join(f"\n{option.name}: {option.doc}" for option in _core.options() if option.is_attribute)
)
