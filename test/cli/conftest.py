import os
import shutil
import subprocess

import numpy as np
import pytest

from skeleton_ar.cli.main import main
from skeleton_ar.io.video_writer import write_video
from skeleton_ar.synthetic.scene import Performer, draw_scene


@pytest.fixture
def command(capfd):
    def run(*arguments, status=0):
        assert main(list(map(str, arguments))) == status
        return capfd.readouterr()

    return run


@pytest.fixture
def display(tmp_path):
    """An environment with a screen, and a function that gives its RGB pixels."""
    pytest.importorskip("tkinter")
    if not shutil.which("Xvfb"):
        pytest.skip("Xvfb isn't installed")

    def screenshot():
        return np.fromfile(tmp_path / "Xvfb_screen0", np.uint8).reshape(-1, 4)[:, 2::-1]

    server = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-fbdir", tmp_path]
    with subprocess.Popen(server, stdout=subprocess.PIPE, text=True) as screen:
        yield os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}, screenshot
        screen.terminate()


@pytest.fixture(scope="session")
def clips(tmp_path_factory):
    """A folder per label, under train/ and test/."""
    root = tmp_path_factory.mktemp("clips")
    for folder, seeds in (("train", range(3)), ("test", [3])):
        for label, gesture in (("hello", "wave"), ("go away", "swipe_left")):
            (root / folder / label).mkdir(parents=True)
            for seed in seeds:
                frames = draw_scene([Performer.doing([gesture], seed=seed)])
                write_video(root / folder / label / f"{seed}.mp4", frames)
    return root
