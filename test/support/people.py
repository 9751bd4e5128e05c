import numpy as np

from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.core.layouts.coco_hands import COCO_HANDS
from skeleton_ar.core.poses import PoseSequence, Skeletons
from skeleton_ar.core.time.stamps import SECOND, to_stamp
from skeleton_ar.datasets.take import Take
from skeleton_ar.perception.estimator import Pose
from skeleton_ar.synthetic.figure import Figure
from support.takes import MOVES


def gesture_take(label="swipe_left", *, subject="", fps=15, segments=()):
    """The drawn figure's true joints, with a second of rest on each side of the gesture."""
    movement = MOVES[label](np.random.default_rng(0))
    times = np.arange(0, movement.seconds + 2, 1 / fps)
    keypoints = Figure().perform(movement, times - 1)[:, :17, :2] * 100 + 300
    crops = np.zeros((len(times), 96, 96, 4), np.uint8)
    stamps = (times * SECOND).astype(np.int64)
    return Take(
        subject, PoseSequence(stamps, keypoints, np.ones((len(times), 17))), crops, segments
    )


STANDING = gesture_take().poses.keypoints[0].astype(np.float32)


def pose_at(x):
    return Pose(STANDING + np.float32((x, 0)), np.ones(17, np.float32))


def skeletons_at(seconds, tracks=(1,)):
    keypoints = np.tile(STANDING, (len(tracks), 1, 1))
    scores = np.ones((len(tracks), 17), np.float32)
    return Skeletons(to_stamp(seconds), np.array(tracks, np.int64), keypoints, scores)


def with_fingers(poses, spread):
    """Both hands point up, with the fingers fanned out over this many radians."""
    whole = poses.in_layout(COCO).in_layout(COCO_HANDS)
    angles = np.repeat(np.linspace(-spread / 2, spread / 2, 5), 4)
    fingers = (
        np.column_stack([np.sin(angles), -np.cos(angles)]) * np.tile([15, 22, 27, 32], 5)[:, None]
    )
    hand = np.vstack([(0, 0), fingers])
    whole.keypoints[:, COCO_HANDS.find("hands")] += np.vstack([hand * (-1, 1), hand])
    whole.scores[:] = 1
    return whole
