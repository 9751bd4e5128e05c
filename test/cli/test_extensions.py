"""A copy of the package gets a joint layout and an action network, and nothing else changes."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import skeleton_ar
from skeleton_ar.models.folder import ModelFolder
from support.extensions import glance, torso
from support.skeleton_files import save_performance

pytestmark = pytest.mark.timeout(180)

TABLE = "ARCHITECTURES = {\n"
LINE = '    "glance": "skeleton_ar.models.glance:GlanceSpec",\n'
# In one process, since importing torch takes longer than these commands do.
COMMANDS = """
import json, sys
from skeleton_ar.cli.main import main
sys.exit(any(main(arguments) for arguments in json.loads(sys.argv[1])))
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Python finds the copy when it is started here."""
    folder = tmp_path_factory.mktemp("extended")
    package = shutil.copytree(Path(skeleton_ar.__file__).parent, folder / "skeleton_ar")
    shutil.copy(torso.__file__, package / "core/layouts")
    shutil.copy(glance.__file__, package / "models")
    architectures = package / "models/architectures.py"
    architectures.write_text(architectures.read_text().replace(TABLE, TABLE + LINE))
    return folder


@pytest.fixture(scope="module")
def labels(folder, clips):
    """Trains a model with each extension. For each recording, the labels that are recognised."""
    for seed in range(4):
        for gesture in ("wave", "clap"):
            save_performance(folder / f"takes/{gesture}/{seed}.npz", [gesture], seed)
    save_performance(folder / "right.npz", ["wave", "clap"], 9)
    save_mirror_image(folder / "right.npz", folder / "left.npz")
    quick = "selector.iterations: 120\naction.iterations: 20\ncalibration.held_out_share: 0\n"
    (folder / "quick.yaml").write_text(quick + "sampling.distractor_weight: 0")
    (folder / "mirror.yaml").write_text(quick + "augmentation.mirror: {wave: wave}")
    shutil.copy(clips / "test/hello/3.mp4", folder / "hello.mp4")

    commands = [
        ["train", "takes", "-o", "torso", "--config", "mirror.yaml"],
        ["recognize", "right.npz", "left.npz", "--model", "torso"],
        [
            "train",
            str(clips / "train"),
            "-o",
            "glance",
            "--arch",
            "glance",
            "--config",
            "quick.yaml",
        ],
        ["recognize", "hello.mp4", "--model", "glance"],
    ]
    printed = subprocess.check_output(
        [sys.executable, "-c", COMMANDS, json.dumps(commands)], cwd=folder, text=True
    )
    found = {}
    for event in map(json.loads, printed.splitlines()):
        found.setdefault(event["recording"], []).append(event["label"])
    return found


def save_mirror_image(source, path):
    with np.load(source) as arrays:
        names = [arrays["joint_names"][joint] for joint in torso.TORSO.opposites]
        keypoints = arrays["keypoints"] * (-1, 1, 1)
        np.savez(path, stamps=arrays["stamps"], keypoints=keypoints, joint_names=names)


def test_a_joint_layout_is_one_new_file(folder, labels):
    layout = ModelFolder.open(folder / "torso").manifest.layout
    assert layout == torso.TORSO
    keypoints = np.random.default_rng(0).normal(size=(9, 3))
    assert layout.centre(keypoints) == pytest.approx(
        keypoints[layout.find("shoulders")].mean(axis=0)
    )
    # Only its mirror pairs can have taught it the left hand's wave.
    assert labels["right.npz"] == labels["left.npz"] == ["wave", "clap"]


def test_an_action_network_is_one_new_file_and_one_line(folder, labels):
    manifest = json.loads((folder / "glance/manifest.json").read_text())
    assert (manifest["architecture"], manifest["action"]) == ("glance", {"side": 4})
    assert "action" in manifest["sha256"]
    assert labels["hello.mp4"] == ["hello"]
