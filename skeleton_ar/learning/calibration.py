"""Chooses the event thresholds on held-out takes."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from tqdm import tqdm

from skeleton_ar.core.segment import Segment
from skeleton_ar.data.take import Take
from skeleton_ar.evaluation.metrics import Matches, match_segments
from skeleton_ar.models.manifest import Thresholds
from skeleton_ar.online.event_decoder import EventDecoder
from skeleton_ar.online.recognizer import Recognizer

# Held-out takes share the training room, where scores run high: stricter would fail elsewhere.
_START_SCORES = (0.4, 0.5, 0.6, 0.7, 0.8)
_CONFIRM_SECONDS = (0.1, 0.2, 0.3, 0.4)
_MIN_IOU = 0.1
# A robot acts on these events, so a false one counts for more than a missed one.
_BETA = 0.7


def calibrate(recognizer: Recognizer, takes: Sequence[Take]) -> tuple[Thresholds, Matches]:
    """The best thresholds, and what they find in these takes."""
    labels, default = recognizer.manifest.labels, recognizer.manifest.thresholds
    progress = tqdm(takes, "Choosing thresholds", unit="take", mininterval=2)
    predictions = [list(recognizer.predictions(take.replay())) for take in progress]

    def find(thresholds: Thresholds) -> list[tuple[Sequence[Segment], list[Segment]]]:
        decoded = (EventDecoder(labels, thresholds).decode(each) for each in predictions)
        found = ([event.to_segment() for event in events if event.ended] for events in decoded)
        return list(zip((take.segments for take in takes), found, strict=True))

    def matches(thresholds: Thresholds) -> Matches:
        return sum((match_segments(*pair, _MIN_IOU) for pair in find(thresholds)), Matches())

    def merit(thresholds: Thresholds) -> float:
        # A few takes can't tell near thresholds apart: leave the default only for a clear gain.
        departure = abs(thresholds.start_score - default.start_score)
        departure += abs(thresholds.confirm_seconds - default.confirm_seconds)
        return matches(thresholds).f_score(_BETA) - 10 * departure

    grid = itertools.product(_START_SCORES, _CONFIRM_SECONDS)
    best = max((replace(default, start_score=s, confirm_seconds=c) for s, c in grid), key=merit)
    delays = [
        segment.start - true.start
        for truth, found in find(replace(best, lead_seconds=0))
        for true, segment in itertools.product(truth, found)
        if true.label == segment.label and true.start <= segment.start <= true.end
    ]
    if delays:
        best = replace(
            best, lead_seconds=round(min(median(delays), recognizer.manifest.window.seconds), 2)
        )
    return best, matches(best)
