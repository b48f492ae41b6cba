"""Gathers the licences of what is bundled or compiled in, from the conda or Debian packages that it came in."""

import importlib.metadata
import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

# Libraries that may be compiled in, and so are not among those that are loaded.
HEADERS = [
    "CLI/CLI.hpp",
    "draco/core/status.h",
    "httplib.h",
    "hwy/highway.h",
    "meshoptimizer.h",
    "toml++/toml.h",
    "xxhash.h",
]
PROJECT = Path(__file__).resolve().parent.parent


def gather(libraries: Iterable[Path], folder: Path) -> None:
    """Makes a folder for each package. One that cannot be traced is listed in MISSING."""
    prefix = Path(os.environ.get("CONDA_PREFIX", "/usr")).resolve()
    headers = [path for name in HEADERS if (path := prefix / "include" / name).exists()]
    conda_packages = _conda_packages(prefix)
    missing = []
    for file in [*libraries, *headers]:
        if file.name.startswith("libsfumato"):
            continue
        name, texts = conda_packages.get(file) or _debian_package(file)
        for text in texts:
            _copy(text, folder / name)
        if not texts:
            missing.append(f"{file.name}\n")
    _copy(PROJECT / "LICENSE", folder / "sfumato")
    if missing:
        print("warning: found no licence for", *missing, file=sys.stderr)
        (folder / "MISSING").write_text("".join(missing))


def gather_python(name: str, folder: Path) -> None:
    for file in importlib.metadata.files(name) or []:
        if file.name.startswith("LICENSE"):
            _copy(Path(file.locate()), folder / (name if "dist-info" in str(file) else file.parent.name))


def _copy(text: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if text.is_dir():
        shutil.copytree(text, folder / text.name, dirs_exist_ok=True)
    else:
        shutil.copyfile(text, folder / text.name)


def _conda_packages(prefix: Path) -> dict[Path, tuple[str, list[Path]]]:
    """For each installed file, its package's name and licences. Most of those stay in conda's cache."""
    packages: dict[Path, tuple[str, list[Path]]] = {}
    for record in prefix.glob("conda-meta/*.json"):
        package = json.loads(record.read_bytes())
        texts = [prefix / file for file in package["files"] if file.startswith("share/licenses/")]
        texts += Path(package["extracted_package_dir"]).glob("info/licenses/*")
        packages |= {prefix / file: (package["name"], texts) for file in package["files"]}
    return packages


def _debian_package(file: Path) -> tuple[str, list[Path]]:
    if not shutil.which("dpkg-query"):
        return "", []
    found = subprocess.run(
        ["dpkg-query", "--search", f"*/{file.parent.name}/{file.name}"], capture_output=True, text=True
    )
    name = found.stdout.partition(":")[0]
    notice = Path("/usr/share/doc", name, "copyright")
    if not notice.exists():
        return name, []
    cited = set(re.findall(r"/usr/share/common-licenses/[\w.-]*\w", notice.read_text(errors="replace")))
    return name, [notice, *filter(Path.exists, map(Path, cited))]
