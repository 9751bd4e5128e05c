"""Each person's recent crops, looked up by the stamps that the selector names."""

import threading

import numpy as np

from skeleton_ar.core.arrays import Pixels
from skeleton_ar.core.keyframes import Keyframes
from skeleton_ar.core.skeletons import Skeletons
from skeleton_ar.core.stamps import Stamp
from skeleton_ar.online.history import History

# By the time keyframes arrive, newer crops have pushed the window's start back this far at most.
_SELECTOR_DELAY_SECONDS = 1.0


class CropBuffer:
    """One thread may push while another reads."""

    def __init__(self, window_seconds: float) -> None:
        self._history: History[Pixels] = History(window_seconds + _SELECTOR_DELAY_SECONDS)
        self._newest: Stamp = -1
        self._pushed = threading.Condition()
        self.substituted = 0  # named frames that were lost, and replaced by the nearest

    def push(self, skeletons: Skeletons, crops: list[Pixels]) -> None:
        with self._pushed:
            self._history.add(skeletons, crops)
            self._newest = skeletons.stamp
            self._pushed.notify_all()

    def wait_for(self, stamp: Stamp, timeout: float) -> None:
        with self._pushed:
            self._pushed.wait_for(lambda: self._newest >= stamp, timeout)

    def clip(self, keyframes: Keyframes) -> Pixels | None:
        """A crop for each step of the window, or None if the person has none at all."""
        with self._pushed:
            stamps, crops = self._history.of(keyframes.track)
        if not crops:
            return None
        nearest = np.abs(keyframes.stamps[:, np.newaxis] - stamps).argmin(axis=1)
        self.substituted += len(np.setdiff1d(keyframes.stamps, stamps))
        return np.stack([crops[index] for index in nearest])
