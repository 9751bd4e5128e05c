"""Tells the movements of a demonstration that are like none of a model's examples."""

from itertools import pairwise

import numpy as np

from skeleton_ar.core.arrays import Flags, Floats, Ints, moving_average
from skeleton_ar.steps.cutting.description import Description
from skeleton_ar.steps.cutting.warping import Route

# A movement is unknown if it is so much further from the examples than this recording's steps
# usually are, within these bounds. In a script, coming at the right time speaks for a step too.
_TOLERANCE, _TOLERANCE_A_JUMP_PRICE, _USUAL_BOUNDS = 1.65, 0.06, (0.07, 0.25)
_SMOOTHING_TICKS, _LEAST_TICKS = 15, 10
_LEAST_SPREAD = 0.02  # or takes that are copies would give the other steps endless room


class NoveltyDetector:
    def __init__(self, examples: Description, classes: Ints, route: Route) -> None:
        self._examples = examples
        self._tolerance = _TOLERANCE + _TOLERANCE_A_JUMP_PRICE * route.jump_price
        spreads = _spreads(examples, classes, np.cumsum(route.starts))
        usual = max(np.median(list(spreads.values()) or 0), _LEAST_SPREAD)
        # A step whose examples differ more than the others' gets more room.
        self._room = {step: np.sqrt(max(each / usual, 1)) for step, each in spreads.items()}

    def unknown(self, shown: Description, path: Ints, classes: Ints) -> Flags:
        """`path` has each tick's example. A step is judged whole, background moment by moment."""
        weights = shown.whole.weights
        novelty = _half_square(shown.plain - self._examples.plain[path])
        scores = moving_average(novelty * weights, _SMOOTHING_TICKS)
        scores /= moving_average(weights, _SMOOTHING_TICKS)
        for run in _runs(classes):
            if step := int(classes[run.start]):
                room = self._room.get(step, 1)
                scores[run] = np.average(novelty[run], weights=weights[run]) / room
        usual = np.median(scores[classes > 0]) if classes.any() else 0
        unknown = scores > self._tolerance * np.clip(usual, *_USUAL_BOUNDS)
        for run in _runs(unknown):
            unknown[run] &= run.stop - run.start >= _LEAST_TICKS
        return unknown


def _spreads(examples: Description, classes: Ints, takes: Ints) -> dict[int, float]:
    """For each step that was shown more than once, how far a take's ticks are from the others'."""
    costs = np.full(len(classes), np.nan)
    for take in _runs(takes):
        step, number, own = classes[take.start], takes[take.start], examples.plain[take]
        if step > 0 and len(others := examples.plain[(classes == step) & (takes != number)]):
            costs[take] = _half_square(own) + (_half_square(others) - own @ others.T).min(axis=1)
    weights = examples.whole.weights
    return {
        step: float(np.average(costs[classes == step], weights=weights[classes == step]))
        for step in np.unique(classes[~np.isnan(costs)]).tolist()
    }


def _half_square(vectors: Floats) -> Floats:
    return (vectors**2).sum(axis=1) / 2


def _runs(values: Ints | Flags) -> list[slice]:
    edges = [0, *np.flatnonzero(values[1:] != values[:-1]) + 1, len(values)]
    return [slice(*each) for each in pairwise(edges)]
