"""Reads and rewrites programs and shared libraries, through binutils and patchelf."""

import os
import re
import shutil
import subprocess
import sysconfig
from collections.abc import Iterable
from pathlib import Path

# What every Linux has, and a process can hold only one of.
SYSTEM = re.compile(r"(ld-linux.*|lib(c|dl|gcc_s|m|mvec|pthread|resolv|rt|util))\.so.*")
# The denoiser loads this by its file's name, from the folder of its core.
DENOISER_CORE, DENOISER_DEVICE = "libOpenImageDenoise_core", "libOpenImageDenoise_device_cpu"


def output_of(*command: str | Path) -> str:
    environment = {**os.environ, "LC_ALL": "C", "PATH": f"{sysconfig.get_path('scripts')}:{os.environ['PATH']}"}
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, env=environment).stdout


def _linked_to(binaries: Iterable[Path]) -> dict[str, Path]:
    libraries = {}
    for binary in binaries:
        for name, place in re.findall(r"^\t(\S+) => (.+?)(?: \(0x\w+\))?$", output_of("ldd", binary), re.MULTILINE):
            if place == "not found":
                raise SystemExit(f"{binary} needs {name}, which was not found. Build it again")
            if not SYSTEM.fullmatch(name):
                libraries[name] = Path(place).resolve()
    return libraries


def libraries_of(binaries: Iterable[Path]) -> dict[str, Path]:
    """All that the binaries load, but for the system's, by the names that they are asked for by."""
    libraries = _linked_to(binaries)
    cores = [path for name, path in libraries.items() if name.startswith(DENOISER_CORE)]
    devices = [core.with_name(core.name.replace(DENOISER_CORE, DENOISER_DEVICE)) for core in cores]
    return libraries | _linked_to(devices) | {device.name: device for device in devices}


def copy(source: Path, target: Path, library_folder: Path) -> None:
    """The copy is stripped, and finds its libraries in that folder wherever the two are moved, before any others."""
    target.parent.mkdir(parents=True, exist_ok=True)
    if source != target:
        shutil.copyfile(source, target)
    target.chmod(0o755)
    output_of("strip", "--strip-unneeded", target)
    output_of("patchelf", "--remove-rpath", target)
    search_path = f"$ORIGIN/{os.path.relpath(library_folder, target.parent)}"
    output_of("patchelf", "--force-rpath", "--set-rpath", search_path, target)


def exports_of(library: Path) -> set[str]:
    lines = output_of("nm", "--dynamic", "--defined-only", "--without-symbol-versions", library).splitlines()
    return {name for _, kind, name in map(str.split, lines) if kind != "A"}


def glibc_needed(binaries: Iterable[Path]) -> tuple[int, int]:
    versions = re.findall(r"GLIBC_(\d+)\.(\d+)", output_of("readelf", "--version-info", *binaries))
    return max((int(major), int(minor)) for major, minor in versions)
