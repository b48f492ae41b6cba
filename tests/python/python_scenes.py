"""Small scenes whose pictures can be worked out by hand."""

import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np

import sfumato

ROOT = Path(__file__).resolve().parents[2]
QUICK = {"size": (32, 24), "samples": 4, "denoise": False}
ENDLESS = {"size": 256, "samples": 1 << 22, "denoise": False}
SQUARE = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], float), np.array([[0, 1, 2], [0, 2, 3]])
SQUARE_UVS = [[0, 1], [1, 1], [1, 0], [0, 0]]


def flat_view(*objects):
    """From z = 5, 8 pixels a metre over x and y from -2 to 2, against black."""
    scene = sfumato.Scene(
        sfumato.Settings(size=32, samples=16, denoise=False, filter="box", adaptive="off"),
        sfumato.Camera(position=(0, 0, 5), projection="orthographic", view_width=4),
        sfumato.Environment(color=0),
    )
    scene.objects += objects
    return scene


def glow(color=1):
    return sfumato.Material(color=color, unlit=True)


def gem():
    """A mesh in the studio, which takes a BVH and the automatic framing."""
    return sfumato.load(ROOT / "examples/model.toml")


def run_script(code, *arguments, **options):
    """In a Python of its own, which has this module's names."""
    prelude = f"import sys; sys.path.append({str(Path(__file__).parent)!r}); from python_scenes import *\n"
    command = [sys.executable, "-c", prelude + textwrap.dedent(code), *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=300, **options)
    assert result.returncode == 0, result.stderr
    return result
