"""Installs the peers. Blender and OSPRay each need a Python of their own, so there are two environments."""

import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

PYTHONS = ("3.15", "3.14", "3.13", "3.12", "3.11")  # each release of bpy is built for just one
LLVM = "libllvm19"  # Dr.Jit loads it at run time
PRINT_VERSION = "import sys, importlib.metadata as m; print(m.version(sys.argv[1]))"


@dataclass(frozen=True)
class Tools:
    python: Path  # has bpy, Mitsuba and Matplotlib
    ospray_python: Path
    versions: dict[str, str]  # of the peers that are installed

    @property
    def environment(self) -> dict[str, str]:
        prefix = self.python.parent.parent
        llvm = min(prefix.glob("lib/libLLVM*.so*"))
        return {"DRJIT_LIBLLVM_PATH": str(llvm), "DRJIT_CACHE_DIR": str(prefix / "kernels")}


def install(folder: Path, with_povray: bool) -> Tools:
    python, ospray_python = folder / "python/bin/python", folder / "ospray/bin/python"
    record = folder / "versions.json"
    if not record.exists():
        print(f"bench: installing the peers into {folder}", file=sys.stderr)
        _create(folder / "ospray", "ospray", "python", "pip", "numpy", "pillow")
        _create(folder / "python", f"python={_python_for_bpy(ospray_python)}", "pip", "time", LLVM)
        pip = [str(python), "-m", "pip", "install", "--quiet", "--root-user-action=ignore"]
        subprocess.run([*pip, "bpy", "mitsuba", "matplotlib"], check=True)
        versions = {
            "cycles": _output(python, "-c", PRINT_VERSION, "bpy"),
            "mitsuba": _output(python, "-c", PRINT_VERSION, "mitsuba"),
            "ospray": next(folder.glob("ospray/conda-meta/ospray-*.json")).name.split("-")[1],
        }
        record.write_text(json.dumps(versions))
    versions = json.loads(record.read_text())
    if with_povray and not shutil.which("povray") and shutil.which("apt-get"):
        print("bench: installing povray with apt", file=sys.stderr)
        as_root = [] if os.geteuid() == 0 else ["sudo"]
        subprocess.run([*as_root, "apt-get", "install", "-qq", "--no-install-recommends", "povray"])
    if shutil.which("povray"):
        versions["povray"] = re.findall(r"POV-Ray (\d+(?:\.\d+)+)", _output("povray", "--version"))[0]
    return Tools(python, ospray_python, versions)


def _output(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True).stdout.strip()


def _create(prefix: Path, *packages: str) -> None:
    conda = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if not conda:
        sys.exit("bench: the peers come from conda-forge. Install micromamba, which needs no root, and run this again")
    shutil.rmtree(prefix, ignore_errors=True)
    flags = ["--quiet", "--yes", "--prefix", str(prefix), "--override-channels", "--channel", "conda-forge"]
    subprocess.run([conda, "create", *flags, *packages], check=True)


def _python_for_bpy(any_python: Path) -> str:
    def newest_bpy(python: str) -> list[int]:
        query = ["index", "versions", "bpy", "--python-version", python, "--only-binary", ":all:"]
        found = re.search(r"^bpy \(([\d.]+)\)", _output(any_python, "-m", "pip", *query), re.M)
        return [int(part) for part in found[1].split(".")] if found else []

    return max(PYTHONS, key=newest_bpy)
