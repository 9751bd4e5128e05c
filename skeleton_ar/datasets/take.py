"""One person's movement in one recording, with its labels: the unit of training."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from skeleton_ar.core.arrays import Floats, Pixels, length
from skeleton_ar.core.joints import MIN_JOINT_SCORE
from skeleton_ar.core.poses import PoseSequence
from skeleton_ar.core.segment import BACKGROUND, IGNORE, Segment
from skeleton_ar.core.time.pauses import kept_seconds
from skeleton_ar.datasets.tracked_recording import TrackedRecording
from skeleton_ar.features.body import body_of
from skeleton_ar.features.crops import Sighting

STILL_TORSOS = 0.25
_ARMS_ACT_TORSOS = 0.7
_MOVING_SHARE = 0.25
_UNFINISHED_SHARE = 0.6


class Crops(Protocol):
    def __getitem__(self, frame: int, /) -> Pixels:
        """RGB, with the person's mask as a fourth channel."""


@dataclass(frozen=True)
class Take:
    subject: str
    poses: PoseSequence
    crops: Crops | None = None  # None where only the skeleton was recorded
    segments: tuple[Segment, ...] = ()  # the rest of the time is background
    weight: float = 1.0  # how often it is drawn for training
    name: str = ""  # of its recording, if that is the user's

    @classmethod
    def of(cls, tracked: TrackedRecording, subject: str, track: int | None = None) -> Take | None:
        """The given track, or else the main person. None if there is no such person."""
        tracks = _main_tracks(tracked) if track is None else list({track} & tracked.tracks.keys())
        if not tracks:
            return None
        crops = np.concatenate([tracked.crops[each] for each in tracks]) if tracked.crops else None
        return cls(subject, PoseSequence.joined([tracked.tracks[each] for each in tracks]), crops)

    @cached_property
    def body(self) -> PoseSequence:
        return self.poses.in_layout(self.poses.layout.without_hands)

    @cached_property
    def running_times(self) -> Floats:
        """Its poses' times on a clock that skips pauses."""
        gaps = np.diff(times := self.poses.times, prepend=times[0])
        return times - np.cumsum(gaps - kept_seconds(gaps))

    @cached_property
    def actions(self) -> tuple[Segment, ...]:
        """The segments that are to be learned, on which every choice in training rests."""
        return tuple(segment for segment in self.segments if segment.label != IGNORE)

    def replay(self) -> Iterator[Sighting]:
        alone = TrackedRecording(self.poses.stamps, {1: self.poses}, {})
        for frame, (person, _) in enumerate(alone.replay()):
            yield person, [] if self.crops is None else [self.crops[frame][..., :3]]


def locate_action(poses: PoseSequence, label: str) -> tuple[Segment, ...]:
    """Where in a clip its action lies: from leaving the first pose to coming back, or settling."""
    if label == BACKGROUND:
        return ()
    times, (from_first, from_last) = poses.times, departures(poses, [0, -1])
    if (reach := from_first.max()) < STILL_TORSOS:  # a pose that is held throughout
        return (Segment(label, times[0], times[-1]),)
    start = times[max(int(np.argmax(from_first > _MOVING_SHARE * reach)) - 1, 0)]
    if from_first[-1] > _UNFINISHED_SHARE * reach:  # it ends in a pose that is held
        return (Segment(label, start, times[-1]),)
    away = np.minimum(from_first, from_last)
    return (Segment(label, start, times[np.flatnonzero(away > _MOVING_SHARE * away.max())[-1]]),)


def departures(poses: PoseSequence, frames: list[int]) -> Floats:
    """For each of these frames and each frame, how many torsos the furthest joint lies apart."""
    poses = body_of(poses) or poses
    layout, positions = poses.layout, poses.relative()
    # Legs count only where the arms do little, or walking would be part of every action.
    joints = layout.find("upper_body") if arms_act(poses) else slice(None)
    if joints == slice(None) and layout.has_body and layout.dimensions == 3:
        positions = poses.keypoints / np.median(layout.scale(poses.keypoints))  # rising counts too
    apart = length(positions - positions[frames, np.newaxis]) * (poses.scores >= MIN_JOINT_SCORE)
    return apart[..., joints].max(axis=2)


def arms_act(poses: PoseSequence) -> bool:
    wrists = poses.layout.find("wrists")
    places, seen = poses.relative()[:, wrists], poses.scores[:, wrists] >= MIN_JOINT_SCORE
    return bool((length(places - places[0]) * seen).max(initial=0) > _ARMS_ACT_TORSOS)


def _main_tracks(tracked: TrackedRecording) -> list[int]:
    """The most prominent track, and those that carry on where it was lost, in order of time."""
    prominence = {t: each.layout.scale(each.keypoints).sum() for t, each in tracked.tracks.items()}
    spans: dict[int, list[int]] = {}
    for track in sorted(prominence, key=lambda track: -prominence[track]):
        first, last = tracked.tracks[track].stamps[[0, -1]]
        if all(last < start or first > end for start, end in spans.values()):
            spans[track] = [first, last]
    return sorted(spans, key=spans.__getitem__)
