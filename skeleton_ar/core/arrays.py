"""Names for the array types that the package passes around."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Flags: TypeAlias = NDArray[np.bool_]
# OpenCV's annotations don't keep the dtype, which is uint8 throughout.
Pixels: TypeAlias = NDArray[Any]


def length(vectors: Floats) -> Floats:
    """Along the last axis. For one so short, this is many times faster than `linalg.norm`."""
    return np.sqrt(sum(vectors[..., axis] ** 2 for axis in range(vectors.shape[-1])))


def unit(vectors: Floats, softness: float = 1e-6) -> Floats:
    """Along the last axis. Vectors about as short as `softness` fade."""
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + softness)


def trailing_average(values: Floats, count: int) -> Floats:
    """Along the first axis, of each value and those before it. The first stands in for earlier."""
    sums = np.cumsum(np.concatenate([values[:1].repeat(count, axis=0), values]), 0, float)
    return ((sums[count:] - sums[:-count]) / count).astype(np.float32)


def moving_average(values: Floats, count: int) -> Floats:
    """Along the last axis, centred. Near the ends, it takes in fewer values."""
    steps = np.arange(values.shape[-1])
    shifts = -(count // 2), count // 2 + 1
    first, last = (np.clip(steps + shift, 0, len(steps)) for shift in shifts)
    sums = np.insert(np.cumsum(values, axis=-1, dtype=float), 0, 0, axis=-1)
    return (sums[..., last] - sums[..., first]) / (last - first)


def sigmoid(logits: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


def softmax(logits: Floats) -> Floats:
    weights = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)
