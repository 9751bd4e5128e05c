from xml.etree.ElementTree import fromstring

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from skeleton_ar.core.segment import Segment
from skeleton_ar.steps.plans.document import plan_yaml
from skeleton_ar.steps.plans.plan import Plan
from skeleton_ar.steps.plans.tree import plan_tree
from skeleton_ar.steps.renaming import renamed


def steps(labels, seconds=1):
    return [Segment(label, n * seconds, (n + 1) * seconds) for n, label in enumerate(labels)]


def plan(*orders):
    """The n-th demonstration's steps last n seconds."""
    return Plan.from_demonstrations({str(n): steps(each, n) for n, each in enumerate(orders, 1)})


def test_demonstrations_that_agree_give_their_steps_and_durations():
    assert yaml.safe_load(plan_yaml(plan("a", "a", "a"))) == {
        "demonstrations": 3,
        "steps": [
            {
                "step": "a",
                "seconds": 2,
                "shortest": 1,
                "longest": 3,
                "longest_pause": 0,
                "repeats": 1,
                "seen_in": 3,
            }
        ],
        "variants": [{"order": ["a"], "demonstrations": ["1", "2", "3"]}],
        "departures": {},
    }


@pytest.mark.parametrize(
    ("odd", "departure"),
    [
        ("acd", "skips b"),
        ("abxcd", "adds x after b"),
        ("xabcd", "adds x at the start"),
        ("axcd", "does x instead of b"),
        ("abbbcd", "does b 3×, not 1×"),
        ("abcbcd", "does b + c 2×, not 1×"),
    ],
)
def test_the_odd_one_out_is_named(odd, departure):
    assert plan(odd, "abcd", "abcd").departures == {"1": [departure]}


def test_the_tree_has_the_loops_and_alternatives():
    root = fromstring(plan_tree(plan("oabababc", "oabababx", "oababc")))
    assert root.get("BTCPP_format") == "4"
    shape = [(e.tag, e.get("name") or e.get("num_cycles"), len(e)) for e in root[0][0].iter()]
    assert shape == [
        ("Sequence", None, 3),
        ("Action", "o", 0),
        ("Repeat", "3", 1),
        ("Sequence", None, 2),
        ("Action", "a", 0),
        ("Action", "b", 0),
        ("Fallback", None, 2),
        ("Action", "c", 0),
        ("Action", "x", 0),
    ]


@pytest.mark.parametrize(
    ("slip", "departure"),
    [("obc", "skips a"), ("oababx", "does x instead of c"), ("oababo", "does o instead of c")],
)
def test_a_slip_is_a_departure_and_never_a_branch(slip, departure):
    found = plan(*["oababc"] * 5, slip)
    assert found.departures == {"6": [departure]}
    assert b"Fallback" not in plan_tree(found)


def test_an_unknown_movement_is_a_departure_and_never_a_step():
    found = plan(["a", "unknown", "b"], ["a", "unknown", "b"])
    assert [entry.body for entry in found.entries] == [("a",), ("b",)]
    assert found.departures["2"] == ["does something unknown at 2.0 s"]


@pytest.mark.parametrize(
    ("failing", "ticked", "status"),
    [("", "oababc", "SUCCESS"), ("c", "oababcx", "SUCCESS"), ("b", "oab", "FAILURE")],
)
def test_behavior_tree_cpp_ticks_the_tree(failing, ticked, status):
    engine = pytest.importorskip("behaviortreepy")
    factory, done = engine.BehaviorTreeFactory(), []

    def act(node):
        done.append(node.name())
        return engine.NodeStatus.FAILURE if done[-1] == failing else engine.NodeStatus.SUCCESS

    for label in "oabcx":
        factory.register_simple_action(f"Do{label.upper()}", act)
    xml = plan_tree(plan(*["oababc"] * 3, *["oababx"] * 2, "obc"))
    outcome = factory.create_tree_from_text(xml.decode()).tick_while_running()
    assert ("".join(done), outcome.name) == (ticked, status)


def test_any_label_stays_text_and_gets_an_id_of_its_own():
    labels = ["pick up", "pick-up", "<&>", "sleep", "yes"]
    root = fromstring(plan_tree(plan(labels)))
    assert [action.get("name") for action in root[0].iter("Action")] == labels
    assert [each.get("ID") for each in root[1]] == [
        "DoPickUp",
        "DoPickUp_2",
        "Do",
        "DoSleep",
        "DoYes",
    ]
    assert [each["step"] for each in yaml.safe_load(plan_yaml(plan(labels)))["steps"]] == labels


@given(st.lists(st.text("abc", max_size=9), min_size=1, max_size=5).filter(any))
def test_any_demonstrations_give_a_plan_that_accounts_for_each(orders):
    document = yaml.safe_load(plan_yaml(plan(*orders)))
    assert document["demonstrations"] == len(orders)
    assert all(step["seen_in"] for step in document["steps"])
    followers = {order for n, order in enumerate(orders, 1) if str(n) not in document["departures"]}
    assert len(followers) <= 1


def test_steps_merge_when_renamed_alike_but_repeats_stay():
    names = {"a": "x", "b": "x", "d": "background"}
    assert renamed(steps("abccd"), names) == (Segment("x", 0, 2), *steps("abccd")[2:4])
