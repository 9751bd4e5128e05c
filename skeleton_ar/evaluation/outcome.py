"""What was found in one recording, beside what is true of it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from skeleton_ar.core.arrays import Floats
from skeleton_ar.core.event import Event
from skeleton_ar.core.segment import BACKGROUND, Segment
from skeleton_ar.core.thresholds import Thresholds
from skeleton_ar.core.time.stamps import Stamp
from skeleton_ar.datasets.dataset import Example

if TYPE_CHECKING:
    from skeleton_ar.io.bags.events import NodeStatistics


@dataclass(frozen=True)
class Outcome:
    example: Example
    times: Floats  # of its frames
    found: Sequence[Segment]
    events: Sequence[Event] = ()  # the same, where they were found online
    keyframes: Sequence[tuple[Stamp, Sequence[Stamp]]] = ()  # each window's end, and its choice
    forced: Sequence[str] = ()  # a clip's likeliest action: fused, by skeleton, and by video
    stages: Mapping[str, NodeStatistics] = field(default_factory=dict)
    by_thresholds: Mapping[Thresholds, Sequence[Event]] = field(default_factory=dict)

    @property
    def truth(self) -> Sequence[Segment]:
        """A clip's label spans all of it."""
        if (label := self.example.label) in (None, BACKGROUND):
            return self.example.segments
        return [Segment(str(label), 0, float(self.times[-1]))]


def announced_label(events: Sequence[Event]) -> str:
    """The label of a clip's strongest event."""
    strongest = max(events, key=lambda event: event.score, default=None)
    return strongest.label if strongest else BACKGROUND
