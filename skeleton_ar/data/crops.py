"""Square pictures that follow each person's upper body."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from skeleton_ar.core.arrays import Floats, Pixels
from skeleton_ar.core.body import body_centre, body_scale
from skeleton_ar.core.skeletons import TRACK_TIMEOUT_SECONDS, Skeletons
from skeleton_ar.core.stamps import Stamp, seconds_apart
from skeleton_ar.pose.estimator import Silhouette

# The centre keeps up with a shaking camera. The size is noisier, and changes slowly.
_SMOOTHING_SECONDS = np.array([0.05, 0.05, 0.5])
PADDING = (114, 114, 114)

# A frame's people, and a crop of each; no crops where there is no video.
Sighting = tuple[Skeletons, list[Pixels] | None]


@dataclass(frozen=True)
class CropSpec:
    pixels: int = 96
    torsos: float = 2.9  # the side, which takes in a stretched arm


class CropFramer:
    """Places a steady square around each tracked person."""

    def __init__(self, spec: CropSpec) -> None:
        self._spec = spec
        self._last: dict[int, tuple[Stamp, Floats]] = {}

    def crops(self, image: Pixels, skeletons: Skeletons) -> list[Pixels]:
        return [cut_crop(image, square, self._spec.pixels) for square in self.squares(skeletons)]

    def squares(self, skeletons: Skeletons) -> list[Floats]:
        """Each person's centre x, centre y and side."""
        now = skeletons.stamp
        self._last = {
            track: last
            for track, last in self._last.items()
            if seconds_apart(last[0], now) <= TRACK_TIMEOUT_SECONDS
        }
        for track, keypoints in zip(skeletons.tracks.tolist(), skeletons.keypoints, strict=True):
            square = np.append(body_centre(keypoints), body_scale(keypoints) * self._spec.torsos)
            stamp, previous = self._last.get(track, (now, square))
            inertia = np.exp(-seconds_apart(stamp, now) / _SMOOTHING_SECONDS)
            self._last[track] = now, inertia * previous + (1 - inertia) * square
        return [self._last[track][1] for track in skeletons.tracks.tolist()]


def cut_crop(image: Pixels, square: Floats, pixels: int) -> Pixels:
    # Sampling a large person straight down to a small crop would alias, so average instead.
    size = pixels * min(math.ceil(square[2] / pixels), 4)
    large = cv2.warpAffine(image, _to_crop(square, size), (size, size), borderValue=PADDING)
    return cv2.resize(large, (pixels, pixels), interpolation=cv2.INTER_AREA)


def cut_mask(silhouette: Silhouette | None, square: Floats, pixels: int) -> Pixels:
    """Where the crop shows the person. Without a silhouette, all of it counts."""
    if silhouette is None:
        return np.full((pixels, pixels), 255, np.uint8)
    transform = _to_crop(square, pixels) @ np.vstack([silhouette.to_image, [0, 0, 1]])
    return cv2.warpAffine(silhouette.mask, transform, (pixels, pixels))


def _to_crop(square: Floats, size: int) -> Floats:
    x, y, side = square
    zoom = size / side
    return np.array([[zoom, 0, size / 2 - zoom * x], [0, zoom, size / 2 - zoom * y]])
