"""Writes the stubs that follow from the module and the table of options: ./dev python python/tools/stubs.py"""

import subprocess
import sys
import textwrap
from pathlib import Path

from nanobind.stubgen import StubGen

from sfumato import _core, _options

PACKAGE = Path(__file__).parent.parent / "sfumato"
HEADING = "# Written by python/tools/stubs.py.\n"


def types_of(option: _core.Option) -> tuple[str, str]:
    """What the option reads as, and what it can be given."""
    choice = f"Literal{option.choices}"
    numbers = "tuple[float, ...]", "ArrayLike"
    return {
        "FLAG": ("bool", "bool"),
        "INTEGER": ("int", "int"),
        "NUMBER": ("float", "float | str"),
        "CHOICE": (choice, choice),
        "CHOICES": (f"tuple[{choice}, ...]", "Iterable[str]"),
        "NAME": ("str", "str | float"),
        "PATH": ("str", "PathLike" if option.table else "PathLike | ArrayLike | Bitmap"),
    }.get(option.type.name, numbers)


def options_stub() -> str:
    classes = {"Options(TypedDict, total=False)": "", "SettingsOptions(Table)": "", "CameraOptions(Table)": ""}
    keywords, settings, camera = classes
    defaults = _core.Settings().keys() | _core.Camera().keys()
    for option in _options.KEYWORDS:
        read, given = types_of(option)
        doc = textwrap.fill(
            f'"""{_options.describe(option)}"""', 120, initial_indent=" " * 4, subsequent_indent=" " * 4
        )
        classes[keywords] += f"    {option.name}: {given} | None\n{doc}\n"
        if option.table:
            read += " | None" if defaults[option.name] is None else ""
            classes[camera if option.table == "camera" else settings] += f"    {option.name}: Key[{read}]\n{doc}\n"
    return textwrap.dedent("""
        from collections.abc import Iterable
        from typing import Literal, TypedDict
        from numpy.typing import ArrayLike
        from . import _core
        from ._arguments import PathLike
        from ._bitmap import Bitmap
        from ._table import Key, Table
        KEYWORDS: list[_core.Option]
        def describe(option: _core.Option) -> str: ...
    """) + "".join(f"class {name}:\n{body}" for name, body in classes.items())


def core_stub() -> str:
    generator = StubGen(_core, quiet=True)
    generator.put(_core)
    return "# mypy: disable-error-code=type-arg\n" + str(generator.get())


def stubs() -> dict[Path, str]:
    texts = {PACKAGE / "_options.pyi": options_stub(), PACKAGE / "_core.pyi": core_stub()}
    return {path: _tidied(HEADING + text, path) for path, text in texts.items()}


def _tidied(text: str, path: Path) -> str:
    for action in (["check", "--fix-only", "--quiet"], ["format"]):
        command = [sys.executable, "-m", "ruff", *action, "--stdin-filename", str(path)]
        text = subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout
    return text


if __name__ == "__main__":
    for file, content in stubs().items():
        file.write_text(content)
