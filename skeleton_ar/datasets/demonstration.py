"""A whole recording's performer at an even rate, in so few numbers that an hour takes 30 MB."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from skeleton_ar.core.arrays import Floats, Ints
from skeleton_ar.core.poses import PoseSequence
from skeleton_ar.core.segment import BACKGROUND, IGNORE, UNLABELLED, Segment
from skeleton_ar.core.time.pauses import HELD_SECONDS, kept_seconds
from skeleton_ar.core.time.stamps import SECOND, Stamp
from skeleton_ar.features.skeleton import skeleton_features

RATE = 10  # ticks a second
_TICK = SECOND // RATE
_MIN_SCORE = 0.01


@dataclass(frozen=True)
class Demonstration:
    poses: PoseSequence  # at every tick but most of a pause's; scoring 0 while nobody is seen
    appearance: Floats  # ticks × features; no features without video
    segments: Sequence[Segment] = ()  # where it is labelled

    @classmethod
    def from_poses(cls, poses: PoseSequence) -> Demonstration:
        ticks, _ = _filled(np.unique(np.round(poses.times * RATE).astype(np.int64)))
        even = replace(poses.at(ticks / RATE), stamps=ticks * _TICK)
        return cls(even, np.zeros((len(ticks), 0), np.float32))

    @classmethod
    def from_ticks(cls, filmed: Ints, poses: PoseSequence, appearance: Floats) -> Demonstration:
        """From a frame at each of the `filmed` ticks."""
        ticks, frames = _filled(filmed)
        return cls(replace(poses[frames], stamps=ticks * _TICK), appearance[frames])

    def classes(self, labels: Sequence[str]) -> Ints:
        """The class at each tick."""
        times = self.poses.times + 1e-6  # a tick at 0.3 belongs to what starts at 0.3
        classes = np.zeros(len(times), np.int64)
        for segment in self.segments:
            during = slice(*np.searchsorted(times, [segment.start, segment.end]))
            classes[during] = UNLABELLED if segment.label == IGNORE else labels.index(segment.label)
        return classes

    def to_segments(self, classes: Ints, labels: Sequence[str]) -> list[Segment]:
        """From a class at each tick. Background is left out, and a pause ends a segment."""
        ends = (ticks := self.poses.stamps // _TICK) + 1
        pauses = ticks[1:] > ends[:-1]
        if pauses.sum() * HELD_SECONDS * RATE > len(ticks) / 2:  # a time lapse is little else
            ends[:-1], pauses[:] = ticks[1:], False
        starts = [0, *np.flatnonzero((np.diff(classes) != 0) | pauses) + 1]
        segments = (
            Segment(labels[classes[first]], int(ticks[first]) / RATE, int(ends[after - 1]) / RATE)
            for first, after in itertools.pairwise([*starts, len(classes)])
        )
        return [segment for segment in segments if segment.label != BACKGROUND]


def movement(poses: PoseSequence) -> Floats:
    """The skeleton features of a demonstration's poses, or of a changed part of them."""
    return skeleton_features(poses, poses.layout.without_hands.names, _MIN_SCORE)


def share_seen(demonstrations: Sequence[Demonstration]) -> float:
    """Of the ticks, those that show a body, and not just hands."""
    joints = demonstrations[0].poses.layout.find("shoulders") or slice(None)
    seen = [each.poses.scores[:, joints].any(axis=1) for each in demonstrations]
    return float(np.concatenate(seen).mean())


def tick_at(stamp: Stamp) -> int:
    return int(stamp / SECOND * RATE + 0.25)


def _filled(filmed: Ints) -> tuple[Ints, Ints]:
    """From the frames' ticks: every tick, and the frame that stands for it.

    That is the next frame in a gap, and the last one in a pause.
    """
    gaps = np.diff(filmed, append=filmed[-1] + 1)
    counts = np.round(kept_seconds(gaps / RATE) * RATE).astype(np.int64)
    last = np.repeat(np.arange(len(filmed)), counts)
    since = np.arange(len(last)) - (counts.cumsum() - counts)[last]
    return filmed[last] + since, last + ((since > 0) & (counts == gaps)[last])
