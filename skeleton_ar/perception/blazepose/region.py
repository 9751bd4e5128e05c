"""A turned square of an image, which is what BlazePose's networks look at."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from skeleton_ar.core.arrays import Floats, Pixels, length

UPRIGHT = np.array([0.0, -1.0])
_MARGIN = 1.25
_ALIGNED_COSINE = 0.7


@dataclass(frozen=True)
class Region:
    centre: Floats
    up: Floats  # from the centre to the middle of the top edge

    @classmethod
    def upright(cls, x: float, y: float, side: float) -> Region:
        return cls(np.array([x, y]), np.array([0.0, -side / 2]))

    @classmethod
    def around_body(cls, hips: Floats, above_head: Floats) -> Region:
        return cls(hips, (above_head - hips) * _MARGIN)

    @property
    def right(self) -> Floats:
        """From the centre to the middle of the right edge."""
        return np.array([-self.up[1], self.up[0]])

    def holds(self, point: Floats) -> bool:
        """Whether the point is inside the circle that fits this square."""
        return bool(length(point - self.centre) < length(self.up))

    def is_aligned_with(self, up: Floats) -> bool:
        """To within about 45°."""
        return bool(self.up @ up > _ALIGNED_COSINE * length(self.up) * length(up))

    def to_image(self, size: int) -> Floats:
        """The 2 × 3 map to the image from a `size`-pixel picture of this region."""
        right = self.right
        corner = self.centre - right + self.up
        return np.column_stack([right * 2 / size, -self.up * 2 / size, corner])

    def locate(self, points: Floats, size: int) -> Floats:
        """Where points of such a picture lie in the image."""
        transform = self.to_image(size)
        return points @ transform[:, :2].T + transform[:, 2]

    def turned_back(self, vectors: Floats) -> Floats:
        """From this region's right, down and away to the image's."""
        (x, y), turned = self.up / np.linalg.norm(self.up), vectors.astype(np.float32)
        turned[:, :2] = vectors[:, :2] @ np.array([[-y, x], [-x, -y]])
        return turned

    def cut(self, image: Pixels, size: int, border: int) -> Floats:
        """A `size`-pixel picture of this region, with values from 0 to 1."""
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        transform = self.to_image(size)
        picture = cv2.warpAffine(image, transform, (size, size), flags=flags, borderMode=border)
        return picture / np.float32(255)
