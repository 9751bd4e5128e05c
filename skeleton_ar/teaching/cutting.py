"""Cuts takes into examples."""

import math
from collections.abc import Iterator

import numpy as np

from skeleton_ar.core.arrays import length, moving_average
from skeleton_ar.core.errors import InputError
from skeleton_ar.core.poses import LOST_SECONDS, PoseSequence
from skeleton_ar.core.segment import BACKGROUND, Segment
from skeleton_ar.core.time.stamps import SECOND
from skeleton_ar.datasets.take import STILL_TORSOS, Take, arms_act, departures
from skeleton_ar.features.body import body_of
from skeleton_ar.features.motion import TICK_SECONDS
from skeleton_ar.models.matching.examples import Example

MAX_ACTION_SECONDS = 30

_MARGIN_TICKS = 2  # that a match covers on each side of an action
_CONTEXT_SECONDS = 2.0
_BACKGROUND_SECONDS = 6.0
# A pose or a rhythm is sustained while its mean over a second drifts less than this in another.
_SETTLED_TORSOS, _SECOND_TICKS = 0.3, 9
_LEAST_SETTLED_TICKS, _MOST_SETTLED_TICKS = 5, 14
_DETOUR = (
    1.7  # a way back that is longer than this, against the straight one, is part of the action
)


def examples_in(take: Take) -> list[Example]:
    """One for each action, and more for the time between them."""
    actions = [example_of(take.poses, segment) for segment in take.actions]
    return [*actions, *_background(take)]


def example_of(poses: PoseSequence, segment: Segment) -> Example:
    ticks = ticks_of(poses, segment.start - _CONTEXT_SECONDS, segment.end + _CONTEXT_SECONDS / 2)
    first, last = np.abs(ticks.times - [[segment.start], [segment.end]]).argmin(axis=1).tolist()
    start, stop = max(first - _MARGIN_TICKS, 0), min(last + 1 + _MARGIN_TICKS, len(ticks))
    if settled := _settled(ticks[start:stop]):
        stop = start + settled
    if (stop - start) * TICK_SECONDS > MAX_ACTION_SECONDS:
        raise InputError(
            f"{segment.label!r} lasts {segment.duration:.0f} s, and a taught action may last "
            f"{MAX_ACTION_SECONDS}. For one take of several repetitions, use teach --label"
        )
    return Example(segment.label, ticks, (start, stop), sustained=bool(settled))


def ticks_of(poses: PoseSequence, start: float = -math.inf, end: float = math.inf) -> PoseSequence:
    """Those between these seconds, each with its own stamp."""
    start, end = np.clip((start, end), *poses.times[[0, -1]])
    times = np.arange(start, end + TICK_SECONDS / 2, TICK_SECONDS)
    ticks = poses.at(times)
    return PoseSequence(
        (times * SECOND).astype(np.int64), ticks.keypoints, ticks.scores, poses.layout
    )


def _background(take: Take) -> Iterator[Example]:
    """In pieces that overlap, and only while the person is seen."""
    times, free = take.poses.times, np.ones(len(take.poses), bool)
    for segment in take.segments:
        free &= (times < segment.start - 0.5) | (times > segment.end + 0.5)
    breaks = np.flatnonzero(np.diff(free) | (np.diff(times) > LOST_SECONDS)) + 1
    for frames in np.split(np.arange(len(times)), breaks):
        first, last = times[frames[[0, -1]]]
        for start in np.arange(first, last - 1, _BACKGROUND_SECONDS) if free[frames[0]] else ():
            ticks = ticks_of(take.poses, start, min(start + 2 * _BACKGROUND_SECONDS, last))
            yield Example(BACKGROUND, ticks, (0, len(ticks)))


def _settled(ticks: PoseSequence) -> int:
    """If an action ends in a pose or a rhythm, how many ticks are enough to know it. Or else 0.

    So it is announced while it goes on, however long a person keeps it up.
    """
    (away,) = departures(ticks, [0])
    if away.max() < STILL_TORSOS:
        return min(len(ticks), _MOST_SETTLED_TICKS)
    body = body_of(ticks) or ticks
    points = body.relative()
    if arms_act(body):
        points = points[:, body.layout.find("upper_body")]
    elif away[-1] < away.max() / 2:  # a kick or a bow, which nobody holds
        return 0
    means = moving_average(points.T, _SECOND_TICKS).T
    around = np.arange(len(ticks)) + np.array([[-1], [1]]) * (_SECOND_TICKS // 2)
    drift = length(np.subtract(*means[around.clip(0, len(ticks) - 1)])).max(axis=1)
    settled = np.flatnonzero((drift < _SETTLED_TORSOS) & (away > away.max() / 2))
    run = np.split(settled, np.flatnonzero(np.diff(settled) > 2) + 1)[-1]
    if len(run) < (1 if len(ticks) - 1 in run else _LEAST_SETTLED_TICKS):
        return 0
    way_back = points[run[-1] :, length(points[run[-1]] - points[0]).argmax()]
    straight = length(way_back[-1] - way_back[0])
    if length(np.diff(way_back, axis=0)).sum() > _DETOUR * straight + _SETTLED_TORSOS:
        return 0
    return int(min(run[-1] + 2, run[0] + _MOST_SETTLED_TICKS, len(ticks)))
