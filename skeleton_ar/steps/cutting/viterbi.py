"""The likeliest sequence of steps, where changing from one to another has a price."""

import numpy as np

from skeleton_ar.core.arrays import Floats, Ints


def best_path(scores: Floats, transitions: Floats) -> tuple[Ints, float]:
    """From moments × classes and from × to, both in log-likelihood. The path, and its total."""
    classes = np.arange(scores.shape[1])
    totals, came_from = scores[0], np.zeros(scores.shape, np.int16)
    for moment in range(1, len(scores)):
        routes = totals[:, np.newaxis] + transitions
        came_from[moment] = best = routes.argmax(axis=0)
        totals = routes[best, classes] + scores[moment]
    path = np.full(len(scores), totals.argmax())
    for moment in range(len(scores) - 1, 0, -1):
        path[moment - 1] = came_from[moment, path[moment]]
    return path, float(totals.max())


def switching(classes: int, price: float) -> Floats:
    """Transitions in which every change costs the same."""
    return price * (np.eye(classes) - 1)
