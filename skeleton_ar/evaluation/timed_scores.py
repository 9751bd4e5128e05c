"""Sums up how well timed segments were found in several recordings."""

from collections.abc import Iterable, Sequence
from statistics import fmean

from skeleton_ar.core.arrays import Floats
from skeleton_ar.core.segment import Segment
from skeleton_ar.evaluation.metrics import Matches, edit_score, frame_accuracy, match_segments

_OVERLAPS = (10, 25, 50)
TIMED_KEYS = ("accuracy", "edit", *(f"f1@{overlap}" for overlap in _OVERLAPS))


def timed_scores(
    recordings: Iterable[tuple[Sequence[Segment], Sequence[Segment], Floats]],
) -> dict[str, float]:
    """From each recording's true segments, those found, and its frames' times."""
    accuracies, edits, matches = [], [], dict.fromkeys(_OVERLAPS, Matches())
    for truth, found, times in recordings:
        accuracies.append(frame_accuracy(truth, found, times.tolist()))
        edits.append(edit_score(truth, found))
        for overlap in _OVERLAPS:
            matches[overlap] += match_segments(truth, found, overlap / 100)
    scores = fmean(accuracies), fmean(edits), *(each.f_score() for each in matches.values())
    return dict(zip(TIMED_KEYS, scores, strict=True))
