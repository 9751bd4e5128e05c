import json
import os
import shutil
import signal
import subprocess

import numpy as np
import pytest

from skeleton_ar.io.video import read_video
from skeleton_ar.sample.figure import Figure
from skeleton_ar.sample.gestures import GESTURES
from support.processes import read_until, started

pytestmark = pytest.mark.timeout(180)


def test_without_a_source_the_drawn_sample_is_recognised_and_saved(tmp_path):
    with started("skeleton-ar", "run", cwd=tmp_path) as run:
        printed, log = run.communicate()
    assert run.returncode == 0, log
    events = [json.loads(line) for line in printed.splitlines()]
    assert [event["label"] for event in events] == list(GESTURES)
    assert events[0]["start"] == pytest.approx(1.2, abs=1)
    assert "drawn figure" in log
    assert "webcam" in log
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


def test_a_node_that_cannot_start_ends_the_run(tmp_path):
    (tmp_path / "p.yaml").write_text("/**/keypoints:\n  ros__parameters:\n    pose_weights: .\n")
    options = "--params-file", "p.yaml", "--output-bag", "outputs"
    with started("skeleton-ar", "run", *options, cwd=tmp_path) as run:
        _, log = run.communicate()
    assert (run.returncode, "Traceback" in log) == (2, False), log
    assert "BlazePose's pose_detection.tflite" in log
    assert not (tmp_path / "outputs").exists()


@pytest.mark.skipif(not shutil.which("Xvfb"), reason="Xvfb isn't installed")
def test_with_a_display_there_is_a_window_instead_of_a_file(tmp_path):
    pytest.importorskip("tkinter")
    server = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-fbdir", tmp_path]
    with subprocess.Popen(server, stdout=subprocess.PIPE, text=True) as screen:
        try:
            environment = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            with started("skeleton-ar", "run", cwd=tmp_path, env=environment) as run:
                read_until(run.stdout, "wave")
                pixels = np.fromfile(tmp_path / "Xvfb_screen0", np.uint8).reshape(-1, 4)
        finally:
            screen.terminate()
    shirt = (np.abs(pixels[:, 2::-1] - Figure.shirt) < 12).all(axis=1)
    assert shirt.sum() > 2000
    assert not (tmp_path / "sample-annotated.mp4").exists()
