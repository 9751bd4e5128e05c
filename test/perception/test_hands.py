from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from skeleton_ar.core.arrays import length
from skeleton_ar.core.frame import Frame
from skeleton_ar.core.hand import BASE, TIPS
from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.core.layouts.coco_hands import COCO_HANDS
from skeleton_ar.io.sources.video import read_video
from skeleton_ar.perception.backends import create_estimator
from skeleton_ar.perception.blazepose.weights import HAND_NETWORKS, mediapipe_weights
from skeleton_ar.perception.hands.estimator import WithHands
from skeleton_ar.perception.hands.landmarker import HandLandmarker
from skeleton_ar.perception.settings import PoseSettings
from support.people import pose_at

SIDES = np.reshape(COCO_HANDS.find("hands"), (2, -1))


class Replayed:
    """A back end that gives these poses, one a frame, and then nobody."""

    layout, crowded = COCO, False

    def __init__(self, poses):
        self._poses = iter(poses)

    def estimate(self, frame):
        return list(islice(self._poses, 1))


def with_hands(poses):
    return WithHands(Replayed(poses), mediapipe_weights(None, *HAND_NETWORKS))


@pytest.fixture(scope="module")
def stopping(data):
    """The last frames of somebody who holds out a palm, and their poses."""
    frames = list(read_video(data / "commands/clips/s1_stop_1_1m.mp4"))
    estimator = create_estimator(PoseSettings("blazepose", hands=True))
    held = frames[len(frames) // 2 :][:6]
    return held, [estimator.estimate(frame)[0] for frame in held]


def raised(pose):
    return pose.keypoints[COCO.find("wrists"), 1].argmin()


def test_a_palm_that_is_held_out_has_its_fingers_above_its_wrist(stopping):
    for pose in stopping[1]:
        hand, torso = pose.keypoints[SIDES[raised(pose)]], COCO.scale(pose.keypoints)
        assert pose.scores[SIDES[raised(pose)]].min() > 0.9
        assert length(hand[BASE] - pose.keypoints[COCO.find("wrists")[raised(pose)]]) < 0.2 * torso
        assert (hand[TIPS[1:], 1] < hand[BASE, 1] - 0.2 * torso).all()


def test_a_back_end_without_knuckles_gets_the_same_hand(stopping):
    frames, poses = stopping
    body = slice(len(COCO.names))
    plain = [
        replace(p, keypoints=p.keypoints[body], scores=p.scores[body], knuckles=None) for p in poses
    ]
    estimator = with_hands(plain)
    *_, (last,) = map(estimator.estimate, frames)
    hand = SIDES[raised(last)]
    apart = length(last.keypoints[hand] - poses[-1].keypoints[hand]).mean()
    assert apart < 0.03 * COCO.scale(last.keypoints)


def test_the_joints_in_metres_have_a_persons_size_and_the_palm_in_front(stopping):
    pose = stopping[1][-1]
    shoulders, wrist = pose.in_space[COCO.find("shoulders")], COCO.find("wrists")[raised(pose)]
    assert 0.25 < length(shoulders[0] - shoulders[1]) < 0.45
    assert -0.6 < shoulders[:, 1].mean() < -0.35
    assert pose.in_space[wrist, 2] < shoulders[:, 2].mean() - 0.1


def test_a_hand_that_hangs_still_costs_nothing_and_scores_zero(monkeypatch):
    monkeypatch.delattr(HandLandmarker, "fit")
    estimator, image = with_hands([pose_at(0), pose_at(30)]), np.zeros((480, 640, 3), np.uint8)
    for number in range(2):  # walking doesn't move a hand against its shoulder
        (pose,) = estimator.estimate(Frame(number * 10**8, image))
        assert not pose.scores[SIDES].any()
        assert (pose.keypoints[SIDES] == pose.keypoints[COCO.find("wrists"), np.newaxis]).all()


def test_a_raised_wrist_before_a_bare_wall_has_no_hand():
    (pose := pose_at(0)).keypoints[COCO.find("wrists"), 1] -= 150
    (found,) = with_hands([pose]).estimate(Frame(0, np.full((480, 640, 3), 180, np.uint8)))
    assert not found.scores[SIDES].any()


@pytest.mark.parametrize("flipped", [False, True])
def test_in_a_view_of_only_a_hand_the_palm_detector_finds_it(stopping, flipped):
    frames, poses = stopping
    side = raised(poses[-1])
    truth, half = poses[-1].keypoints[SIDES[side]], round(0.33 * COCO.scale(poses[-1].keypoints))
    left, top = truth.mean(axis=0).astype(int) - half
    estimator = with_hands([])
    for frame in frames:
        view = frame.image[top : top + 2 * half, left : left + 2 * half]
        (pose,) = estimator.estimate(
            replace(frame, image=np.ascontiguousarray(view[:, ::-1] if flipped else view))
        )
    found = pose.keypoints[SIDES[side ^ flipped]]
    found = found * (-1, 1) + (2 * half - 1, 0) if flipped else found
    assert length(found + (left, top) - truth).mean() < 0.05 * half
    assert not pose.scores[COCO.find("shoulders", "hips", "head")].any()
    assert estimator.estimate(Frame(9 * 10**9, np.full((480, 640, 3), 180, np.uint8))) == []
