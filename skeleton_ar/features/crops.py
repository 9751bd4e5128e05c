"""Pictures that follow each person's upper body, or their acting hand."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated

import cv2
import numpy as np

from skeleton_ar.core.arrays import Floats, Pixels, sigmoid
from skeleton_ar.core.errors import InputError
from skeleton_ar.core.poses import Skeletons
from skeleton_ar.core.schema import Within
from skeleton_ar.features.framing import Framer, Framing
from skeleton_ar.perception.estimator import Silhouette

PADDING = (114, 114, 114)
_OVERLAY_COLOUR = (255, 255, 255, 255)  # shows in whichever channel a puzzle keeps

# A frame's people, and a crop of each; no crops where there is no video.
Sighting = tuple[Skeletons, list[Pixels]]


@dataclass(frozen=True)
class CropSpec:
    pixels: Annotated[int, Within(8, 1024)] = 96  # the height
    torsos: Annotated[float, Within(0.1, 20)] = 2.9  # the height too, for a stretched arm
    aspect: Annotated[float, Within(0.25, 4)] = 1.0  # width over height
    trim: Annotated[int, Within(0, 512)] = 0  # pixels at each edge that the network is spared
    overlay: bool = False  # draw the skeleton on the crop
    on_hand: bool = False  # centred on the acting hand, and not between the shoulders

    @property
    def size(self) -> tuple[int, int]:
        """Width and height, in pixels."""
        return round(self.pixels * self.aspect), self.pixels

    def require_side(self, least: int) -> None:
        if (side := min(self.size) - 2 * self.trim) < least:
            raise InputError(f"the trimmed crop has {side} pixels a side, and needs {least}")

    def trimmed(self, crops: Pixels) -> Pixels:
        """What the network sees of crops that are (..., height, width, channels)."""
        width, height = self.size
        return crops[..., self.trim : height - self.trim, self.trim : width - self.trim, :]


class CropFramer(Framer):
    def __init__(self, spec: CropSpec) -> None:
        super().__init__(spec.torsos, on_hand=spec.on_hand)
        self._spec = spec

    def crops(self, image: Pixels, skeletons: Skeletons) -> list[Pixels]:
        framings = self.framings(skeletons)
        crops = [cut_crop(image, framing, self._spec) for framing in framings]
        if self._spec.overlay:
            draw_overlays(crops, framings, skeletons, self._spec)
        return crops


def cut_crop(image: Pixels, framing: Framing, spec: CropSpec) -> Pixels:
    # Sampling a large person straight down to a small crop would alias, so average instead.
    times = min(math.ceil(framing.height / spec.pixels), 4)
    size = [side * times for side in spec.size]
    large = cv2.warpAffine(image, _to_crop(framing, spec) * times, size, borderValue=PADDING)
    return cv2.resize(large, spec.size, interpolation=cv2.INTER_AREA)


def cut_mask(silhouette: Silhouette | None, framing: Framing, spec: CropSpec) -> Pixels:
    """Where the crop shows the person. Without a silhouette, all of it counts."""
    if silhouette is None:
        return np.full(spec.size[::-1], 255, np.uint8)
    transform = _to_crop(framing, spec) @ np.vstack([silhouette.to_image, [0, 0, 1]])
    mask = (sigmoid(silhouette.logits) * 255).astype(np.uint8)
    return cv2.warpAffine(mask, transform, spec.size)


def draw_overlays(
    crops: Iterable[Pixels], framings: list[Framing], skeletons: Skeletons, spec: CropSpec
) -> None:
    """Draw each person's bones into their crop, and into its mask if it has one."""
    thickness = max(round(spec.pixels / 160), 1)
    people = zip(crops, framings, skeletons.keypoints, skeletons.scores, strict=True)
    for crop, framing, keypoints, scores in people:
        points = (
            cv2.transform(keypoints[np.newaxis], _to_crop(framing, spec))[0].round().astype(int)
        )
        bones = [points[bone] for bone in skeletons.layout.without_hands.visible_bones(scores)]
        cv2.polylines(crop, bones, False, _OVERLAY_COLOUR, thickness, cv2.LINE_AA)


def _to_crop(framing: Framing, spec: CropSpec) -> Floats:
    width, height = spec.size
    down = height / framing.height
    across = -down if framing.flipped else down
    return np.array(
        [[across, 0, width / 2 - across * framing.x], [0, down, height / 2 - down * framing.y]]
    )
