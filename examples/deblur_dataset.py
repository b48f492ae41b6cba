"""Writes a deblurring data set over worker processes: blurred pictures, their sharp twins, and the true motion.

python deblur_dataset.py out --count 1000 --model fox.glb
"""

import argparse
import functools
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

import sfumato


@functools.cache
def load(model: Path) -> tuple[sfumato.Scene, np.ndarray, float]:
    """Once in each worker: the model on a chequered floor, its centre and its size."""
    scene = sfumato.load(model, shutter=1 / 30, passes=["sharp", "flow", "depth"])
    low, high = np.array(scene.info().bounds)
    centre, size = (low + high) / 2, float(np.linalg.norm(high - low))
    tiles = sfumato.Material(color={"checker": [0.15, 0.6], "scale": 400})
    scene.add(sfumato.Object(shape="plane", size=100 * size, position=(0, low[1], 0), material=tiles))
    scene.add(sfumato.Light("sun", strength=2, angle=5, rotate=(-50, 30, 0)))
    scene.environment = sfumato.Environment(color=(0.4, 0.45, 0.55))
    return scene, centre, size


def write_pair(number: int, folder: Path, model: Path, side: int) -> None:
    scene, centre, size = load(model)
    random = np.random.default_rng(number)  # so a pair does not depend on the worker that makes it
    turn, height = random.uniform(0, 2 * np.pi), random.uniform(0.4, 1)
    position = centre + 1.5 * size * np.array([np.sin(turn), height, np.cos(turn)])
    scene.camera.update(position=position, look_at=centre, spin=random.normal(0, 20, 3))
    scene.objects[0].velocity = size * random.normal(0, 1.5, 3) * (1, 0, 1)

    frame = sfumato.render(scene, size=side, samples=32, seed=number, threads=1)
    frame.save(folder / f"{number:05}-blurred.png")
    frame.save(folder / f"{number:05}-sharp.png", "sharp")
    np.savez_compressed(folder / f"{number:05}.npz", flow=frame["flow"], depth=frame["depth"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", type=Path, default=Path(__file__).with_name("gem.obj"))
    parser.add_argument("--count", type=int, default=16)
    parser.add_argument("--side", type=int, default=256, help="in pixels")
    arguments = parser.parse_args()

    arguments.folder.mkdir(parents=True, exist_ok=True)
    write = functools.partial(write_pair, folder=arguments.folder, model=arguments.model, side=arguments.side)
    with ProcessPoolExecutor() as workers:
        list(workers.map(write, range(arguments.count)))
