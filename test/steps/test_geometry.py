"""Drawn pick-and-place demonstrations with exact depth, from their bags to a plan's paths."""

from collections import defaultdict
from xml.etree.ElementTree import parse

import numpy as np
import pytest
import yaml

from skeleton_ar.cli.main import main
from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.core.segment import Segment
from skeleton_ar.datasets.dataset import Dataset
from skeleton_ar.datasets.hand_tracks import HandTracks
from skeleton_ar.io.bags.bag import Bag
from skeleton_ar.io.skeleton_file import read_skeleton_file
from skeleton_ar.steps.plans.geometry import SIDES, Geometry
from skeleton_ar.steps.plans.plan import Plan
from skeleton_ar.synthetic.handling import pick_and_place
from skeleton_ar.synthetic.room import film_in_depth, in_space
from skeleton_ar.synthetic.scene import FPS
from support.bags import EPOCH, write_bag

PLACE = np.array([0.15, 0, 1.7])
SHOWN = [pick_and_place(np.random.default_rng(seed)) for seed in range(2)]


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    folder, rows = tmp_path_factory.mktemp("handling"), ["recording,label,start,end"]
    for number, (performer, *_) in enumerate(SHOWN):
        messages = [
            (f"/camera/{topic}", EPOCH + frame.stamp, content)
            for frame in film_in_depth(performer, np.tile(PLACE, (len(performer.points), 1)))
            for topic, content in (
                ("color/image_raw/compressed", frame.image),
                ("color/camera_info", frame.intrinsics),
                ("aligned_depth_to_color/image_raw", frame.depth.read()),
            )
        ]
        write_bag(folder / f"take{number}", messages)
        rows += [f"take{number},{s.label},{s.start},{s.end}" for s in performer.segments]
    (folder / "steps.csv").write_text("\n".join(rows))
    return folder / "steps.csv"


def exported(table, kind, name, *options):
    assert main(["export", str(table), "--to", kind, "-o", str(table.parent / name), *options]) == 0
    return table.parent / name


def true_way(index):
    ways = []
    for performer, *_ in SHOWN:
        step = performer.segments[index]
        frames = np.linspace(step.start * FPS, step.end * FPS, 200)
        wrists = np.array([in_space(each, PLACE) for each in performer.points])[:, 10]
        ways.append([np.interp(frames, range(len(wrists)), axis) for axis in wrists.T])
    return np.mean(ways, axis=0).T


def test_the_plan_has_the_hand_its_way_and_its_grasp(table):
    assert COCO.names[10] == "right_wrist"
    plan = yaml.safe_load(exported(table, "plan", "plan.yaml").read_text())
    pick, place = plan["steps"]
    assert (plan["unit"], pick["hand"], place["hand"]) == ("metres", "right", "right")
    for index, step in enumerate((pick, place)):
        truth, path = true_way(index), np.array(step["right"]["path"])
        errors = np.linalg.norm(path[:, None] - truth, axis=2).min(axis=1)
        assert np.percentile(errors, 90) < 0.05
        assert errors.max() < 0.1  # where the hand hides the wrist
        ends = [step["right"]["start"], step["right"]["end"]]
        assert np.linalg.norm(ends - truth[[0, -1]], axis=1).max() < 0.05
        assert max(step["right"]["spread"]) < 0.06
    closes = np.mean([each.closes - each.performer.segments[0].start for each in SHOWN])
    opens = np.mean([each.opens - each.performer.segments[1].start for each in SHOWN])
    assert (pick["right"]["closes"], place["right"]["opens"]) == pytest.approx(
        (closes, opens), abs=0.3
    )
    assert place["right"]["closes"] is None


def test_paths_are_a_bag_and_a_picture_and_are_never_replaced(table):
    bag = Bag(path := exported(table, "paths", "paths", "--frame-id", "eye"))
    topics = ["/plan/right", "/plan/step_1_pick/right", "/plan/step_2_place/right"]
    assert sorted(bag.topics("nav_msgs/msg/Path")) == topics
    first = bag.first(topics[1])
    end = first.poses[-1].pose.position
    assert (first.header.frame_id, len(bag.first(topics[0]).poses)) == ("eye", 2 * len(first.poses))
    assert [end.x, end.y, end.z] == pytest.approx(true_way(0)[-1], abs=0.05)
    assert path.with_suffix(".png").stat().st_size > 10_000
    assert main(["export", str(table), "--to", "paths", "-o", str(path)]) == 2


def test_only_with_ports_does_the_tree_pass_the_geometry(table):
    plain, ported = (
        parse(exported(table, "tree", "tree.xml", *options)).getroot()
        for options in ([], ["--ports"])
    )
    assert set(next(plain.iter("Action")).attrib) == {"ID", "name"}
    pick, declared = next(ported.iter("Action")), ported.find("TreeNodesModel/Action")
    assert set(pick.attrib) - {"ID", "name"} <= {port.get("name") for port in declared}
    goal = list(map(float, pick.get("goal").split(";")))
    assert goal == pytest.approx(true_way(0)[-1], abs=0.05)


def test_ways_are_aligned_in_time_before_they_are_averaged():
    """One dawdles first and the other last, so a mean by the clock would cut the corner."""
    times, tracks = np.linspace(0, 3, 60), {}
    for name, corner in (("slow", 2), ("quick", 1)):
        right = np.column_stack(
            [np.interp(times, (0, corner, 3), v) for v in ((0, 1, 1), (0, 0, 1))]
        )
        tracks[name] = HandTracks(
            times, np.stack([0 * right, right], 1), np.full((60, 2), np.nan), ""
        )
    plan = Plan.from_demonstrations({name: [Segment("a", 0, 3)] for name in tracks})
    ((side, path),) = Geometry.of(plan, tracks).steps[0, 0].items()
    assert (side, path.closes) == ("right", None)
    assert np.minimum(path.points[:, 1], 1 - path.points[:, 0]).max() < 0.03
    assert path.spreads.max() < 0.08


def test_a_plan_needs_no_recordings_but_paths_do(tmp_path, caplog):
    (table := tmp_path / "steps.csv").write_text("recording,label,start,end\ngone.mp4,a,0,1")
    assert "unit" not in yaml.safe_load(exported(table, "plan", "plan.yaml").read_text())
    assert "No paths come from gone" in caplog.text
    assert main(["export", str(table), "--to", "paths", "-o", str(tmp_path / "paths")]) == 2


def test_real_peoples_paths_lie_where_their_wrists_were(data, tmp_path):
    table = data / "uw-iom/train.csv"
    assert main(["export", str(table), "--to", "plan", "-o", str(tmp_path / "plan.yaml")]) == 0
    planned, seen = defaultdict(list), defaultdict(list)
    for entry in yaml.safe_load((tmp_path / "plan.yaml").read_text())["steps"]:
        for step in entry.get("loop", [entry]):
            planned[step["step"]] += [step[side]["path"] for side in SIDES if side in step]
    for example in Dataset.read(table).examples:
        poses = read_skeleton_file(example.recording.path)
        wrists = poses.keypoints[:, ["wrist" in name for name in poses.layout.names]]
        for step in example.segments:
            during = (step.start <= poses.times) & (poses.times < step.end)
            seen[step.label].append(wrists[during].mean(axis=(0, 1)))
    errors = [np.mean(planned[n], axis=(0, 1)) - np.mean(seen[n], axis=0) for n in seen]
    assert np.median(np.linalg.norm(errors, axis=1)) < 0.1
