"""Data sets, checked whole before any long work."""

from __future__ import annotations

import itertools
import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from tqdm import tqdm

from skeleton_ar.core.errors import InputError, about
from skeleton_ar.core.joints import JointLayout
from skeleton_ar.core.mounting import Mounting
from skeleton_ar.core.segment import BACKGROUND, IGNORE, Segment
from skeleton_ar.core.time.stamps import SECOND
from skeleton_ar.datasets.cache import ExtractionCache
from skeleton_ar.datasets.demonstration import Demonstration
from skeleton_ar.datasets.take import Take, locate_action
from skeleton_ar.datasets.tracked_recording import TrackedRecording
from skeleton_ar.io.bags.paths import is_bag
from skeleton_ar.io.labels.sources import labelled_rows, recording_rows
from skeleton_ar.io.labels.table import LabelRow
from skeleton_ar.io.recording import Recording

# Rows by recording, topic and track.
_Groups = dict[tuple[Path, str, int | None], list[LabelRow]]
_MIN_FRAMES = 3

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Example:
    """One person in one recording: a clip with a label, or else timed segments."""

    where: str  # its first row, for messages
    recording: Recording
    subject: str
    track: int | None
    label: str | None
    segments: tuple[Segment, ...]

    @property
    def only_ignores(self) -> bool:
        return {segment.label for segment in self.segments} == {IGNORE}

    def check_length(self, seconds: float) -> None:
        if late := [segment for segment in self.segments if segment.start > seconds]:
            raise InputError(
                f"{self.recording}: lasts {seconds:.1f} s, but {late[0].label!r} is said to "
                f"start at {late[0].start}; times are in seconds from the first frame"
            )


@dataclass(frozen=True)
class Dataset:
    examples: tuple[Example, ...]
    actions: tuple[str, ...]

    @classmethod
    def read(cls, path: Path, *, topic: str = "", mounting: Mounting = Mounting()) -> Dataset:
        return cls.from_rows(labelled_rows(path), topic=topic).mounted(mounting).checked()

    @classmethod
    def unlabelled(
        cls, paths: Iterable[Path], *, topic: str = "", mounting: Mounting = Mounting()
    ) -> Dataset:
        """From recordings, folders of them, and label tables, whose labels are left aside."""
        rows = (row for path in paths for row in recording_rows(path))
        plain = [replace(row, label=BACKGROUND, span=None) for row in rows]
        return cls.from_rows(plain, topic=topic).mounted(mounting).checked()

    @classmethod
    def from_rows(
        cls,
        rows: list[LabelRow],
        *,
        spellings: Iterable[str] = (),
        topic: str = "",
        may_overlap: bool = False,
    ) -> Dataset:
        """Labels that differ only in case are one, spelt as in `spellings` or as first seen.

        `topic` is for the bags whose rows name none.
        """
        spelling = {label.casefold(): label for label in (*spellings, BACKGROUND, IGNORE)}
        groups: _Groups = defaultdict(list)
        for row in rows:
            label = spelling.setdefault(row.label.casefold(), row.label)
            if label != IGNORE or row.span:
                usual = topic if topic and is_bag(row.recording) else ""
                own = replace(row, label=label, topic=row.topic or usual)
                groups[row.recording.resolve(), own.topic, row.track].append(own)
        if not groups:
            raise InputError(f"{rows[0].where}: everything is labelled {IGNORE}")
        _share_ignored_time(groups)
        labels = {row.label for group in groups.values() for row in group} - {BACKGROUND, IGNORE}
        examples = tuple(_example(each, may_overlap) for each in groups.values())
        return cls(examples, tuple(sorted(labels)))

    def mounted(self, mounting: Mounting) -> Dataset:
        """The same, as filmed by a camera that is mounted so."""
        turned = (
            replace(e, recording=replace(e.recording, mounting=mounting)) for e in self.examples
        )
        return replace(self, examples=tuple(turned))

    def checked(self) -> Dataset:
        """The same, once every recording has proved readable."""
        _ = self.layout
        return self

    @cached_property
    def layout(self) -> JointLayout:
        """The joints that all its recordings share, and hands if any has them."""
        shared = None
        for example in self.examples:
            with about(example.where):
                layout = example.recording.layout()
            with about(example.recording):
                (shared := shared or layout).require(layout, f"{self.examples[0].recording} has")
            shared = layout if layout.has_hands else shared
        assert shared is not None
        return shared

    @property
    def action_count(self) -> int:
        """How many times any action is shown."""
        labels = (
            label for e in self.examples for label in (e.label, *(s.label for s in e.segments))
        )
        return sum(label in self.actions for label in labels)

    @property
    def filmed(self) -> list[bool]:
        """For each example, whether it has pictures."""
        return [example.recording.filmed for example in self.examples]

    def timed(self) -> Dataset:
        """What a segmenter learns from. It follows one person, so recordings of several are out."""
        people = defaultdict(list)
        for example in self.examples:
            people[example.recording.resolved()].append(example)
        # Ignoring somebody else doesn't make them a second performer.
        performers = ([e for e in each if not e.only_ignores] or each for each in people.values())
        timed = [first for first, *others in performers if first.label is None and not others]
        has_steps = any(each.segments and not each.only_ignores for each in timed)
        return replace(self, examples=tuple(timed) if has_steps else ())

    def tracked(
        self, cache: ExtractionCache, doing: str
    ) -> Iterator[tuple[Example, TrackedRecording]]:
        cache.prepare([example.recording for example in self.examples])
        for example in tqdm(self.examples, doing, unit="take", delay=1, mininterval=1):
            tracked = cache.tracked(example.recording)
            example.check_length(tracked.stamps[-1] / SECOND)
            yield example, tracked

    def takes(self, cache: ExtractionCache) -> list[Take]:
        takes = []
        for example, tracked in self.tracked(cache, "Reading"):
            take = Take.of(tracked, example.subject, example.track)
            if take is None or len(take.poses) < _MIN_FRAMES:
                who = "nobody" if example.track is None else f"no track {example.track}"
                _log.warning("%s: left out, since %s is seen in it", example.recording, who)
                continue
            label = example.label
            segments = locate_action(take.poses, label) if label else example.segments
            takes.append(replace(take, segments=segments, name=str(example.recording)))
        unseen = set(self.actions) - {each.label for take in takes for each in take.segments}
        if unseen or not takes:
            raise InputError(f"nobody is seen in any recording of {sorted(unseen) or 'them'}")
        return takes

    def demonstrations(self, cache: ExtractionCache) -> list[Demonstration]:
        cache.prepare([example.recording for example in self.examples])
        found = [
            replace(cache.demonstration(e.recording), segments=e.segments) for e in self.examples
        ]
        for example, demonstration in zip(self.examples, found, strict=True):
            example.check_length(demonstration.poses.times[-1] + 0.1)
        return found


def _share_ignored_time(groups: _Groups) -> None:
    """Beside rows that name tracks, `ignore` rows that name none are for all those tracks."""
    shared = set()
    for (path, topic, track), rows in groups.items():
        general = groups.get(key := (path, topic, None), [])
        if track is not None and {row.label for row in general} == {IGNORE}:
            rows += [replace(row, track=track) for row in general]
            shared.add(key)
    for key in shared:
        del groups[key]


def _example(rows: list[LabelRow], may_overlap: bool) -> Example:
    first = next((row for row in rows if row.label != IGNORE), rows[0])
    subject = first.subject or rows[0].subject
    whose = first.where, Recording(first.recording, first.topic), subject, first.track
    if all(row.span is None and row.label == first.label for row in rows):
        return Example(*whose, first.label, ())
    timed: dict[Segment, str] = {}
    for row in rows:
        if row.span is None:
            raise InputError(
                f"{row.where}: needs a start and an end, as its recording has other rows"
            )
        if row.label != BACKGROUND:
            timed[Segment(row.label, *row.span)] = row.where
    segments = sorted(timed, key=lambda segment: segment.start)
    for earlier, later in itertools.pairwise(segments):
        if earlier.overlap(later) and not may_overlap:
            raise InputError(f"{timed[later]}: overlaps {timed[earlier]}")
    return Example(*whose, None, tuple(segments))
