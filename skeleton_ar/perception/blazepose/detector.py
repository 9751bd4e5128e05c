"""BlazePose's first network, which finds people by their faces."""

import math
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from skeleton_ar.core.arrays import Floats, Pixels, sigmoid
from skeleton_ar.perception.blazepose.region import Region
from skeleton_ar.perception.litert import LiteRtNetwork

_SIZE = 224
_FAINT_SHARE = 0.3  # of `min_score`; the back of a head often scores that much
_ANCHORS_PER_CELL_BY_STRIDE = {8: 2, 16: 2, 32: 6}


@dataclass(frozen=True)
class Detection:
    face: Floats
    body: Region
    score: float


class BlazePoseDetector:
    def __init__(self, weights: Path, min_score: float) -> None:
        self._network = LiteRtNetwork(weights)
        self._min_score = min_score
        self._anchors = anchors(_SIZE, _ANCHORS_PER_CELL_BY_STRIDE)

    def detect(self, image: Pixels, turn: int) -> list[Detection]:
        """On odd turns look at the whole image, on even ones closely at a tile; at all on turn 0.

        Views overlap, so a person may be listed more than once. Faint faces are listed too.
        """
        height, width = image.shape[:2]
        tiles = _tiles(width, height)
        whole = Region.upright(width / 2, height / 2, max(width, height))
        views = [whole if turn % 2 else tiles[turn // 2 % len(tiles)]] if turn else [whole, *tiles]
        return [found for view in views for found in self._detect_in(view, image)]

    def _detect_in(self, view: Region, image: Pixels) -> list[Detection]:
        offsets, logits = self._network(view.cut(image, _SIZE, cv2.BORDER_CONSTANT) * 2 - 1)
        scores = sigmoid(logits[:, 0])
        # Per anchor: the face's centre, the hips, and a point above the head.
        points = offsets.reshape(-1, 6, 2)[:, [0, 2, 3]] + self._anchors[:, np.newaxis]
        remaining = np.flatnonzero(scores >= _FAINT_SHARE * self._min_score)
        detections = []
        while len(remaining):
            best = remaining[scores[remaining].argmax()]
            distances = np.linalg.norm(points[remaining, 0] - points[best, 0], axis=1)
            same_face = distances <= abs(offsets[best, 2]) / 2
            votes = remaining[same_face]
            if scores[best] >= self._min_score:
                votes = votes[scores[votes] >= self._min_score]
            mean = np.average(points[votes], axis=0, weights=scores[votes])
            face, hips, above_head = view.locate(mean, _SIZE)
            body = Region.around_body(hips, above_head)
            detections.append(Detection(face, body, float(scores[best])))
            remaining = remaining[~same_face]
        return detections


def anchors(size: int, per_cell_by_stride: dict[int, int]) -> Floats:
    return np.array(
        [
            (x, y)
            for stride, count in per_cell_by_stride.items()
            for y in range(stride // 2, size, stride)
            for x in range(stride // 2, size, stride)
            for _ in range(count)
        ]
    )


def _tiles(width: int, height: int) -> list[Region]:
    """Overlapping squares of half the longer side, which magnify distant faces."""
    side = max(width, height) / 2
    columns, rows = (
        np.linspace(side / 2, length - side / 2, max(math.ceil(2 * length / side) - 1, 1))
        for length in (width, height)
    )
    return [Region.upright(x, y, side) for y in rows for x in columns]
