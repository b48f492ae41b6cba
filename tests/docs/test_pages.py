"""What the pages point to is there, and what they quote is true."""

import json
import re
import subprocess
import tomllib

import pytest
from manual import PAGES, ROOT, anchors_of, blocks_of, links_of, prose_of

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def broken_links(page):
    for link in links_of(page):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            yield link


def targets_of(*pages):
    return {(page.parent / link.partition("#")[0]).resolve() for page in pages for link in links_of(page)}


@each_page
def test_links_anchors_and_pictures_resolve(page):
    assert list(broken_links(page)) == []


def test_a_broken_link_is_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("## `[image]` and more\n[a](#image-and-more) [b](page.md#less) ![c](gone.jpg)")
    assert list(broken_links(page)) == ["page.md#less", "gone.jpg"]


def test_the_readme_lists_every_page():
    assert set(PAGES[1:]) - targets_of(PAGES[0]) == set()


def test_every_picture_is_shown():
    assert set(ROOT.glob("docs/pictures/*.jpg")) - targets_of(*PAGES) == set()


def test_the_options_in_prose_and_tables_exist(program):
    commands = ("--help", "render", "view", "merge", "info", "compare", "pattern")
    helps = "".join(subprocess.check_output([program, command, "--help"], text=True) for command in commands)
    option = re.compile(r"--[a-z][a-z-]*")
    known = set(option.findall(helps + "".join(file.read_text() for file in ROOT.glob("bench/**/*.py"))))
    unknown = {
        (page.name, name)
        for page in PAGES
        for code in re.findall(r"`([^`]+)`", prose_of(page))
        if code.startswith(("--", "-o ", "sfumato "))
        for name in option.findall(code)
        if name not in known
    }
    assert unknown == set()


def test_the_tutorial_builds_the_scene_of_its_pictures():
    shown = "".join(block.code for block in blocks_of(ROOT / "docs/tutorial.md") if block.language == "toml")
    assert tomllib.loads(shown) == tomllib.loads((ROOT / "examples/tutorial.toml").read_text())


def test_the_edge_map_takes_the_rays_that_the_method_quotes(program, tmp_path):
    command = [program, "render", ROOT / "examples/edges.toml", "--stats", "stats.json", "--quiet"]
    subprocess.run(command, cwd=tmp_path, check=True)
    quoted = re.search(r"\| Both passes \| ([\d,]+) \|", prose_of(ROOT / "docs/method.md"))[1]
    rays = json.loads((tmp_path / "stats.json").read_text())["camera_rays"]
    assert rays == pytest.approx(int(quoted.replace(",", "")), rel=0.002)  # processors differ in a pixel or two
