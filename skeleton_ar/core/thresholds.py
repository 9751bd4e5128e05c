"""How class probabilities become events."""

from dataclasses import dataclass

from skeleton_ar.core.errors import InputError

_MAX_SECONDS = 60


@dataclass(frozen=True)
class Thresholds:
    video_weight: float = 0.35  # the skeleton's logits get the rest
    start_score: float = 0.7
    keep_score: float = 0.3
    confirm_seconds: float = 0.2  # how long `start_score` must hold
    release_seconds: float = 0.25  # how long the score must stay under `keep_score`
    lead_seconds: float = 0.6  # how long an action has usually gone on when first seen
    # An action that never held `start_score` is reported at its end, if its probability adds up
    # to this over time. 0 reports none.
    late_seconds: float = 0.5

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            limit = self.limit(name)
            if not isinstance(value, int | float) or not 0 <= value <= limit:
                raise InputError(f"{name} must be a number from 0 to {limit}, not {value!r}")

    @staticmethod
    def limit(name: str) -> float:
        return _MAX_SECONDS if name.endswith("seconds") else 1
