"""The stage that turns frames into tracked skeletons."""

from skeleton_ar.core.frame import Frame
from skeleton_ar.core.skeletons import TRACK_TIMEOUT_SECONDS, Skeletons
from skeleton_ar.core.stamps import Stamp, to_stamp
from skeleton_ar.pose.estimator import Pose, PoseEstimator
from skeleton_ar.pose.tracker import Tracker

_MAX_LATENESS = to_stamp(TRACK_TIMEOUT_SECONDS)


class PeopleFinder:
    def __init__(self, estimator: PoseEstimator) -> None:
        estimator.reset()
        self._estimator = estimator
        self._tracker = Tracker()
        self._newest: Stamp | None = None
        self.poses: list[Pose] = []  # behind the last skeletons, in the same order

    def find(self, frame: Frame) -> Skeletons | None:
        """None for a frame that is slightly late. A jump far back starts new tracks instead."""
        if self._newest is not None and 0 <= self._newest - frame.stamp <= _MAX_LATENESS:
            return None
        self._newest = frame.stamp
        self.poses = self._estimator.estimate(frame)
        return self._tracker.update(frame.stamp, self.poses)
