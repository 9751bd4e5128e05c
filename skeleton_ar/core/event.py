"""The start or the end of one person's action."""

from dataclasses import dataclass
from typing import Any, Literal

from skeleton_ar.core.placement import Whereabouts
from skeleton_ar.core.segment import Segment
from skeleton_ar.core.time.stamps import SECOND, Stamp

EndReason = Literal[
    "finished", "person_lost", "input_ended", "paused", "restarted", "model_changed"
]

_LEAST_PIXELS = 20


@dataclass(frozen=True)
class Event:
    id: int
    track: int
    label: str
    start: Stamp
    end: Stamp  # while the action goes on, the last moment that it was seen
    score: float
    box: tuple[float, ...]  # left, top, right, bottom, in pixels
    announced: Stamp  # the frame that made it certain
    closed: Stamp | None = None  # the frame that showed it to be over
    reason: EndReason | None = None
    whereabouts: Whereabouts = Whereabouts()  # when last seen acting
    direction: tuple[float, ...] | None = None  # of a point, where it was last held

    @property
    def ended(self) -> bool:
        return self.reason is not None

    def to_segment(self) -> Segment:
        return Segment(self.label, self.start / SECOND, self.end / SECOND)

    def to_dict(self) -> dict[str, Any]:
        # Whole pixels are enough, but a skeleton file may be in metres.
        decimals = None if max(map(abs, self.box)) > _LEAST_PIXELS else 3
        return {
            "id": self.id,
            "track": self.track,
            "label": self.label,
            "start": round(self.start / SECOND, 3),
            "end": round(self.end / SECOND, 3) if self.ended else None,
            "score": round(self.score, 3),
            "box": [round(edge, decimals) for edge in self.box],
            **self.whereabouts.to_dict(),
            **(
                {"direction": [round(each, 3) for each in self.direction]} if self.direction else {}
            ),
            "reason": self.reason,
        }

    def to_message(self) -> dict[str, Any]:
        """For those who hear of both its start and its end."""
        stamp = self.announced if self.closed is None else self.closed
        phase = "end" if self.ended else "start"
        return self.to_dict() | {"phase": phase, "stamp": round(stamp / SECOND, 3)}
