import copy
import gc
import pickle
import tomllib

import numpy as np
import pytest
from python_scenes import QUICK, ROOT, SQUARE, SQUARE_UVS, flat_view, gem, glow

import sfumato
from sfumato import Camera, Environment, Light, Material, Model, Object, Scene, Settings

EXAMPLES = sorted(ROOT.glob("examples/*.toml"))


def pixels(scene, **options):
    return sfumato.Renderer().render(scene, **QUICK | options).color


@pytest.mark.parametrize("file", EXAMPLES, ids=lambda file: file.stem)
def test_python_can_say_what_a_scene_file_says(file, monkeypatch):
    monkeypatch.chdir(file.parent)
    tables = tomllib.loads(file.read_text())
    scene = Scene(
        Settings(**tables.get("image", {}), **tables.get("render", {})),
        Camera(**tables.get("camera", {})),
        Environment(**tables["environment"]) if "environment" in tables else None,
        {name: Material(**keys) for name, keys in tables.get("material", {}).items()},
        [Object(**keys) for keys in tables.get("object", [])],
        [Light(**keys) for keys in tables.get("light", [])],
    )
    loaded = sfumato.load(file)
    expected = pixels(loaded)
    assert expected[..., :3].std() > 0.01
    for made in (scene, copy.deepcopy(loaded), pickle.loads(pickle.dumps(loaded))):
        np.testing.assert_array_equal(pixels(made), expected)


def test_keys_read_back_in_their_full_form():
    camera = Camera(shutter="1/50", f_stop=np.float32(2), position=np.array([[1], [2], [3]]))
    assert (camera.shutter, camera.f_stop, camera.position, camera.focal_length) == ((0, 0.02), 2, (1, 2, 3), None)
    assert Settings(size=64, without={"motion"}).size == (64, 64)
    assert Material(color="#ff0080").color == pytest.approx((1, 0, 0.21586), abs=1e-5)
    assert Material().color == (0.8, 0.8, 0.8)
    assert repr(Object(shape="box", size=2)) == "Object(shape='box', size=(2.0, 2.0, 2.0))"


def test_numbers_come_back_bit_for_bit():
    random = np.random.default_rng(1)
    ball = Object(shape="sphere")
    for position in random.normal(size=(100, 3)) * 10.0 ** random.integers(-30, 11, (100, 3)):
        ball.position = position
        ball.name = "ball"  # which must leave the other keys alone
        assert ball.position == tuple(position)


def test_a_key_displaces_what_it_contradicts_and_none_restores_the_default():
    camera = Camera()
    camera.up, camera.look_at, camera.position = (0, 0, 1), (0, 0, 0), (0, 4, 0)  # in any order
    camera.focus_distance = 2
    camera.update(rotate=(0, 90, 0), focus_on="ball")
    assert (camera.look_at, camera.focus_distance) == (None, None)
    camera.sensor_width = 24
    camera.sensor_width = None
    assert camera.sensor_width == 36

    thing = Object(shape="sphere", radius=3)
    thing.shape = "box"
    assert (thing.radius, thing.size) == (None, (1, 1, 1))
    thing.model = Model.mesh(*SQUARE)
    assert thing.shape is None
    thing.shape = "disk"
    assert thing.model is None


def test_a_new_kind_keeps_the_keys_that_it_shares_with_the_old():
    thing = Object(shape="box", size=(2, 3, 4))
    thing.shape = "plane"
    assert thing.size == (2, 4)
    light = Light("disk", radius=2)
    light.type = "sphere"
    assert light.radius == 2
    light.type = "sun"
    light.type = "disk"
    assert light.radius == 0.5


def test_a_refused_edit_changes_nothing():
    camera = Camera(f_stop=2)
    with pytest.raises(sfumato.Error):
        camera.update(f_stop=4, blades=-1)
    assert camera.f_stop == 2


def test_options_last_for_one_call():
    scene = flat_view()
    assert sfumato.render(scene, size=(5, 3)).color.shape == (3, 5, 4)
    assert scene.settings.size == (32, 32)
    assert sfumato.load(ROOT / "examples/gem.obj", f_stop=2, focus=3).camera.focus_distance == 3


def test_parts_outlive_the_growth_and_the_end_of_their_lists():
    scene = flat_view(Object(shape="box", size=2, name="first", material=glow()))
    first = scene.objects["first"]
    scene.objects += [Object(shape="sphere", position=(9, 9, i)) for i in range(500)]
    first.position = (1, 1, 0)
    assert sfumato.render(scene).color[:16, 16:, 0].min() == 1
    del scene
    gc.collect()
    assert first.position == (1, 1, 0)


@pytest.mark.parametrize(
    ("texels", "linear"),
    [(np.uint8(128), 0.21586), (np.uint16(32896), 0.21586), (np.float16(0.5), 0.5), (np.float64(0.5), 0.5)],
)
def test_a_texture_lies_with_its_first_row_on_top(texels, linear):
    picture = np.zeros((64, 64, 3), texels.dtype)
    picture[:32, :32, 0] = texels
    square = Model.mesh(*SQUARE, uvs=SQUARE_UVS)
    scene = flat_view(Object(square, material=glow(np.asfortranarray(picture))))
    picture[:] = 0  # it was copied
    color = sfumato.render(scene).color
    assert color[12, 12, :3] == pytest.approx((linear, 0, 0), abs=1e-3)
    assert color[12, 20, 0] == color[20, 12, 0] == 0


def test_a_sky_from_an_array_has_its_first_row_on_top():
    scene = Scene(camera=Camera(position=(0, 0, 0), projection="panorama"))
    color = pixels(scene, environment=np.repeat([[3.0], [0.5]], 16, axis=0))
    assert (color[4, 9, 0], color[20, 9, 0]) == pytest.approx((3, 0.5))


def test_points_and_lines_have_their_radius_and_colours():
    cloud = Model.points([[-1, 1, 0], [1, 1, 0]], radius=0.5, colors=[[1, 0, 0], [0, 1, 0]])
    rod = Model.lines([[-9, -1, 0], [9, -1, 0]], [[0, 1]], radius=0.25, colors=[[0, 0, 1]] * 2)
    color = sfumato.render(flat_view(Object(cloud, material=glow()), Object(rod, material=glow()))).color
    assert color[..., :3].sum((0, 1)) / 64 == pytest.approx((np.pi / 4, np.pi / 4, 2), rel=0.03)
    assert color[8, 8, 0] == color[8, 24, 1] == color[24, 16, 2] == 1


def test_instances_stand_where_their_matrices_put_them():
    matrices = np.tile(np.diag([0.25, 0.5, 1, 1]), (2, 1, 1))
    matrices[:, :2, 3] = [[-1, 1], [1, -1]]
    crowd = Model.mesh(*SQUARE).instances(matrices).instances([[0, 0, 0], [0.75, 0, 0]])
    scene = flat_view(Object(crowd, material=glow()))
    expected = np.zeros((32, 32))
    expected[4:12, 6:10] = expected[4:12, 12:16] = expected[20:28, 22:26] = expected[20:28, 28:32] = 1
    np.testing.assert_allclose(sfumato.render(scene).color[..., 0], expected, atol=0.07)
    assert scene.info().triangles == 8
    assert scene.info().bounds == ((-1.25, -1.5, 0), (2, 1.5, 0))


def test_a_models_own_material_can_be_edited_and_a_copy_keeps_its_own():
    square = Model.mesh(*SQUARE)
    square.materials[0].update(color=0.25, unlit=True)
    scene = flat_view(Object(square), Object(square, position=(9, 0, 0)))
    copies = copy.deepcopy(scene), pickle.loads(pickle.dumps(scene))
    square.materials[0].color = 0.5
    assert [sfumato.render(each).color[16, 16, 0] for each in (scene, *copies)] == [0.5, 0.25, 0.25]
    assert all(each.objects[0].model is each.objects[1].model for each in copies)


def test_what_is_kept_between_renders_never_shows():
    scene = gem()
    edits = [
        lambda: scene.objects[0].update(rotate=(0, 0, 40)),
        lambda: scene.materials["gold"].update(roughness=0.7, color=np.eye(4)),
        lambda: scene.camera.update(position=(2, 2, 3), look_at=(0, 0, 0)),
        lambda: scene.add(Light("sun", rotate=(-40, 0, 0))),
        lambda: scene.objects[0].update(model=Model.mesh(*SQUARE)),
    ]
    last = sfumato.render(scene, **QUICK).color
    for edit in edits:
        edit()
        color = sfumato.render(scene, **QUICK).color
        np.testing.assert_array_equal(color, pixels(scene))
        assert not np.array_equal(color, last)
        last = color
