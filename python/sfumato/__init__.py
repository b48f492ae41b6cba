"""A distribution ray tracer for the CPU: blurred pictures, their sharp copies and exact labels, as NumPy arrays.

>>> scene = sfumato.load("model.glb")
>>> scene.camera.shutter = (0, 1 / 50)
>>> frame = sfumato.render(scene, size=(640, 480), passes=["sharp", "flow"])
>>> frame.color, frame["sharp"], frame["flow"]
"""

from . import _core
from ._bitmap import Bitmap
from ._errors import Error, SceneWarning, UsageError
from ._frame import Calibration, Frame, Pose, Statistics
from ._material import Material
from ._model import Model
from ._parts import Camera, Environment, Light, Object, Settings
from ._render import Renderer, release, render, render_frames
from ._scene import Clip, Info, Scene, load

__version__: str = _core.version()
__all__ = [
    "Bitmap",
    "Calibration",
    "Camera",
    "Clip",
    "Environment",
    "Error",
    "Frame",
    "Info",
    "Light",
    "Material",
    "Model",
    "Object",
    "Pose",
    "Renderer",
    "Scene",
    "SceneWarning",
    "Settings",
    "Statistics",
    "UsageError",
    "load",
    "release",
    "render",
    "render_frames",
]

# Tracebacks and pickles then use the public names.
for _name in __all__:
    globals()[_name].__module__ = __name__
