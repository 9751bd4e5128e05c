import itertools

import numpy as np
import pytest

from skeleton_ar.core.errors import InputError
from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.core.poses import PoseSequence
from skeleton_ar.core.time.stamps import SECOND
from skeleton_ar.datasets.demonstration import Demonstration
from skeleton_ar.steps.cutting.discovery import discover
from skeleton_ar.steps.cutting.viterbi import best_path
from support.people import STANDING

HANDS = {"a": (0, -150), "b": (-120, -60), "c": (90, -90)}


def demonstration(keypoints):
    stamps, scores = np.arange(len(keypoints)) * SECOND // 10, np.ones(keypoints.shape[:2])
    return Demonstration(PoseSequence(stamps, keypoints, scores), scores[:, :0])


def holding(order, seed):
    """Each pose is held for some seconds, by somebody of another size. Also the cuts."""
    rng = np.random.default_rng(seed)
    lengths = rng.integers(20, 40, len(order))
    keypoints = STANDING + rng.normal(0, 2, (lengths.sum(), 17, 2))
    keypoints[:, COCO.names.index("right_wrist")] += np.repeat(
        [HANDS[pose] for pose in order], lengths, axis=0
    )
    return demonstration(keypoints * (seed + 1)), lengths.cumsum() / 10


def test_a_moment_is_too_short():
    shown, _ = holding("a", 0)
    with pytest.raises(InputError, match="needs 30 s"):
        discover([shown], 60)


def test_standing_still_is_one_step():
    still = demonstration(np.tile(STANDING, (50, 1, 1)))
    assert [step.label for step in discover([still])[0]] == ["step_1"]


@pytest.mark.parametrize("count", [3, None])
def test_a_name_means_the_same_step_in_every_demonstration(count):
    orders = ("abcb", "abac", "acb")
    shown, cuts = zip(*map(holding, orders, range(3)), strict=True)
    names = {}
    for order, true_cuts, found in zip(orders, cuts, discover(shown, count), strict=True):
        held = [step for step in found if step.duration > 1.4]
        for pose, step in zip(order, held, strict=True):
            assert names.setdefault(step.label, pose) == pose
        assert [step.end for step in held] == pytest.approx(true_cuts, abs=0.7)
    assert names["step_1"] == "a"
    assert len(names) in ([3] if count else range(3, 8))


def test_the_best_path_is_the_best_of_all():
    scores, transitions = np.split(np.random.default_rng(0).normal(size=(9, 3)), [6])

    def total(path):
        return scores[range(6), path].sum() + transitions[path[:-1], path[1:]].sum()

    best = max(itertools.product(range(3), repeat=6), key=total)
    path, score = best_path(scores, transitions)
    assert (tuple(path), score) == (best, pytest.approx(total(best)))
