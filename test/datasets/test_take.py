import numpy as np
import pytest

from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.core.segment import BACKGROUND
from skeleton_ar.datasets.take import locate_action
from support.people import STANDING, gesture_take


def test_walking_is_no_part_of_a_gesture():
    poses = gesture_take().poses
    still = locate_action(poses, "swipe_left")
    poses.keypoints[:, COCO.find("ankles"), 0] += 60 * np.sin(6 * poses.times)[:, np.newaxis]
    assert locate_action(poses, "swipe_left") == still


def test_a_clips_action_is_located_between_its_rests():
    poses = gesture_take().poses
    (segment,) = locate_action(poses, "swipe_left")
    assert segment.start == pytest.approx(1, abs=0.25)
    assert segment.end == pytest.approx(poses.stamps[-1] / 1e9 - 1, abs=0.25)
    assert locate_action(poses, BACKGROUND) == ()


def test_a_held_pose_lasts_to_the_clips_end():
    poses = gesture_take().poses
    poses.keypoints[24:] = poses.keypoints[24]
    assert locate_action(poses, "point")[0].end == poses.stamps[-1] / 1e9
    poses.keypoints[:] = STANDING
    assert locate_action(poses, "stand")[0].duration == poses.stamps[-1] / 1e9


def test_a_last_pose_unlike_the_first_does_not_lengthen_the_action():
    poses = gesture_take().poses
    (plain,) = locate_action(poses, "swipe_left")
    poses.keypoints[-2:, COCO.find("left_wrist"), 0] += 25
    assert locate_action(poses, "swipe_left")[0].end == pytest.approx(plain.end, abs=0.1)
