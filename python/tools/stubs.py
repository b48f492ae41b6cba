"""Writes the type stubs of the module and of the schema's keys into a built package. CMake runs this as it installs."""

import importlib
import sys
from pathlib import Path
from typing import Any

from nanobind.stubgen import StubGen

HEADING = '# Written by python/tools/stubs.py.\n# mypy: disable-error-code="type-arg, override"\n'
IMPORTS = """
from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypedDict
from numpy.typing import ArrayLike
from ._arguments import PathLike
from ._bitmap import Bitmap
from ._material import Material, Texture
from ._model import Model
from ._table import Key, Table, Vector
"""
IMAGE = "PathLike | ArrayLike | Bitmap"
# For each type of key: the type that it reads as, and the type that it can be given.
TYPES = {
    "flag": ("bool", "bool"),
    "integer": ("int", "int"),
    "number": ("float", "float | str"),
    "pair": ("tuple[float, float]", "ArrayLike"),
    "color": ("Vector", "ArrayLike"),
    "choice": ("Literal{}", "Literal{}"),
    "choices": ("tuple[Literal{}, ...]", "Iterable[str]"),
    "name": ("str", "str | float"),
    "path": ("str", "PathLike"),
    "vector": ("Vector", "ArrayLike"),
    "numbers": ("tuple[float, ...]", "ArrayLike"),
    "image": ("Bitmap", IMAGE),
    "model": ("Model", "Model | PathLike"),
    "keyframes": ("tuple[Mapping[str, Any], ...]", "Iterable[Mapping[str, Any]]"),
}
# These keys take more in Python than in a scene file.
WIDER = {"material": ("Material | str", "Material | str"), "environment": ("Bitmap", IMAGE)}
POSITIONAL = {"Object": "model", "Light": "type"}
# These keys have a default, but read as None while another key displaces them.
DISPLACEABLE = {"Object.rotate", "Object.shape", "Light.rotate", "Camera.rotate", "Environment.color"}


def types_of(key: Any) -> tuple[str, str]:
    read, given = (text.format(key.choices) for text in WIDER.get(key.name, TYPES[key.type]))
    if key.takes_texture:
        return "Texture" if key.type == "image" else f"{read} | Texture", f"Texture | {IMAGE}"
    return read, given


def part_stub(core: Any, part: str) -> str:
    keys = core.keys_by_part()[part]
    defaults = getattr(core, part)().keys()
    if part == "Camera":  # once placed, it has the defaults of an object
        defaults |= {key.name: core.Object().keys()[key.name] for key in core.keys_by_part()["Placement"]}
    text = f"class {part}Keys(Table):\n"
    for key in filter(lambda key: key.is_attribute, keys):
        may_be_none = defaults[key.name] is None or key.only_for or f"{part}.{key.name}" in DISPLACEABLE
        text += f'    {key.name}: Key[{types_of(key)[0]}{" | None" if may_be_none else ""}]\n    """{key.doc}"""\n'

    keywords = {key.name: f"{key.name}: {types_of(key)[1]} | None = ..." for key in keys}
    if part == "Object":
        keywords["model"] = "model: Model | PathLike | None = ..."
    text += f"    def update(self, *, {', '.join(keywords.values())}) -> None: ...\n"
    positional = [keywords.pop(POSITIONAL[part])] if part in POSITIONAL else []
    return text + f"    def __init__({', '.join(['self', *positional, '*', *keywords.values()])}) -> None: ...\n"


def keys_stub(core: Any) -> str:
    text = IMPORTS + "class Options(TypedDict, total=False):\n"
    for option in filter(lambda option: option.is_attribute, core.options()):
        text += f'    {option.name}: {types_of(option)[1]} | None\n    """{option.doc}"""\n'
    return text + "".join(part_stub(core, part) for part in core.keys_by_part() if hasattr(core, part))


if __name__ == "__main__":
    package = Path(sys.argv[1])
    sys.path.insert(0, str(package))  # the module alone, since the package needs NumPy
    module = importlib.import_module("_core")
    generator = StubGen(module, quiet=True)
    generator.put(module)
    (package / "_core.pyi").write_text(HEADING + generator.get())
    (package / "_keys.pyi").write_text(HEADING + keys_stub(module))
