"""What the library raises and warns of."""

from pathlib import Path


class _Diagnostic(Exception):  # noqa: N818, since warnings are of this kind too
    def __init__(self, message: str, problem: str = "", remedy: str = "", file: str = "", line: int = 0) -> None:
        super().__init__(message)
        self.problem = problem or message
        self.remedy = remedy
        self.file = Path(file) if file else None
        self.line = line or None


class Error(_Diagnostic):
    """A fault in the input or in writing. It has the `problem`, its `remedy`, and any `file` and `line`."""


class UsageError(Error, TypeError, ValueError):
    """An argument of the wrong name, type, shape or value."""


class SceneWarning(_Diagnostic, UserWarning):
    """What is amiss but need not stop the work, such as a missing texture. It has the attributes of an `Error`."""
