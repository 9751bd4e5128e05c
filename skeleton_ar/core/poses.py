"""The people of one moment, and one person over time."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from skeleton_ar.core.arrays import Flags, Floats, Ints
from skeleton_ar.core.errors import InputError
from skeleton_ar.core.joints import JointLayout
from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.core.placement import Placement, Whereabouts
from skeleton_ar.core.time.stamps import SECOND, Stamp

# A person who is unseen for longer is forgotten, and comes back as a new track.
TRACK_TIMEOUT_SECONDS = 3.0
# What they did while unseen for longer than this is unknown: actions end, and windows start afresh.
LOST_SECONDS = 1.0


@dataclass(frozen=True)
class Skeletons:
    stamp: Stamp
    tracks: Ints  # people
    keypoints: Floats  # people × joints × dimensions; from a camera, in pixels
    scores: Floats  # people × joints, from 0 to 1
    layout: JointLayout = COCO
    image_size: tuple[int, int] | None = None
    placements: Mapping[int, Placement] = field(default_factory=dict)  # by track, where known

    def __post_init__(self) -> None:
        if self.keypoints.shape[:-1] != self.scores.shape or len(self.scores) != len(self.tracks):
            raise InputError(
                f"keypoints {self.keypoints.shape} and scores {self.scores.shape} "
                f"don't describe {len(self.tracks)} people"
            )
        if not (np.isfinite(self.keypoints).all() and np.isfinite(self.scores).all()):
            raise InputError("keypoints and scores must be finite")

    @classmethod
    def empty(cls, stamp: Stamp, layout: JointLayout = COCO) -> Skeletons:
        points = np.zeros((0, len(layout.names), layout.dimensions), np.float32)
        return cls(stamp, np.zeros(0, np.int64), points, points[..., 0], layout)

    def in_layout(self, layout: JointLayout) -> Skeletons:
        rows = PoseSequence(self.tracks, self.keypoints, self.scores, self.layout).in_layout(layout)
        return replace(self, keypoints=rows.keypoints, scores=rows.scores, layout=layout)

    def whereabouts(self, track: int) -> Whereabouts:
        if not (placement := self.placements.get(track)):
            return Whereabouts(self.image_size)
        return Whereabouts(self.image_size, tuple(placement.position.tolist()), placement.source)


@dataclass(frozen=True)
class PoseSequence:
    """Stacked, its arrays have a batch's axis in front."""

    stamps: Ints  # frames, oldest first
    keypoints: Floats  # frames × joints × dimensions; finite, even where a joint is missing
    scores: Floats  # frames × joints; 0 where it is missing
    layout: JointLayout = COCO

    @classmethod
    def joined(
        cls, parts: Sequence[PoseSequence], join: Callable[[list[Floats]], Floats] = np.concatenate
    ) -> PoseSequence:
        """One after the other or, with `np.stack`, as a batch."""
        arrays = zip(*((each.stamps, each.keypoints, each.scores) for each in parts), strict=True)
        stamps, keypoints, scores = (join(list(each)) for each in arrays)
        return cls(stamps.astype(np.int64), keypoints, scores, parts[0].layout)

    def __len__(self) -> int:
        return len(self.stamps)

    def __getitem__(self, frames: slice | Ints | Flags) -> PoseSequence:
        arrays = self.stamps[frames], self.keypoints[frames], self.scores[frames]
        return PoseSequence(*arrays, self.layout)

    @cached_property
    def times(self) -> Floats:
        """The stamps in seconds."""
        return self.stamps / SECOND

    def relative(self) -> Floats:
        return self.layout.relative(self.keypoints)

    def at(self, times: Floats, origin: Stamp = 0) -> PoseSequence:
        """Interpolated at these seconds from `origin`, each with its nearest frame's stamp."""
        own = (self.stamps - origin) / SECOND if origin else self.times
        position = np.interp(times, own, np.arange(len(own)))
        before, after = np.floor(position).astype(int), np.ceil(position).astype(int)
        share = (position - before)[:, np.newaxis, np.newaxis]
        keypoints = self.keypoints[before] * (1 - share) + self.keypoints[after] * share
        scores = np.minimum(self.scores[before], self.scores[after])
        nearest = self.stamps[np.round(position).astype(int)]
        return PoseSequence(nearest, keypoints, scores, self.layout)

    def mirrored(self) -> PoseSequence:
        """Flipped along the first axis, with the left and right joints exchanged."""
        swapped = self._with_joints(self.layout.opposites, self.layout)
        return replace(swapped, keypoints=swapped.keypoints * (-1, 1, 1)[: self.layout.dimensions])

    def in_layout(self, layout: JointLayout) -> PoseSequence:
        """Whose joints it must have. Hands that it lacks lie at the wrists, and score 0."""
        if layout == self.layout:
            return self
        lacking = [] if self.layout.has_hands else layout.find("hands")
        wrists = np.repeat(self.layout.find("wrists"), len(lacking) // 2).tolist()
        stand_ins = {layout.names[joint]: wrists[n] for n, joint in enumerate(lacking)}
        places = {name: n for n, name in enumerate(self.layout.names)} | stand_ins
        converted = self._with_joints([places[name] for name in layout.names], layout)
        converted.scores[..., lacking] = 0
        return converted

    def _with_joints(self, joints: list[int], layout: JointLayout) -> PoseSequence:
        keypoints, scores = self.keypoints[..., joints, :], self.scores[..., joints]
        return PoseSequence(self.stamps, keypoints, scores, layout)
