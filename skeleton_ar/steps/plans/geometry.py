"""What the hands do in one step, over all the times that it was shown."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from skeleton_ar.core.arrays import Floats, Ints, length
from skeleton_ar.core.segment import Segment
from skeleton_ar.datasets.hand_tracks import HandTracks
from skeleton_ar.steps.cutting.viterbi import best_path
from skeleton_ar.steps.plans.plan import Plan

SIDES = "left", "right"
_POINTS, _FINE_POINTS, _ALIGNMENTS = 20, 60, 2
_SHARING = 0.6  # of the other hand's travel, from which on both act
_CLOSED_PALMS, _OPEN_PALMS = 1.25, 1.5
_MISREAD_FRAMES = 5  # a hand that points at the camera in passing looks closed


class HandPath(NamedTuple):
    """The mean way of a wrist. Times are from the step's start."""

    seconds: Floats
    points: Floats
    spreads: Floats  # the root mean square of the demonstrations' distances from each point
    closes: float | None
    opens: float | None


@dataclass(frozen=True)
class Geometry:
    unit: str
    # By the place of an entry in the plan and of a step in it: its acting hands, the busier first.
    steps: Mapping[tuple[int, int], dict[str, HandPath]]

    @classmethod
    def of(cls, plan: Plan, tracks: Mapping[str, HandTracks]) -> "Geometry":
        """`tracks` are by demonstration, and share their unit."""
        steps = {
            (place, index): _acting([(tracks[n], s) for n, s in entry.shown(index) if n in tracks])
            for place, entry in enumerate(plan.entries)
            for index in range(len(entry.body))
        }
        return cls(next(iter(tracks.values())).unit, steps)


def _acting(shown: Sequence[tuple[HandTracks, Segment]]) -> dict[str, HandPath]:
    """Of those who used the same hand as most did."""
    ways = [[_way(tracks, step, side) for side in range(len(SIDES))] for tracks, step in shown]
    travels = np.array([[_travel(way) for way in pair] for pair in ways]).reshape(-1, len(SIDES))
    busy = (travels >= _SHARING * travels.max(axis=1, keepdims=True)) & (travels >= 0)
    if not (usual := Counter(tuple(each) for each in busy.tolist() if any(each)).most_common(1)):
        return {}
    alike, paths = np.flatnonzero((busy == usual[0][0]).all(axis=1)).tolist(), {}
    for side in np.argsort(-travels[alike].sum(axis=0))[: sum(usual[0][0])].tolist():
        own = [shown[each] for each in alike]
        mean = _mean_path([ways[each][side] for each in alike], [step.duration for _, step in own])
        grasps = (_usual_grasp(own, side, closing) for closing in (True, False))
        paths[SIDES[side]] = HandPath(*mean, *grasps)
    return paths


def _way(tracks: HandTracks, step: Segment, side: int) -> Floats:
    """At even times. It has no points if the hand wasn't seen."""
    seen = np.isfinite(tracks.wrists[:, side]).all(axis=1)
    times, places = tracks.times[seen], tracks.wrists[seen, side]
    if not ((step.start <= times) & (times <= step.end)).any():
        return places[:0]
    first, last = np.searchsorted(times, [step.start, step.end]) + (-2, 2)
    times, places = (each[max(first, 0) : last] for each in (times, places))
    wanted = np.linspace(step.start, step.end, _FINE_POINTS)
    return np.column_stack([np.interp(wanted, times, axis) for axis in _despiked(places).T])


def _despiked(values: Floats, frames: int = 1) -> Floats:
    """Without what lasts only so many frames."""
    padded = values[np.arange(-frames, len(values) + frames).clip(0, len(values) - 1)]
    return np.median(sliding_window_view(padded, 2 * frames + 1, axis=0), axis=-1)


def _travel(way: Floats) -> float:
    """How far it strays, which jitter doesn't add to as it does to a path's length."""
    return float(length(np.ptp(way, axis=0))) if len(way) else -1.0


def _mean_path(ways: Sequence[Floats], durations: Sequence[float]) -> tuple[Floats, Floats, Floats]:
    stack, shares = np.array(ways), np.linspace(0, 1, _FINE_POINTS)
    # At first the most typical way, since a mean by the clock would cut the corners.
    aligned = stack[[length(stack - stack.mean(axis=0)).sum(axis=1).argmin()]]
    for _ in range(_ALIGNMENTS):
        mean = aligned.mean(axis=0)
        warps = [_warp(way, mean) for way in ways]
        aligned = np.array([way[warp] for way, warp in zip(ways, warps, strict=True)])
    seconds, mean = np.mean(shares[warps], axis=0) * median(durations), aligned.mean(axis=0)
    spreads = np.sqrt((length(aligned - mean) ** 2).mean(axis=0))
    kept = np.linspace(0, _FINE_POINTS - 1, _POINTS).round().astype(int)
    return seconds[kept], mean[kept], spreads[kept]


def _warp(way: Floats, mean: Floats) -> Ints:
    """For each point of the mean, the way's that has got as far. Where it lies doesn't count."""
    shift = (mean.min(axis=0) + mean.max(axis=0) - way.min(axis=0) - way.max(axis=0)) / 2
    apart = length(mean[:, np.newaxis] - way - shift)
    scores, order = -apart / (apart.mean() + 1e-9), np.arange(len(way))
    scores[0, 1:] = scores[-1, :-1] = -np.inf
    advances = order - order[:, np.newaxis]
    prices = np.where((advances >= 0) & (advances <= 3), -0.01 * np.abs(advances - 1), -np.inf)
    return best_path(scores, prices)[0]


def _usual_grasp(
    shown: Sequence[tuple[HandTracks, Segment]], side: int, closing: bool
) -> float | None:
    """When the hand first closes, or opens, if it does in at least half of them."""
    shares = []
    for tracks, step in shown:
        apertures = tracks.apertures[:, side]
        clear = (apertures < _CLOSED_PALMS) | (apertures > _OPEN_PALMS)
        times, closed = tracks.times[clear], apertures[clear] < _CLOSED_PALMS
        closed = _despiked(closed.astype(float), _MISREAD_FRAMES) > 0.5 if len(closed) else closed
        changes = ((times[1:] + times[:-1]) / 2)[(closed[1:] == closing) & (closed[:-1] != closing)]
        during = changes[(changes > step.start) & (changes <= step.end)]
        shares += [(each - step.start) / step.duration for each in during[:1]]
    if len(shares) < len(shown) / 2:
        return None
    return float(median(shares) * median(step.duration for _, step in shown))
