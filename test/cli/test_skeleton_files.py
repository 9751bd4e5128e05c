import json
import shutil

import pytest

from skeleton_ar.io.labels.table import read_label_table
from skeleton_ar.models.folder import SHIPPED_MODEL, ModelFolder
from support.processes import disk_with, started
from support.skeleton_files import save_performance

ORDER = ["clap", "wave", "swipe_left", "wave"]


def timed_table(path, seeds):
    rows = [
        f"{seed}.npz,{step.label},{step.start},{step.end}\n"
        for seed in seeds
        for step in save_performance(path.with_name(f"{seed}.npz"), ORDER, seed)
    ]
    path.write_text("recording,label,start,end\n" + "".join(rows))
    return path


def test_a_timed_table_of_skeleton_files_trains_both_ways_to_run(command, swipe_and_wave, tmp_path):
    model, new = tmp_path / "model", tmp_path / "9.npz"
    command("train", timed_table(tmp_path / "train.csv", range(4)), "-o", model, "--effort", "0.4")
    assert ModelFolder.open(model).manifest.parts == ["selector", "segmenter", "steps", "examples"]
    test = timed_table(tmp_path / "test.csv", [9])
    for mode in ("online", "offline"):
        command("evaluate", test, "--model", model, "--mode", mode, "--min", "f1@50=100")
    events = command("recognize", new, "--model", model).out.splitlines()
    assert [json.loads(event)["label"] for event in events] == ORDER
    (tmp_path / "found.csv").write_text(command("segment", new, "--model", model).out)
    assert [row.label for row in read_label_table(tmp_path / "found.csv")] == ORDER

    for verb in ("recognize", "segment", "run"):
        refusal = command(verb, swipe_and_wave[0], "--model", model, status=2).err
        assert "has 17 joints in 2D, but the model needs 9 joints in 3D" in refusal


def test_a_mislabelled_take_is_pointed_out(command, tmp_path, caplog):
    for label, seeds in (("clap", range(9)), ("swipe_left", range(9, 12))):
        for seed in seeds:
            save_performance(tmp_path / f"set/{label}/{seed:02}.npz", [label], seed)
    save_performance(tmp_path / "set/clap/odd.npz", ["swipe_left"], 20)
    command("train", tmp_path / "set", "-o", tmp_path / "model", "--effort", "0.2")
    assert "clap as swipe_left (1×)" in caplog.text
    assert "Takes that look wrong: 1" in caplog.text
    assert "odd.npz, at " in caplog.text


@pytest.mark.timeout(120)
@pytest.mark.parametrize("room", [500, 100_000], ids=["curves", "checkpoint"])
def test_a_full_disk_ends_training_and_leaves_the_earlier_model_whole(tmp_path, room):
    model = shutil.copytree(SHIPPED_MODEL, tmp_path / "model")
    train = "train", timed_table(tmp_path / "t.csv", [0]), "-o", model, "--effort", "0.05"
    with started("skeleton-ar", *train, preexec_fn=disk_with(room)) as training:
        _, log = training.communicate()
    assert (training.returncode, "too large" in log) == (2, True), log
    assert ModelFolder.open(model).hash == ModelFolder.open().hash


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["recognize", "0.npz"], "has 9 joints in 3D, but the model needs 17 joints in 2D"),
        (["segment", "0.npz"], "use segment --discover"),
        (["segment", "0.npz", "--steps", "3"], "goes with --discover"),
        (["train", "t.csv", "-o", "m", "--arch", "bccn"], "has no videos"),
        (["pretrain", "0.npz", "-o", "m"], "no pictures"),
        (["explain", "0.npz", "-o", "m.png"], "has 9 joints in 3D"),
    ],
)
def test_what_a_skeleton_file_cannot_do_is_refused(
    command, arguments, cause, tmp_path, monkeypatch
):
    timed_table(tmp_path / "t.csv", [0])
    monkeypatch.chdir(tmp_path)
    assert cause in command(*arguments, status=2).err
