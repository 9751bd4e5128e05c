"""Describes every moment of some demonstrations in a few comparable numbers."""

from collections.abc import Sequence

import numpy as np

from skeleton_ar.core.arrays import Floats, moving_average
from skeleton_ar.data.trace import Trace

_DIMENSIONS = 16
_WHITENING = 0.125  # 0.5 would be all the way
_SMOOTHING_STEPS, _ACTIVITY_STEPS = 5, 11
_LEAST_DEVIATION = 0.1  # keeps a feature that only shows noise from counting as much as others


def embed(traces: Sequence[Trace]) -> list[Floats]:
    """Moments × dimensions for each. Appearance counts more, the less a skeleton is seen."""
    seen = float(np.concatenate([trace.scores.any(axis=1) for trace in traces]).mean())
    blocks = [seen**2 * _standardised([trace.movement() for trace in traces])]
    if all(trace.appearance.size for trace in traces):
        blocks.append((1 - seen / 2) * _standardised([trace.appearance for trace in traces]))
    features = np.hstack(blocks)
    variances, axes = np.linalg.eigh(features.T @ features / len(features))
    # A little whitening, so that neither the largest movement nor noise decides everything.
    spreads = np.maximum(variances[-_DIMENSIONS:], 1e-9) ** _WHITENING
    points = features @ (axes[:, -_DIMENSIONS:] / spreads)
    points /= max(float(points.std()), 1e-9)
    return np.split(points, np.cumsum([len(trace.scores) for trace in traces])[:-1])


def _standardised(sequences: Sequence[Floats]) -> Floats:
    """Each feature's local mean and variation, without what sets a person or a room apart."""
    parts = []
    for each in sequences:
        wobble = np.abs(each - moving_average(each.T, _ACTIVITY_STEPS).T)
        local = np.vstack(
            [moving_average(each.T, _SMOOTHING_STEPS), moving_average(wobble.T, _ACTIVITY_STEPS)]
        ).T
        parts.append((local - local.mean(axis=0)).astype(np.float32))
    features = np.vstack(parts)
    return (
        features / (features.std(axis=0) + _LEAST_DEVIATION) / np.float32(features.shape[1] ** 0.5)
    )
