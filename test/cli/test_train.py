import json
import shutil
from contextlib import ExitStack

import pytest

from skeleton_ar.models.folder import ModelFolder
from support.processes import machines, read_until, started

pytestmark = pytest.mark.timeout(300)


@pytest.fixture
def quickly(tmp_path):
    (config := tmp_path / "quick.yaml").write_text("action.batch: 6")
    return "--effort", "0.1", "--config", config


@pytest.fixture
def barely(tmp_path):
    """For a model whose answers don't matter."""
    (config := tmp_path / "bare.yaml").write_text("sampling.distractor_weight: 0\naction.batch: 4")
    return "--effort", "0.001", "--config", config


def test_a_model_whose_training_was_killed_knows_new_takes(
    command, clips, quickly, barely, tmp_path
):
    model = tmp_path / "model"
    train = ("train", clips / "train", "-o", model, *quickly)
    with started("skeleton-ar", *train) as killed:
        read_until(killed.stderr, "action:")
        killed.kill()
    assert not (model / "manifest.json").exists()
    log = command(*train).err
    assert ("selector:" in log, "action:" in log) == (False, True)

    manifest = ModelFolder.open(model).manifest
    assert manifest.labels == ("background", "go away", "hello")
    assert manifest.training["held_out"]["takes"] == 2
    assert len(list(model.glob("curves/*/*"))) == 4
    scores = json.loads(command("evaluate", clips / "test", "--model", model, "--json").out)
    assert scores["accuracy"] == 100

    fewer = shutil.copytree(clips / "test", tmp_path / "fewer")
    (fewer / "hello").rename(fewer / "background")
    command("train", fewer, "-o", model, "--init", model, *barely)
    assert ModelFolder.open(model).manifest.labels == ("background", "go away")


def test_two_machines_train_one_model(command, clips, barely, tmp_path):
    train = ("train", clips / "train", "-o", "model", "--variant", "slowfast-skeleton")
    with ExitStack() as stack:
        pair = machines(stack, tmp_path, "-m", "skeleton_ar", *train, *barely)
        logs = [machine.communicate()[1] for machine in pair]
    assert [machine.returncode for machine in pair] == [0, 0], logs
    assert ["In 2 held-out takes" in log for log in logs] == [True, False]
    assert not any((tmp_path / "1/model").iterdir())
    scores = command("evaluate", clips / "test", "--model", tmp_path / "0/model", "--json").out
    assert "forced_accuracy_video" in json.loads(scores)


def test_puzzles_start_a_quadruplet_that_runs_live(
    command, clips, swipe_and_wave, quickly, tmp_path
):
    puzzles, model = tmp_path / "puzzles", tmp_path / "model"
    solved = json.loads(
        command("pretrain", clips, "-o", puzzles, "--overlay", "--effort", "0.02").out
    )
    assert solved.keys() == {"spatial", "temporal", "skeleton"}
    assert solved["spatial"] > 50
    assert "train --init" in command("recognize", "x.mp4", "--model", puzzles, status=2).err

    command("train", clips / "train", "-o", model, "--init", puzzles, *quickly)
    manifest = ModelFolder.open(model).manifest
    assert (manifest.architecture, manifest.crop.overlay) == ("quadruplet", True)
    with started("skeleton-ar", "run", swipe_and_wave[0], "--model", model) as run:
        printed, log = run.communicate()
    assert [json.loads(line)["label"] for line in printed.splitlines()] == ["go away", "hello"], log
