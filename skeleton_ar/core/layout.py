"""Which joints a skeleton has, and so where its centre is and how large it is."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from skeleton_ar.core.arrays import Floats, length
from skeleton_ar.core.body import body_centre, body_scale
from skeleton_ar.core.errors import InputError
from skeleton_ar.core.joints import COCO_JOINTS


@dataclass(frozen=True)
class Layout:
    """Keypoints are (..., joints, dimensions)."""

    names: tuple[str, ...] = COCO_JOINTS
    dimensions: int = 2

    @classmethod
    def from_names(cls, names: Sequence[str], dimensions: int) -> tuple[Layout, list[int]]:
        """The layout, whatever the names' order and spelling, and where each of its joints is."""
        plain = [re.sub(r"[\s_-]+", "_", name.strip().casefold()) for name in names]
        if repeated := [name for name in plain if plain.count(name) > 1]:
            raise InputError(f"the joint {repeated[0]!r} is named twice")
        ordered = COCO_JOINTS if set(plain) == set(COCO_JOINTS) else tuple(sorted(plain))
        return cls(ordered, dimensions), [plain.index(name) for name in ordered]

    def __str__(self) -> str:
        kind = "COCO's 17" if self.is_coco else len(self.names)
        return f"{kind} joints in {self.dimensions}D"

    @cached_property
    def is_coco(self) -> bool:
        return self.names == COCO_JOINTS

    def require(self, given: Layout, who: str) -> None:
        """`who` is what needs this layout."""
        if given != self:
            odd = sorted(set(given.names) ^ set(self.names))
            detail = f"; they differ in {', '.join(odd[:5])}" if odd else ""
            raise InputError(f"has {given}, but {who} {self}{detail}")

    def centre(self, keypoints: Floats) -> Floats:
        return body_centre(keypoints) if self.is_coco else keypoints.mean(axis=-2)

    def scale(self, keypoints: Floats) -> Floats:
        """For a whole body in any layout, about the torso's length."""
        if self.is_coco:
            return body_scale(keypoints)
        offsets = keypoints - self.centre(keypoints)[..., np.newaxis, :]
        return np.maximum(length(offsets).mean(axis=-1), 1e-6)

    def relative(self, keypoints: Floats) -> Floats:
        offsets = keypoints - self.centre(keypoints)[..., np.newaxis, :]
        return offsets / self.scale(keypoints)[..., np.newaxis, np.newaxis]


# What the pose back ends give.
CAMERA_LAYOUT = Layout()
