"""Places where somebody may be whose face can't be seen."""

import math

import cv2
import numpy as np

from skeleton_ar.core.arrays import Flags, Pixels
from skeleton_ar.core.joints import bounding_box
from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.perception.blazepose.region import Region
from skeleton_ar.perception.estimator import Pose

_TILE_SIDES = 1.0, 0.35  # of the picture's shorter side
_TILE_STRIDES = 0.35, 0.5  # across and down: people are narrow
_TILE_INSET = 0.3
_MAX_TILES_ALONG = 14  # bounds the work in a panorama
_FLAT_LEVELS = 12
_COMPANION_STEPS = -0.45, 0.45  # in halves of a region

_MOTION_CELLS = 160
_MOTION_LEVELS = 12
_MOVING_CAMERA_SHARE = 0.4
_LEAST_BLOB_CELLS = 8
_JOINING_CELLS = 7, 3  # down and across, from a moving head to moving legs
_BLOB_MARGIN = 1.5
_BODY_MARGIN_TORSOS = 0.6


def body_tiles(width: int, height: int) -> list[Region]:
    """Overlapping squares for near people, and then for distant ones."""
    tiles = []
    for side in np.multiply(_TILE_SIDES, min(width, height)):
        across, down = (
            _spread(length, side * _TILE_INSET, side * stride)
            for length, stride in zip((width, height), _TILE_STRIDES, strict=True)
        )
        tiles += [Region.upright(x, y, side) for y in down for x in across]
    return tiles


def _spread(length: int, inset: float, stride: float) -> list[float]:
    count = min(math.ceil((length - 2 * inset) / stride) + 1, _MAX_TILES_ALONG)
    return np.linspace(inset, length - inset, count).tolist()


def beside(region: Region) -> list[Region]:
    """Where companions would stand, whom the network overlooks in favour of this person."""
    return [Region(region.centre + step * region.right, region.up) for step in _COMPANION_STEPS]


def is_flat(image: Pixels, region: Region) -> bool:
    """Whether its middle is bare wall, floor or sky, and so not worth a look."""
    middle = Region(region.centre, region.up / 2).cut(image, 16, cv2.BORDER_REPLICATE)
    return bool(middle.std(axis=(0, 1)).max() * 255 < _FLAT_LEVELS)


def moving_regions(before: Pixels, image: Pixels, known: list[Pose]) -> list[Region]:
    """Around whatever has moved, other than these people. The largest comes first."""
    cell = max(max(image.shape[:2]) / _MOTION_CELLS, 1)
    moved = cv2.absdiff(_coarse(before, cell), _coarse(image, cell)) > _MOTION_LEVELS
    if moved.mean() > _MOVING_CAMERA_SHARE:
        return []
    _blank_out(moved, known, cell)
    joined = cv2.dilate(moved.astype(np.uint8), np.ones(_JOINING_CELLS, np.uint8))
    blobs = cv2.connectedComponentsWithStats(joined)[2][1:]
    return [
        Region.upright((x + w / 2) * cell, (y + h / 2) * cell, max(w, h) * cell * _BLOB_MARGIN)
        for x, y, w, h, _ in blobs[np.argsort(-blobs[:, cv2.CC_STAT_AREA])]
        if moved[y : y + h, x : x + w].sum() >= _LEAST_BLOB_CELLS
    ]


class RoomWatch:
    """Notices a change anywhere but on the people who are followed, however slowly it comes."""

    def __init__(self) -> None:
        self._cells: Pixels | None = None
        self._known: list[Pose] = []

    def has_changed(self, image: Pixels, known: list[Pose]) -> bool:
        cell = max(max(image.shape[:2]) / _MOTION_CELLS, 1)
        cells = _coarse(image, cell)
        if self._cells is not None and self._cells.shape == cells.shape:
            moved = cv2.absdiff(self._cells, cells) > _MOTION_LEVELS
            _blank_out(moved, self._known + known, cell)
            if moved.sum() < _LEAST_BLOB_CELLS:
                return False
        self._cells, self._known = cells, known
        return True


def _blank_out(moved: Flags, people: list[Pose], cell: float) -> None:
    for pose in people:
        margin = _BODY_MARGIN_TORSOS * COCO.scale(pose.keypoints) * np.array([-1, -1, 1, 1])
        box = (bounding_box(pose.keypoints, pose.scores) + margin) / cell
        left, top, right, bottom = box.clip(0).astype(int)
        moved[top : bottom + 1, left : right + 1] = False


def _coarse(image: Pixels, cell: float) -> Pixels:
    height, width = (max(round(side / cell), 1) for side in image.shape[:2])
    sampled = cv2.cvtColor(cv2.resize(image, (2 * width, 2 * height)), cv2.COLOR_RGB2GRAY)
    return cv2.resize(sampled, (width, height), interpolation=cv2.INTER_AREA)
