import inspect
import re

import mypy.api
import pytest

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
TYPED = """\
from sfumato import Camera, Environment, Light, Material, Object, Scene, Settings, render
gold = Material(color="#ffd080", metallic=1, roughness={"file": "oak.png"})
ball = Object(shape="sphere", radius=2, material=gold)
fox = Object("fox.glb", up_axis="z", position=(0, 1, 0))
sun = Light("sun", strength=3)
ior: float = gold.ior
Material(roughnes=0.5)  # call-arg
Camera(fstop=2)  # call-arg
Environment(colour=1)  # call-arg
Settings(sampler="sobel")  # arg-type
Light("sunn")  # arg-type
Object(shape="box", sise=2)  # call-arg
gold.update(metalic=1)  # call-arg
ball.radios = 2  # attr-defined
render(Scene(), sample=4)  # call-arg
"""


def test_mypy_catches_each_typo_and_nothing_else(tmp_path):
    report, _, _ = mypy.api.run(["--config-file=", "--strict", f"--cache-dir={tmp_path}", "-c", TYPED])
    found = re.findall(r"^<string>:(\d+): error: .*\[([\w-]+)\]$", report, re.MULTILINE)
    lines = enumerate(TYPED.splitlines(), 1)
    assert found == [(str(number), line.split("  # ")[1]) for number, line in lines if "  # " in line], report


@pytest.mark.parametrize("part", PARTS, ids=lambda part: type(part).__name__)
def test_each_key_of_the_library_is_an_attribute(part):
    assert {name for name, _ in inspect.getmembers(type(part), lambda each: isinstance(each, Key))} == set(part._keys())


def test_all_that_is_public_has_a_docstring():
    for name in sfumato.__all__:
        thing = getattr(sfumato, name)
        members = [each for key, each in vars(thing).items() if key[0] != "_" and not inspect.ismemberdescriptor(each)]
        assert all(inspect.getdoc(each) for each in [thing, *members]), name
    assert "rolling_shutter: How much later" in sfumato.render.__doc__
