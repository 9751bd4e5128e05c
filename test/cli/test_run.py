import json
import os
import signal

import numpy as np
import pytest
import yaml

from skeleton_ar.core.frame import Frame
from skeleton_ar.io.bags.events import read_run
from skeleton_ar.io.recording import Recording
from skeleton_ar.io.sources.video import read_video
from skeleton_ar.io.video_writer import write_video
from skeleton_ar.synthetic.figure import Figure
from skeleton_ar.synthetic.scene import SAMPLE_GESTURES
from support.processes import read_until, started

pytestmark = pytest.mark.timeout(180)


def test_without_a_source_the_drawn_sample_is_recognised_and_saved(tmp_path):
    with started("skeleton-ar", "run", cwd=tmp_path) as run:
        printed, log = run.communicate()
    assert run.returncode == 0, log
    events = [json.loads(line) for line in printed.splitlines()]
    # A busy machine drops frames, and may miss a gesture.
    labels = [event["label"] for event in events]
    assert labels == [each for each in SAMPLE_GESTURES if each in labels]
    assert len(labels) >= len(SAMPLE_GESTURES) - 1
    assert events[0]["start"] == pytest.approx(1.2, abs=1)
    assert "drawn figure" in log
    assert "webcam" in log
    assert not [word for word in ("Nothing", "Nobody", "Waiting") if word in log]
    assert len(list(read_video(tmp_path / "sample-annotated.mp4"))) > 100


def test_ctrl_c_ends_the_open_action_and_every_process(swipe_and_wave):
    with started("skeleton-ar", "run", swipe_and_wave[0], "--namespace", "robot/left") as run:
        read_until(run.stderr, "Person 1: wave")
        os.killpg(run.pid, signal.SIGINT)
        printed, log = run.communicate()
        with pytest.raises(ProcessLookupError):
            os.killpg(run.pid, 0)
    assert (run.returncode, "Traceback" in log) == (0, False), log
    last = json.loads(printed.splitlines()[-1])
    assert (last["label"], last["reason"]) == ("wave", "input_ended")


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGKILL])
def test_what_was_recorded_opens_however_the_graph_ends(swipe_and_wave, tmp_path, number):
    (video := tmp_path / "seen.mp4").write_text("an earlier one")
    outputs = "--video", video, "--output-bag", (bag := tmp_path / "50%? #1"), "--overwrite"
    with started("skeleton-ar", "run", swipe_and_wave[0], *outputs) as run:
        read_until(run.stderr, "Person 1: wave")
        os.killpg(run.pid, number)
        run.communicate()
    least = swipe_and_wave[1][1].start - 1
    assert list(read_video(video))[-1].stamp / 1e9 > least
    recorded = read_run(Recording(bag))
    assert (recorded.events[0].label, recorded.stamps[-1] / 1e9 > least) == ("swipe_left", True)
    summary = yaml.safe_load((bag / "metadata.yaml").read_text())["rosbag2_bagfile_information"]
    assert summary["duration"]["nanoseconds"] / 1e9 > least - 1


def test_a_turned_camera_is_recognised_until_the_reader_leaves(swipe_and_wave, tmp_path):
    frames = read_video(swipe_and_wave[0])
    turned = (Frame(each.stamp, np.rot90(each.image[:, ::-1]).copy()) for each in frames)
    write_video(tmp_path / "turned.mp4", turned)
    (tmp_path / "p.yaml").write_text("/**/camera: {ros__parameters: {loop: true}}")
    options = "--rotate", 90, "--mirrored", "--params-file", "p.yaml"
    with started("skeleton-ar", "run", "turned.mp4", *options, cwd=tmp_path) as run:
        assert json.loads(run.stdout.readline())["label"] == "swipe_left"
        run.stdout.close()  # as head -1 does
        log = run.stderr.read()
        assert (run.wait(), "Traceback" in log, "Broken" in log) == (0, False, False), log


def test_a_node_that_cannot_start_ends_the_run(tmp_path):
    (tmp_path / "p.yaml").write_text("/**/keypoints:\n  ros__parameters:\n    pose_weights: .\n")
    options = "--params-file", "p.yaml", "--output-bag", "outputs"
    with started("skeleton-ar", "run", *options, cwd=tmp_path) as run:
        _, log = run.communicate()
    assert (run.returncode, "Traceback" in log) == (2, False), log
    assert "BlazePose's pose_detection.tflite" in log
    assert not (tmp_path / "outputs").exists()


def test_with_a_display_there_is_a_window_instead_of_a_file(tmp_path, display):
    environment, screenshot = display
    with started("skeleton-ar", "run", cwd=tmp_path, env=environment) as run:
        read_until(run.stdout, "wave")
        pixels = screenshot()
    shirt = (np.abs(pixels - Figure.shirt) < 12).all(axis=1)
    assert shirt.sum() > 2000
    assert not (tmp_path / "sample-annotated.mp4").exists()
