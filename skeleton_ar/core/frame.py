"""One picture from a camera or a recording."""

from dataclasses import dataclass, replace

import numpy as np

from skeleton_ar.core.arrays import Pixels
from skeleton_ar.core.camera import Depth, Intrinsics
from skeleton_ar.core.errors import InputError
from skeleton_ar.core.mounting import Mounting
from skeleton_ar.core.time.stamps import Stamp

MAX_SIDE = 8192


@dataclass(frozen=True)
class Frame:
    stamp: Stamp
    image: Pixels  # height × width × RGB
    # Added to the stamp, it gives the source's own time. It changes where that clock jumps.
    origin: Stamp = 0
    mounting: Mounting = Mounting()  # what has been made up for
    # These two stay as the camera gives them, however the image is turned.
    intrinsics: Intrinsics | None = None
    depth: Depth | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.image, np.ndarray):
            raise InputError(f"image must be a NumPy array, not {type(self.image).__name__}")
        shape, dtype = self.image.shape, self.image.dtype
        if len(shape) != 3 or shape[2] != 3 or 0 in shape or dtype != "uint8":
            raise InputError(f"image must be height × width × 3 of uint8, not {shape} of {dtype}")
        check_size(shape[1], shape[0])

    @property
    def size(self) -> tuple[int, int]:
        return self.image.shape[1], self.image.shape[0]

    def upright(self, mounting: Mounting) -> "Frame":
        return replace(self, image=mounting.upright(self.image), mounting=mounting)


def check_size(width: int, height: int) -> None:
    if max(width, height) > MAX_SIDE:
        raise InputError(f"an image is {width}×{height}, and may have {MAX_SIDE} pixels a side")
