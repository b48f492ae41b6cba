"""The measure of error, and the reading of error-against-time curves."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from .scenes.flat import Array

FARTHEST_EXTRAPOLATION = 100  # times the last measured time


def display(radiance: Array) -> Array:
    """What a screen shows: clipped to [0, 1] and encoded as sRGB."""
    x = np.clip(radiance, 0, 1)
    return np.asarray(np.where(x <= 0.0031308, 12.92 * x, 1.055 * x ** (1 / 2.4) - 0.055))


def linear(shown: Array) -> Array:
    return np.where(shown <= 0.04045, shown / 12.92, ((shown + 0.055) / 1.055) ** 2.4)


def squared_error(picture: Array, references: Iterable[Array]) -> float:
    """The mean squared error of displayed values. The noise of two independent references cancels in the product."""
    first, second = (display(picture) - display(reference) for reference in references)
    return float(np.mean(first * second, dtype=float))


def decibels(error: float) -> float:
    return -10 * math.log10(max(error, 1e-12))


def agreement(ours: Array, theirs: Array, side: int = 12) -> tuple[float, float]:
    """The ratio of mean radiance, and the mean difference of displayed values over blocks of `side` pixels."""

    def blocks(picture: Array) -> Array:
        rows, columns = picture.shape[0] // side, picture.shape[1] // side
        return display(picture[: rows * side, : columns * side].reshape(rows, side, columns, side, -1).mean((1, 3)))

    return float(ours.mean() / theirs.mean()), float(np.abs(blocks(ours) - blocks(theirs)).mean())


class Reading(NamedTuple):
    seconds: float
    kind: Literal["interpolated", "extrapolated", "at most", "at least"]


def time_to(target: float, curve: Sequence[tuple[float, float]]) -> Reading:
    """When a curve of (seconds, decibels) first reaches `target`. It is straight in log time between points."""

    def log_time(start: tuple[float, float], end: tuple[float, float]) -> float:
        return math.log(start[0]) + math.log(end[0] / start[0]) * (target - start[1]) / (end[1] - start[1])

    if curve[0][1] >= target:
        return Reading(curve[0][0], "at most")
    for start, end in pairwise(curve):
        if end[1] >= target:
            return Reading(math.exp(log_time(start, end)), "interpolated")
    earlier, last = curve[-3:][0], curve[-1]  # two steps give a steadier slope than one
    if earlier[0] >= last[0] or earlier[1] >= last[1]:
        return Reading(last[0], "at least")
    farthest = FARTHEST_EXTRAPOLATION * last[0]
    if log_time(earlier, last) > math.log(farthest):
        return Reading(farthest, "at least")
    return Reading(math.exp(log_time(earlier, last)), "extrapolated")


def ratio(theirs: Reading, ours: Reading) -> tuple[float, str]:
    """Their time over ours, and its kind. Two bounds that pull opposite ways leave it "unknown"."""
    opposite = {"at most": "at least", "at least": "at most"}
    kinds = {theirs.kind, opposite.get(ours.kind, ours.kind)}
    least_sure = next(kind for kind in (*opposite, "extrapolated", "interpolated") if kind in kinds)
    return theirs.seconds / ours.seconds, "unknown" if kinds == opposite.keys() else least_sure
