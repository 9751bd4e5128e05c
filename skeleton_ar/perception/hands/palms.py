"""Finds and follows hands where no body is in view."""

from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from skeleton_ar.core.arrays import Floats, Pixels, length, unit
from skeleton_ar.core.frame import Frame
from skeleton_ar.core.time.pacer import Pacer
from skeleton_ar.perception.blazepose.detector import anchors
from skeleton_ar.perception.blazepose.proposals import RoomWatch
from skeleton_ar.perception.blazepose.region import Region
from skeleton_ar.perception.blazepose.weights import PALM_DETECTOR
from skeleton_ar.perception.hands.landmarker import Hand, HandLandmarker
from skeleton_ar.perception.litert import LiteRtNetwork

_SIZE = 192
_ANCHORS = anchors(_SIZE, {8: 2, 16: 6})
_HAND_PALMS = 1.3  # from the middle of a hand's region to its edge
_SEARCH_SECONDS, _QUIET_SEARCH_SECONDS = 0.4, 2.0
_LEAST_PRESENCE = 0.9  # with no arm to bear it out


class LoneHands:
    def __init__(self, folder: Path, landmarker: HandLandmarker) -> None:
        self._folder, self._landmarker = folder, landmarker
        self.reset()

    def reset(self) -> None:
        self._pacer, self._quiet_pacer = Pacer(_SEARCH_SECONDS), Pacer(_QUIET_SEARCH_SECONDS)
        self._room = RoomWatch()
        self.hands: list[Hand | None] = [None, None]  # the left and the right

    @cached_property
    def _detector(self) -> LiteRtNetwork:
        return LiteRtNetwork(self._folder / PALM_DETECTOR)

    def follow(self, frame: Frame) -> None:
        image = frame.image
        self.hands = [hand and self._landmarker.fit(image, hand.region) for hand in self.hands]
        left, right = self.hands
        if left and right and _coincide(left, right):
            self.hands[int(left.rightness < 0.5)] = None
        if all(self.hands) or not self._pacer.admits(frame.stamp):
            return
        if not (self._quiet_pacer.admits(frame.stamp) | self._room.has_changed(image, [])):
            return
        for region in self._palms(image):
            taken = any(hand and hand.region.holds(region.centre) for hand in self.hands)
            hand = None if taken or all(self.hands) else self._landmarker.fit(image, region)
            if hand and hand.presence >= _LEAST_PRESENCE:
                side = int(hand.rightness > 0.5)
                self.hands[side if self.hands[side] is None else 1 - side] = hand

    def _palms(self, image: Pixels) -> list[Region]:
        """The two likeliest."""
        height, width = image.shape[:2]
        view = Region.upright(width / 2, height / 2, max(width, height))
        offsets, logits = self._detector(view.cut(image, _SIZE, cv2.BORDER_CONSTANT))
        regions: list[Region] = []
        for anchor in np.argsort(-logits[:, 0])[: np.count_nonzero(logits > 0)]:
            # The box's centre, the wrist, and the middle finger's knuckle.
            points: Floats = offsets[anchor].reshape(-1, 2)[[0, 2, 4]] + _ANCHORS[anchor]
            centre, wrist, knuckle = view.locate(points, _SIZE)
            palm = unit(knuckle - wrist) * offsets[anchor, 2] * max(width, height) / _SIZE
            if not any(each.holds(centre) for each in regions):
                regions.append(Region(centre + palm / 2, palm * _HAND_PALMS))
        return regions[:2]


def _coincide(first: Hand, second: Hand) -> bool:
    return bool(length(first.keypoints - second.keypoints).mean() < length(first.region.up) / 5)
