"""One picture from a camera or a recording."""

from dataclasses import dataclass

from skeleton_ar.core.arrays import Pixels
from skeleton_ar.core.errors import InputError
from skeleton_ar.core.stamps import Stamp


@dataclass(frozen=True)
class Frame:
    stamp: Stamp
    image: Pixels  # height × width × RGB

    def __post_init__(self) -> None:
        shape, dtype = self.image.shape, self.image.dtype
        if len(shape) != 3 or shape[2] != 3 or 0 in shape or dtype != "uint8":
            raise InputError(f"image must be height × width × 3 of uint8, not {shape} of {dtype}")
