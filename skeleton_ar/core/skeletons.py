"""The people in one frame."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from skeleton_ar.core.arrays import Floats, Ints
from skeleton_ar.core.errors import InputError
from skeleton_ar.core.joints import COCO_JOINTS
from skeleton_ar.core.stamps import Stamp

# A person who is unseen for longer is forgotten, and comes back as a new track.
TRACK_TIMEOUT_SECONDS = 1.0


@dataclass(frozen=True)
class Skeletons:
    stamp: Stamp
    tracks: Ints  # people
    keypoints: Floats  # people × joints × dimensions; from a camera, 17 × 2 in pixels
    scores: Floats  # people × joints, from 0 to 1

    def __post_init__(self) -> None:
        if self.keypoints.shape[:-1] != self.scores.shape or len(self.scores) != len(self.tracks):
            raise InputError(
                f"keypoints {self.keypoints.shape} and scores {self.scores.shape} "
                f"don't describe {len(self.tracks)} people"
            )
        if not (np.isfinite(self.keypoints).all() and np.isfinite(self.scores).all()):
            raise InputError("keypoints and scores must be finite")

    @classmethod
    def empty(cls, stamp: Stamp) -> Skeletons:
        scores = np.zeros((0, len(COCO_JOINTS)), np.float32)
        return cls(stamp, np.zeros(0, np.int64), np.stack([scores, scores], axis=-1), scores)
