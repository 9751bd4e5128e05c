from itertools import permutations

import pytest

from skeleton_ar.core.errors import InputError
from skeleton_ar.core.event import Event
from skeleton_ar.core.segment import Segment
from skeleton_ar.core.time.stamps import to_stamp
from skeleton_ar.steps.plans.document import plan_yaml
from skeleton_ar.steps.plans.follower import PlanFollower
from skeleton_ar.steps.plans.plan import Plan
from skeleton_ar.steps.plans.script import read_script

LABELS = tuple("abcdx")


@pytest.fixture
def script(tmp_path):
    def read(*orders):
        shown = {
            str(n): [Segment(label, t, t + 1) for t, label in enumerate(order)]
            for n, order in enumerate(orders)
        }
        (tmp_path / "plan.yaml").write_bytes(plan_yaml(Plan.from_demonstrations(shown)))
        return read_script(tmp_path / "plan.yaml", LABELS)

    return read


def followed(script, done, tracks=None):
    """A step a second, and a dot for a second without one."""
    follower, messages = PlanFollower(script), []
    for second, (label, track) in enumerate(zip(done, tracks or [1] * len(done), strict=True)):
        now = to_stamp(second)
        events = [Event(second, track, label, now, now, 1, (), now)] * (label != ".")
        messages += follower.update(now, events, [track])
    return messages + follower.finish(now)


def flags(messages):
    return [f"{each['progress']} {each['step']}" for each in messages if each["progress"] != "at"]


def test_it_says_where_a_person_is_and_what_comes_next(script):
    said = [
        (m["progress"], m["step"], m["number"], m["next"]) for m in followed(script("abc"), "abc")
    ]
    assert said == [("at", "a", 1, "b"), ("at", "b", 2, "c"), ("at", "c", 3, None)]


@pytest.mark.parametrize(
    ("shown", "done", "expected"),
    [
        (["abcd"], "acd", ["skipped b"]),
        (["abcd"], "bcd", ["skipped a"]),
        (["abcd"], "abbcd", ["repeated b"]),
        (["abcd"], "abcbd", ["repeated b"]),
        (["abcd"], "acbd", ["skipped b", "unexpected b"]),
        (["abcd"], "ab......cd", ["overdue c"]),
        (["abcd"], "abc", ["unfinished d"]),
        (["abcd"], "abcd......abcd", []),
        (["abcd"], "abxcd", []),
        (["abcd", "abcd", "acd"], "acd", []),
        (["abcd", "abcd", "axcd", "axcd"], "axcd", []),
        (["abcbcd"], "abcbcd", []),
        (["abcbcd"], "abcd", ["skipped b", "skipped c"]),
    ],
)
def test_departures_are_flagged_once(script, shown, done, expected):
    assert flags(followed(script(*shown), done)) == expected


def test_a_step_that_is_done_once_in_any_order_is_never_repeated(script):
    for steps in script("abcd"), script("abcd", "abcd", "acd"):
        for order in permutations("abcd"):
            assert not any(flag.startswith("repeated") for flag in flags(followed(steps, order)))


def test_a_skip_is_flagged_as_the_next_step_begins(script):
    skipped = followed(script("abcd"), "acd")[1]
    assert (skipped["progress"], skipped["stamp"], skipped["next"]) == ("skipped", 1, "d")


def test_two_people_are_followed_apart_and_one_who_comes_back_goes_on(script):
    assert flags(followed(script("abc"), "aabbcc", [1, 2] * 3)) == []
    assert flags(followed(script("abc"), "ab...c", [1, 1, 2, 2, 2, 2])) == []


@pytest.mark.parametrize(
    "text",
    [
        "steps: [a, b]",
        "\ufeffSteps:\r\n- Step: A\r\n- {step: ' b', seconds: 2}\r\n",
        "steps: [{loop: [a, b]}]",
    ],
)
def test_a_plan_may_be_typed_by_hand(tmp_path, text):
    (tmp_path / "plan.yaml").write_bytes(text.encode())
    assert [each.labels for each in read_script(tmp_path / "plan.yaml", LABELS)] == [("a",), ("b",)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "has no steps"),
        ("steps: [a", "is no YAML"),
        ("steps: [z]", "doesn't know 'z'"),
        ("steps: [yes]", "quote it"),
        ("steps: [{step: a, repeats: 99999}]", "repeats must be from 1"),
        ("steps: [{step: a, longest: soon}]", "longest must be a number"),
    ],
)
def test_a_bad_plan_is_refused_with_the_cause(tmp_path, text, cause):
    (tmp_path / "plan.yaml").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_script(tmp_path / "plan.yaml", LABELS)
