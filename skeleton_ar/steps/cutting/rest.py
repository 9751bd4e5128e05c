"""Tells which of the discovered steps is no step."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from skeleton_ar.core.arrays import Floats, length, moving_average
from skeleton_ar.datasets.demonstration import Demonstration, share_seen

_STILLER = 0.6  # than the other steps, at the median
_STEADYING_TICKS = 3


def probable_rest(demonstrations: Sequence[Demonstration]) -> str | None:
    """The step with the least movement, if it has clearly less than the others."""
    speeds, by_body = defaultdict[str, list[float]](list), share_seen(demonstrations) > 0.5
    for shown in demonstrations:
        own = _speeds(shown, by_body)
        for step in shown.segments:
            speeds[step.label] += own[
                slice(*shown.poses.times.searchsorted([step.start, step.end]))
            ].tolist()
    usual = {label: float(np.median(each)) for label, each in speeds.items() if each}
    if len(usual) < 2:
        return None
    stillest = min(usual, key=usual.__getitem__)
    return stillest if usual.pop(stillest) < _STILLER * np.median(list(usual.values())) else None


def _speeds(shown: Demonstration, by_body: bool) -> Floats:
    body = shown.poses.in_layout(shown.poses.layout.without_hands)
    places = body.relative() if by_body else shown.appearance[..., np.newaxis]
    steady = moving_average(places.T, _STEADYING_TICKS).T
    return length(np.diff(steady, axis=0, prepend=steady[:1])).sum(axis=1)
