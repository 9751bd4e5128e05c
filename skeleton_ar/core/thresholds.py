"""How class probabilities become events."""

from dataclasses import dataclass
from typing import Annotated

from skeleton_ar.core.schema import Seconds, Share, Within


@dataclass(frozen=True)
class Thresholds:
    video_weight: Share = 0.35  # the skeleton's logits get the rest
    # Logits that an action loses for each unit of cost against its examples, if it has any.
    match_weight: Annotated[float, Within(0, 1000)] = 100
    start_score: Share = 0.7
    keep_score: Share = 0.3
    confirm_seconds: Seconds = 0.2  # how long `start_score` must hold
    release_seconds: Seconds = 0.25  # how long the score must stay under `keep_score`
    lead_seconds: Seconds = 0.6  # how long an action has usually gone on when first seen
    # An action that never held `start_score` is reported at its end, if its probability adds up
    # to this over time. 0 reports none.
    late_seconds: Seconds = 0.5
