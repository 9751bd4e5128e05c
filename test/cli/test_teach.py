import json
import shutil
import signal
import subprocess
import sys
from dataclasses import replace
from functools import partial
from itertools import cycle
from pathlib import Path

import numpy as np
import pytest

from skeleton_ar.core.joints import JointLayout
from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.io.codecs.images import jpeg_bytes
from skeleton_ar.io.video_writer import write_video
from skeleton_ar.models.folder import ModelFolder
from skeleton_ar.synthetic import everyday
from skeleton_ar.synthetic.limb_path import HANGING, LimbPath
from skeleton_ar.synthetic.scene import Performer, draw_scene
from support.processes import read_until, started
from support.streams import mjpeg_camera, serving
from support.takes import data_set, performed, point, saved


@pytest.fixture
def said(command, tmp_path):
    def events(model, poses):
        out = command("recognize", saved(tmp_path / "take.npz", poses), "--model", model).out
        return [json.loads(line) for line in out.splitlines()]

    return events


@pytest.fixture
def teach(command, caplog):
    def report(*arguments):
        caplog.clear()
        command("teach", *arguments)
        return caplog.text

    return report


@pytest.fixture
def labels(said):
    return lambda *arguments: [event["label"] for event in said(*arguments)]


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    """By a process of its own, which must do without torch."""
    root = tmp_path_factory.mktemp("taught")
    takes = data_set(root / "takes", "swipe_left", "swipe_right", "point", "cheer")
    script = "import sys, skeleton_ar.cli.main as m; sys.exit(m.main() or 'torch' in sys.modules)"
    command = sys.executable, "-c", script, "teach", takes, "-o", root / "model"
    return root / "model", subprocess.run(
        command, check=True, capture_output=True, text=True
    ).stderr


@pytest.fixture
def model(taught, tmp_path):
    return shutil.copytree(taught[0], tmp_path / "model")


@pytest.mark.parametrize("fps", [7, 15, 30])
def test_a_stranger_is_understood_and_the_rest_ignored(model, labels, fps):
    drink = partial(everyday.drink, rest=HANGING)
    moves = "cheer", "clap", "swipe_left", drink, "point", "swipe_right", "cheer", "cheer"
    heard = labels(model, performed(*moves, seed=11, fps=fps))
    assert heard == [each for each in moves if each not in ("clap", drink)]


def test_the_other_arm_counts_unless_it_would_go_the_other_way(taught, labels):
    model, report = taught
    assert labels(model, performed("point", "swipe_left", seed=12).mirrored()) == ["point"]
    assert (
        "'swipe_left' counts only on the side shown: mirrored, it is like 'swipe_right'" in report
    )


def test_the_report_counts_false_events_on_what_was_never_taught(taught):
    assert "min of drawn movement that was never taught: " in taught[1]


def test_a_held_pose_is_one_event_for_as_long_as_it_is_held(model, said):
    (event,) = said(model, performed(partial(point, seconds=8), seed=13))
    assert (event["start"], event["end"]) == pytest.approx((0.8, 9.9), abs=0.7)


def test_takes_need_not_end_at_rest(command, labels, tmp_path):
    for seed in range(3):
        held = performed(partial(point, returns=False), seed=seed, after=False)
        saved(tmp_path / f"takes/there/{seed}.npz", held)
    command("teach", tmp_path / "takes", "-o", tmp_path / "m")
    assert labels(tmp_path / "m", performed("point", "clap", seed=9)) == ["there"]


def test_the_shipped_gestures_stay_when_one_is_added(teach, command, labels, tmp_path):
    takes = data_set(tmp_path / "takes", "cheer", "wave")
    report = teach(takes, "--add-to", "shipped", "-o", model := tmp_path / "m")
    assert "'wave' is a trained action" in report
    moves = ["swipe_left", "cheer", "clap"]
    assert labels(model, performed(*moves, seed=14)) == moves
    command("teach", "--remove", "CHEER", "-o", model)
    assert ModelFolder.open(model).manifest == ModelFolder.open().manifest


def test_a_model_of_an_earlier_release_can_be_added_to(command, labels, tmp_path):
    old = Path(__file__).parents[1] / "models/format_4"
    command("teach", data_set(tmp_path / "takes", "cheer"), "--add-to", old, "-o", tmp_path / "m")
    assert "cheer" in labels(tmp_path / "m", performed("cheer", seed=15))
    assert (tmp_path / "m/selector.onnx").exists()


def test_repetitions_are_found_in_one_take_among_other_movement(
    teach, command, model, labels, tmp_path
):
    take = performed("throw", "clap", "clap", "clap", "clap", seed=3)
    lesson = "--label", "Well  done", "--source", saved(tmp_path / "l.npz", take)
    assert "Found 4 repetitions" in teach(*lesson, "-o", model)
    assert labels(model, performed("clap", "point", seed=16)) == ["Well done", "point"]
    assert "Well done    taught, examples: 4, either side" in command("teach", "--list", model).out


def test_a_lesson_on_video_counts_aloud_and_makes_the_model(teach, command, tmp_path):
    write_video(video := tmp_path / "l.mp4", draw_scene([Performer.doing(["swipe_left"] * 4)]))
    said = teach("--label", "next", "--source", video, "-o", tmp_path / "m")
    assert [f"{count} of 4" in said for count in range(5)] == [True] * 5
    write_video(video, draw_scene([Performer.doing(["wave", "swipe_left"], seed=5)]))
    assert json.loads(command("recognize", video, "--model", tmp_path / "m").out)["label"] == "next"
    command("explain", video, "--model", tmp_path / "m", "-o", tmp_path / "why.png")


@pytest.mark.timeout(120)
def test_a_live_lesson_is_counted_in_a_window_and_can_be_tried_at_once(display, tmp_path):
    environment, screenshot = display
    scene = draw_scene([Performer.doing(["swipe_left"] * 3)])
    camera = mjpeg_camera(None, frames=cycle([jpeg_bytes(f.image) for f in scene]), gap=1 / 15)
    lesson = "teach", "--label", "next", "-o", tmp_path / "m", "--source"
    with (
        serving(camera) as address,
        started("skeleton-ar", *lesson, f"http://{address}/", env=environment) as teach,
    ):
        read_until(teach.stderr, "2 of 4")
        assert (screenshot() == (220, 40, 40)).all(axis=1).sum() > 20_000
        read_until(teach.stdout, '"next"')
        teach.send_signal(signal.SIGINT)
        assert teach.wait() == 0
    assert ModelFolder.open(tmp_path / "m").manifest.taught == ("next",)


def test_a_correction_silences_only_what_it_shows(command, model, labels, tmp_path):
    def slanting(rng):
        movement = point(rng)
        return replace(
            movement,
            right=LimbPath().to((1.25, -0.35, 0.1), 0.6).hold(1.8).to(HANGING, 0.6),
        )

    assert labels(model, performed(slanting, seed=17)) == ["point"]
    wrong = saved(tmp_path / "wrong.npz", performed(slanting, seed=18))
    command("teach", "--not", "point", "--source", wrong, "-o", model)
    assert labels(model, performed(slanting, seed=17)) == []
    assert labels(model, performed("point", seed=17)) == ["point"]


def test_look_alikes_and_everyday_movement_are_warned_of(teach, model, tmp_path):
    for seed in range(5, 9):
        saved(tmp_path / f"takes/hooray/{seed}.npz", performed("cheer", seed=seed))
        saved(
            tmp_path / f"takes/sip/{seed}.npz",
            performed(partial(everyday.drink, rest=HANGING), seed=seed),
        )
    report = teach(tmp_path / "takes", "--add-to", model, "-o", model)
    assert "'hooray' is much like 'cheer'" in report
    assert "'sip' is like everyday movement" in report


@pytest.mark.parametrize("body", [True, False])
def test_other_skeletons_are_taught_whatever_their_names_and_axes(teach, labels, tmp_path, body):
    def foreign(*moves, seed):
        poses = performed(*moves, seed=seed).in_layout(COCO)
        names = ["".join(name.title().split("_")[::-1]) for name in COCO.names]
        names = names if body else [f"j{number}" for number in range(17)]
        x, y = np.moveaxis(poses.keypoints / 200, -1, 0)
        points = np.stack([0 * x + 3, x, -y], axis=-1)
        return replace(poses, keypoints=points, layout=JointLayout(tuple(names), 3))

    for label, seed in ((label, seed) for label in ("cheer", "swipe_left") for seed in range(4)):
        saved(tmp_path / f"takes/{label}/{seed}.npz", foreign(label, seed=seed))
    report = teach(tmp_path / "takes", "-o", tmp_path / "m")
    assert ("False events are untested" in report) is not body
    assert labels(tmp_path / "m", foreign("swipe_left", "clap", "cheer", seed=19)) == [
        "swipe_left",
        "cheer",
    ]


def test_untaught_labels_can_count_as_background(command, model, tmp_path):
    scoring = "evaluate", data_set(tmp_path / "t", "point", "clap", seeds=[20]), "--model", model
    assert "--untaught background" in command(*scoring, status=2).err
    scores = json.loads(command(*scoring, "--untaught", "background", "--json").out)
    assert (scores["accuracy"], scores["recall"], scores["background_fired"]) == (100, 100, 0)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("TAKES",), "would forget"),
        (("--label", "x", "--source", "TAKE", "--add-to", "shipped"), "would forget"),
        (("--label", "x", "--source", "TAKE"), "no movement was repeated"),
        (("--label", "Background", "--source", "TAKE"), "is no action"),
        (("--label", " ", "--source", "TAKE"), "printable"),
        (("--remove", "wave"), "no taught action"),
        (("--not", "wave", "--source", "TAKE"), "no taught action"),
    ],
)
def test_a_refusal_leaves_the_model_as_it_was(command, model, tmp_path, arguments, cause):
    paths = {
        "TAKES": data_set(tmp_path / "t", "clap", seeds=[0]),
        "TAKE": tmp_path / "t/clap/0.npz",
    }
    before = ModelFolder.open(model).hash
    assert (
        cause in command("teach", *(paths.get(a, a) for a in arguments), "-o", model, status=2).err
    )
    assert ModelFolder.open(model).hash == before


def test_training_never_replaces_taught_actions(command, model, tmp_path):
    assert (
        "would forget"
        in command("train", data_set(tmp_path / "t", "clap"), "-o", model, status=2).err
    )
