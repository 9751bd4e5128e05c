"""The commands of the tutorials, with drawn videos for a webcam."""

import json
import re
import shlex
import sys
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import parse

import numpy as np
import pytest

from skeleton_ar.cli.main import build_parser
from skeleton_ar.io.labels.table import read_label_table
from skeleton_ar.io.video_writer import write_video
from skeleton_ar.models.folder import ModelFolder
from skeleton_ar.synthetic.handling import pick_and_place
from skeleton_ar.synthetic.scene import Performer, draw_scene
from support.processes import read_until, started

pytestmark = pytest.mark.timeout(300)
DOCS = Path(__file__).parents[2] / "docs"


def documented(page):
    """Each command's arguments, and the file that its output goes to."""
    text = (DOCS / page).read_text()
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


def test_from_a_camera_topic_to_a_reaction(command):
    doctor, teach, run = (arguments for arguments, _ in documented("robot.md"))
    Path("react.py").write_text(
        re.search(r"```python\n(.*?)```", (DOCS / "robot.md").read_text(), re.DOTALL)[1]
    )
    write_video(Path("robot.mp4"), draw_scene([Performer.doing(["swipe_left"] * 4)]))
    camera = ["--ros-args", "-r", "__ns:=/camera"]
    for setting in ("source:=robot.mp4", "loop:=true", "wait_for_graph:=false"):
        camera += ["-p", setting]
    command(*doctor)
    with started("camera", *camera):
        with started("skeleton-ar", *teach) as lesson:
            read_until(lesson.stderr, "Saved a model of follow_me")
        with started(sys.executable, "react.py") as reaction, started("skeleton-ar", *run):
            assert "Following person" in read_until(reaction.stderr, "Following")


def test_from_steps_to_paths_and_progress(command):
    rows = ["recording,label,start,end"]
    Path("demos").mkdir()
    for number in (1, 2):
        performer = replace(pick_and_place(np.random.default_rng(number)).performer, x=320)
        write_video(video := Path(f"demos/take-00{number}.mp4"), draw_scene([performer]))
        rows += [f"{video},{s.label},{s.start},{s.end}" for s in performer.segments]
    Path("steps.csv").write_text("\n".join(rows))
    command("teach", "steps.csv", "-o", "task_model")  # far quicker than training
    *_, printed = (command(*arguments).out for arguments, _ in documented("plans.md"))
    told = [each for each in map(json.loads, printed.splitlines()) if "progress" in each]
    assert [(each["progress"], each["step"], each["next"]) for each in told] == [
        ("at", "pick", "place"),
        ("at", "place", None),
    ]
    assert "unit: metres" in Path("plan.yaml").read_text()
    assert (Path("paths.png").exists(), "goal=" in Path("tree.xml").read_text()) == (True, True)
