"""Puts the module, the programs and all that they load into the package. CMake runs this as it installs.

Other wheels in the same process bring their own libstdc++ or oneTBB, and the loader joins libraries and
symbols by name alone. An older libstdc++ would then stop the import, two would share some of their state and crash,
and a shared oneTBB could not be ended before a fork. So the copies get names of their own, as do their symbols.
"""

import argparse
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from . import elf, licences

PREFIX = "sfumato_"
LOOKED_UP_BY_NAME = "oidn_init_module"


def private_name(name: str) -> str:
    return name if name.startswith(elf.DENOISER_DEVICE) else f"lib{PREFIX}{name.removeprefix('lib')}"


def bundle(package: Path, module: Path, programs: list[Path]) -> None:
    libraries = elf.libraries_of([module, *programs])
    folder = package / "lib"
    sources = {package / module.name: module} | {package / "bin" / program.name: program for program in programs}
    sources |= {folder / private_name(name): path for name, path in libraries.items()}
    symbols = {name for path in libraries.values() for name in elf.exports_of(path)}
    needed = [word for name in libraries for word in ("--replace-needed", name, private_name(name))]

    with tempfile.NamedTemporaryFile("w") as renames, ThreadPoolExecutor() as pool:
        renames.writelines(f"{name} {PREFIX}{name}\n" for name in symbols if not name.startswith(LOOKED_UP_BY_NAME))
        renames.flush()

        def add(target: Path) -> None:
            elf.copy(sources[target], target, folder)
            elf.output_of("patchelf", "--rename-dynamic-symbols", renames.name, target)
            elf.output_of("patchelf", *needed, target)
            if target.parent == folder:
                elf.output_of("patchelf", "--set-soname", target.name, target)

        list(pool.map(add, sources))
    licences.gather(libraries.values(), package / "licenses")
    licences.gather_python("nanobind", package / "licenses")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for argument in ("package", "module"):
        parser.add_argument(argument, type=Path)
    parser.add_argument("programs", type=Path, nargs="+")
    bundle(**vars(parser.parse_args()))
