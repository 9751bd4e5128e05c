"""The people of a whole recording."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from skeleton_ar.core.arrays import Ints, Pixels
from skeleton_ar.core.poses import PoseSequence, Skeletons
from skeleton_ar.features.crops import CropFramer, CropSpec, Sighting, draw_overlays


@dataclass(frozen=True)
class TrackedRecording:
    stamps: Ints  # of every frame that was looked at
    tracks: dict[int, PoseSequence]
    crops: dict[int, Pixels]  # at each of a track's poses: RGB, and the person's mask. Or none

    @classmethod
    def from_poses(cls, poses: PoseSequence) -> TrackedRecording:
        seen = poses[np.flatnonzero(poses.scores.any(axis=1))]
        return cls(poses.stamps, {1: seen} if len(seen) else {}, {})

    def replay(self) -> Iterator[Sighting]:
        """Each frame's people and their RGB crops."""
        for people, crops in self._sightings():
            yield people, [crop[..., :3] for crop in crops]

    def draw_overlays(self, spec: CropSpec) -> None:
        """In place, and as the live graph does."""
        framer = CropFramer(spec)
        for people, crops in self._sightings():
            draw_overlays(crops, framer.framings(people), people, spec)

    def _sightings(self) -> Iterator[tuple[Skeletons, list[Pixels]]]:
        present = defaultdict(list)
        for track, poses in self.tracks.items():
            for frame, stamp in enumerate(poses.stamps.tolist()):
                present[stamp].append((track, frame))
        for stamp in self.stamps.tolist():
            if not (rows := present.pop(stamp, None)):
                yield Skeletons.empty(stamp), []
                continue
            joints = PoseSequence.joined([self.tracks[t][n : n + 1] for t, n in rows])
            tracks = np.array([track for track, _ in rows])
            people = Skeletons(stamp, tracks, joints.keypoints, joints.scores, joints.layout)
            yield people, [self.crops[t][n] for t, n in rows if self.crops]
