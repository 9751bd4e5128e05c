"""Describes each tick of a demonstration, so that it can be compared with other people's."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from skeleton_ar.core.arrays import Floats, unit
from skeleton_ar.datasets.demonstration import Demonstration, movement, share_seen
from skeleton_ar.models.matching.encoder import Motion, MotionEncoder

_USUAL_TICKS = 200  # of all examples, which steady the statistics of a short recording
_LEAST_DEVIATION, _FADING = 0.05, 0.3
_MOVEMENT, _ENCODING, _APPEARANCE = 1.04, 0.6, 1.3
_TICKS_AT_ONCE = 500


class Description(NamedTuple):
    whole: Motion
    # What doesn't depend on the rest of the recording, and so can show a tick to be new.
    plain: Floats

    @classmethod
    def joined(cls, parts: Sequence["Description"]) -> "Description":
        return cls(Motion.joined([p.whole for p in parts]), np.vstack([p.plain for p in parts]))

    def costs(self, other: "Description") -> Iterator[Floats]:
        """A few rows at a time, since an hour's wouldn't fit in memory."""
        for first in range(0, len(self.whole), _TICKS_AT_ONCE):
            yield from self.whole[first : first + _TICKS_AT_ONCE].costs(other.whole)


class Describer:
    """Appearance counts more, the less a body is seen in the examples."""

    def __init__(self, examples: Sequence[Demonstration], encoder: MotionEncoder) -> None:
        self._encoder, self._seen = encoder, share_seen(examples)
        self._looks = min(each.appearance.shape[1] for each in examples)
        blocks = zip(*map(self._blocks, examples), strict=True)
        self._usual = [each[:: len(each) // _USUAL_TICKS + 1] for each in map(np.vstack, blocks)]

    def __call__(self, shown: Demonstration) -> Description:
        moves, looks = map(_without_the_person, self._blocks(shown), self._usual)
        motion, seen = self._encoder(shown.poses), self._seen
        parts = (
            _MOVEMENT * seen * moves,
            _ENCODING * seen * motion.vectors,
            _APPEARANCE * (1 - 0.75 * seen) * looks,
        )
        whole = replace(motion, vectors=np.hstack(parts, dtype=np.float32))
        if seen > 0.5:
            return Description(whole, motion.vectors)
        return Description(replace(whole, weights=np.ones(len(looks), np.float32)), looks)

    def _blocks(self, shown: Demonstration) -> tuple[Floats, Floats]:
        return movement(shown.poses), shown.appearance[:, : self._looks]


def _without_the_person(features: Floats, usual: Floats) -> Floats:
    """Standardised within the recording, which evens out builds, styles and rooms."""
    both = np.vstack([features, usual])
    scores = (features - both.mean(axis=0)) / (both.std(axis=0) + _LEAST_DEVIATION)
    return unit(scores, _FADING * float(np.sqrt((scores**2).sum(axis=1).mean())) + 1e-6)
