"""Adds the hands to a body back end's poses."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from skeleton_ar.core.arrays import Floats, Pixels, length
from skeleton_ar.core.frame import Frame
from skeleton_ar.core.hand import BASE, HAND_JOINTS, KNUCKLES
from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.core.layouts.coco_hands import COCO_HANDS
from skeleton_ar.core.poses import TRACK_TIMEOUT_SECONDS
from skeleton_ar.core.time.stamps import Stamp, seconds_apart
from skeleton_ar.perception.blazepose.region import Region
from skeleton_ar.perception.estimator import Pose, PoseEstimator
from skeleton_ar.perception.hands.landmarker import Hand, HandLandmarker
from skeleton_ar.perception.hands.palms import LoneHands

_LEAST_WRIST_SCORE = 0.1
# In torsos: how far below its shoulder a wrist hangs, and how far it sways in a second.
_HANGING_TORSOS, _SWAYING_TORSOS = 0.8, 1.0
_LOW_TORSOS, _FLYING_TORSOS = 0.5, 1.8
_SAME_ARM_TORSOS = 1.0
_CARRIED_SECONDS = 0.09
_ATTACHED_TORSOS = 0.35  # between the hand's base and the body's wrist
_SAME_HAND_TORSOS = 0.06
_PALM_FOREARMS, _LEAST_PALM_TORSOS = 0.4, 0.14
_READABLE_PIXELS = 12  # a palm's length; under it, fingers are ever more of a guess
_TORSO_PALMS = 5.5
# Where a body would be, in torsos from hands that it holds before its chest.
_UNSEEN_BODY = np.zeros((len(COCO.names), 2))
_UNSEEN_BODY[COCO.find("shoulders", "hips")] = (0.33, -0.2), (-0.33, -0.2), (0.2, 0.8), (-0.2, 0.8)


@dataclass
class _Arm:
    side: int
    torso: float
    shoulder: Floats
    wrist: Floats
    hand: Hand | None = None
    misses: int = 0  # searches in a row that found nothing
    carried: bool = False  # on from the last frame, without a look

    @property
    def hangs(self) -> bool:
        return bool(self.wrist[1] - self.shoulder[1] > _HANGING_TORSOS * self.torso)

    def detachment(self, hand: Hand) -> float:
        return float(length(hand.keypoints[BASE] - self.wrist)) / self.torso


class WithHands:
    """Follows each hand from its last pose, or else finds it from the wrist."""

    layout = COCO_HANDS

    def __init__(self, body: PoseEstimator, weights: Path) -> None:
        self._body, self._landmarker = body, HandLandmarker(weights)
        self._lone = LoneHands(weights, self._landmarker)
        self._arms: list[_Arm] = []
        self._stand_in: Floats | None = None
        self._body_seen: Stamp | None = None
        self._stamp: Stamp = 0
        self.crowded = False

    def reset(self) -> None:
        self._body.reset()
        self._lone.reset()
        self._arms, self._body_seen = [], None

    def estimate(self, frame: Frame) -> list[Pose]:
        poses = self._body.estimate(frame)
        people = [[self._arm(frame, pose, side) for side in range(2)] for pose in poses]
        self._arms, self._stamp = [arm for arms in people for arm in arms], frame.stamp
        self.crowded = self._body.crowded
        _give_each_hand_one_arm(self._arms)
        if poses:
            self._lone.hands, self._body_seen = [None, None], frame.stamp
        # Or they might take over the track of a body that is only hidden.
        elif (
            self._body_seen is None
            or seconds_apart(self._body_seen, frame.stamp) > TRACK_TIMEOUT_SECONDS
        ):
            return self._hands_alone(frame)
        return [_completed(pose, arms) for pose, arms in zip(poses, people, strict=True)]

    def _hands_alone(self, frame: Frame) -> list[Pose]:
        """As one person, whose other joints score 0. Those stay put, and give the hands a scale."""
        followed = any(self._lone.hands)
        self._lone.follow(frame)
        if not (found := [hand for hand in self._lone.hands if hand]):
            return []
        if not followed or self._stand_in is None:
            middle = np.mean([hand.keypoints[BASE] for hand in found], axis=0)
            self._stand_in = middle + _UNSEEN_BODY * _palm(found[0]) * _TORSO_PALMS
        keypoints, scores = self._stand_in.astype(np.float32), np.zeros(len(COCO.names), np.float32)
        arms = []
        for side, (wrist, hand) in enumerate(
            zip(COCO.find("wrists"), self._lone.hands, strict=True)
        ):
            if hand:
                keypoints[wrist], scores[wrist] = hand.keypoints[BASE], _score(hand)
            arms.append(_Arm(side, 0, keypoints[wrist], keypoints[wrist], hand))
        return [_completed(Pose(keypoints, scores), arms)]

    def _arm(self, frame: Frame, pose: Pose, side: int) -> _Arm:
        shoulder, wrist = (COCO.find(group)[side] for group in ("shoulders", "wrists"))
        points = pose.keypoints
        arm = _Arm(side, float(COCO.scale(points)), points[shoulder], points[wrist])
        before, seconds = self._before(arm), seconds_apart(self._stamp, frame.stamp)
        if pose.scores[wrist] < _LEAST_WRIST_SCORE or _says_nothing(arm, before, seconds):
            return arm
        if before and _can_wait(arm, before, seconds):
            if hand := before.hand:
                hand = hand._replace(keypoints=hand.keypoints + arm.wrist - before.wrist)
            return replace(arm, hand=hand, misses=before.misses, carried=True)
        if before and before.hand:
            region = before.hand.region
            moved = replace(region, centre=region.centre + arm.wrist - before.wrist)
            arm.hand = self._attached(frame.image, moved, arm)
        guesses = _guessed_knuckles(pose, arm)
        if before and before.misses:  # it is likely to fail again, so one guess will do
            guesses = [guesses[before.misses % len(guesses)]]
        for knuckles in guesses:
            if not arm.hand:
                region = self._landmarker.frame(frame.image, arm.wrist, knuckles)
                arm.hand = self._attached(frame.image, region, arm)
        arm.misses = 0 if arm.hand else 1 + (before.misses if before else 0)
        return arm

    def _before(self, arm: _Arm) -> _Arm | None:
        """The same arm in the last frame."""
        own_side = [each for each in self._arms if each.side == arm.side]
        distances = [length(each.shoulder - arm.shoulder) / arm.torso for each in own_side]
        near = min(distances, default=np.inf) < _SAME_ARM_TORSOS
        return own_side[np.argmin(distances)] if near else None

    def _attached(self, image: Pixels, region: Region, arm: _Arm) -> Hand | None:
        hand = self._landmarker.fit(image, region)
        return hand if hand and arm.detachment(hand) < _ATTACHED_TORSOS else None


def _says_nothing(arm: _Arm, before: _Arm | None, seconds: float) -> bool:
    """A hand that hangs still, or flies past low down."""
    reach = arm.wrist - arm.shoulder
    moved = length(reach - (before.wrist - before.shoulder)) if before else 0
    speed, low = moved / arm.torso / max(seconds, 1e-3), reach[1] > _LOW_TORSOS * arm.torso
    return bool((arm.hangs and speed <= _SWAYING_TORSOS) or (low and speed > _FLYING_TORSOS))


def _can_wait(arm: _Arm, before: _Arm, seconds: float) -> bool:
    """Every other frame will do for a hand that keeps being missed, or is blurred by its speed."""
    swings = length(arm.wrist - before.wrist) > _FLYING_TORSOS * arm.torso * seconds
    fresh = seconds < _CARRIED_SECONDS and not before.carried
    return bool(fresh and (swings if before.hand else before.misses > 1))


def _guessed_knuckles(pose: Pose, arm: _Arm) -> list[Floats]:
    """Their middle: where the back end has it and, for a raised hand, in line with the forearm."""
    palms = []
    if pose.knuckles is not None:
        little, index = pose.knuckles[arm.side]
        palms.append((little + 2 * index) / 3 - arm.wrist)
    if not (palms and arm.hangs):
        palms.append((arm.wrist - pose.keypoints[COCO.find("elbows")[arm.side]]) * _PALM_FOREARMS)
    # An arm that points at the camera is short, but its hand isn't small.
    least = _LEAST_PALM_TORSOS * arm.torso
    return [arm.wrist + palm * np.maximum(least / (length(palm) + 1e-6), 1) for palm in palms]


def _give_each_hand_one_arm(arms: list[_Arm]) -> None:
    """Where two wrists are close, both may find the same hand. The nearer keeps it."""
    kept: list[Floats] = []
    for arm in sorted(arms, key=lambda arm: arm.detachment(arm.hand) if arm.hand else 0):
        if hand := arm.hand:
            apart = (length(hand.keypoints - other).mean() / arm.torso for other in kept)
            arm.hand = hand if min(apart, default=np.inf) > _SAME_HAND_TORSOS else None
            kept.append(hand.keypoints)


def _completed(pose: Pose, arms: list[_Arm]) -> Pose:
    """A hand that isn't found lies at its wrist, and scores 0."""
    count = len(HAND_JOINTS)
    places = [arm.hand.keypoints if arm.hand else np.tile(arm.wrist, (count, 1)) for arm in arms]
    scores = np.repeat([_score(arm.hand) if arm.hand else 0 for arm in arms], count)
    whole = np.concatenate([pose.scores, scores], dtype=np.float32)
    return replace(pose, keypoints=np.concatenate([pose.keypoints, *places]), scores=whole)


def _score(hand: Hand) -> float:
    """The network is as sure of a blur as of a hand, so its size counts too."""
    return hand.presence * min(_palm(hand) / _READABLE_PIXELS, 1)


def _palm(hand: Hand) -> float:
    return float(length(hand.keypoints[KNUCKLES] - hand.keypoints[BASE]).max())
