"""The stage that turns skeletons into windows, and those into keyframes and first opinions."""

import numpy as np

from skeleton_ar.core.joints import bounding_box
from skeleton_ar.core.keyframes import Keyframes
from skeleton_ar.core.poses import PoseSequence, Skeletons
from skeleton_ar.core.time.pacer import Pacer
from skeleton_ar.models.manifest import Manifest
from skeleton_ar.models.matching.examples import Examples
from skeleton_ar.models.runners import Runner
from skeleton_ar.pipeline.history import TrackHistory
from skeleton_ar.pipeline.matching.matcher import HISTORY_SECONDS, Matcher

# Frames never arrive exactly on the stride, and waiting for the next one would halve the rate.
_STRIDE_TOLERANCE = 0.85

_CERTAIN = 100  # in logits

Histories = dict[int, PoseSequence]  # by track


class KeyframeSelector:
    """`push` is quick, and must see every frame. `select` may run on another thread, or skip."""

    def __init__(
        self, manifest: Manifest, network: Runner | None, examples: Examples | None = None
    ) -> None:
        self._manifest, self._network = manifest, network
        self._matcher = Matcher(manifest, examples) if examples else None
        self._history = TrackHistory(max(manifest.window.seconds, HISTORY_SECONDS * bool(examples)))
        self._pacer = Pacer(manifest.window.stride_seconds * _STRIDE_TOLERANCE)

    def push(self, people: Skeletons) -> Histories | None:
        """Each person's poses up to this frame, if a stride has passed since the last ones."""
        self._history.add(people)
        if not self._pacer.admits(people.stamp):
            return None
        return {track: self._history.poses(track) for track in people.tracks.tolist()}

    def select(self, histories: Histories) -> list[Keyframes]:
        if not histories:
            return []
        spec = self._manifest.window
        windows = list(map(spec.cut, histories.values()))
        if self._network:
            logits, attention = self._network([self._manifest.describe(windows)])
            logits[:, 0] += _CERTAIN * np.array(list(map(self._is_unreadable, windows)))
        else:
            logits = np.zeros((len(windows), 1))
            attention = np.full((len(windows), spec.ticks), 1 / spec.ticks)
        opinions = [(row, 0.0) for row in logits]
        if self._matcher:
            opinions = self._matcher.revise(histories, logits)
        chosen = np.zeros(attention.shape, bool)
        np.put_along_axis(chosen, spec.choose(attention), True, axis=1)
        rows = zip(histories, windows, attention, chosen, opinions, strict=True)
        return [
            Keyframes(
                track,
                bounding_box(each.keypoints[-1], each.scores[-1]),
                each.stamps,
                weights,
                picks,
                *opinion,
            )
            for track, each, weights, picks, opinion in rows
        ]

    def _is_unreadable(self, window: PoseSequence) -> bool:
        """Hands without a body say nothing to a network that doesn't know hands."""
        if self._manifest.selector.hands or not window.layout.has_hands:
            return False
        return not window.scores[:, window.layout.find("shoulders")].any()
