"""Chooses the event thresholds on held-out takes."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from tqdm import tqdm

from skeleton_ar.core.thresholds import Thresholds
from skeleton_ar.data.take import Take
from skeleton_ar.evaluation.metrics import Matches, match_segments
from skeleton_ar.learning.review import Comparison
from skeleton_ar.learning.team import Team
from skeleton_ar.online.recognizer import Moment, Recognizer

# Each threshold's candidates, and the points of F-score that a unit of change must earn.
# A few takes can't tell near thresholds apart, so the default is left only for a clear gain.
_CANDIDATES = {
    "start_score": ((0.4, 0.55, 0.7, 0.85), 10),
    "confirm_seconds": ((0.1, 0.2, 0.4, 0.6), 5),
    "video_weight": ((0.2, 0.35, 0.5), 10),
    "late_seconds": ((0.0, 0.25, 0.5), 5),
}
_MIN_IOU = 0.1
# A robot acts on these events, so a false one counts for more than a missed one.
_BETA = 0.7


def calibrate(
    recognizer: Recognizer, takes: Sequence[Take], team: Team
) -> tuple[Thresholds, list[Comparison]]:
    """The best thresholds, and what they find in these takes."""
    default = recognizer.manifest.thresholds

    def examine(share: Sequence[Take]) -> list[list[Moment]]:
        progress = tqdm(share, "Choosing thresholds", mininterval=2, disable=not team.leads)
        return [list(recognizer.moments(take.replay())) for take in progress]

    moments = team.share_out(examine, takes)

    def find(thresholds: Thresholds) -> list[Comparison]:
        decoded = (recognizer.decode(each, thresholds) for each in moments)
        found = ([event.to_segment() for event in events] for events in decoded)
        return list(zip((take.segments for take in takes), found, strict=True))

    def merit(thresholds: Thresholds) -> float:
        departure = sum(
            price * abs(getattr(thresholds, name) - getattr(default, name))
            for name, (_, price) in _CANDIDATES.items()
        )
        return total_matches(find(thresholds)).f_score(_BETA) - departure

    varied = {name: values for name, (values, _) in _CANDIDATES.items()}
    if "action" not in recognizer.manifest.parts:
        del varied["video_weight"]
    grid = itertools.product(*varied.values())
    best = max(
        (replace(default, **dict(zip(varied, each, strict=True))) for each in grid), key=merit
    )
    delays = [
        segment.start - true.start
        for truth, found in find(replace(best, lead_seconds=0))
        for true, segment in itertools.product(truth, found)
        if true.label == segment.label and true.start <= segment.start <= true.end
    ]
    if delays:
        lead = min(median(delays), recognizer.manifest.window.seconds)
        best = replace(best, lead_seconds=round(lead, 2))
    return best, find(best)


def total_matches(comparisons: Sequence[Comparison]) -> Matches:
    return sum((match_segments(*pair, _MIN_IOU) for pair in comparisons), Matches())
