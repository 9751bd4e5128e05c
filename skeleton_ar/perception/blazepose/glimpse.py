"""Tells that somebody who stands about still does, at a fiftieth of the cost of their pose."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from skeleton_ar.core.arrays import Pixels
from skeleton_ar.core.frame import Frame
from skeleton_ar.core.joints import bounding_box
from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.core.time.stamps import Stamp, seconds_apart
from skeleton_ar.perception.estimator import Pose

_MARGIN_TORSOS, _CELL_TORSOS, _HANGING_TORSOS = 0.3, 0.12, 0.75
_MAX_SECONDS = 0.45
# Swaying changes a cell by less than this share of the contrast, and a rising arm by more.
_CONTRAST_SHARE, _NOISE_LEVELS = 0.45, 6


@dataclass(frozen=True)
class Glimpse:
    stamp: Stamp
    window: tuple[slice, slice]
    cells: Pixels

    @classmethod
    def of(cls, frame: Frame, pose: Pose) -> Glimpse | None:
        """None unless both arms hang, since any stir of a raised one may matter."""
        torso = float(COCO.scale(pose.keypoints))
        if (COCO.relative(pose.keypoints)[COCO.find("wrists"), 1] < _HANGING_TORSOS).any():
            return None
        box = bounding_box(pose.keypoints, pose.scores) + _MARGIN_TORSOS * torso * np.array(
            [-1, -1, 1, 1]
        )
        left, top, right, bottom = box.clip(0, np.tile(frame.size, 2)).astype(int).tolist()
        size = [round(each / _CELL_TORSOS / torso) for each in (right - left, bottom - top)]
        if min(size) < 2:
            return None
        window = slice(top, bottom), slice(left, right)
        return cls(frame.stamp, window, _cells(frame.image[window], size))

    def still_holds(self, frame: Frame) -> bool:
        if seconds_apart(self.stamp, frame.stamp) >= _MAX_SECONDS:
            return False
        change = cv2.norm(
            _cells(frame.image[self.window], self.cells.shape[1::-1]), self.cells, cv2.NORM_INF
        )
        return change <= max(_CONTRAST_SHARE * float(self.cells.std()), _NOISE_LEVELS)


def _cells(image: Pixels, size: Sequence[int]) -> Pixels:
    sampled = cv2.resize(image, [4 * each for each in size])
    return cv2.resize(sampled, size, interpolation=cv2.INTER_AREA)
