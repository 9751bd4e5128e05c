"""Data sets: a folder per label, or a label table. Checked whole before any long work."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from tqdm import tqdm

from skeleton_ar.core.errors import InputError
from skeleton_ar.core.segment import BACKGROUND, IGNORE, Segment
from skeleton_ar.core.stamps import SECOND
from skeleton_ar.data.footage import Footage, FootageCache
from skeleton_ar.io.label_table import LabelRow, read_label_table
from skeleton_ar.io.video import VIDEO_SUFFIXES, video_seconds

_TABLE_SUFFIXES = (".csv", ".tsv", ".txt")


@dataclass(frozen=True)
class Example:
    """One person in one recording: a clip with a label, or else timed segments."""

    recording: Path
    subject: str
    track: int | None
    label: str | None
    segments: tuple[Segment, ...]


@dataclass(frozen=True)
class Dataset:
    examples: tuple[Example, ...]
    actions: tuple[str, ...]

    @classmethod
    def read(cls, path: Path, *, spellings: Iterable[str] = ()) -> Dataset:
        """Labels that differ only in case are one, spelt as in `spellings` or as first seen."""
        if not path.exists():
            raise InputError(f"{path}: no such folder or label table")
        rows = _folder_rows(path) if path.is_dir() else read_label_table(path)
        spelling = {label.casefold(): label for label in (*spellings, BACKGROUND, IGNORE)}
        groups = defaultdict(list)
        for row in rows:
            label = spelling.setdefault(row.label.casefold(), row.label)
            if label != IGNORE or row.span:
                groups[row.recording.resolve(), row.track].append(replace(row, label=label))
        if not groups:
            raise InputError(f"{path}: everything in it is labelled {IGNORE}")
        labels = {row.label for group in groups.values() for row in group} - {BACKGROUND, IGNORE}
        return cls(tuple(map(_example, groups.values())), tuple(sorted(labels)))

    @classmethod
    def unlabelled(cls, paths: Iterable[Path]) -> Dataset:
        """From videos, folders of them, and label tables, whose labels are left aside."""
        rows = {
            (row.recording.resolve(), row.track): replace(row, label=BACKGROUND, span=None)
            for path in paths
            for row in _recording_rows(path)
        }
        return cls(tuple(_example([row]) for row in rows.values()), ())

    def footage(self, cache: FootageCache, activity: str) -> Iterator[tuple[Example, Footage]]:
        for example in tqdm(self.examples, activity, unit="video", mininterval=1):
            footage = cache.load(example.recording)
            seconds = footage.stamps[-1] / SECOND
            if late := [segment for segment in example.segments if segment.start > seconds]:
                raise InputError(
                    f"{example.recording}: lasts {seconds:.1f} s, but {late[0].label!r} is said to "
                    f"start at {late[0].start}; times are in seconds from the first frame"
                )
            yield example, footage


def _videos_in(folder: Path, pattern: str) -> list[Path]:
    return [
        video
        for video in sorted(folder.glob(pattern))
        if video.suffix.lower() in VIDEO_SUFFIXES
        and not any(part.startswith(".") for part in video.relative_to(folder).parts)
    ]


def _recording_rows(path: Path) -> list[LabelRow]:
    if path.suffix.lower() in _TABLE_SUFFIXES and path.is_file():
        return read_label_table(path)
    if not (videos := _videos_in(path, "**/*") if path.is_dir() else [path]):
        raise InputError(f"{path}: has no videos")
    return [LabelRow("", video, BACKGROUND) for video in videos]


def _folder_rows(folder: Path) -> list[LabelRow]:
    rows = [
        LabelRow(str(folder), video, video.relative_to(folder).parts[0])
        for video in _videos_in(folder, "*/**/*")
    ]
    if not rows:
        raise InputError(f"{folder}: has no videos in folders named after their labels")
    return rows


def _example(rows: list[LabelRow]) -> Example:
    first = rows[0]
    try:
        video_seconds(first.recording)
    except InputError as error:
        raise InputError(f"{first.where}: {error}" if first.where else error) from None
    if all(row.span is None and row.label == first.label for row in rows):
        return Example(first.recording, first.subject, first.track, first.label, ())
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
        if earlier.overlap(later):
            raise InputError(f"{timed[later]}: overlaps {timed[earlier]}")
    return Example(first.recording, first.subject, first.track, None, tuple(segments))
