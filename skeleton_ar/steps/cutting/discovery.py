"""Finds the steps of a task without labels.

A step is a set of moments that lead to each other, and seldom to others, in everybody's hands.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from skeleton_ar.core.arrays import Floats, Ints, unit
from skeleton_ar.core.errors import InputError
from skeleton_ar.core.segment import Segment
from skeleton_ar.datasets.demonstration import RATE, Demonstration
from skeleton_ar.steps.cutting.embedding import embed
from skeleton_ar.steps.cutting.viterbi import best_path, switching

MAX_STEPS = 60
_MAX_GUESSED_STEPS = 24
_CLUSTERED_POINTS = 6000
_KINDS, _TICKS_A_KIND = 160, 30  # of moments, which are then grouped into steps
_LEADING_TICKS = 4
# The least eigenvalue of a group of moments that counts as a step: with few kinds, and with all.
_LASTING = 0.885, 0.9
_SWITCH_PRICE = 2.0
_DRAWS = 3


def discover(
    demonstrations: Sequence[Demonstration], steps: int | None = None
) -> list[list[Segment]]:
    """Each demonstration's segments, named step_1, step_2, … in their usual order."""
    if sum(len(each.poses) for each in demonstrations) < (needed := (steps or 2) * RATE // 2):
        raise InputError(f"finding {steps or 2} steps needs {needed / RATE:g} s of recording")
    paths = find_states(embed(demonstrations), steps)
    order = sorted(np.unique(np.concatenate(paths)), key=lambda state: _debut(paths, state))
    names = [f"step_{order.index(n) + 1}" if n in order else "" for n in range(max(order) + 1)]
    return [each.to_segments(path, names) for path, each in zip(paths, demonstrations, strict=True)]


def find_states(sequences: Sequence[Floats], count: int | None) -> list[Ints]:
    """Spectral clustering of the moments, by which follow which. Without a count, it estimates."""
    points = np.vstack(sequences)
    kinds = max(min(_KINDS, len(points) // _TICKS_A_KIND), min(2 * (count or 2), len(points)))
    if not points.any():
        return [np.zeros(len(each), int) for each in sequences]
    ends = np.cumsum(list(map(len, sequences)))[:-1]
    # Each draw of the kinds cuts elsewhere, and together they agree on more.
    draws = [_distances(points, _centres(points, kinds, n)).argmin(axis=1) for n in range(_DRAWS)]
    spectra = [np.linalg.eigh(_succession(np.split(each, ends), kinds)) for each in draws]
    least = np.interp(kinds, (0, _KINDS), _LASTING)
    lasting = round(np.mean([(values > least).sum() for values, _ in spectra]))
    count = count or min(max(lasting, 2), _MAX_GUESSED_STEPS)
    parts = [unit(axes[:, -count:])[draw] for draw, (_, axes) in zip(draws, spectra, strict=True)]
    places = np.hstack(parts) / np.sqrt(_DRAWS)
    scores = -_distances(places, _centres(places, count, 0, attempts=8))
    return [best_path(each, switching(count, _SWITCH_PRICE))[0] for each in np.split(scores, ends)]


def _succession(sequences: Sequence[Ints], kinds: int) -> Floats:
    """How often each kind of moment comes just before or after each other, normalised."""
    counts = np.full((kinds, kinds), 5e-4)
    for each in sequences:
        for lag in range(1, _LEADING_TICKS + 1):
            np.add.at(counts, (each[:-lag], each[lag:]), 1)
    counts += counts.T
    return counts / np.sqrt(np.outer(counts.sum(axis=0), counts.sum(axis=0)))


def _debut(paths: Sequence[Ints], state: int) -> float:
    """How many other steps usually come before its first time."""
    firsts = ((path, int(np.argmax(path == state))) for path in paths if state in path)
    ranks = [len(np.unique(path[:first])) for path, first in firsts]
    return float(np.median(ranks) + np.mean(ranks) / MAX_STEPS)


def _centres(points: Floats, count: int, seed: int, attempts: int = 2) -> Floats:
    sample = np.ascontiguousarray(points[:: len(points) // _CLUSTERED_POINTS + 1], np.float32)
    cv2.setRNGSeed(seed + 1)
    stop = (cv2.TERM_CRITERIA_MAX_ITER, 25, 0)
    found = cv2.kmeans(sample, count, np.zeros(0), stop, attempts, cv2.KMEANS_PP_CENTERS)
    return found[2].astype(np.float32)


def _distances(points: Floats, centres: Floats) -> Floats:
    """Squared."""
    norms = (points**2).sum(axis=1, keepdims=True)
    return norms - 2 * points @ centres.T + (centres**2).sum(axis=1)
