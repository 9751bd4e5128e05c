"""Gives each person a number that stays theirs from frame to frame."""

import itertools
from dataclasses import dataclass

import numpy as np

from skeleton_ar.core.arrays import Floats
from skeleton_ar.core.joints import JointLayout
from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.core.poses import TRACK_TIMEOUT_SECONDS, Skeletons
from skeleton_ar.core.time.stamps import SECOND, Stamp, seconds_apart
from skeleton_ar.perception.estimator import Pose

_MAX_MISMATCH = 1.5
_VELOCITY_SECONDS = 0.3
_HIDDEN_SECONDS = 0.5
# A brisk walk. Poses jump as a person disappears, which must not pass for speed.
_MAX_HIDDEN_TORSOS_PER_SECOND = 3.5
# Place says less about somebody who was hidden, so size must say more.
_HIDDEN_SIZE_WEIGHT = 2.5


@dataclass
class _Track:
    stamp: Stamp
    centre: Floats
    scale: float
    velocity: Floats
    layout: JointLayout

    def is_hidden(self, stamp: Stamp) -> bool:
        return seconds_apart(self.stamp, stamp) > _HIDDEN_SECONDS

    def mismatch(self, stamp: Stamp, pose: Pose) -> float:
        """Torso lengths from where the person should be by now, plus their change in size."""
        elapsed = (stamp - self.stamp) / SECOND
        moved = (self.layout.centre(pose.keypoints) - self.centre) / self.scale
        expected = self.velocity * elapsed / self.scale
        resized = abs(np.log(self.layout.scale(pose.keypoints) / self.scale))
        if self.is_hidden(stamp):
            # They may have walked on, or stopped anywhere on the way.
            reach = max(float(np.linalg.norm(expected)), 1e-6)
            farthest = min(reach, _MAX_HIDDEN_TORSOS_PER_SECOND * elapsed)
            expected = expected / reach * np.clip(moved @ expected / reach, 0, farthest)
            resized *= _HIDDEN_SIZE_WEIGHT
        return float(np.linalg.norm(moved - expected) + resized)

    def follow(self, stamp: Stamp, pose: Pose) -> None:
        centre, elapsed = self.layout.centre(pose.keypoints), seconds_apart(self.stamp, stamp)
        # A moving average of the velocity, written so that it never divides by `elapsed`.
        travelled = self.velocity * _VELOCITY_SECONDS + centre - self.centre
        self.velocity = travelled / (_VELOCITY_SECONDS + elapsed)
        self.stamp, self.centre = stamp, centre
        self.scale = float(self.layout.scale(pose.keypoints))


class Tracker:
    def __init__(self, layout: JointLayout = COCO) -> None:
        self.layout = layout
        self._tracks: dict[int, _Track] = {}
        self._numbers = itertools.count(1)

    def forget(self) -> None:
        self._tracks = {}

    def update(self, stamp: Stamp, poses: list[Pose]) -> Skeletons:
        """The poses in their given order, each with its track."""
        self._tracks = {
            number: track
            for number, track in self._tracks.items()
            if seconds_apart(track.stamp, stamp) <= TRACK_TIMEOUT_SECONDS
        }
        if not poses:
            return Skeletons.empty(stamp, self.layout)
        matches = self._match(stamp, poses)
        numbers = [matches.get(index) or next(self._numbers) for index in range(len(poses))]
        for number, pose in zip(numbers, poses, strict=True):
            centre = self.layout.centre(pose.keypoints)
            newcomer = _Track(stamp, centre, 1.0, np.zeros(2), self.layout)
            self._tracks.setdefault(number, newcomer).follow(stamp, pose)
        keypoints = np.stack([pose.keypoints for pose in poses])
        scores = np.stack([pose.scores for pose in poses])
        return Skeletons(stamp, np.array(numbers), keypoints, scores, self.layout)

    def _match(self, stamp: Stamp, poses: list[Pose]) -> dict[int, int]:
        """Track numbers by pose index: people in view before the hidden, closest pairs first."""
        matches: dict[int, int] = {}
        for _, mismatch, index, number in sorted(
            (track.is_hidden(stamp), track.mismatch(stamp, pose), index, number)
            for number, track in self._tracks.items()
            for index, pose in enumerate(poses)
        ):
            is_free = index not in matches and number not in matches.values()
            if is_free and mismatch <= _MAX_MISMATCH:
                matches[index] = number
        return matches
