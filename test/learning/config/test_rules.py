from dataclasses import replace

import numpy as np
import pytest

from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.core.layouts.coco_hands import COCO_HANDS
from skeleton_ar.core.segment import Segment
from skeleton_ar.features.skeleton import FEATURES
from skeleton_ar.learning.config.rules import TrainingData
from skeleton_ar.models.manifest import Manifest
from support.people import STANDING, gesture_take
from training.configs import config_for, manifest_of

MANIFEST = Manifest(("background", "a"))
WAVE = gesture_take("wave")


def takes(label, mirrored_share, keypoints=WAVE.poses.keypoints, count=24):
    rng, poses = np.random.default_rng(len(label)), replace(WAVE.poses, keypoints=keypoints)

    def take(mirrored):
        exact = (poses.mirrored() if mirrored else poses).keypoints
        noisy = exact + rng.normal(0, 1.5, (17, 2)) + rng.normal(0, 0.5, exact.shape)
        return replace(
            WAVE, poses=replace(poses, keypoints=noisy), segments=(Segment(label, 1, 3),)
        )

    return [take(n < mirrored_share * count) for n in range(count)]


def fitted_to(takes, architecture="bccn", **options):
    return config_for(architecture, data=TrainingData(takes), **options)


def mirror_labels(takes):
    return fitted_to(takes).augmentation.mirror


def test_actions_shown_on_both_sides_are_mirrored():
    assert mirror_labels(takes("wave", 0.4)) == {"wave": "wave"}
    assert mirror_labels(takes("wave", 0.05, count=72))  # a few left-handers show it


@pytest.mark.parametrize(
    "data",
    [
        takes("wave", 0),
        takes("wave", 0.05),
        takes("wave", 0.5, count=6),
        takes("left", 1) + takes("right", 0),
        takes("mostly left", 0.85) + takes("mostly right", 0.15),
    ],
)
def test_nothing_is_mirrored_where_the_side_may_matter(data):
    assert mirror_labels(data) == {}


def test_even_a_slight_turn_of_the_head_has_a_side():
    turning = np.tile(STANDING, (len(WAVE.poses), 1, 1))
    turning[20:, COCO.names.index("nose"), 0] += 4
    assert mirror_labels(takes("look left", 0, turning) + takes("look right", 1, turning)) == {}


def test_slow_actions_get_a_longer_window():
    quick, slow = ([replace(WAVE, segments=(Segment("a", 0, end),))] for end in (2, 5))
    assert fitted_to(quick).model.window == MANIFEST.window
    assert fitted_to(slow).model.window.seconds > MANIFEST.window.seconds


def test_clips_get_directions_unless_a_model_is_carried_on():
    def features(**choices):
        return fitted_to(takes("a", 0, count=5), "skeleton", **choices).model.selector.features

    assert features() == FEATURES
    assert features(init=replace(MANIFEST, task="puzzles")) == MANIFEST.selector.features


def test_steps_that_touch_are_not_held_back_for_a_match():
    touching, apart = (
        [replace(WAVE, segments=(Segment("a", 0, 2), Segment("b", at, 4), Segment("a", 4, 5)))]
        for at in (2, 3)
    )
    assert fitted_to(touching).silence.share == 0 < fitted_to(apart).silence.share


@pytest.mark.parametrize(("reach", "trim"), [(30, 24), (80, 8), (130, 0)])
def test_the_crop_is_as_tight_as_the_hands_allow(reach, trim):
    pose = STANDING.copy()
    pose[COCO.find("wrists")] = pose[COCO.find("shoulders")].mean(axis=0) + (reach, 0)
    held = takes("a", 0, np.tile(pose, (len(WAVE.poses), 1, 1)), count=3)
    assert fitted_to(held).model.crop.trim == trim


def test_a_skeleton_model_with_hands_has_the_crops_that_bccn_will_want():
    skeleton, bccn = (config_for(each, layout=COCO_HANDS) for each in ("skeleton", "bccn"))
    assert skeleton.model.crop == bccn.model.crop
    carried_on = config_for("bccn", layout=COCO_HANDS, init=manifest_of(skeleton, MANIFEST.labels))
    assert (carried_on.model.crop.on_hand, carried_on.loss.joint_weight) == (True, 0)
    handless = manifest_of(config_for("skeleton"), MANIFEST.labels)
    assert not config_for("bccn", layout=COCO_HANDS, init=handless).model.crop.on_hand
