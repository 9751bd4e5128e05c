"""Where a person is, in metres in the camera's optical frame: right, down and away."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from skeleton_ar.core.arrays import Floats, unit
from skeleton_ar.core.layouts.coco import COCO

RangeSource = Literal["depth", "size"]
TORSO = COCO.find("shoulders", "hips")


@dataclass(frozen=True)
class Placement:
    joints: Floats  # COCO's × 3
    source: RangeSource

    @property
    def position(self) -> Floats:
        return self.joints[TORSO].mean(axis=0)

    @property
    def axes(self) -> Floats:
        """The person's forward, left and up, as columns."""
        up = unit(COCO.middle(self.joints, "shoulders") - COCO.middle(self.joints, "hips"))
        lefts, rights = self.joints[TORSO].reshape(2, 2, 3).sum(axis=0)
        forward = unit(np.cross(lefts - rights, up))
        return np.column_stack([forward, np.cross(up, forward), up])

    @property
    def quaternion(self) -> Floats:
        """The same turn, as x, y, z and w."""
        (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = self.axes
        products = np.array(
            [
                [1 + xx - yy - zz, xy + yx, xz + zx, zy - yz],
                [xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx],
                [xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy],
                [zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz],
            ]
        )
        # Each row is the quaternion times one of its parts, and the largest is the most exact.
        return unit(products[products.diagonal().argmax()], 0)


class Whereabouts(NamedTuple):
    """What an event says of it. Each is None where it isn't known."""

    image_size: tuple[int, int] | None = None
    position: tuple[float, ...] | None = None
    position_from: RangeSource | None = None

    def to_dict(self) -> dict[str, Any]:
        return {
            "image_size": self.image_size and list(self.image_size),
            "position": self.position and [round(each, 3) for each in self.position],
            "position_from": self.position_from,
        }
