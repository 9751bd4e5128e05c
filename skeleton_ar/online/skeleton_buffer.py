"""Each person's recent skeletons, handed out as windows."""

from dataclasses import dataclass

import numpy as np

from skeleton_ar.core.arrays import Floats
from skeleton_ar.core.pacer import Pacer
from skeleton_ar.core.skeletons import Skeletons
from skeleton_ar.core.stamps import Stamp
from skeleton_ar.data.window import Window, WindowSpec
from skeleton_ar.online.history import History

# Frames never arrive exactly on the stride, and waiting for the next one would halve the rate.
_STRIDE_TOLERANCE = 0.85


@dataclass(frozen=True)
class Windows:
    stamp: Stamp
    by_track: dict[int, Window]  # the people in the newest frame


class SkeletonBuffer:
    def __init__(self, spec: WindowSpec) -> None:
        self._spec = spec
        self._history: History[tuple[Floats, Floats]] = History(spec.seconds)
        self._pacer = Pacer(spec.stride_seconds * _STRIDE_TOLERANCE)

    def push(self, skeletons: Skeletons) -> Windows | None:
        """The windows that end at this frame, if a stride has passed since the last ones."""
        self._history.add(skeletons, zip(skeletons.keypoints, skeletons.scores, strict=True))
        if not self._pacer.admits(skeletons.stamp):
            return None
        tracks = skeletons.tracks.tolist()
        return Windows(skeletons.stamp, {track: self._window(track) for track in tracks})

    def _window(self, track: int) -> Window:
        stamps, poses = self._history.of(track)
        keypoints, scores = map(np.stack, zip(*poses, strict=True))
        return Window.from_history(stamps, keypoints, scores, self._spec)
