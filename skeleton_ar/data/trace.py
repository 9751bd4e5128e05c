"""A whole demonstration at an even rate, in so few numbers that an hour takes 30 MB."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from skeleton_ar.core.arrays import Flags, Floats, Ints
from skeleton_ar.core.body import body_scale
from skeleton_ar.core.frame import Frame
from skeleton_ar.core.joints import COCO_JOINTS, SHOULDERS
from skeleton_ar.core.layout import CAMERA_LAYOUT, Layout
from skeleton_ar.core.segment import BACKGROUND, IGNORE, UNLABELLED, Segment
from skeleton_ar.core.skeletons import Skeletons
from skeleton_ar.core.stamps import SECOND
from skeleton_ar.data.appearance import Appearance
from skeleton_ar.data.features import skeleton_features
from skeleton_ar.data.window import Window, interpolate
from skeleton_ar.io.skeleton_file import SkeletonFile
from skeleton_ar.pose.estimator import PoseEstimator
from skeleton_ar.pose.people_finder import PeopleFinder

RATE = 10  # steps a second
MIN_SCORE = 0.01
_FIRM_SCORE = 0.85


@dataclass(frozen=True)
class Trace:
    keypoints: Floats  # steps × joints × dimensions, of the largest person
    scores: Floats  # steps × joints; 0 while nobody is seen
    appearance: Floats  # steps × features; no features without video
    layout: Layout = CAMERA_LAYOUT

    @classmethod
    def from_skeleton_file(cls, file: SkeletonFile) -> Trace:
        times = file.stamps / SECOND
        wanted = np.arange(round(times[-1] * RATE) + 1) / RATE
        _, keypoints, scores = interpolate(times, file.keypoints, file.scores, wanted)
        return cls(keypoints, scores, np.zeros((len(wanted), 0), np.float32), file.layout)

    @classmethod
    def from_frames(cls, frames: Iterable[Frame], estimator: PoseEstimator) -> Trace:
        finder, appearance, rows = PeopleFinder(estimator), Appearance(), []
        keypoints = np.zeros((len(COCO_JOINTS), 2), np.float32)
        for frame, steps in _at_rate(frames):
            people, scores = finder.find(frame), np.zeros(len(COCO_JOINTS), np.float32)
            if people is not None and (sure := _surely_people(people)).any():
                largest = (body_scale(people.keypoints) * sure).argmax()
                keypoints, scores = people.keypoints[largest], people.scores[largest]
            rows += [
                (keypoints, scores, appearance.describe(frame.image, keypoints, scores))
            ] * steps
        poses, scores, looks = map(np.stack, zip(*rows, strict=True))
        return cls(poses, scores, looks)

    @property
    def times(self) -> Floats:
        return np.arange(len(self.scores)) / RATE

    def window(self, steps: Ints | slice = slice(None)) -> Window:
        stamps = (self.times[steps] * SECOND).astype(np.int64)
        return Window(stamps, self.keypoints[steps], self.scores[steps])

    def movement(self, window: Window | None = None) -> Floats:
        """The skeleton features of this trace, or of a changed part of it."""
        joints = range(len(self.layout.names))
        return skeleton_features(window or self.window(), joints, MIN_SCORE, self.layout)


def to_classes(segments: Sequence[Segment], labels: Sequence[str], trace: Trace) -> Ints:
    """The class at each step of a trace."""
    times = trace.times + 1e-6  # a step at 0.3 belongs to what starts at 0.3
    classes = np.zeros(len(times), np.int64)
    for segment in segments:
        during = slice(*np.searchsorted(times, [segment.start, segment.end]))
        classes[during] = UNLABELLED if segment.label == IGNORE else labels.index(segment.label)
    return classes


def to_segments(classes: Ints, labels: Sequence[str]) -> list[Segment]:
    """From a class at each step of a trace. Background is left out."""
    starts = np.flatnonzero(np.diff(classes, prepend=-1)).tolist()
    spans = zip(starts, [*starts[1:], len(classes)], strict=True)
    segments = (Segment(labels[classes[start]], start / RATE, end / RATE) for start, end in spans)
    return [segment for segment in segments if segment.label != BACKGROUND]


def _surely_people(people: Skeletons) -> Flags:
    """In a view of the hands alone, a pose model imagines bodies, though not firm shoulders."""
    return people.scores[:, SHOULDERS].max(axis=1) >= _FIRM_SCORE


def _at_rate(frames: Iterable[Frame]) -> Iterator[tuple[Frame, int]]:
    """The frames that are needed, each with the number of steps that it stands for."""
    done = 0
    for frame in frames:
        if (due := int(frame.stamp / SECOND * RATE + 0.25) + 1) > done:
            yield frame, due - done
            done = due
