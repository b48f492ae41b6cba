import ast
import inspect
import os
import runpy

import pytest
from python_scenes import ROOT

import sfumato
from sfumato._table import Key

PARTS = [
    sfumato.Settings(),
    sfumato.Camera(),
    sfumato.Environment(),
    sfumato.Material(),
    sfumato.Object(shape="box"),
    sfumato.Light("sun"),
]


def test_the_stubs_are_those_of_the_module():
    for file, text in runpy.run_path(ROOT / "python/tools/stubs.py")["stubs"]().items():
        if os.environ.get("SFUMATO_UPDATE_DOCS"):
            file.write_text(text)
        assert ast.unparse(ast.parse(file.read_text())) == ast.unparse(ast.parse(text)), (
            "run ./dev python python/tools/stubs.py"
        )


@pytest.mark.parametrize("part", PARTS, ids=lambda part: type(part).__name__)
def test_each_key_of_the_library_is_an_attribute(part):
    assert {name for name, _ in inspect.getmembers(type(part), lambda each: isinstance(each, Key))} == set(part._keys())


def test_all_that_is_public_has_a_docstring():
    for name in sfumato.__all__:
        thing = getattr(sfumato, name)
        members = [each for key, each in vars(thing).items() if key[0] != "_" and not inspect.ismemberdescriptor(each)]
        assert all(inspect.getdoc(each) for each in [thing, *members]), name
    assert "rolling_shutter: How much later" in sfumato.render.__doc__
