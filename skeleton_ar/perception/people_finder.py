"""The stage that turns frames into tracked skeletons."""

import logging
from dataclasses import replace

from skeleton_ar.core.frame import Frame
from skeleton_ar.core.poses import Skeletons
from skeleton_ar.core.time.pacer import Pacer
from skeleton_ar.core.time.stream_clock import StreamClock
from skeleton_ar.perception.estimator import Pose, PoseEstimator
from skeleton_ar.perception.position.locator import Locator
from skeleton_ar.perception.stillness import Stillness
from skeleton_ar.perception.tilt import Tilt
from skeleton_ar.perception.tracker import Tracker

# A window has 13 ticks a second. This takes every frame of 15 a second, and every other of 30.
LEAST_POSE_SECONDS = 0.052

_log = logging.getLogger(__name__)


class PeopleFinder:
    def __init__(self, estimator: PoseEstimator) -> None:
        self.estimator, self._locator = estimator, Locator()
        self._clock, self._pacer = StreamClock(), Pacer(LEAST_POSE_SECONDS)
        self._tracker, self._stillness = Tracker(estimator.layout), Stillness()
        self._view: tuple[int, int, tuple[int, ...]] | None = None
        self._warnings: set[str] = set()
        self.tilt, self._most = Tilt(), 0
        self.poses: list[Pose] = []  # behind the last skeletons, in the same order

    @property
    def out_of_order(self) -> int:
        return self._clock.dropped

    def use(self, estimator: PoseEstimator) -> None:
        """From the next frame on. People keep their tracks."""
        self.estimator, self._tracker.layout = estimator, estimator.layout
        self._stillness = Stillness()

    def find(self, frame: Frame) -> Skeletons | None:
        """None for a frame that is late or in doubt, or comes sooner than poses are needed."""
        placed = self._clock.place(frame.stamp)
        if self.out_of_order:
            self._warn_once("Frames whose stamps are out of order are dropped")
        if placed is None or not self._pacer.admits(frame.stamp):
            return None
        if (view := (frame.origin, self._clock.origin, frame.image.shape)) != self._view:
            self._start_afresh(view)
        if self._stillness.needs_a_look(frame):
            self.poses = self.estimator.estimate(frame)
        self._most = max(self._most, len(self.poses))
        if self.estimator.crowded:
            self._warn_once(f"More people are in view than the {self._most} of max_people")
        people = self._tracker.update(frame.stamp, self.poses)
        self.tilt.note(people, frame.mounting)
        if advice := self.tilt.advice():
            self._warn_once(advice)
        placements = self._locator.place(frame, people.tracks.tolist(), self.poses)
        return replace(people, image_size=frame.size, placements=placements)

    def _warn_once(self, message: str) -> None:
        if message not in self._warnings:
            self._warnings.add(message)
            _log.warning("%s", message)

    def _start_afresh(self, view: tuple[int, int, tuple[int, ...]]) -> None:
        if self._view:
            cause = "The clock jumps" if view[2] == self._view[2] else "The resolution changes"
            _log.warning("%s, so open actions end, and people get new tracks", cause)
        self._view, self._stillness = view, Stillness()
        self.estimator.reset()
        self._tracker.forget()
