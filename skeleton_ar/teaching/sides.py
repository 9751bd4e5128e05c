"""Finds actions that differ in their direction, such as swipes, whichever arm does them."""

from collections.abc import Sequence

import numpy as np

from skeleton_ar.core.arrays import Floats, length, unit
from skeleton_ar.core.segment import BACKGROUND
from skeleton_ar.features.body import BODY, body_of
from skeleton_ar.models.matching.examples import Example

_PHASES = 12
_SIDEWAYS_TORSOS = 0.6
_OPPOSED = -0.8  # the correlation of two hands' sideways paths
_ALIKE_TORSOS = 0.3  # how far apart their heights may be, on average


def crosses_over(shown: Sequence[Example], label: str) -> str:
    """Another action whose hand goes the way that this one's would in a mirror, if there is one."""
    own = _mean_path(shown, label)
    for other in sorted({each.label for each in shown} - {label, BACKGROUND}):
        if own is not None and (path := _mean_path(shown, other)) is not None:
            opposed = unit(own[0]) @ unit(path[0]) < _OPPOSED
            if opposed and np.abs(own[1] - path[1]).mean() < _ALIKE_TORSOS:
                return other
    return ""


def _mean_path(shown: Sequence[Example], label: str) -> Floats | None:
    """The acting hand's sideways moves, and its heights. None if it hardly goes sideways."""
    paths = []
    for example in (each for each in shown if each.label == label):
        if not (body := body_of(example.ticks[slice(*example.span)])):
            return None
        points = body.relative()
        travel = length(points - points[0])[:, BODY.find("wrists")]
        hand = points[:, BODY.find("wrists")[travel.max(axis=0).argmax()]]
        raised = np.flatnonzero(travel.max(axis=1) >= 0.6 * travel.max())
        hand = hand[np.linspace(raised[0], raised[-1], _PHASES).round().astype(int)]
        left = unit(np.subtract(*points[0, BODY.find("shoulders")]))
        sideways = hand @ left
        paths.append([sideways - sideways.mean(), hand @ unit(BODY.middle(points[0], "hips"))])
    mean = np.mean(paths, axis=0)
    return mean if np.ptp(mean[0]) > _SIDEWAYS_TORSOS else None
