"""Joins a skeleton data set's clips into demonstrations of short steps, in random order."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.random import Generator

from skeleton_ar.core.poses import PoseSequence
from skeleton_ar.core.segment import Segment
from skeleton_ar.core.time.stamps import SECOND
from skeleton_ar.io.labels.table import read_label_table
from skeleton_ar.io.skeleton_file import read_skeleton_file

_FPS = 30
_CLIPS_A_STREAM = 18
_PAUSE_CHANCE, _LOST_FRAMES = 0.5, 0.2

Stream = tuple[str, PoseSequence, list[Segment]]  # with its subject


def roles(table: Path) -> tuple[list[str], list[str], list[str]]:
    """Of every six labels, four are steps, one is unlabelled movement, and one is never taught."""
    labels = sorted({row.label for row in read_label_table(table)})
    other, untaught = labels[2::6], labels[5::6]
    return [label for label in labels if label not in other + untaught], other, untaught


def streams(table: Path, labels: Collection[str]) -> Iterator[Stream]:
    rows, rng = [r for r in read_label_table(table) if r.label in labels], np.random.default_rng(0)
    for subject in sorted({row.subject for row in rows}):
        own = [(r.label, read_skeleton_file(r.recording)) for r in rows if r.subject == subject]
        for part in np.array_split(rng.permutation(len(own)), len(own) // _CLIPS_A_STREAM):
            yield subject, *_joined([own[each] for each in part], rng)


def _joined(
    clips: Sequence[tuple[str, PoseSequence]], rng: Generator
) -> tuple[PoseSequence, list[Segment]]:
    """Each clip begins where the last one ended, at once or after a pause. Stamps are uneven."""
    frames, segments = clips[0][1].keypoints[:1], []
    for label, clip in clips:
        points = clip.keypoints + (frames[-1] - clip.keypoints[0]).mean(axis=0)
        seconds = rng.uniform(0.3, 2) if rng.random() < _PAUSE_CHANCE else 0.1
        frames = np.concatenate([frames, np.linspace(frames[-1], points[0], round(seconds * _FPS))])
        segments.append(Segment(label, len(frames) / _FPS, (len(frames) + len(points)) / _FPS))
        frames = np.concatenate([frames, points])
    kept = np.flatnonzero((rng.random(len(frames)) > _LOST_FRAMES) | (np.arange(len(frames)) == 0))
    poses = replace(
        clips[0][1],
        stamps=kept * SECOND // _FPS,
        keypoints=frames[kept].astype(np.float32),
        scores=np.ones(frames[kept].shape[:2], np.float32),
    )
    return poses, segments
