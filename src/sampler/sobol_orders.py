"""Searches for the table in sobol_orders.hpp, and prints its rows.

An order maps a sample's index through a triangular binary matrix. Every order leaves a pair of Sobol coordinates
perfectly stratified, so the choice is free to stratify the pairs against each other too. Each column is chosen in turn
to lower the variance, under Owen's scrambling, of integrands that have edges in all dimensions (Owen 1997).
"""

import numpy as np
from numpy.typing import NDArray

BITS = 10
BOUNCES = 4
INTERACTION = 0.15  # how much each further coordinate in a term of the integrand counts
# Coordinates and weight, in the order of `Dimension`.
CAMERA = [(2, 1.0), (1, 1.0), (2, 1.0)]
BOUNCE = [(2, 1.0), (1, 0.3), (2, 1.0), (1, 0.5), (2, 0.2)]

Ints = NDArray[np.int64]
Reals = NDArray[np.float64]


def variance_terms(coordinates: int, weight: float) -> Reals:
    """Each index's factor in the variance, which depends on the leading zeros of its coordinates."""
    first = second = np.arange(1 << BITS)
    for shift, mask in ((1, 0x5555), (2, 0x3333), (4, 0x0F0F), (8, 0x00FF)):
        second = second ^ (second >> shift & mask)
    factors = [1 + INTERACTION * weight * np.where(x, 1 - 1.5 / np.maximum(x & -x, 1), 1) for x in (first, second)]
    return np.asarray(np.prod(factors[:coordinates], axis=0))


def descend(choices: Reals, random: np.random.Generator) -> tuple[float, Ints]:
    """Picks one row for each order, so that the sum of their product is least. `choices` is [order, row, index]."""
    orders = np.arange(len(choices))
    picks = random.integers(0, choices.shape[1], len(orders))
    for order in np.concatenate([random.permutation(orders) for _ in range(4)]):
        others = np.delete(choices[orders, picks], order, axis=0).prod(axis=0)
        picks[order] = np.argmin(choices[order] @ others)
    return float(choices[orders, picks].prod(axis=0).sum()), picks


def search(terms: list[Reals]) -> Ints:
    """The image of every index under each order."""
    random = np.random.default_rng(1)
    images = np.zeros((len(terms), 1), np.int64)
    while (size := images.shape[1]) < 1 << BITS:
        columns = size + np.arange(size)
        choices = np.array([term[columns[:, None] ^ image] for term, image in zip(terms, images, strict=True)])
        _, picks = min((descend(choices, random) for _ in range(12)), key=lambda found: found[0])
        images = np.hstack([images, images ^ columns[picks, None]])
    return images


def main() -> None:
    later = [(coordinates, weight * 0.5**bounce) for bounce in range(BOUNCES) for coordinates, weight in BOUNCE]
    for image in search([variance_terms(*dimension) for dimension in CAMERA + later]):
        diagonals = (sum(image[1 << (bit + d)] & 1 << bit for bit in range(BITS - d)) for d in range(1, BITS))
        print("    {" + ", ".join(map(str, diagonals)) + "},")


if __name__ == "__main__":
    main()
