"""Joins the selector to the crops, as the topics between the nodes do."""

from skeleton_ar.core.arrays import Pixels
from skeleton_ar.core.keyframes import Keyframes
from skeleton_ar.core.skeletons import Skeletons
from skeleton_ar.data.window import WindowSpec
from skeleton_ar.online.crop_buffer import Clip, CropBuffer
from skeleton_ar.online.keyframe_selector import KeyframeSelector
from skeleton_ar.online.skeleton_buffer import SkeletonBuffer

# One person's keyframes and, where there is video, their clip.
Person = tuple[Keyframes, Clip | None]


class ClipBuffer:
    def __init__(self, selector: KeyframeSelector, spec: WindowSpec) -> None:
        self._selector = selector
        self._skeletons = SkeletonBuffer(spec)
        self._crops = CropBuffer(spec.seconds)

    def push(self, skeletons: Skeletons, crops: list[Pixels] | None) -> list[Person] | None:
        """Everybody's clip, or None between strides."""
        if crops is not None:
            self._crops.push(skeletons, crops)
        if (windows := self._skeletons.push(skeletons)) is None:
            return None
        return [(each, self._crops.clip(each)) for each in self._selector.select(windows.by_track)]
