"""Uses the page in headless Chromium, and checks the pixels that it shows."""

import base64
import io
import os
import re
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from harness import CHROMIUM, chromium
from PIL import Image
from playwright.sync_api import expect

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not installed")
expect.set_options(timeout=60_000)

RED, GREEN, BLUE = range(3)
WIDE_LENS = ("--f-stop", "0.1")  # 0.36 m across
QUICK = ("--size", "160x120", "--samples", "8", "--adaptive", "off", "--no-denoise")
TETRAHEDRON = "v 0 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 3\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"


class View:
    def __init__(self, page, pid):
        self.page, self.pid = page, pid

    def pixels(self, side="right"):
        """Waits for the finished picture."""
        self.page.wait_for_selector("body[data-stage=done]")
        url = self.page.locator(f"#{side}").evaluate("canvas => canvas.toDataURL()")
        return read(io.BytesIO(base64.b64decode(url.partition(",")[2])))

    def place(self, x, y):
        """From pixels of a picture of 160 by 120 to those of the window."""
        box = self.page.locator("#frame").bounding_box()
        return box["x"] + x / 160 * box["width"], box["y"] + y / 120 * box["height"]

    def drag(self, start, end, button="left"):
        self.page.mouse.move(*self.place(*start))
        self.page.mouse.down(button=button)
        self.page.mouse.move(*self.place(*end), steps=3)
        self.page.mouse.up(button=button)

    def touch(self, *fingers):
        """Each finger is where it starts and where it ends."""
        session = self.page.context.new_cdp_session(self.page)
        for kind, moment in (("touchStart", 0), ("touchMove", 1)):
            points = [dict(zip("xy", self.place(*finger[moment]), strict=True)) for finger in fingers]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def press(self, key, times):
        for _ in range(times):
            self.page.keyboard.press(key)

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name, exact=True).click()

    def type(self, label, text):
        field = self.page.get_by_label(f"{label} value")
        field.fill(text)
        field.press("Enter")

    def copy(self, what):
        self.click(f"Copy {what}")
        expect(self.page.locator("#copied b")).to_have_text("Copied")
        text = self.page.evaluate("navigator.clipboard.readText()")
        self.page.locator("#copied b").evaluate("heading => heading.replaceChildren()")
        return text

    def save(self, file, text):
        """By renaming, as editors do. pixels() then waits for the new picture."""
        file.with_suffix(".new").write_text(text)
        self.page.evaluate("delete document.body.dataset.stage")
        file.with_suffix(".new").replace(file)


@pytest.fixture(scope="module")
def context():
    with chromium() as browser:
        rights = ["clipboard-read", "clipboard-write"]
        context = browser.new_context(viewport={"width": 1000, "height": 700}, has_touch=True, permissions=rights)
        context.set_default_timeout(60_000)
        yield context


@pytest.fixture
def show(context, serve):
    page = context.new_page()
    errors = []
    page.on("pageerror", lambda error: errors.append(error.stack))

    def show(*arguments):
        url, pid = serve(*arguments)
        page.on("request", lambda request: request.url.startswith(url) or errors.append(request.url))
        page.goto(url)
        page.wait_for_selector("body[data-stage=done], body[data-stage=preview]")
        return View(page, pid)

    yield show
    page.close()
    assert errors == []


def read(file):
    return np.asarray(Image.open(file).convert("RGB")).astype(int)


def middle_of(pixels, channel):
    rows, columns = np.nonzero(pixels[..., channel] > 100)
    return (columns.min() + columns.max() + 1) / 2, (rows.min() + rows.max() + 1) / 2


def blur_of(pixels, channel):
    """Pixels across a card's edge that are neither dark nor fully lit."""
    row = pixels[60, :, channel]
    return np.count_nonzero((row > 0) & (row < 255)) / 2


def cpu_seconds_in(pid, seconds):
    def used():
        return sum(map(int, Path(f"/proc/{pid}/stat").read_text().split()[13:15])) / os.sysconf("SC_CLK_TCK")

    before = used()
    time.sleep(seconds)
    return used() - before


def test_every_way_of_moving_the_camera(show, cards):
    view = show(cards)
    assert middle_of(view.pixels(), GREEN) == (120, 60)

    # A quarter of the width to the left puts the camera 45 degrees round toward +X.
    right, depth = 3.5 * np.sqrt(0.5), 4 + 0.5 * np.sqrt(0.5)
    edges = [80 + 160 * (right + side) / (depth - side) for side in np.array([-0.75, 0.75]) * np.sqrt(0.5)]
    turned = ((edges[0] + min(edges[1], 160)) / 2, 60)
    panned = (120 - 20 * 4 / 6, 60 + 20 * 4 / 6)  # what is 4 m away follows the pointer
    further = (80 + 160 * 1.5 / 10, 60)  # from 8 m
    moves = [
        (lambda: view.drag((100, 60), (60, 60)), turned),
        (lambda: view.touch([(100, 60), (60, 60)]), turned),
        (lambda: view.press("ArrowLeft", 9), turned),
        (lambda: view.drag((100, 40), (80, 60), "right"), panned),
        (lambda: view.touch([(100, 40), (80, 60)], [(120, 40), (100, 60)]), panned),
        (lambda: view.page.mouse.wheel(0, np.log(2) / 0.0012), further),
        (lambda: view.touch([(80, 20), (80, 40)], [(80, 100), (80, 80)]), further),
    ]
    for number, (move, expected) in enumerate(moves):
        view.click("Reset")
        view.pixels()
        view.page.locator("#frame").focus()
        view.page.mouse.move(*view.place(80, 60))
        view.page.evaluate("delete document.body.dataset.stage")
        move()
        assert middle_of(view.pixels(), GREEN) == pytest.approx(expected, abs=2), number


def test_a_click_focuses_and_the_focus_follows_its_subject(show, cards):
    view = show(cards, *WIDE_LENS)
    disc = 160 * 0.36 * (1 / 2 - 1 / 6)  # pixels across the blur of either card, with the other in focus
    for x, sharp, blurred, metres in ((40, RED, GREEN, 2), (120, GREEN, RED, 6)):
        view.page.mouse.click(*view.place(x, 60))
        pixels = view.pixels()
        assert float(view.page.get_by_label("Focus value").input_value()) == pytest.approx(metres, abs=0.01)
        assert blur_of(pixels, sharp) <= 1
        assert blur_of(pixels, blurred) == pytest.approx(disc, abs=3)

    view.press("-", 5)
    assert blur_of(view.pixels(), GREEN) <= 2
    before = view.pixels()
    view.page.mouse.click(*view.place(80, 5))
    assert np.array_equal(view.pixels(), before), "the sky has no distance"


def test_an_effect_can_be_switched_off_and_wiped(show, cards):
    view = show(cards, *WIDE_LENS)
    blurred = view.pixels()
    assert blur_of(blurred, RED) > 10
    view.click("defocus", "switch")
    sharp = view.pixels()
    assert blur_of(sharp, RED) <= 1

    view.click("Wipe between no defocus and defocus")
    assert np.array_equal(view.pixels("left"), sharp)
    assert np.array_equal(view.pixels("right"), blurred)
    expect(view.page.locator("#left-label")).to_have_text("no defocus")

    # Just outside the red card's right edge, only the blurred side has any red.
    def red_on_screen():
        x, y = view.place(63, 60)
        return read(io.BytesIO(view.page.screenshot(clip={"x": x, "y": y, "width": 1, "height": 1})))[0, 0, RED]

    assert red_on_screen() == 0
    view.drag((80, 100), (30, 100))
    assert red_on_screen() > 50


def test_compare_keeps_the_left_side_but_for_the_camera(show, cards):
    view = show(cards)
    view.click("Compare")
    view.type("Exposure", "-1")
    view.drag((100, 20), (90, 20))
    left, right = view.pixels("left"), view.pixels("right")
    assert (left.max(), right.max()) == (255, pytest.approx(187.5, abs=0.5))  # one half, in sRGB
    assert middle_of(left, RED) == pytest.approx(middle_of(right, RED), abs=1)
    assert middle_of(left, RED)[0] < 35


def test_the_maps_and_the_magnifier_show_where_rays_go(show, cards):
    view = show(cards)
    view.click("edges")
    picture = view.pixels()
    outline = np.zeros((120, 160), bool)
    outline[39:81, 19:61] = True
    outline[41:79, 21:59] = False
    for overlay in ("Edge map", "Sample map"):
        view.click(overlay)
        lit = view.pixels()[..., GREEN] > 150
        assert lit[60, 19:21].all() and not (lit & ~outline)[:, :80].any()

    view.click("Magnifier")
    view.drag((40, 30), (22.5, 60.5))
    caption = view.page.locator("#loupe figcaption span")
    expect(caption).to_have_text(["22, 60", "1 ray", "RGB 255 0 0"])
    view.page.locator("#loupe").focus()
    view.press("ArrowLeft", 2)
    expect(caption).to_have_text(["20, 60", "32 rays", "RGB 255 0 0"])
    url = view.page.locator("#loupe canvas").evaluate("canvas => canvas.toDataURL()")
    assert np.array_equal(read(io.BytesIO(base64.b64decode(url.partition(",")[2]))), picture[53:68, 13:28])


def test_an_edit_shows_and_a_fault_leaves_the_last_good_picture(show, cards):
    view = show(cards)
    good = cards.read_text().replace("[0, 1, 0]", "[0, 0, 1]")
    view.type("Focal length", "18")
    view.type("Exposure", "-1")
    view.pixels()
    view.save(cards, good.replace("focal_length = 36", "focal_length = 27"))
    edited = view.pixels()
    assert edited[..., GREEN].max() == 0
    assert middle_of(edited, BLUE) == (110, 60), "the file's new lens wins"
    assert edited.max() < 190, "the page's exposure stays"

    view.save(cards, good.replace('material = "red"', 'material = "<b>rde"'))
    error = view.page.get_by_role("alert")
    expect(error).to_contain_text("cards.toml:12:")
    expect(error).to_contain_text('material = "<b>rde"')
    view.type("Exposure", "-1.0")
    assert np.array_equal(view.pixels(), edited)
    expect(error).to_be_visible()

    view.save(cards, good)
    assert middle_of(view.pixels(), BLUE) == (120, 60)
    expect(error).to_be_hidden()


def test_a_bad_value_is_explained_and_taken_back(show, cards):
    view = show(cards)
    before = view.pixels()
    view.type("Focal length", "-3")
    expect(view.page.get_by_role("alert")).to_contain_text("must be above 0")
    assert np.array_equal(view.pixels(), before)
    expect(view.page.get_by_label("Focal length value")).to_have_value("36")


@pytest.fixture(params=["model", "keys"])
def awkward_input(request, cards, tmp_path):
    """Arguments for which the place of the camera is not simply a key to set."""
    if request.param == "keys":
        keys = "keys = [{ time = 0, position = [0, 0, 4] }, { time = 1, position = [1, 0, 4] }], rotate = [0, 9, 0]"
        cards.write_text(cards.read_text().replace("position = [0, 0, 4], look_at = [0, 0, 0]", keys))
        return cards, "--frames", "12:14", "--shutter", "0"
    name = '-it\'s "<img src=x>" $(exit) `é`.obj'
    (tmp_path / name).write_text(TETRAHEDRON)
    Image.new("RGB", (4, 2), "lightblue").save(tmp_path / "a sky.png")
    return f"./{name}", *QUICK, "--view", "30,20", "--up", "z", "--environment", "a sky.png"


def test_what_is_copied_or_downloaded_is_the_same_view(show, program, awkward_input, tmp_path):
    view = show(*awkward_input)
    expect(view.page.locator("h1")).to_have_text(Path(awkward_input[0]).name)
    first = view.pixels()
    view.press("ArrowLeft", 1)
    view.press("ArrowRight", 1)
    assert np.abs(view.pixels() - first).mean() < 0.3, "taking over the camera changes nothing"

    view.drag((80, 60), (70, 70))
    view.type("Aperture", "f/0.5")
    view.click("antialias", "switch")
    view.click("jitter")
    view.page.get_by_role("slider", name="Exposure").press("ArrowLeft")
    shown = view.pixels()
    assert np.abs(shown - first).mean() > 2

    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()
    (elsewhere / "copy.toml").write_text(view.copy("scene file"))
    environment = os.environ | {"PATH": f"{program.parent}:{os.environ['PATH']}"}
    for command in (view.copy("command"), "sfumato render copy.toml"):
        subprocess.run(f"{command} -q -o out.png", shell=True, check=True, cwd=elsewhere, env=environment)
        assert np.array_equal(read(elsewhere / "out.png"), shown), command
    with view.page.expect_download() as download:
        view.click("Download")
    assert download.value.path().read_bytes() == (elsewhere / "out.png").read_bytes()


def test_names_from_a_model_stay_text(show, tmp_path):
    name = "<img src=x onerror=alert(1)>"
    corners = base64.b64encode(np.float32([[-1, 0, -3], [1, 0, -3], [0, 1, -3]]).tobytes()).decode()
    (tmp_path / "model.gltf").write_text(f"""{{"asset": {{"version": "2.0"}}, "scenes": [{{"nodes": [0, 1, 2]}}],
        "nodes": [{{"mesh": 0}}, {{"camera": 0}}, {{"name": "{name}", "camera": 1, "translation": [0, 0, 9]}}],
        "cameras": [{{"type": "perspective", "perspective": {{"yfov": 1, "znear": 0.1}}}},
                    {{"name": "{name}", "type": "perspective", "perspective": {{"yfov": 1, "znear": 0.1}}}}],
        "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}}}]}}],
        "accessors": [{{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}}],
        "bufferViews": [{{"buffer": 0, "byteLength": 36}}],
        "buffers": [{{"byteLength": 36, "uri": "data:application/octet-stream;base64,{corners}"}}]}}""")
    view = show("model.gltf", *QUICK, "--background", "0")
    near = np.count_nonzero(view.pixels()[..., RED] > 60)
    view.page.get_by_role("combobox", name="Camera").select_option(label=name)
    assert np.count_nonzero(view.pixels()[..., RED] > 60) == pytest.approx(near / 16, rel=0.5)
    expect(view.page.locator("aside img")).to_have_count(0)


@pytest.mark.skipif(not Path("/proc/self/stat").exists(), reason="there is no /proc")
def test_no_cpu_is_used_once_the_picture_is_done_or_the_page_is_closed(show, cards):
    view = show(cards)
    view.pixels()
    assert cpu_seconds_in(view.pid, 0.5) <= 0.03
    view.type("Rays a pixel", "16000000")
    view.page.wait_for_selector("body[data-stage=preview]")
    expect(view.page.locator("#statistics dd").first).to_have_text(re.compile(r"\d{3}"))
    assert cpu_seconds_in(view.pid, 0.5) > 0.03
    view.page.close()
    assert any(cpu_seconds_in(view.pid, 0.3) == 0 for _ in range(3))
