"""Includes run one way, in the order of the architecture page's table of folders."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PUBLIC = "include/sfumato/"
ORDER = re.findall(r"^\| `((?:include|src|apps|python)/[\w/]*)` \|", (ROOT / "docs/architecture.md").read_text(), re.M)


def folder_of(path):
    return next(folder for folder in ORDER if path.startswith(folder))


def faults_in(path, text):
    own = folder_of(path)
    for name in re.findall(r'^#include "(\w+)/', text, re.M):
        other = next((folder for folder in ORDER if folder.endswith(f"/{name}/")), None)
        is_private = other is not None and other.startswith("src/") and not own.startswith("src/")
        if other is None or is_private or ORDER.index(other) > ORDER.index(own):
            yield f"{path} includes {name}/"


def test_a_folder_includes_only_those_above_it():
    files = [file for folder in ORDER for file in (ROOT / folder).rglob("*.[ch]pp")]
    assert set(files) >= {file for top in ("src", "apps") for file in (ROOT / top).rglob("*.[ch]pp")}
    assert [fault for file in files for fault in faults_in(str(file.relative_to(ROOT)), file.read_text())] == []


def test_a_wrong_include_is_found():
    assert list(faults_in("src/optics/a.hpp", '#include "trace/wave.hpp"'))
    assert list(faults_in("apps/cli/a.cpp", '#include "scene/shot.hpp"'))
    assert list(faults_in(PUBLIC + "a.hpp", '#include "math/vector.hpp"'))
    assert not list(faults_in("src/trace/a.cpp", '#include "optics/ray.hpp"'))
