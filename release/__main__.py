"""Writes the relocatable archive, and the wheel under its manylinux tag. `./dev package` runs this."""

import argparse
import importlib.metadata
import platform
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

from . import elf, licences


def write_archive(build: Path, output: Path, scratch: Path) -> tuple[Path, tuple[int, int]]:
    """Also returns the oldest glibc that it runs on."""
    root = scratch / f"sfumato-{importlib.metadata.version('sfumato')}-linux-{platform.machine()}"
    elf.output_of("cmake", "--install", build, "--prefix", root)
    folder = root / "lib"
    own = [*root.glob("bin/*"), *folder.glob("libsfumato.so.*")]
    libraries = elf.libraries_of(own)
    sources = {path: path for path in own} | {folder / name: path for name, path in libraries.items()}
    for target, source in sources.items():
        elf.copy(source, target, folder)
    licences.gather(libraries.values(), root / "share/licenses")
    if (root / "share/licenses/MISSING").exists():
        sys.exit("A package is not to be passed on without its licences. If conda's cache was cleaned, delete .env")

    archive = output / f"{root.name}.tar.gz"
    with tarfile.open(archive, "w:gz", compresslevel=3) as tar:
        tar.add(root, root.name)
    return archive, elf.glibc_needed(sources)


def write_wheel(wheel: Path, glibc: tuple[int, int], output: Path, scratch: Path) -> Path:
    tag = f"manylinux_{glibc[0]}_{glibc[1]}_{platform.machine()}"
    name = elf.output_of(sys.executable, "-m", "wheel", "tags", "--platform-tag", tag, shutil.copy(wheel, scratch))
    return Path(shutil.copy(scratch / name.strip(), output))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("wheels", type=Path, nargs="+")
    arguments = parser.parse_args()
    arguments.output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        archive, glibc = write_archive(arguments.build, arguments.output, Path(scratch))
        print(archive)
        for wheel in arguments.wheels:
            print(write_wheel(wheel, glibc, arguments.output, Path(scratch)))


main()
