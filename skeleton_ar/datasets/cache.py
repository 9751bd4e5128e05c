"""Keeps what is extracted from each video, so that it is done once."""

import hashlib
import itertools
import os
import threading
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from skeleton_ar.core.frame import Frame
from skeleton_ar.core.joints import JointLayout
from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.core.layouts.coco_hands import COCO_HANDS
from skeleton_ar.core.poses import PoseSequence
from skeleton_ar.datasets.demonstration import Demonstration
from skeleton_ar.datasets.extraction import extract
from skeleton_ar.datasets.tracked_recording import TrackedRecording
from skeleton_ar.features.crops import CropSpec
from skeleton_ar.io.recording import Recording
from skeleton_ar.io.skeleton_file import read_skeleton_file
from skeleton_ar.perception.backends import create_estimator
from skeleton_ar.perception.estimator import PoseEstimator
from skeleton_ar.perception.settings import PoseSettings
from skeleton_ar.system.cache import cache_folder, file_digest, is_cached, trim_cache
from skeleton_ar.system.safe_writing import replacing

# Raise this when a change to poses, tracks, crops or appearance makes cached ones stale.
_CACHE_VERSION = 7
_MAX_THREADS = 8
_ARRAYS = ("stamps", "keypoints", "scores")


class ExtractionCache:
    """Keyed by a video's content, so that renaming costs nothing and editing is noticed."""

    def __init__(self, pose: PoseSettings, crop: CropSpec | None = None) -> None:
        """Without `crop`, there are no crops."""
        self._pose, self._crop = pose.resolved(), crop
        weights, self._layout = self._pose.weights, COCO_HANDS if pose.hands else COCO
        digest = file_digest(weights) if weights and weights.is_file() else None
        self._settings = (_CACHE_VERSION, replace(self._pose, weights=None), digest)
        self._digest = cache(Recording.digest)
        self._own = threading.local()
        self._creating = threading.Lock()
        self._interrupted = threading.Event()

    def tracked(self, recording: Recording) -> TrackedRecording:
        if not recording.filmed:
            return TrackedRecording.from_poses(read_skeleton_file(recording.path))
        with np.load(self._extracted(recording)) as arrays:
            tracks = {
                track: _poses(arrays, track, self._layout) for track in arrays["tracks"].tolist()
            }
            crops = {track: arrays[f"{track} crops"] for track in tracks if self._crop}
            tracked = TrackedRecording(arrays["stamps"], tracks, crops)
        if self._crop and self._crop.overlay:
            tracked.draw_overlays(self._crop)
        return tracked

    def demonstration(self, recording: Recording) -> Demonstration:
        if not recording.filmed:
            return Demonstration.from_poses(read_skeleton_file(recording.path))
        with np.load(self._extracted(recording)) as arrays:
            return Demonstration(_poses(arrays, "performer", self._layout), arrays["appearance"])

    def prepare(self, recordings: Sequence[Recording]) -> None:
        """Extract on every core what isn't cached yet."""
        videos = [each for each in dict.fromkeys(recordings) if each.filmed]
        cores = len(os.sched_getaffinity(0)) if self._pose.backend == "blazepose" else 1
        with ThreadPoolExecutor(min(cores, _MAX_THREADS)) as pool:
            done = pool.map(self._extracted, videos)
            try:
                list(tqdm(done, "Finding people", len(videos), unit="video", delay=1))
            except BaseException:
                self._interrupted.set()
                raise
        trim_cache()

    def _extracted(self, video: Recording) -> Path:
        frames, crop = self._until_interrupted(video.frames()), self._crop
        key = hashlib.sha256(repr((self._digest(video.resolved()), self._settings)).encode())
        folder, name = cache_folder("extracted"), key.hexdigest()[:32]
        path = folder / f"{name} {crop and (crop.size, crop.torsos, crop.on_hand)}.npz"
        # Whoever needs no crops can do with any.
        usable = itertools.chain([path], () if crop else folder.glob(f"{name} *"))
        if cached := next(filter(is_cached, usable), None):
            return cached
        tracked, demonstration = extract(frames, self._estimator(), crop)
        arrays: dict[str, Any] = {"stamps": tracked.stamps, "tracks": list(tracked.tracks)}
        for whose, poses in [*tracked.tracks.items(), ("performer", demonstration.poses)]:
            arrays |= {f"{whose} {each}": getattr(poses, each) for each in _ARRAYS}
        arrays |= {f"{track} crops": each for track, each in tracked.crops.items()}
        with replacing(path) as scratch:
            np.savez(scratch, appearance=demonstration.appearance, **arrays)
        return path

    def _estimator(self) -> PoseEstimator:
        with self._creating:  # the first may download the weights
            if not hasattr(self._own, "estimator"):
                self._own.estimator = create_estimator(self._pose, silhouettes=bool(self._crop))
        return self._own.estimator

    def _until_interrupted(self, frames: Iterator[Frame]) -> Iterator[Frame]:
        for frame in frames:
            if self._interrupted.is_set():
                raise InterruptedError
            yield frame


def _poses(arrays: Mapping[str, Any], whose: int | str, layout: JointLayout) -> PoseSequence:
    stamps, keypoints, scores = (arrays[f"{whose} {each}"] for each in _ARRAYS)
    return PoseSequence(stamps, keypoints, scores, layout)
