import contextlib
import pickle
import random

import numpy as np
import pytest
from python_scenes import QUICK, SQUARE, flat_view

import sfumato
from sfumato import Camera, Environment, Light, Material, Model, Object, Scene, Settings
from sfumato._table import Key

POSITIONS, TRIANGLES = SQUARE
FAULTS = [
    ("'positions' must be of shape", lambda: Model.mesh(POSITIONS.T, TRIANGLES)),
    ("'positions' must be finite", lambda: Model.mesh(POSITIONS * np.nan, TRIANGLES)),
    ("'positions' must be an array", lambda: Model.points([[1, 2, 3], [4]])),
    ("'triangles' must be integers", lambda: Model.mesh(POSITIONS, TRIANGLES * 1.0)),
    ("'triangles' must be indices", lambda: Model.mesh(POSITIONS, TRIANGLES + 2**32)),
    ("'triangles' must be indices", lambda: Model.mesh(POSITIONS, -TRIANGLES)),
    ("'uvs' must be of shape", lambda: Model.mesh(*SQUARE, uvs=np.zeros((3, 2)))),
    ("'colors' must be linear", lambda: Model.points(POSITIONS, colors=np.full((4, 3), 255))),
    ("'radius' must be above 0", lambda: Model.points(POSITIONS, radius=-1)),
    ("'transforms' must be affine", lambda: Model.mesh(*SQUARE).instances(np.ones((1, 4, 4)))),
    ("'color' must be a picture", lambda: Material(color=np.zeros((3, 8, 8)))),
    ("'color' must be of uint8", lambda: Material(color=np.zeros((8, 8), int))),
    ("'roughness' must be from 0 to 1", lambda: Material(roughness=2)),
    ("'ior' must be a number, not a picture", lambda: Material(ior=np.eye(4))),
    ("'position' must be 3 numbers", lambda: Camera(position=(1, 2))),
    ("'position' must be a number, a string", lambda: Camera(position=object())),
    ("'f_stop' must be a", lambda: Camera(f_stop=float("nan"))),
    ("did you mean 'f_stop'", lambda: setattr(Camera(), "fstop", 2)),
    ("'radius' does not apply to a box", lambda: Object(shape="box", radius=1)),
    ("needs a 'shape' or a 'file'", Object),
    ("'model' must be of type Model", lambda: Object(POSITIONS)),
    ("'file' must be a string or a path", lambda: sfumato.load(3)),
    ("'file' must be free of null", lambda: sfumato.load("a\0.glb")),
    ("nowhere.glb", lambda: sfumato.load("nowhere.glb")),
    ("'scene' must be of type Scene", lambda: sfumato.render("model.glb")),
    (r"'scene.lights\[0\]' must be of type Light", lambda: sfumato.render(Scene(lights=[Camera()]))),
    ("did you mean 'samples'", lambda: sfumato.render(Scene(), sample=4)),
    ("did you mean 'depth'", lambda: sfumato.render(Scene(), passes=["dept"])),
    ("'seed' must be a", lambda: sfumato.render(Scene(), seed=10**30)),
    ("'progress' must be a function", lambda: sfumato.render(Scene(), progress=True)),
    ("no material is named 'oak'", lambda: sfumato.render(flat_view(Object(shape="box", material="oak")))),
    ("no pass 'depth'", lambda: sfumato.render(flat_view())["depth"]),
    ("cannot write '.tif'", lambda: sfumato.render(flat_view()).save("a.tif")),
]


@pytest.mark.parametrize(("message", "fault"), FAULTS, ids=[message for message, _ in FAULTS])
def test_a_fault_names_its_argument(message, fault):
    with pytest.raises(sfumato.Error, match=message):
        fault()


def test_an_error_says_where_and_survives_a_trip_between_processes(tmp_path):
    file = tmp_path / "场景 \udcff.toml"
    file.write_text("[camera]\nf_stop = -1\n")
    with pytest.raises(sfumato.Error) as caught:
        sfumato.load(file)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.file, error.line, str(error)) == (file, 2, str(caught.value))
    assert error.problem == "'f_stop' must be above 0, not '-1'"


def test_a_warning_is_pythons_own_and_points_at_the_caller(tmp_path):
    (tmp_path / "a.obj").write_text("mtllib lost.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    with pytest.warns(sfumato.SceneWarning, match="lost.mtl") as caught:
        sfumato.load(tmp_path / "a.obj")
    assert caught[0].filename == __file__


def test_empty_geometry_renders_as_nothing():
    nothing = np.empty((0, 3), int)
    models = Model.mesh(nothing, nothing), Model.points(nothing), Model.mesh(*SQUARE).instances(nothing)
    assert not sfumato.render(flat_view(*map(Object, models))).color[..., :3].any()


def test_any_value_for_any_key_is_taken_or_refused_with_an_error():
    values = [None, True, 0, -1, 2, 0.5, 1e-30, np.inf, "", "box", "#12", b"\xff", (), (1, 2), (0, 0, 0), (1, 2, 3)]
    values += [[None] * 3, [[1]], {}, {1: 2}, {"checker": [0, 1]}, [{"time": 0}], np.eye(3), np.empty((0, 0)), 1j]
    values += [Material(), Model.mesh(*SQUARE), sfumato.Bitmap(np.eye(2))]
    pick = random.Random(1).choice
    rendered = 0
    for _ in range(150):
        material = Material()
        things = [Object(Model.mesh(*SQUARE), material=material), Object(shape="sphere")]
        scene = Scene(Settings(), Camera(), Environment(color=1), {}, things, [Light("spot")])
        for _ in range(20):
            part = pick([scene.settings, scene.camera, scene.environment, material, *things, *scene.lights])
            key = pick([name for name in dir(part) if isinstance(getattr(type(part), name, None), Key)])
            with contextlib.suppress(sfumato.Error):
                setattr(part, key, pick(values))
        with contextlib.suppress(sfumato.Error):
            assert np.isfinite(sfumato.render(scene, **QUICK | {"size": 4}).color).all()
            rendered += 1
    assert rendered > 30
