"""BlazePose's first network, which finds people by their faces."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from skeleton_ar.core.arrays import Floats, Pixels, sigmoid
from skeleton_ar.pose.litert import LiteRtNetwork
from skeleton_ar.pose.region import Region

_SIZE = 224
_ANCHORS_PER_CELL_BY_STRIDE = {8: 2, 16: 2, 32: 6}
_WIDE_ASPECT = 1.5


@dataclass(frozen=True)
class Detection:
    face: Floats
    body: Region


class BlazePoseDetector:
    def __init__(self, weights: Path, min_score: float) -> None:
        self._network = LiteRtNetwork(weights)
        self._min_score = min_score
        self._anchors = np.array(
            [
                (x, y)
                for stride, count in _ANCHORS_PER_CELL_BY_STRIDE.items()
                for y in range(stride // 2, _SIZE, stride)
                for x in range(stride // 2, _SIZE, stride)
                for _ in range(count)
            ]
        )

    def detect(self, image: Pixels) -> list[Detection]:
        """Views overlap, so a person may be listed more than once."""
        return [found for view in _views(image) for found in self._detect_in(view, image)]

    def _detect_in(self, view: Region, image: Pixels) -> list[Detection]:
        offsets, logits = self._network(view.cut(image, _SIZE, cv2.BORDER_CONSTANT) * 2 - 1)
        scores = sigmoid(logits[:, 0])
        # Per anchor: the face's centre, the hips, and a point above the head.
        points = offsets.reshape(-1, 6, 2)[:, [0, 2, 3]] + self._anchors[:, np.newaxis]
        remaining = np.flatnonzero(scores >= self._min_score)
        detections = []
        while len(remaining):
            best = remaining[scores[remaining].argmax()]
            distances = np.linalg.norm(points[remaining, 0] - points[best, 0], axis=1)
            same_face = distances <= abs(offsets[best, 2]) / 2
            votes = remaining[same_face]
            mean = np.average(points[votes], axis=0, weights=scores[votes])
            face, hips, above_head = view.locate(mean, _SIZE)
            detections.append(Detection(face, Region.around_body(hips, above_head)))
            remaining = remaining[~same_face]
        return detections


def _views(image: Pixels) -> list[Region]:
    """The whole image and, where squaring it would make faces tiny, its two ends."""
    height, width = image.shape[:2]
    views = [Region.upright(width / 2, height / 2, max(width, height))]
    if width >= _WIDE_ASPECT * height:
        side = max(height, 0.55 * width)
        views += [Region.upright(x, height / 2, side) for x in (side / 2, width - side / 2)]
    return views
