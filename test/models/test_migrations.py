"""Each folder beside this file was written by a release, which also gave these logits."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch

from skeleton_ar.datasets.demonstration import movement
from skeleton_ar.datasets.tracked_recording import TrackedRecording
from skeleton_ar.io.skeleton_file import read_skeleton_file
from skeleton_ar.models.folder import ModelFolder
from skeleton_ar.models.inference import in_training
from skeleton_ar.models.networks import load_action, load_segmenter, load_selector
from skeleton_ar.models.runners import Networks
from skeleton_ar.pipeline.pipeline import Pipeline
from support.extensions.torso import TORSO
from support.people import gesture_take, with_fingers


def stored(name):
    return ModelFolder.open(Path(__file__).with_name(name))


def uncompiled(model):
    """Compiling takes seconds, and is the same for every format."""
    return in_training(model.manifest, load_selector(model), load_action(model), "cpu")


def evidence(model, sightings, networks_of=uncompiled):
    _, (seen,) = list(Pipeline(networks_of(model)).moments(sightings))[20]
    return seen


def striped():
    take = gesture_take()
    stripes = np.tensordot([7, 3, 5, 40], np.indices(take.crops.shape), axes=1).astype(np.uint8)
    return replace(take, crops=stripes).replay()


def test_a_model_of_format_1_gives_the_logits_that_its_release_gave():
    seen = evidence(model := stored("format_1"), striped(), Networks.open)
    assert seen.keyframes.logits == pytest.approx([0.273707, -0.015427, -0.152062], abs=1e-5)
    assert seen.video_logits == pytest.approx([0.081964, -0.398419, -0.259799], abs=1e-5)
    assert model.manifest.thresholds.late_seconds == 0


def test_a_model_of_format_2_gives_the_logits_that_its_release_gave():
    model, take = stored("format_2"), gesture_take()
    seen = evidence(model, take.replay())
    assert seen.keyframes.logits == pytest.approx([0.453018, 0.187313, -0.036866], abs=1e-5)
    steps = load_segmenter(model).eval()(torch.from_numpy(movement(take.poses))[None])[0]
    assert steps[0, :, 20].tolist() == pytest.approx([-0.4901, 0.4649, -0.9436], abs=1e-4)


def test_a_model_of_format_3_gives_the_logits_that_its_release_gave():
    seen = evidence(model := stored("format_3"), striped())
    assert model.manifest.action.piece_frames == 4
    assert seen.keyframes.logits == pytest.approx([0.192007, 0.208055, -0.574181], abs=1e-5)
    assert seen.video_logits == pytest.approx([40.10928, 8.582388, 18.630066], rel=1e-5)


def test_a_model_of_format_4_gives_the_logits_that_its_release_gave():
    poses = with_fingers(gesture_take().poses, 1)
    seen = evidence(stored("format_4"), TrackedRecording.from_poses(poses).replay())
    assert seen.keyframes.logits == pytest.approx([0.305114, -0.687586, 0.376327], abs=1e-5)


@pytest.mark.parametrize("known", [False, True])
def test_a_model_of_mere_points_keeps_its_logits_once_their_layout_is_known(known, monkeypatch):
    if known:
        monkeypatch.setattr(
            "skeleton_ar.core.layouts._known", lambda: {frozenset(TORSO.names): TORSO}
        )
    poses = read_skeleton_file(Path(__file__).with_name("format_3_points_wave.npz"))
    assert poses.layout.has_body is known
    seen = evidence(stored("format_3_points"), TrackedRecording.from_poses(poses).replay())
    assert seen.keyframes.logits == pytest.approx([-0.045025, 0.225782, -0.524461], abs=1e-5)
