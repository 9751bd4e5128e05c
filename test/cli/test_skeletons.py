import json
from dataclasses import replace
from pathlib import Path

import numpy as np

from skeleton_ar.core.layouts.coco_hands import COCO_HANDS
from skeleton_ar.io.skeleton_file import read_skeleton_file, write_skeleton_file
from skeleton_ar.models.folder import ModelFolder
from skeleton_ar.perception.settings import PoseSettings
from support.people import gesture_take, with_fingers


def test_a_videos_skeleton_file_gives_its_events_at_its_times(command, swipe_and_wave, tmp_path):
    (video, truth), folder = swipe_and_wave, tmp_path / "people"
    path = folder / f"{video.stem}-track1.npz"
    assert command("skeletons", video, "-o", folder).out == f"{path}\n"
    poses, in_space = read_skeleton_file(path), np.load(path)["keypoints_3d"]
    assert (poses.layout, in_space.shape) == (COCO_HANDS, (len(poses), 17, 3))
    events = list(map(json.loads, command("recognize", path).out.splitlines()))
    assert [event["label"] for event in events] == [each.label for each in truth]
    assert all(
        e["start"] < t.end and t.start < e["end"] for e, t in zip(events, truth, strict=True)
    )

    (folder / f"{video.stem}-track2.npz").write_bytes(b"of an earlier run")
    (other := folder / "other-track2.npz").touch()
    assert "give --overwrite" in command("skeletons", video, "-o", folder, status=2).err
    assert "is a skeleton file already" in command("skeletons", path, "-o", folder, status=2).err
    command("skeletons", video, "-o", folder, "--overwrite")
    assert set(folder.iterdir()) == {path, other}


def test_actions_that_differ_only_in_the_fingers_are_told_apart(command, tmp_path):
    body = gesture_take("wave").poses
    for split, sizes in (("train", np.linspace(0.7, 1.3, 10)), ("test", (1,))):
        for label, spread in (("open", 1.6), ("shut", 0.2)):
            (tmp_path / split / label).mkdir(parents=True)
            for size in sizes:
                poses = with_fingers(replace(body, keypoints=body.keypoints * size), spread)
                write_skeleton_file(tmp_path / split / label / f"{size}.npz", poses)
    write_skeleton_file(tmp_path / "train/open/no hands.npz", body)
    command("train", tmp_path / "train", "-o", model := tmp_path / "model", "--effort", "0.4")
    assert ModelFolder.open(model).manifest.layout == COCO_HANDS
    command("evaluate", tmp_path / "test", "--model", model, "--min", "accuracy=100")
    command("recognize", tmp_path / "train/open/no hands.npz", "--model", model)


def test_videos_get_hands_and_crops_of_them_unless_told_otherwise(command, clips, tmp_path):
    (config := tmp_path / "body.yaml").write_text("model.selector.hands: false")
    dry_run = "train", clips / "test", "--dry-run"
    assert "on_hand: true" in command(*dry_run).out
    assert "on_hand: false" in command(*dry_run, "--config", config).out


def test_a_model_of_videos_with_hands_is_given_them(command, clips, tmp_path):
    options = "--arch", "skeleton", "--effort", "0.02"
    command("train", clips / "test", "-o", model := tmp_path / "model", *options)
    folder = ModelFolder.open(model)
    assert (folder.manifest.layout, folder.suited(PoseSettings()).hands) == (COCO_HANDS, True)
    handless = ModelFolder.open(Path(__file__).parents[1] / "models/format_1")
    assert not handless.suited(PoseSettings()).hands
    command("recognize", clips / "test/hello/3.mp4", "--model", model)
