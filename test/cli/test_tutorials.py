"""The commands of the tutorials, with drawn videos for a webcam."""

import json
import re
import shlex
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import parse

import pytest

from skeleton_ar.cli.main import build_parser
from skeleton_ar.io.labels.table import read_label_table
from skeleton_ar.io.video_writer import write_video
from skeleton_ar.models.folder import ModelFolder
from skeleton_ar.synthetic.scene import Performer, draw_scene
from support.processes import started

pytestmark = pytest.mark.timeout(300)


def documented(page):
    """Each command's arguments, and the file that its output goes to."""
    text = (Path(__file__).parents[2] / "docs" / page).read_text()
    lines = re.findall(r"^skeleton-ar (.*?)(?: > (\S+))?(?: +#.*)?$", text, re.MULTILINE)
    return [(shlex.split(arguments), output) for arguments, output in lines]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_teach_a_gesture_and_see_it_live(command, swipe_and_wave):
    hello, shoo, run, record, evaluate = (arguments for arguments, _ in documented("teach.md"))
    for teach, gesture in ((hello, "wave"), (shoo, "swipe_left"), (record, "clap")):
        performer = Performer.doing([gesture] * (1 if teach is record else 3), seed=2)
        write_video(Path(f"{gesture}.mp4"), draw_scene([performer]))
        command(*teach, "--source", f"{gesture}.mp4")
    command(*evaluate, "--max", "background_fired=0")
    with started("skeleton-ar", run[0], swipe_and_wave[0], *run[2:]) as live:
        printed, log = live.communicate()
    assert [json.loads(line)["label"] for line in printed.splitlines()] == [shoo[2], hello[2]], log


def test_from_views_of_the_hands_alone_to_a_tree(command):
    record, discover, *exports, train, segment, plan, tree = documented("steps.md")
    for seed in range(3):
        performer = Performer.doing(["clap", "swipe_left"], seed=seed)
        frames = (replace(f, image=f.image[150:290, 180:460]) for f in draw_scene([performer]))
        write_video(Path("camera.mp4"), frames)
        command(*record[0], "--source", "camera.mp4")
    for arguments, output in (
        discover,
        *exports,
        (train[0] + ["--effort", "0.4"], ""),
        segment,
        plan,
        tree,
    ):
        Path(output or "printed").write_text(command(*arguments).out)

    model = build_parser().parse_args(train[0]).output
    assert ModelFolder.open(model, needs=None).manifest.parts == ["segmenter", "steps"]
    for table in (discover[1], segment[1]):
        rows = [row for row in read_label_table(Path(table)) if row.recording.stem == "take-003"]
        middles = [(step.start + step.end) / 2 for step in performer.segments]
        seen = [[r.label for r in rows if r.span[0] <= t < r.span[1]] for t in (0.3, *middles)]
        assert len(set(map(tuple, seen))) == 3, rows
    names = {action.get("name") for action in parse(tree[0][-1]).getroot()[0].iter("Action")}
    assert names == set(ModelFolder.open(model, needs=None).manifest.labels[1:])
