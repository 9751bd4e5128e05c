import json

import pytest

from skeleton_ar.core.segment import Segment
from skeleton_ar.evaluation.metrics import Matches, edit_score, frame_accuracy, match_segments


def test_nothing_to_find_and_nothing_found_is_perfect():
    assert match_segments([], [], 0.25).f_score() == edit_score([], []) == 100


def test_a_repeat_and_a_wrong_label_are_false_events():
    truth = [Segment("a", 0, 4), Segment("b", 5, 6)]
    found = [Segment("a", 0, 2), Segment("a", 2, 4), Segment("a", 5, 6)]
    assert match_segments(truth, found, 0.25) == Matches(found=1, false=2, missed=1)


def test_ignored_time_is_not_scored():
    truth, found = [Segment("ignore", 0, 2)], [Segment("a", 0, 2)]
    assert match_segments(truth, found, 0.25) == Matches()
    assert frame_accuracy(truth, found, [0, 1, 2, 3]) == 100


def segments(runs):
    start = 0
    for label, frames in runs:
        if label:
            yield Segment(str(label), start, start + frames)
        start += frames


def test_scores_match_the_reference_code(data):
    for row in map(json.loads, (data / "segment-metrics.jsonl").read_text().splitlines()):
        truth, found = list(segments(row["truth"])), list(segments(row["prediction"]))
        times = range(sum(frames for _, frames in row["truth"]))
        assert frame_accuracy(truth, found, times) == pytest.approx(row["accuracy"])
        assert edit_score(truth, found) == pytest.approx(row["edit"])
        for overlap in (10, 25, 50):
            score = match_segments(truth, found, overlap / 100).f_score()
            assert score == pytest.approx(row[f"f1@{overlap}"])
