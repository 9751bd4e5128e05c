"""What is known of a camera's geometry: its lens, and the depth that goes with a picture."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from skeleton_ar.core.arrays import Floats
from skeleton_ar.core.errors import InputError
from skeleton_ar.core.time.stamps import Stamp

FISHEYE = "equidistant"
# ROS's names for the models of distortion, and how many coefficients each may have.
_COEFFICIENTS = {"plumb_bob": (4, 5, 8), "rational_polynomial": (8, 12, 14), FISHEYE: (4,)}


@dataclass(frozen=True)
class Intrinsics:
    """In the pixels of the picture as the camera gives it, before it is turned upright."""

    size: tuple[int, int]
    fx: float
    fy: float
    cx: float
    cy: float
    distortion: tuple[float, ...] = ()
    model: str = "plumb_bob"

    def __post_init__(self) -> None:
        numbers = self.fx, self.fy, self.cx, self.cy, *self.distortion
        if not all(map(math.isfinite, numbers)) or min(self.fx, self.fy, *self.size) <= 0:
            raise InputError("a camera's size and focal lengths must be above 0, and all be finite")
        if self.distortion and len(self.distortion) not in _COEFFICIENTS.get(self.model, ()):
            raise InputError(
                f"the distortion {self.model!r} with {len(self.distortion)} coefficients "
                f"is none of {', '.join(_COEFFICIENTS)}"
            )

    @classmethod
    def from_fov(cls, degrees: float, size: tuple[int, int]) -> Intrinsics:
        focal = size[0] / 2 / math.tan(math.radians(degrees) / 2)
        return cls(size, focal, focal, (size[0] - 1) / 2, (size[1] - 1) / 2)

    def resized(self, size: tuple[int, int]) -> Intrinsics:
        """For the same view with more or fewer pixels. Another shape would be another view."""
        across, down = size[0] / self.size[0], size[1] / self.size[1]
        if not math.isclose(across, down, rel_tol=0.02):
            raise InputError(
                "the calibration is for {}×{}, but the pictures are {}×{}".format(*self.size, *size)
            )
        cx, cy = (self.cx + 0.5) * across - 0.5, (self.cy + 0.5) * down - 0.5
        return replace(self, size=size, fx=self.fx * across, fy=self.fy * down, cx=cx, cy=cy)


class Depth(NamedTuple):
    """Registered to the camera's picture, though of any size."""

    stamp: Stamp
    read: Callable[[], Floats]  # metres along the optical axis; a hole is anything else
