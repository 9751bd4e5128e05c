"""Joins what the skeleton and the video say about a person."""

from dataclasses import dataclass

import numpy as np

from skeleton_ar.core.arrays import Floats, softmax
from skeleton_ar.core.keyframes import Keyframes

_CERTAIN = 0.95


def needs_video(keyframes: Keyframes) -> bool:
    """Where the skeleton is sure that nothing happens, the costly video network is skipped."""
    return bool(softmax(keyframes.logits)[0] < _CERTAIN)


def is_settled(keyframes: Keyframes, video_logits: Floats) -> bool:
    """Whether the skeleton is sure of the action that the video network names."""
    return bool(softmax(keyframes.logits)[video_logits.argmax()] >= _CERTAIN)


def with_taught(logits: Floats, log_odds: Floats) -> Floats:
    """The networks' logits, and then those of taught actions with these odds against them all."""
    return np.concatenate([logits, log_odds + _total(logits)], axis=-1)


def _total(logits: Floats) -> Floats:
    return np.logaddexp.reduce(logits, axis=-1, keepdims=True)


@dataclass(frozen=True)
class Prediction:
    track: int
    box: Floats
    probabilities: Floats  # per class; the first is background
    lead_seconds: float = 0.0  # where it is known how long the action has gone on


@dataclass(frozen=True)
class Evidence:
    keyframes: Keyframes
    video_logits: Floats | None

    def fused(self, video_weight: float) -> Prediction:
        logits = self.keyframes.logits
        if self.video_logits is not None and needs_video(self.keyframes):
            trained, taught = np.split(logits, [len(self.video_logits)])
            mixed = (1 - video_weight) * trained + video_weight * self.video_logits
            logits = with_taught(mixed, taught - _total(trained))
        seen = self.keyframes
        return Prediction(seen.track, seen.box, softmax(logits), seen.lead_seconds)
