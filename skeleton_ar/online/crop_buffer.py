"""Each person's recent crops, looked up by the stamps that the selector names."""

import threading
from dataclasses import dataclass

import numpy as np

from skeleton_ar.core.arrays import Floats, Pixels
from skeleton_ar.core.keyframes import Keyframes
from skeleton_ar.core.skeletons import Skeletons
from skeleton_ar.core.stamps import Stamp
from skeleton_ar.data.window import Window
from skeleton_ar.online.history import History

# By the time keyframes arrive, newer crops have pushed the window's start back this far at most.
_SELECTOR_DELAY_SECONDS = 1.0


@dataclass(frozen=True)
class Clip:
    """One person at each step of a window."""

    crops: Pixels
    window: Window


class CropBuffer:
    """One thread may push while another reads."""

    def __init__(self, window_seconds: float) -> None:
        seconds = window_seconds + _SELECTOR_DELAY_SECONDS
        self._history: History[tuple[Pixels, Floats, Floats]] = History(seconds)
        self._newest: Stamp = -1
        self._pushed = threading.Condition()
        self.substituted = 0  # named frames that were lost, and replaced by the nearest

    def push(self, skeletons: Skeletons, crops: list[Pixels]) -> None:
        with self._pushed:
            self._history.add(
                skeletons, zip(crops, skeletons.keypoints, skeletons.scores, strict=True)
            )
            self._newest = skeletons.stamp
            self._pushed.notify_all()

    def wait_for(self, stamp: Stamp, timeout: float) -> None:
        with self._pushed:
            self._pushed.wait_for(lambda: self._newest >= stamp, timeout)

    def clip(self, keyframes: Keyframes) -> Clip | None:
        """None if the person has no crops at all."""
        with self._pushed:
            stamps, entries = self._history.of(keyframes.track)
        if not entries:
            return None
        nearest = np.abs(keyframes.stamps[:, np.newaxis] - stamps).argmin(axis=1)
        self.substituted += len(np.setdiff1d(keyframes.stamps, stamps))
        crops, keypoints, scores = map(np.stack, zip(*(entries[n] for n in nearest), strict=True))
        return Clip(crops, Window(stamps[nearest], keypoints, scores))
