"""Includes run one way, in the order of the architecture page's table of folders, and no folder is crowded."""

import re
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[2]
PUBLIC = "include/sfumato/"
ORDER = re.findall(r"^\| `((?:include|src|apps|python)/[\w/]*)` \|", (ROOT / "docs/architecture.md").read_text(), re.M)

# The importer and the library that starts it share the layout of their messages.
ALLOWED = {("apps/importer/", "io/assimp/imported.hpp")}

MAX_FILES = 30


def folder_of(path):
    """The longest folder of the table that holds the path, or None."""
    return max((folder for folder in ORDER if path.startswith(folder)), key=len, default=None)


def faults_in(path, text):
    own = folder_of(path)
    for name in re.findall(r'^#include "(\w+/[^"]+)"', text, re.M):
        if (own, name) in ALLOWED:
            continue
        other = next(filter(None, (folder_of(top + name) for top in ("include/", "src/", "apps/"))), None)
        is_private = other is not None and other.startswith("src/") and not own.startswith("src/")
        if other is None or is_private or ORDER.index(other) > ORDER.index(own):
            yield f"{path} includes {name}"


def crowded(paths):
    counts = Counter(path.rpartition("/")[0] + "/" for path in paths)
    return {folder: count for folder, count in counts.items() if count > MAX_FILES}


def test_a_folder_includes_only_those_above_it():
    files = {file for folder in ORDER for file in (ROOT / folder).rglob("*.[ch]pp")}
    assert files >= {file for top in ("src", "apps") for file in (ROOT / top).rglob("*.[ch]pp")}
    assert [fault for file in sorted(files) for fault in faults_in(str(file.relative_to(ROOT)), file.read_text())] == []


def test_a_wrong_include_is_found():
    assert list(faults_in("src/bsdf/a.hpp", '#include "kernel/wavefront.hpp"'))
    assert list(faults_in("src/render/adaptive/a.cpp", '#include "render/render_loop.hpp"'))
    assert list(faults_in("apps/cli/a.cpp", '#include "io/assimp/imported.hpp"'))
    assert list(faults_in("apps/importer/a.cpp", '#include "io/file.hpp"'))
    assert list(faults_in(PUBLIC + "a.hpp", '#include "math/vector.hpp"'))
    assert not list(faults_in("src/kernel/a.cpp", '#include "math/ray.hpp"'))
    assert not list(faults_in("src/distributed/a.cpp", '#include "render/scheduler/round.hpp"'))


def test_no_folder_is_crowded():
    files = (file for top in ("include", "src", "apps", "python", "tests") for file in (ROOT / top).rglob("*"))
    paths = [str(file.relative_to(ROOT)) for file in files if file.is_file() and "__pycache__" not in file.parts]
    assert crowded(paths) == {}
    assert crowded(f"src/a/{i}.cpp" for i in range(MAX_FILES + 1))
