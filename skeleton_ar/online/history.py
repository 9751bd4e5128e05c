"""A bounded record of something about each tracked person."""

from collections import deque
from collections.abc import Iterable
from typing import Generic, TypeVar

import numpy as np

from skeleton_ar.core.arrays import Ints
from skeleton_ar.core.skeletons import Skeletons
from skeleton_ar.core.stamps import Stamp, seconds_apart

T = TypeVar("T")

# Bounds a track even where stamps barely advance.
_MAX_FRAMES_PER_SECOND = 250


class History(Generic[T]):
    """Keeps `seconds` of each track, and one older entry to interpolate from."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._tracks: dict[int, deque[tuple[Stamp, T]]] = {}

    def add(self, skeletons: Skeletons, values: Iterable[T]) -> None:
        now = skeletons.stamp
        self._tracks = {
            track: entries
            for track, entries in self._tracks.items()
            if entries[-1][0] < now and seconds_apart(entries[-1][0], now) <= self._seconds
        }
        capacity = round(self._seconds * _MAX_FRAMES_PER_SECOND)
        for track, value in zip(skeletons.tracks.tolist(), values, strict=True):
            entries = self._tracks.setdefault(track, deque(maxlen=capacity))
            entries.append((now, value))
            while len(entries) > 1 and seconds_apart(entries[1][0], now) >= self._seconds:
                entries.popleft()

    def of(self, track: int) -> tuple[Ints, list[T]]:
        """Stamps and values, oldest first. Both are empty for an unknown track."""
        entries = self._tracks.get(track, ())
        return np.array([stamp for stamp, _ in entries], np.int64), [value for _, value in entries]
