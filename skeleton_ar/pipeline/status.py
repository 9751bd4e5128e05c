"""What the decoder makes of everybody just now, for those who show it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from skeleton_ar.core.event import Event
from skeleton_ar.perception.position.pointing import PicturedPoint


@dataclass(frozen=True)
class Status:
    start_scores: Mapping[str, float] = field(default_factory=dict)  # of the announced actions
    probabilities: Mapping[int, Mapping[str, float]] = field(default_factory=dict)  # by track
    ongoing: Mapping[int, Event] = field(default_factory=dict)  # by track
    recent: Sequence[Event] = ()  # that have started, the newest last
    points: Mapping[int, PicturedPoint] = field(default_factory=dict)
