"""Times the viewer in headless Chromium: the first picture, the pictures of a drag, and the preview after it."""

import argparse
import math
import os
import statistics
import sys
import time
import tomllib
from importlib.util import find_spec
from pathlib import Path

from bench import PROGRAM, ROOT

if find_spec("playwright") is None:  # it is among the test tools
    os.execv(ROOT / "dev", ["dev", "python", "-m", "bench", "viewer", *sys.argv[1:]])

from playwright.sync_api import Page, ViewportSize

from tests.viewer.harness import chromium, viewer

CAR = ROOT / "bench/peers/scenes/car.toml"
WINDOW = ViewportSize(width=1280, height=800)
DRAG_SECONDS = 3.0
MOVES_A_SECOND = 60

# Notes the time and the width of each picture, in the animation frame that shows it.
WATCH_PICTURES = """
window.shown = [];
new MutationObserver((changes) => {
  const canvas = changes.find((change) => change.target.id === "right")?.target;
  if (canvas) requestAnimationFrame(() => shown.push([Date.now() / 1000, canvas.width]));
}).observe(document, { subtree: true, attributeFilter: ["width"] });
"""


def car_with(data: Path) -> list[str | Path]:
    scene = tomllib.loads(CAR.read_text())
    sky, model = (data / part["file"].removeprefix("../data/") for part in (scene["environment"], scene["object"][0]))
    return [CAR, "--environment", sky, "--set", f"object.0.file={model}"]


def drag(page: Page) -> dict[str, float]:
    page.mouse.move(400, 380)
    page.mouse.down()
    start = time.time()
    while (elapsed := time.time() - start) < DRAG_SECONDS:
        page.mouse.move(410 + 120 * math.sin(2 * elapsed), 380)
        time.sleep(-(time.time() - start) % (1 / MOVES_A_SECOND))
    page.mouse.up()
    shown = [(at - start, width) for at, width in page.evaluate("shown") if 0 <= at - start <= DRAG_SECONDS]
    return {
        "Seconds from the start of a drag to its first picture": shown[0][0],
        "Pictures a second while dragging": len(shown) / DRAG_SECONDS,
        "Pixels across those pictures": statistics.median(width for _, width in shown),
    }


def measure(page: Page, scene: list[str | Path]) -> dict[str, float]:
    page.add_init_script(WATCH_PICTURES)
    start = time.time()
    with viewer(PROGRAM, *scene) as (url, _):
        page.goto(url)
        page.wait_for_selector("body[data-stage=preview], body[data-stage=done]")
        figures = {"Seconds from the command to the first picture": page.evaluate("shown[0][0]") - start}
        figures |= drag(page)
        released = time.time()
        page.wait_for_selector("body[data-stage=preview], body[data-stage=done]")
        return figures | {"Seconds from its end to a preview": time.time() - released}


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench viewer", description=__doc__)
    parser.add_argument("input", nargs="?", type=Path, help="a scene file or a model, in place of car.toml")
    parser.add_argument("--data", type=Path, default=os.environ.get("SFUMATO_TEST_DATA"), help="the public models")
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    if not arguments.input and not arguments.data:
        parser.error("give an input, or the folder of public models with --data")

    scene = [arguments.input] if arguments.input else car_with(arguments.data)
    runs = []
    with chromium() as browser:
        for _ in range(arguments.runs):
            with browser.new_page(viewport=WINDOW) as page:
                runs.append(measure(page, scene))
    print("| | Median | Least | Most |\n|---|--:|--:|--:|")
    for name in runs[0]:
        values = [run[name] for run in runs]
        print(f"| {name} | {statistics.median(values):.3g} | {min(values):.3g} | {max(values):.3g} |")


if __name__ == "__main__":
    main()
