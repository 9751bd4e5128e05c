"""The poses and crops of a whole recording."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from skeleton_ar.core.arrays import Floats, Ints, Pixels
from skeleton_ar.core.frame import Frame
from skeleton_ar.core.layout import CAMERA_LAYOUT, Layout
from skeleton_ar.core.skeletons import Skeletons
from skeleton_ar.data.crops import CropFramer, CropSpec, Sighting, cut_crop, cut_mask, draw_overlays
from skeleton_ar.io.skeleton_file import SkeletonFile
from skeleton_ar.pose.estimator import PoseEstimator
from skeleton_ar.pose.people_finder import PeopleFinder


@dataclass(frozen=True)
class Footage:
    """All but `stamps` have a row per sighting: one person in one frame."""

    stamps: Ints
    frames: Ints  # indices into `stamps`, ascending
    tracks: Ints
    keypoints: Floats
    scores: Floats
    crops: Pixels | None  # RGB, and the person's mask as a fourth channel
    layout: Layout = CAMERA_LAYOUT

    @classmethod
    def from_skeleton_file(cls, file: SkeletonFile) -> Footage:
        frames = np.flatnonzero(file.scores.any(axis=1))
        keypoints, scores = file.keypoints[frames], file.scores[frames]
        return cls(file.stamps, frames, np.ones_like(frames), keypoints, scores, None, file.layout)

    @classmethod
    def from_frames(
        cls, frames: Iterable[Frame], estimator: PoseEstimator, crop: CropSpec
    ) -> Footage:
        finder, framer = PeopleFinder(estimator), CropFramer(crop)
        seen, crops = [], []
        for frame in frames:
            if (people := finder.find(frame)) is None:
                continue
            seen.append(people)
            for pose, square in zip(finder.poses, framer.squares(people), strict=True):
                mask = cut_mask(pose.silhouette, square, crop)
                crops.append(np.dstack([cut_crop(frame.image, square, crop), mask]))
        return cls(
            stamps=np.array([each.stamp for each in seen]),
            frames=np.repeat(np.arange(len(seen)), [len(each.tracks) for each in seen]),
            tracks=np.concatenate([each.tracks for each in seen]),
            keypoints=np.concatenate([each.keypoints for each in seen]),
            scores=np.concatenate([each.scores for each in seen]),
            crops=np.array(crops, np.uint8).reshape(-1, *crop.size[::-1], 4),
        )

    def replay(self) -> Iterator[Sighting]:
        """Each frame's people and their RGB crops."""
        for index, stamp in enumerate(self.stamps.tolist()):
            rows = slice(*np.searchsorted(self.frames, [index, index + 1]))
            people = Skeletons(stamp, self.tracks[rows], self.keypoints[rows], self.scores[rows])
            yield people, None if self.crops is None else list(self.crops[rows, ..., :3])

    def draw_overlays(self, crop: CropSpec) -> None:
        """In place, and as the live graph does."""
        assert self.crops is not None
        framer, crops = CropFramer(crop), iter(self.crops)
        for people, _ in self.replay():
            own = itertools.islice(crops, len(people.tracks))
            draw_overlays(own, framer.squares(people), people, crop)
