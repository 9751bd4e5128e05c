"""Places each tracked person: by depth where there is any, and otherwise by their size."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from skeleton_ar.core.arrays import Floats
from skeleton_ar.core.frame import Frame
from skeleton_ar.core.placement import TORSO, Placement
from skeleton_ar.core.poses import TRACK_TIMEOUT_SECONDS
from skeleton_ar.core.time.stamps import Stamp, seconds_apart
from skeleton_ar.perception.estimator import Pose
from skeleton_ar.perception.position.outline import Outline
from skeleton_ar.perception.position.ranging import joint_ranges, torso_range

_REMEMBERED_FRAMES = 30  # for depth that comes late
_SAME_MOMENT_SECONDS = 0.08
_MEASURED_SECONDS = 1.5  # for which a range still counts as measured
_SMOOTHING_SECONDS = 0.12


@dataclass
class _Person:
    range_by_size: float  # smoothed
    outlines: deque[Outline] = field(default_factory=lambda: deque(maxlen=_REMEMBERED_FRAMES))
    # Their true range against the one by size. It bridges holes, and depth that lags.
    stature: float = 1.0
    measured: Stamp | None = None


class Locator:
    def __init__(self) -> None:
        self._people: dict[int, _Person] = {}

    def place(
        self, frame: Frame, tracks: Sequence[int], poses: Sequence[Pose]
    ) -> dict[int, Placement]:
        self._people = {
            track: person
            for track, person in self._people.items()
            if seconds_apart(person.outlines[-1].stamp, frame.stamp) <= TRACK_TIMEOUT_SECONDS
        }
        if not (frame.intrinsics and poses):
            return {}
        depth = frame.depth.read() if frame.depth else None
        # Hands alone have no torso to place.
        bodies = (
            (t, pose) for t, pose in zip(tracks, poses, strict=True) if pose.scores[TORSO].any()
        )
        return {
            track: self._place(
                self._followed(track, Outline.of(pose, frame, frame.intrinsics)), frame, depth
            )
            for track, pose in bodies
        }

    def _followed(self, track: int, outline: Outline) -> _Person:
        person = self._people.setdefault(track, _Person(outline.range_by_size))
        if person.outlines:
            elapsed = seconds_apart(person.outlines[-1].stamp, outline.stamp)
            share = 1 - math.exp(-elapsed / _SMOOTHING_SECONDS)
            person.range_by_size += share * (outline.range_by_size - person.range_by_size)
        person.outlines.append(outline)
        return person

    def _place(self, person: _Person, frame: Frame, depth: Floats | None) -> Placement:
        outline, fresh = person.outlines[-1], None
        if frame.depth and depth is not None:
            taken = frame.depth.stamp
            then = min(person.outlines, key=lambda each: abs(each.stamp - taken))
            shows_them = seconds_apart(then.stamp, taken) <= _SAME_MOMENT_SECONDS
            if shows_them and (found := torso_range(then, depth)):
                person.stature, person.measured = found / then.range_by_size, frame.stamp
                fresh = found if seconds_apart(taken, frame.stamp) <= _SAME_MOMENT_SECONDS else None
        distance = fresh or person.stature * person.range_by_size
        ranges = joint_ranges(outline, distance, depth if fresh else None)[:, np.newaxis]
        joints = np.hstack([outline.rays * ranges, ranges]) * frame.mounting.unmirroring
        age = math.inf if person.measured is None else seconds_apart(person.measured, frame.stamp)
        return Placement(joints, "depth" if age <= _MEASURED_SECONDS else "size")
