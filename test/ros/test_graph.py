import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from skeleton_ar.core.errors import InputError
from skeleton_ar.ros.discovery import announce_often, keep_discovery_local
from skeleton_ar.ros.graph import plan_graph, plan_replay
from skeleton_ar.ros.parameters import PARAMETERS, POSE, SOURCE
from skeleton_ar.ros.restarts import RestartPolicy

ROOT = Path(__file__).parents[2]


def test_a_topic_replaces_the_camera_and_arguments_reach_their_nodes():
    plans = {plan.name: plan for plan in plan_graph({"topic": "cam/image", "pose": "blazepose"})}
    assert list(plans) == ["keypoints", "keyframe_selector", "action", "monitor"]
    assert plans["action"].remappings == [("image_raw", "/cam/image")]
    assert (plans["keypoints"].parameters, plans["action"].parameters) == (
        {"pose": "blazepose"},
        {},
    )


def test_planning_needs_only_what_the_systems_python_has():
    modules = "{'numpy', 'cv2', 'av'} & set(sys.modules)"
    check = f"import sys, skeleton_ar.ros.graph; print(sorted({modules}))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True) == "[]\n"


def test_a_replay_is_on_the_bags_clock_and_topic(tmp_path):
    (bag := tmp_path / "run.mcap").touch()
    camera, *others = plan_replay({"bag": str(bag), "topic": "/left", "rate": "2"})
    own = {"source": str(bag), "bag_topic": "/left", "rate": 2.0, "clock": True}
    assert camera.parameters == own | {"monitored": True, "use_sim_time": True}
    assert all(node.parameters["use_sim_time"] and not node.remappings for node in others)
    with pytest.raises(InputError, match="rate must be a float, not 'fast'"):
        plan_replay({"bag": str(bag), "rate": "fast"})


def test_nodes_restart_unless_they_are_done_refuse_their_input_or_keep_dying():
    assert [RestartPolicy("camera").restarts(s) for s in (0, 2, 1, -9, 143)] == [0, 0, 1, 1, 1]
    action = RestartPolicy("action")
    assert [action.restarts(0) for _ in range(6)] == [True] * 5 + [False]


def test_parameters_are_checked():
    assert SOURCE.checked(0) == "0"
    for value in ("openpose", 1.5):
        with pytest.raises(InputError, match=f"pose must be .*{value}"):
            POSE.checked(value)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "sets nothing"),
        ("a: [", "not YAML"),
        ("keypoints: {ros__parameters: {max_people: 2}}", "sets nothing"),
        ("skeleton_ar: {keypoints: {ros__parameters: {max_persons: 2}}}", "no 'max_persons'"),
        ("/**: {ros__parameters: {other: 1, max_people: 0}}", "from 1 to 16, not 0"),
    ],
)
def test_a_parameter_file_that_would_not_work_is_refused(tmp_path, text, cause):
    (tmp_path / "p.yaml").write_text(text)
    with pytest.raises(InputError, match=cause):
        plan_graph({"params_file": str(tmp_path / "p.yaml")})


def test_the_example_file_and_the_manual_list_every_parameter():
    example = yaml.safe_load((ROOT / "config/params.yaml").read_text())
    manual = (ROOT / "docs/ros.md").read_text()
    for node, parameters in PARAMETERS.items():
        defaults = {parameter.name: parameter.default for parameter in parameters}
        assert example[f"/**/{node}"]["ros__parameters"] == defaults
        assert all(f"`{name}`" in manual for name in defaults)


@pytest.mark.parametrize(
    ("environment", "expected"),
    [({}, "LOCALHOST"), ({"ROS_AUTOMATIC_DISCOVERY_RANGE": "OFF"}, "OFF")],
)
def test_discovery_stays_local_unless_the_user_chose(monkeypatch, environment, expected):
    monkeypatch.setattr(os, "environ", environment)
    keep_discovery_local()
    assert environment["ROS_AUTOMATIC_DISCOVERY_RANGE"] == expected


def test_a_users_own_dds_profile_is_left_alone(monkeypatch):
    for environment in ({}, own := {"FASTDDS_DEFAULT_PROFILES_FILE": "own.xml"}):
        monkeypatch.setattr(os, "environ", environment)
        announce_often()
        assert environment is own or all(Path(each).is_file() for each in environment.values())
        assert len(environment) == (1 if environment is own else 2)
