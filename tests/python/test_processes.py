"""Threads, signals, forks and the state that a process shares."""

import json
import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
import textwrap
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from python_scenes import ENDLESS, QUICK, ROOT, SQUARE, flat_view, gem, glow, run_script

import sfumato

pytestmark = pytest.mark.filterwarnings("ignore:this build has no denoiser", "ignore:.*use of fork")
THREADS = 3


def helpers_that_worked():
    """Threads, other than Python's, that have used the processor."""
    own = {str(thread.native_id) for thread in threading.enumerate()}
    tasks = [task for task in Path("/proc/self/task").iterdir() if task.name not in own]
    return sum(int((task / "stat").read_text().rpartition(")")[2].split()[11]) > 0 for task in tasks)


def render_and_write(file):
    sfumato.render(gem(), size=64, samples=96, threads=THREADS).save(file)
    return sfumato.Bitmap(file).texels, helpers_that_worked()


def test_forked_workers_use_all_their_threads_and_give_the_parents_pixels(tmp_path):
    with ThreadPoolExecutor(1) as still_alive:
        kept = sfumato.Renderer()
        still_alive.submit(kept.render, gem(), **QUICK).result()
        expected, _ = render_and_write(tmp_path / "parent.exr")
        with multiprocessing.get_context("fork").Pool(4, maxtasksperchild=1) as pool:
            results = pool.map_async(render_and_write, [tmp_path / f"{i}.exr" for i in range(4)]).get(300)
    for pixels, helpers in results:
        np.testing.assert_array_equal(pixels, expected)
        assert helpers >= THREADS - 1
    np.testing.assert_array_equal(render_and_write(tmp_path / "again.exr")[0], expected)


def test_a_fork_that_python_does_not_see_loses_the_threads():
    """Shows that the test above can fail."""
    script = """
        import ctypes, os, time
        from test_processes import helpers_that_worked
        options = dict(size=64, samples=96, denoise=False, threads=3)
        sfumato.render(gem(), **options)
        time.sleep(0.2)  # until no helper holds a lock
        if ctypes.PyDLL(None).fork() == 0:
            sfumato.render(gem(), **options)
            print(helpers_that_worked(), flush=True)
            os._exit(0)
        os.wait()
    """
    assert run_script(script).stdout == "0\n"


def test_a_fork_is_safe_while_another_thread_renders():
    scene, over = gem(), threading.Event()
    expected = sfumato.render(scene, **QUICK).color

    def keep_rendering():
        while not over.is_set():
            np.testing.assert_array_equal(sfumato.render(scene, **QUICK).color, expected)

    with ThreadPoolExecutor(1) as thread:
        busy = thread.submit(keep_rendering)
        try:
            with multiprocessing.get_context("fork").Pool(2, maxtasksperchild=1) as pool:
                frames = pool.map_async(partial(sfumato.render, **QUICK), [scene] * 6, 1).get(300)
        finally:
            over.set()
        busy.result()
    assert all(np.array_equal(frame.color, expected) for frame in frames)


@pytest.mark.parametrize(
    "make_pool", [ThreadPoolExecutor, partial(ProcessPoolExecutor, mp_context=multiprocessing.get_context("spawn"))]
)
def test_threads_and_spawned_processes_give_the_same_pixels(make_pool):
    scene = gem()
    with make_pool(2) as pool:
        futures = [pool.submit(sfumato.render, scene, seed=seed, **QUICK) for seed in range(6)]
    for seed, future in enumerate(futures):
        np.testing.assert_array_equal(future.result().color, sfumato.render(scene, seed=seed, **QUICK).color)


def test_another_thread_runs_during_a_render_and_its_edits_do_not_reach_it():
    scene = flat_view(sfumato.Object(sfumato.Model.mesh(*SQUARE), material=glow(np.full((4, 4), 0.5))))
    started, edited = threading.Event(), threading.Event()

    def progress(done):
        if done > 0:
            started.set()
        return not edited.is_set()

    with ThreadPoolExecutor(1) as thread:
        future = thread.submit(sfumato.render, scene, progress=progress, samples=1 << 20)
        assert started.wait(300)
        scene.objects.pop().material.color = 1
        edited.set()
    frame = future.result()
    assert not frame.complete
    assert frame.color[..., 0].max() <= 0.501


def test_progress_rises_from_0_to_1_on_the_calling_thread():
    told = []
    frame = sfumato.render(gem(), size=128, samples=64, denoise=False, progress=lambda done: told.append(done))
    assert frame.complete
    assert (told[0], told[-1]) == (0, 1)
    assert len(told) > 2
    assert told == sorted(set(told))


def test_ctrl_c_and_a_failing_callback_stop_a_render_and_the_next_one_works():
    scene = gem()
    expected = sfumato.render(scene, **QUICK).color
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background jobs ignore it
    threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        sfumato.render(scene, **ENDLESS)
    signal.signal(signal.SIGINT, previous)
    with pytest.raises(ZeroDivisionError):
        sfumato.render(scene, progress=lambda done: 1 / done, **ENDLESS)
    np.testing.assert_array_equal(sfumato.render(scene, **QUICK).color, expected)


@pytest.fixture
def slow_to_pose(tmp_path):
    """A small file that takes many minutes: each of many nodes has a skin of as many joints."""
    count = 60_000
    kinds = [("VEC3", 5126), ("VEC4", 5121), ("VEC4", 5126)]
    (tmp_path / "a.bin").write_bytes(np.eye(4, dtype="f4").tobytes()[12:] + bytes(12))
    model = {
        "asset": {"version": "2.0"},
        "buffers": [{"uri": "a.bin", "byteLength": 64}],
        "bufferViews": [{"buffer": 0, "byteLength": 48}],
        "accessors": [{"bufferView": 0, "count": 3, "type": kind, "componentType": number} for kind, number in kinds],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}}]}],
        "skins": [{"joints": list(range(count))}],
        "nodes": [{"mesh": 0, "skin": 0}] * count,
    }
    (tmp_path / "a.gltf").write_text(json.dumps(model))
    return tmp_path / "a.gltf"


def test_ctrl_c_stops_the_work_before_the_first_ray(slow_to_pose):
    def interrupt(done):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sfumato.render(sfumato.load(slow_to_pose), progress=interrupt, **QUICK)
    assert sfumato.render(gem(), **QUICK).complete  # waits for the renderer that the stopped job held


def test_time_stops_that_work_in_python_and_in_the_command(slow_to_pose):
    command = [Path(sys.executable).with_name("sfumato"), "render", slow_to_pose, "--time", "0.1"]
    with subprocess.Popen(command, cwd=slow_to_pose.parent, stderr=subprocess.PIPE, text=True) as process:
        with pytest.raises(sfumato.Error, match="time ran out before there was a picture"):
            sfumato.render(sfumato.load(slow_to_pose), time=0.1)
        assert "raise --time" in process.communicate()[1]
    assert process.returncode == 1
    assert not slow_to_pose.with_suffix(".png").exists()


def test_ctrl_c_stops_that_work_in_the_command(slow_to_pose):
    model = json.loads(slow_to_pose.read_text()) | {"extensionsUsed": ["EXT_unknown"]}
    slow_to_pose.write_text(json.dumps(model))
    command = [Path(sys.executable).with_name("sfumato"), "render", slow_to_pose]
    with subprocess.Popen(command, cwd=slow_to_pose.parent, stderr=subprocess.PIPE, text=True) as process:
        assert "EXT_unknown" in process.stderr.readline()  # the warning comes once the model is loaded
        threading.Timer(0.2, process.send_signal, (signal.SIGINT,)).start()
        assert process.communicate(timeout=60)[1].endswith("Interrupted\n")
    assert process.returncode == 130


def test_a_stopped_render_goes_on_from_its_checkpoint(tmp_path):
    options = {"size": 128, "samples": 64, "denoise": False}
    sfumato.render(gem(), checkpoint=tmp_path / "work", progress=lambda done: done < 0.1, **options)
    assert (tmp_path / "work").exists()
    resumed = sfumato.render(gem(), checkpoint=tmp_path / "work", **options)
    np.testing.assert_array_equal(resumed.color, sfumato.render(gem(), **options).color)


def test_python_ends_cleanly_while_a_daemon_thread_renders():
    script = """
        import threading
        started = threading.Event()
        def work():
            sfumato.render(gem(), progress=lambda done: started.set() if done else None, **ENDLESS)
            print("an unfinished frame came back")
        threading.Thread(target=work, daemon=True).start()
        started.wait()
    """
    result = run_script(script)
    assert result.stdout + result.stderr == ""


def test_a_german_locale_gives_the_same_picture(tmp_path):
    if not (shutil.which("localedef") and Path("/usr/share/i18n/locales/de_DE").exists()):
        pytest.skip("needs the sources of locales")
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "de_DE"], check=True)
    script = """
        import locale
        def picture():
            scene = sfumato.load(ROOT / "examples/model.toml", exposure=0.5)
            scene.objects[0].update(scale=(1.5, 0.75, 1), rotate="0,12.5,0")
            frame = sfumato.render(scene, passes=["depth"], **QUICK)
            for name in ("a.exr", "a.pfm", "a.hdr", "a.png"):
                frame.save(name)
            return [path.read_bytes() for path in sorted(Path().glob("a.*"))]
        expected = picture()
        locale.setlocale(locale.LC_ALL, "de_DE")
        assert locale.str(0.5) == "0,5"
        assert picture() == expected
    """
    run_script(script, cwd=tmp_path, env=os.environ | {"LOCPATH": str(tmp_path)})


def test_the_systems_own_cpp_runtime_does_not_clash():
    """PyTorch, for one, loads it for all to see."""
    script = f"""
        import ctypes
        ctypes.CDLL("libstdc++.so.6", ctypes.RTLD_GLOBAL)
        import sfumato
        sfumato.render(sfumato.load({str(ROOT / "examples/model.toml")!r}), size=16, samples=2)._repr_png_()
        try:
            sfumato.load("nowhere.fbx")
        except sfumato.Error:
            print("refused")
    """
    command = [sys.executable, "-c", textwrap.dedent(script)]
    assert subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout == "refused\n"
