"""Photographs the viewer's page, with a wipe between no gloss and gloss: viewer.py PICTURE INPUT [OPTION...]"""

import os
import sys
from pathlib import Path

from tests.viewer.harness import chromium, viewer

picture, *arguments = sys.argv[1:]
with viewer(Path(os.environ["SFUMATO"]), *arguments) as (url, _), chromium() as browser:
    page = browser.new_page(viewport={"width": 1280, "height": 685}, device_scale_factor=0.8, color_scheme="dark")
    page.goto(url)
    page.get_by_role("button", name="Wipe between no gloss and gloss").click()
    page.wait_for_selector("body:not([data-stage=done])")
    page.wait_for_selector("body[data-stage=done]", timeout=0)
    page.screenshot(path=picture, quality=85)
