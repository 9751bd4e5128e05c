"""Where a hand or a foot goes: (outward, down, forward).

A hand's places are in torso lengths from between the shoulders.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from skeleton_ar.core.arrays import Floats, unit

Point = Sequence[float] | Floats

RATE = 60
HANGING, SHOULDER = (0.4, 0.98, 0.08), np.array([0.33, 0, 0])
_EASING_SECONDS = 0.2
_ROUNDING = np.hanning(15) / np.hanning(15).sum()


class LimbPath:
    """Built by chaining moves. A fourth value moves the hand at the wrist, in radians."""

    def __init__(self, start: Point = HANGING) -> None:
        self._samples: Floats = np.array([[*start, 0.0]])

    @classmethod
    def through(cls, points: Floats) -> LimbPath:
        """From places that are 1 / RATE seconds apart."""
        return cls(points[0])._extend(np.pad(points[1:], ((0, 0), (0, 1))))

    @property
    def start(self) -> Floats:
        return self._samples[0, :3]

    @property
    def seconds(self) -> float:
        return len(self._samples) / RATE

    def to(self, target: Point, seconds: float, tilt: float = 0.0) -> LimbPath:
        steps = np.linspace(self._samples[-1], [*target, tilt], round(seconds * RATE) + 1)
        return self._extend(steps[1:])

    def followed_by(self, other: LimbPath) -> LimbPath:
        return self._extend(other._samples)

    def hold(self, seconds: float) -> LimbPath:
        return self.to(self._samples[-1, :3], seconds)

    def swing(self, reach: Point, *, hertz: float, seconds: float, tilt: float = 0.0) -> LimbPath:
        phase = np.sin(2 * np.pi * hertz * np.arange(round(seconds * RATE)) / RATE)
        return self._extend(self._samples[-1] + np.outer(phase, [*reach, tilt]))

    def loop(self, along: Point, across: Point, *, hertz: float, seconds: float) -> LimbPath:
        """Round an ellipse with these radii, which may be flat, easing in and out."""
        times = np.arange(round(seconds * RATE)) / RATE
        phase = 2 * np.pi * hertz * times
        ease = np.minimum(np.minimum(times, seconds - times) / _EASING_SECONDS, 1)
        offsets = np.outer(np.sin(phase), [*along, 0]) + np.outer(np.cos(phase), [*across, 0])
        return self._extend(self._samples[-1] + offsets * ease[:, np.newaxis])

    def sample(self, times: Floats) -> Floats:
        """Times × 4, with the corners rounded as an arm's inertia would."""
        padded = np.pad(self._samples, ((len(_ROUNDING) // 2,) * 2, (0, 0)), mode="edge")
        known = np.arange(len(self._samples)) / RATE
        smooth = [np.convolve(values, _ROUNDING, "valid") for values in padded.T]
        return np.column_stack([np.interp(times, known, values) for values in smooth])

    def _extend(self, samples: Floats) -> LimbPath:
        self._samples = np.concatenate([self._samples, samples])
        return self


def limb_joints(offsets: Floats, length: float, bend: Floats) -> tuple[Floats, Floats]:
    """A limb's middle joint, which bends that way, and its end, as near as it can reach."""
    direction = unit(offsets)
    reach = np.minimum(np.linalg.norm(offsets, axis=1, keepdims=True), 0.995 * length)
    sideways = unit(bend - direction * (direction @ bend)[:, np.newaxis])
    return direction * reach / 2 + sideways * np.sqrt(length**2 - reach**2) / 2, direction * reach
