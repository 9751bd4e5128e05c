"""The poses and crops of a whole recording, extracted once and cached."""

from __future__ import annotations

import hashlib
import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from skeleton_ar.core.arrays import Floats, Ints, Pixels
from skeleton_ar.core.frame import Frame
from skeleton_ar.core.skeletons import Skeletons
from skeleton_ar.data.crops import CropFramer, CropSpec, Sighting, cut_crop, cut_mask, draw_overlays
from skeleton_ar.io.cache import cache_folder, file_digest, replacing
from skeleton_ar.io.video import read_video
from skeleton_ar.pose.backends import create_estimator
from skeleton_ar.pose.estimator import PoseEstimator
from skeleton_ar.pose.people_finder import PeopleFinder
from skeleton_ar.pose.settings import PoseSettings

# Raise this when a change to poses, tracks or crops makes cached ones stale.
_CACHE_VERSION = 1


@dataclass(frozen=True)
class Footage:
    """All but `stamps` have a row per sighting: one person in one frame."""

    stamps: Ints
    frames: Ints  # indices into `stamps`, ascending
    tracks: Ints
    keypoints: Floats
    scores: Floats
    crops: Pixels  # RGB, and the person's mask as a fourth channel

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
            yield people, list(self.crops[rows, ..., :3])

    def draw_overlays(self, crop: CropSpec) -> None:
        """In place, and as the live graph does."""
        framer, crops = CropFramer(crop), iter(self.crops)
        for people, _ in self.replay():
            own = itertools.islice(crops, len(people.tracks))
            draw_overlays(own, framer.squares(people), people, crop)


class FootageCache:
    """Keyed by a video's content, so that renaming costs nothing and editing is noticed."""

    def __init__(self, pose: PoseSettings, crop: CropSpec) -> None:
        self._pose = pose.resolved()
        self._crop = crop
        weights = self._pose.weights
        digest = file_digest(weights) if weights and weights.is_file() else None
        settings = replace(self._pose, weights=None)
        self._recipe = repr((_CACHE_VERSION, settings, digest, crop.size, crop.torsos))

    @cached_property
    def _estimator(self) -> PoseEstimator:
        return create_estimator(self._pose)

    def load(self, video: Path) -> Footage:
        frames = read_video(video)
        key = hashlib.sha256((file_digest(video) + self._recipe).encode()).hexdigest()
        path = cache_folder("footage") / f"{key[:32]}.npz"
        if not path.exists():
            footage = Footage.from_frames(frames, self._estimator, self._crop)
            with replacing(path) as scratch:
                np.savez(scratch, **vars(footage))
        with np.load(path) as arrays:
            footage = Footage(**arrays)
        if self._crop.overlay:
            footage.draw_overlays(self._crop)
        return footage
