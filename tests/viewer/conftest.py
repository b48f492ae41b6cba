from contextlib import ExitStack

import pytest
from harness import viewer

# Two glowing cards, 0.5 m and 1.5 m wide, 2 m and 6 m from the lens. A metre at a depth of z is 160 / z pixels.
CARDS = """
image = { size = [160, 120], tonemap = "none", filter = "box" }
render = { samples = 32, adaptive = "off", denoise = false, bounces = 0 }
camera = { position = [0, 0, 4], look_at = [0, 0, 0], focal_length = 36 }
material.red = { color = 0, emission = [1, 0, 0] }
material.green = { color = 0, emission = [0, 1, 0] }

[[object]]
shape = "box"
size = [0.5, 0.5, 0.001]
position = [-0.5, 0, 2]
material = "red"

[[object]]
shape = "box"
size = [1.5, 1.5, 0.001]
position = [1.5, 0, -2]
material = "green"
"""


@pytest.fixture
def cards(tmp_path):
    file = tmp_path / "cards.toml"
    file.write_text(CARDS)
    return file


@pytest.fixture
def serve(program, tmp_path):
    with ExitStack() as stack:
        yield lambda *arguments: stack.enter_context(viewer(program, *arguments, cwd=tmp_path))
