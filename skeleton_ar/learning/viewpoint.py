"""What the skeleton's and the video's augmentations must agree on."""

from __future__ import annotations

import math
from dataclasses import dataclass

from numpy.random import Generator

_CLOSE_VIEW_CHANCE = 0.25


@dataclass(frozen=True)
class Viewpoint:
    mirrored: bool
    bottom: float  # the picture's lower edge, in torso lengths below the shoulders
    strange: bool = True  # with another room, light and pose back end

    @classmethod
    def random(cls, rng: Generator, mirrored: bool, strangeness: float) -> Viewpoint:
        strange = rng.random() < strangeness
        close = strange and rng.random() < _CLOSE_VIEW_CHANCE
        return cls(mirrored, rng.uniform(0.45, 1.3) if close else math.inf, strange)
