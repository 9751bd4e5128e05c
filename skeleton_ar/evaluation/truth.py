"""What a model is scored against: labels, or the events in a bag."""

from dataclasses import dataclass, replace
from pathlib import Path

from skeleton_ar.core.errors import InputError
from skeleton_ar.core.segment import BACKGROUND, IGNORE
from skeleton_ar.datasets.dataset import Dataset
from skeleton_ar.io.bags.paths import is_bag
from skeleton_ar.io.labels.sources import labelled_rows
from skeleton_ar.io.labels.table import LabelRow, timed_rows
from skeleton_ar.io.recording import Recording


@dataclass(frozen=True)
class Truth:
    rows: list[LabelRow]
    by_model: bool = False
    # A bag's events may overlap, since several people may act at once.
    from_events: bool = False

    def knowing(self, labels: tuple[str, ...]) -> "Truth":
        """With every other action as background."""
        known = {label.casefold() for label in (*labels, IGNORE)}
        rows = [
            r if r.label.casefold() in known else replace(r, label=BACKGROUND) for r in self.rows
        ]
        return replace(self, rows=rows)

    def dataset(self, labels: tuple[str, ...], topic: str) -> Dataset:
        loosely = self.from_events
        return Dataset.from_rows(self.rows, spellings=labels, topic=topic, may_overlap=loosely)


def read_truth(path: Path, topic: str, events_topic: str) -> Truth:
    if not is_bag(path):
        return Truth(labelled_rows(path))
    from skeleton_ar.io.bags.events import read_run

    run = read_run(recording := Recording(path, topic), events_topic)
    segments = [event.to_segment() for event in run.events if event.label != BACKGROUND]
    if any(each.end < 0 or each.duration < 0 for each in segments):
        raise InputError(f"{path}: its events must be timed in ROS time, as its images are")
    return Truth(timed_rows(recording, segments), run.by_model, from_events=True)
