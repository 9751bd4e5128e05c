"""Describes every moment of some demonstrations in a few comparable numbers."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from skeleton_ar.core.arrays import Floats, Ints, moving_average
from skeleton_ar.datasets.demonstration import Demonstration, movement, share_seen
from skeleton_ar.steps.cutting.description import Describer, Description
from skeleton_ar.steps.cutting.warping import Route
from skeleton_ar.teaching.teacher import encoder_for

_DIMENSIONS = 16
_WHITENING = 0.125  # 0.5 would be all the way
_SMOOTHING_TICKS, _ACTIVITY_TICKS = 5, 11
_CONTEXT_TICKS = 5
# Each demonstration is aligned with so many others. Short ones have too little to choose from.
_OTHERS, _ALIGNED_TICKS = 4, range(300, 9000)
_JUMP_PRICES, _ORDERED = (2.0, 30.0), 1.45
_LEAST_DEVIATION = 0.1  # keeps a feature that only shows noise from counting as much as others


def embed(demonstrations: Sequence[Demonstration]) -> list[Floats]:
    """Moments × dimensions for each, with what only one person does averaged away."""
    seen, ends = share_seen(demonstrations), np.cumsum([len(d.poses) for d in demonstrations])[:-1]
    blocks = [seen**2 * _standardised([movement(each.poses) for each in demonstrations])]
    if all(each.appearance.size for each in demonstrations):
        blocks.append((1 - seen / 2) * _standardised([each.appearance for each in demonstrations]))
    sequences = list(map(_in_context, np.split(_reduced(np.hstack(blocks), _DIMENSIONS), ends)))
    counterparts = _counterparts(demonstrations)
    for _ in range(2):
        sequences = [
            np.mean([own, *(sequences[other][path] for other, path in paths.items())], axis=0)
            for own, paths in zip(sequences, counterparts, strict=True)
        ]
    return np.split(_reduced(np.vstack(sequences), _DIMENSIONS * 3 // 2), ends)


def _counterparts(demonstrations: Sequence[Demonstration]) -> list[dict[int, Ints]]:
    """For each tick of each, the tick at which a few others do the same, if it can be in order."""
    describe = Describer(demonstrations, encoder_for([each.poses for each in demonstrations]))
    described, found = list(map(describe, demonstrations)), []
    fit = [len(each.whole) in _ALIGNED_TICKS for each in described]
    for number, own in enumerate(described):
        others = (n % len(described) for n in range(number + 1, number + len(described)))
        partners = islice((n for n in others if fit[n] and fit[number]), _OTHERS)
        found.append({other: _aligned(own, described[other]) for other in partners})
    return found


def _aligned(own: Description, other: Description) -> Ints:
    """In the other's order if that fits nearly as well as any, since the order then tells much."""
    ticks, vectors = np.arange(len(other.whole)), other.whole.vectors
    routes = (Route(ticks == 0, ticks >= 0, price, price) for price in _JUMP_PRICES)
    free, ordered = (route.follow(own.costs(other)) for route in routes)
    best, in_order = (((own.whole.vectors - vectors[path]) ** 2).sum() for path in (free, ordered))
    return ordered if in_order < _ORDERED * best else free


def _in_context(points: Floats) -> Floats:
    ticks = np.arange(len(points))[:, np.newaxis] + (-_CONTEXT_TICKS, 0, _CONTEXT_TICKS)
    return points[ticks.clip(0, len(points) - 1)].reshape(len(points), -1)


def _reduced(features: Floats, dimensions: int) -> Floats:
    features = features - features.mean(axis=0)
    variances, axes = np.linalg.eigh(features.T @ features / len(features))
    # A little whitening, so that neither the largest movement nor noise decides everything.
    spreads = np.maximum(variances[-dimensions:], 1e-9) ** _WHITENING
    points = features @ (axes[:, -dimensions:] / spreads)
    return points / deviation if (deviation := float(points.std())) > 1e-4 else 0 * points


def _standardised(sequences: Sequence[Floats]) -> Floats:
    """Each feature's local mean and variation, without what sets a person or a room apart."""
    parts = []
    for each in sequences:
        wobble = np.abs(each - moving_average(each.T, _ACTIVITY_TICKS).T)
        activity = moving_average(wobble.T, _ACTIVITY_TICKS)
        local = np.vstack([moving_average(each.T, _SMOOTHING_TICKS), activity]).T
        parts.append((local - local.mean(axis=0)).astype(np.float32))
    features = np.vstack(parts)
    standardised = features / (features.std(axis=0) + _LEAST_DEVIATION)
    return standardised / np.float32(features.shape[1] ** 0.5)
