"""Random numbers inside compiled loops: SplitMix64, whose whole state is one word."""

from typing import Any

import numpy as np

from ..generic import inline


def new_stream(rng: np.random.Generator) -> np.ndarray:
    # Padded, so that two threads' streams never share a cache line.
    return rng.integers(0, 2**64, 16, np.uint64)


@inline
def uniform(stream: np.ndarray) -> float:
    stream[0] += np.uint64(0x9E3779B97F4A7C15)
    z = stream[0]
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64((z ^ (z >> np.uint64(31))) >> np.uint64(11)) * 2.0**-53


@inline
def below(stream: np.ndarray, count: int) -> Any:
    return np.uint64(np.int64(uniform(stream) * count))
