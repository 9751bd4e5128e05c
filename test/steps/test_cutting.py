"""One labelled demonstration cuts the others."""

import json
from dataclasses import replace

import pytest

from skeleton_ar.cli.main import main
from skeleton_ar.core.segment import Segment
from skeleton_ar.datasets.demonstration import Demonstration
from skeleton_ar.evaluation.metrics import match_segments
from skeleton_ar.models.folder import ModelFolder
from skeleton_ar.steps.cutting.examples import jump_price
from skeleton_ar.steps.cutting.rest import probable_rest
from skeleton_ar.steps.cutting.trained import StepFinder
from support.takes import labelled, saved

STEPS = ["swipe_left", "clap", "cheer", "point"]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder, (poses, steps) = tmp_path_factory.mktemp("task"), labelled(*STEPS)
    saved(folder / "one.npz", poses)
    rows = "".join(f"one.npz,{each.label},{each.start},{each.end}\n" for each in steps)
    (folder / "steps.csv").write_text("recording,label,start,end\n" + rows)
    assert (
        main(["train", str(folder / "steps.csv"), "-o", str(folder / "model"), "--effort", "0.5"])
        == 0
    )
    return folder / "model"


def cut(model, poses):
    return StepFinder(ModelFolder.open(model, needs="segmenter")).cut(
        Demonstration.from_poses(poses)
    )


@pytest.mark.parametrize("rest", [0.1, 1.5])
def test_steps_are_found_in_any_order_with_or_without_pauses(model, rest):
    poses, truth = labelled("point", "cheer", "swipe_left", "clap", "cheer", seed=1, rest=rest)
    assert match_segments(truth, cut(model, poses).segments, 0.5).f_score() == 100


def test_what_was_never_taught_is_unknown(model):
    poses, truth = labelled("swipe_left", "clap", "raise_hand", "cheer", "point", seed=2)
    found = cut(model, poses).segments
    assert [each.label for each in found] == ["swipe_left", "clap", "unknown", "cheer", "point"]
    assert found[2].iou(truth[2]) > 0.5


def test_the_least_sure_take_is_named_first(model, tmp_path, caplog, capsys):
    saved(tmp_path / "usual.npz", labelled(*STEPS, seed=3)[0])
    saved(tmp_path / "odd.npz", labelled("throw", "raise_hand", "clap", seed=3)[0])
    assert main(["segment", str(tmp_path), "--model", str(model)]) == 0
    assert "to correct first: odd" in caplog.text
    assert "  odd at " in caplog.text.partition("Least sure boundaries")[2].splitlines()[1]
    assert "usual.npz,cheer" in capsys.readouterr().out


def test_recognize_follows_a_plan(model, tmp_path, capsys):
    plan, take = (
        tmp_path / "plan.yaml",
        saved(tmp_path / "a.npz", labelled(*STEPS[:2], STEPS[3])[0]),
    )
    assert main(["export", str(model.parent / "steps.csv"), "--to", "plan", "-o", str(plan)]) == 0
    assert main(["recognize", str(take), "--model", str(model), "--plan", str(plan)]) == 0
    lines = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [(each["progress"], each["step"]) for each in lines if "progress" in each] == [
        ("at", "swipe_left"),
        ("at", "clap"),
        ("skipped", "cheer"),
        ("at", "point"),
    ]


def test_only_a_long_script_makes_its_order_count():
    shown = Demonstration.from_poses(labelled("clap")[0])

    def price(order, takes):
        steps = [Segment(label, n, n + 1) for n, label in enumerate(order)]
        return jump_price([replace(shown, segments=steps)] * takes)

    assert price("abcdef", 10) == price("abcdefghijklmnopqrstuvwxyz", 1) < 1
    assert price("abcdefghijklmnopqrstuvwxyz" * 3, 1) == 30


def test_rest_is_the_step_that_clearly_moves_least():
    poses, (clap, swipe) = labelled("clap", "swipe_left", rest=2)
    shown = replace(Demonstration.from_poses(poses), segments=[clap, swipe])
    assert (
        probable_rest([replace(shown, segments=[Segment("still", 0, 2), clap, swipe])]) == "still"
    )
    assert probable_rest([replace(shown, segments=[swipe])]) is None
