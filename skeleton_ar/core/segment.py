"""A labelled stretch of a recording."""

from dataclasses import dataclass

# Class 0 of every model, and the label of time in which no action takes place.
BACKGROUND = "background"
# Time with this label is neither learned nor scored.
IGNORE = "ignore"
UNLABELLED = -1  # its class
# What `segment` calls a movement that is like none of a model's steps.
UNKNOWN = "unknown"


@dataclass(frozen=True)
class Segment:
    label: str
    start: float  # seconds from the first frame
    end: float

    @property
    def duration(self) -> float:
        return self.end - self.start

    def overlap(self, other: "Segment") -> float:
        return max(0.0, min(self.end, other.end) - max(self.start, other.start))

    def iou(self, other: "Segment") -> float:
        shared = self.overlap(other)
        return shared / (self.duration + other.duration - shared) if shared else 0.0
