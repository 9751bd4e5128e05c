"""Skeleton takes of drawn people, each with a build and a style of their own."""

import numpy as np

from skeleton_ar.core.poses import PoseSequence
from skeleton_ar.core.segment import Segment
from skeleton_ar.core.time.stamps import SECOND
from skeleton_ar.io.skeleton_file import write_skeleton_file
from skeleton_ar.synthetic.figure import Figure
from skeleton_ar.synthetic.gestures import GESTURES, sign
from skeleton_ar.synthetic.hand import HandPose
from skeleton_ar.synthetic.limb_path import HANGING, LimbPath
from skeleton_ar.synthetic.movement import Movement


def point(rng, seconds=1.8, returns=True):
    path = LimbPath().to(rng.normal((1.3, 0, 0.1), 0.05), 0.6).hold(seconds)
    return Movement(path.to(HANGING, 0.6) if returns else path, LimbPath())


def wave(rng):
    """From one elbow, so that it shows without fingers."""
    place, swing = rng.normal((0.6, -0.35, 0.3), 0.06), (rng.uniform(0.15, 0.25), 0.05, 0)
    return sign(rng, HANGING, place, HandPose(), swing=swing, hertz=rng.uniform(1.6, 2.2))


def cheer(rng):
    path = LimbPath().to((0.5, 0, 0.4), 0.3).to(rng.normal((0.9, -0.8, 0.1), 0.05), 0.3)
    return Movement(path.hold(0.3).to((0.5, 0, 0.4), 0.3).to(HANGING, 0.3), path)


MOVES = GESTURES | {"wave": wave, "point": point, "cheer": cheer}


def performed(*moves, **options):
    """Names or functions of a generator, in turn."""
    return labelled(*moves, **options)[0]


def labelled(*moves, seed=0, fps=15, rest=0.8, after=True):
    rng = np.random.default_rng(seed)
    figure, parts, segments = Figure.random(rng), [], []
    for move in moves:
        movement, start = MOVES.get(move, move)(rng), sum(map(len, parts)) / fps + rest
        parts.append(
            figure.perform_without_hands(movement, np.arange(-rest, movement.seconds, 1 / fps))
        )
        segments.append(Segment(move, start, start + movement.seconds))
    parts.append(parts[-1][[-1] * round(rest * fps * after)])
    keypoints = np.concatenate(parts)[..., :2] * 100 + 300
    keypoints += rng.normal(0, 0.5, keypoints.shape)
    stamps = (np.arange(len(keypoints)) * SECOND / fps).astype(np.int64)
    poses = PoseSequence(stamps, keypoints.astype("f4"), np.ones(keypoints.shape[:2], "f4"))
    return poses, segments


def saved(path, poses):
    path.parent.mkdir(parents=True, exist_ok=True)
    write_skeleton_file(path, poses)
    return path


def data_set(folder, *labels, seeds=range(4)):
    for label in labels:
        for seed in seeds:
            saved(folder / label / f"{seed}.npz", performed(label, seed=seed))
    return folder
