"""MediaPipe's hand networks (Zhang and others, 2020), with the framing that they learned."""

from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from skeleton_ar.core.arrays import Floats, Pixels
from skeleton_ar.core.hand import BASE, HAND_JOINTS, KNUCKLES
from skeleton_ar.perception.blazepose.region import Region
from skeleton_ar.perception.blazepose.weights import HAND_FRAMER, HAND_LANDMARKER
from skeleton_ar.perception.litert import LiteRtNetwork

_FRAMER_SIZE, _SIZE = 256, 224
_LEAST_PRESENCE = 0.5
_ROUGH_PALMS = 2.7  # from the middle of a rough region to its edge
_LIFT = 0.2  # of a region towards the fingers, in the same unit
# The joints that move little as the fingers bend.
_FIRM = [n for n, name in enumerate(HAND_JOINTS) if name[-1] not in "34" or name == "thumb_3"]


class Hand(NamedTuple):
    keypoints: Floats  # 21 × 2, in the image's pixels
    presence: float
    rightness: float  # how much it looks like a right hand

    @property
    def region(self) -> Region:
        """Where to look for it in the next frame."""
        up = self.keypoints[KNUCKLES[:3]].mean(axis=0) - self.keypoints[BASE]
        up = up / max(np.linalg.norm(up), 1e-6)
        axes = np.array([[-up[1], up[0]], up])
        turned = self.keypoints[_FIRM] @ axes.T
        middle, extent = (turned.min(axis=0) + turned.max(axis=0)) / 2, np.ptp(turned, axis=0)
        return Region(middle @ axes + up * extent[1] * _LIFT / 2, up * max(*extent, 1))


class HandLandmarker:
    def __init__(self, folder: Path) -> None:
        self._framer = LiteRtNetwork(folder / HAND_FRAMER)
        self._network = LiteRtNetwork(folder / HAND_LANDMARKER)

    def frame(self, image: Pixels, wrist: Floats, knuckles: Floats) -> Region:
        """A close region, from a body's guess of the wrist and of the middle of the knuckles."""
        up = (knuckles - wrist) * _ROUGH_PALMS
        rough = Region(knuckles + up * _LIFT / _ROUGH_PALMS, up)
        (points,) = self._framer(rough.cut(image, _FRAMER_SIZE, cv2.BORDER_REPLICATE))
        centre, below = rough.locate(points.reshape(2, 2), _FRAMER_SIZE)
        return Region(centre + (centre - below) * _LIFT, centre - below)

    def fit(self, image: Pixels, region: Region) -> Hand | None:
        picture = region.cut(image, _SIZE, cv2.BORDER_REPLICATE)
        landmarks, (presence,), (rightness,), _ = self._network(picture)
        if presence < _LEAST_PRESENCE:
            return None
        keypoints = region.locate(landmarks.reshape(-1, 3)[:, :2], _SIZE)
        return Hand(keypoints.astype(np.float32), float(presence), float(rightness))
