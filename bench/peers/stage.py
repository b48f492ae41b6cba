"""Puts a case's files in the cache: the scene file for Sfumato, and the flat scene for its peers."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path

from .cases import Case
from .scenes import building, forest, glassware
from .scenes.files import write_scene
from .scenes.shapes import Table

GENERATED = {"building": building.generate, "glassware": glassware.generate, "forest": forest.generate}
PUBLIC = "../data/"  # how the scene files name public models
LAYERS = ("KHR_materials_sheen", "KHR_materials_clearcoat")


class MissingDataError(Exception):
    pass


@dataclass(frozen=True)
class Stage:
    case: Case
    folder: Path  # named after what it holds, so a changed scene starts afresh
    width: int
    height: int

    @property
    def scene_file(self) -> Path:
        return self.folder / "scene.toml"

    def flat_scene(self) -> Path:
        path = self.folder / "flat.pickle"
        if not path.exists():
            command = [sys.executable, "-m", "bench.peers.scenes.flatten", str(self.scene_file), str(path)]
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return path


def prepare(case: Case, cache: Path, data: Path | None, scale: float) -> Stage:
    """`scale` multiplies the picture's sides."""
    scenes = cache / "scenes"
    scenes.mkdir(parents=True, exist_ok=True)
    if data and (scenes / "data").resolve() != data:
        (scenes / "data").unlink(missing_ok=True)
        (scenes / "data").symlink_to(data)
    with tempfile.TemporaryDirectory(dir=scenes) as scratch:
        draft = Path(scratch)
        spec = GENERATED[case.scene](draft) if case.scene in GENERATED else _stock_scene(case.scene, data)
        if case.without == "motion":
            spec["camera"]["shutter"] = [sum(spec["camera"]["shutter"]) / 2] * 2
        elif case.without == "layers":
            spec["render"]["allow"] = os.fspath(Path(spec["object"][0]["file"]).parent)
            _strip_layers(spec["object"][0], draft)
        shape = spec["image"]["size"]
        shrink = scale * (case.pixels / (shape[0] * shape[1])) ** 0.5
        width, height = spec["image"]["size"] = [2 * round(side * shrink / 2) for side in shape]
        write_scene(draft / "scene.toml", spec)
        digest = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(draft.iterdir())))
        folder = scenes / f"{case.name}-{digest.hexdigest()[:8]}"
        shutil.copytree(draft, folder, dirs_exist_ok=True)
    return Stage(case, folder, width, height)


def _stock_scene(name: str, data: Path | None) -> Table:
    spec = tomllib.loads((Path(__file__).parent / "scenes" / f"{name}.toml").read_text())
    for table in [spec.get("environment", {}), *spec["object"]]:
        file = table.get("file", "").removeprefix(PUBLIC)
        if file and not (data and (data / file).exists()):
            raise MissingDataError(f"it needs {file} in the folder that --data or SFUMATO_TEST_DATA names")
    return spec


def _strip_layers(node: Table, folder: Path) -> None:
    """Points an object at a copy of its glTF file that has no sheen, clear coat or glow."""
    source = Path(node["file"])
    document = json.loads((folder / source).read_text())
    for material in document["materials"]:
        material["extensions"] = {key: value for key, value in material["extensions"].items() if key not in LAYERS}
        material.pop("emissiveTexture", None)
        material.pop("emissiveFactor", None)
    for item in document["buffers"] + document["images"]:
        item["uri"] = os.fspath(source.parent / item["uri"])
    node["file"] = source.name
    (folder / source.name).write_text(json.dumps(document))
