import pytest

from skeleton_ar.core.errors import InputError
from skeleton_ar.pipeline.announcing import Announcing

KNOWN = ("wave", "go away", "yes, please")


@pytest.mark.parametrize(
    "text",
    [
        "wave,go away",
        " Wave ; GO AWAY, ",
        "[wave, go away]",
        '["wave", "go away"]',
        "['wave', 'go away']",
    ],
)
def test_labels_are_read_as_they_are_typed(text):
    assert Announcing.parsed(text, "", KNOWN).labels == {"wave", "go away"}


@pytest.mark.parametrize("text", ["wave=0.9", "Wave = .9", "wave: 0.9", '["wave=0.9"]'])
def test_so_are_scores(text):
    assert Announcing.parsed("", text, KNOWN) == Announcing(None, {"wave": 0.9})


def test_a_list_lets_a_label_hold_a_comma():
    assert Announcing.parsed('["yes, please"]', "", KNOWN).labels == {"yes, please"}


@pytest.mark.parametrize(
    ("scores", "cause"),
    [
        ("wave=90", "up to 1"),
        ("wave=0,9", "up to 1"),
        ("0.9", "a label and"),
        ("jump=0.5", "doesn't know"),
    ],
)
def test_a_score_that_cannot_be_meant_is_refused(scores, cause):
    with pytest.raises(InputError, match=cause):
        Announcing.parsed("", scores, KNOWN)
