import gc
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from python_scenes import QUICK, ROOT, flat_view, gem, glow

import sfumato


@pytest.fixture
def frame():
    """A box 2 m wide, with its front 4 m away, that moves a metre to the right."""
    box = sfumato.Object(shape="box", size=2, name="箱", velocity=(1, 0, 0), material=glow(0.5))
    passes = ["depth", "flow", "id", "sharp", "samples"]
    return sfumato.render(flat_view(box), shutter=(-0.5, 0.5), passes=passes, tonemap="none")


def test_passes_are_arrays_of_the_true_values(frame):
    assert (frame.color.dtype, frame.color.shape, frame["id"].dtype) == (np.float32, (32, 32, 4), np.uint32)
    assert {name: array.shape[2:] for name, array in dict(frame).items()} == {
        "depth": (),
        "flow": (2,),
        "id": (),
        "sharp": (4,),
        "samples": (),
    }
    assert (frame["depth"][16, 16], frame["depth"][0, 0]) == pytest.approx((4, np.inf))
    assert frame["flow"][16, 16] == pytest.approx((8, 0), abs=1e-3)
    assert frame.id_names[frame["id"][16, 16]] == "箱"
    assert frame["sharp"][16, 6, 0] == 0 < frame.color[16, 6, 0]
    assert frame.statistics["camera_rays"] >= 16 * 32 * 32


def test_arrays_are_the_frames_own_memory_and_outlive_it():
    frame = sfumato.render(flat_view(sfumato.Object(shape="box", size=2)), passes=["depth"])
    color, depth = frame.color, frame["depth"]
    assert np.shares_memory(color, frame.color)
    assert np.shares_memory(depth, frame["depth"])
    color[:] = 0.25
    del frame
    gc.collect()
    sfumato.render(flat_view(), passes=["depth"])
    assert (color == 0.25).all()
    assert depth[16, 16] == pytest.approx(4)


def test_files_the_screen_and_the_notebook_get_the_same_picture(frame, tmp_path):
    frame.save(tmp_path / "a.png")
    frame.save(tmp_path / "sharp.png", "sharp")
    frame.save(tmp_path / "a.pfm")
    assert frame._repr_png_() == (tmp_path / "a.png").read_bytes()
    assert abs(frame.displayed()[16, 16, 0] - 187.5) < 1  # the sRGB of 0.5
    np.testing.assert_array_equal(sfumato.Bitmap(tmp_path / "sharp.png").texels, frame.displayed("sharp"))
    np.testing.assert_array_equal(sfumato.Bitmap(tmp_path / "a.pfm").texels, frame.color[..., :3])


def test_a_frame_can_be_pickled(frame):
    other = pickle.loads(pickle.dumps(frame))
    np.testing.assert_equal([other.color, dict(other)], [frame.color, dict(frame)])
    assert (other.id_names, other.statistics) == (frame.id_names, frame.statistics)
    assert other._repr_png_() == frame._repr_png_()


def test_a_pickled_shard_saves_the_same_part(tmp_path):
    part = sfumato.render(gem(), size=16, samples=4, shard=(0, 2))
    part.save(tmp_path / "own.exr")
    pickle.loads(pickle.dumps(part)).save(tmp_path / "pickled.exr")
    assert b"sfumatoShard" in (tmp_path / "own.exr").read_bytes()
    assert (tmp_path / "pickled.exr").read_bytes() == (tmp_path / "own.exr").read_bytes()


def test_opencvs_camera_goes_in_and_comes_out():
    scene = flat_view()
    scene.camera = sfumato.Camera(intrinsics=(40, 50, 14, 17), rvec=np.array([[0.1], [0.2], [0.3]]), tvec=(1, 2, 3))
    calibration = sfumato.render(pickle.loads(pickle.dumps(scene))).calibration
    np.testing.assert_allclose(calibration.camera_matrix, [[40, 0, 14], [0, 50, 17], [0, 0, 1]])
    np.testing.assert_allclose(calibration.pose[:2], [[0.1, 0.2, 0.3], [1, 2, 3]])


def test_a_sequence_steps_through_time():
    scene = flat_view(sfumato.Object(shape="box", size=1, velocity=(1, 0, 0), material=glow()))
    frames = list(sfumato.render_frames(scene, frames=(2, 4), fps=8, shutter=0))
    assert [(each.number, np.argmax(each.color[16, :, 0] > 0.5)) for each in frames] == [(2, 14), (3, 15), (4, 16)]


def test_the_command_renders_the_same_pixels(tmp_path):
    command = Path(sys.executable).with_name("sfumato")
    options = ["--size", "32x24", "--samples", "4", "--no-denoise", "--quiet"]
    subprocess.run([command, "render", ROOT / "examples/model.toml", *options, "-o", tmp_path / "a.pfm"], check=True)
    expected = sfumato.render(gem(), **QUICK).color[..., :3]
    np.testing.assert_array_equal(sfumato.Bitmap(tmp_path / "a.pfm").texels, expected)


def test_the_example_writes_a_data_set(tmp_path):
    script = ROOT / "examples/deblur_dataset.py"
    subprocess.run([sys.executable, script, tmp_path, "--count", "3", "--side", "48"], check=True)
    assert len(list(tmp_path.iterdir())) == 9
    assert np.abs(np.load(tmp_path / "00002.npz")["flow"]).max() > 1
    blurred, sharp = (sfumato.Bitmap(tmp_path / f"00002-{name}.png").texels / 255 for name in ("blurred", "sharp"))
    assert np.square(np.diff(blurred, axis=1)).mean() < np.square(np.diff(sharp, axis=1)).mean()
