"""How a camera's pictures must be turned to show the world as it is."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from skeleton_ar.core.errors import InputError

if TYPE_CHECKING:  # `ros2 launch` imports this, and may have no NumPy
    from skeleton_ar.core.arrays import Floats, Pixels

ROTATIONS = (0, 90, 180, 270)


@dataclass(frozen=True)
class Mounting:
    rotate: int = 0  # degrees clockwise
    mirrored: bool = False  # once it is upright

    def __post_init__(self) -> None:
        if self.rotate not in ROTATIONS:
            raise InputError(f"rotate must be one of {ROTATIONS}, not {self.rotate!r}")
        if not isinstance(self.mirrored, bool):
            raise InputError(f"mirrored must be True or False, not {self.mirrored!r}")

    def upright(self, image: Pixels) -> Pixels:
        if self == Mounting():
            return image
        for _ in range(ROTATIONS.index(self.rotate)):
            image = image[::-1].swapaxes(0, 1)
        return (image[:, ::-1] if self.mirrored else image).copy()

    def turned_size(self, size: tuple[int, int]) -> tuple[int, int]:
        """The upright picture's from the camera's, or the other way round."""
        return (size[1], size[0]) if self.rotate % 180 else size

    def camera_pixels(self, points: Floats, size: tuple[int, int]) -> Floats:
        """Where points of the upright picture, of this size, lie in the camera's own."""
        points, (width, height) = points.astype(float), size
        if self.mirrored:
            points[..., 0] = width - 1 - points[..., 0]
        for _ in range(ROTATIONS.index(self.rotate)):
            points = points[..., ::-1] * (1, -1) + (0, width - 1)
            width, height = height, width
        return points

    @property
    def unmirroring(self) -> tuple[int, int, int]:
        """The signs that take the camera's mirrored view of space to the true one."""
        flip = -1 if self.mirrored else 1
        return (1, flip, 1) if self.rotate % 180 else (flip, 1, 1)
