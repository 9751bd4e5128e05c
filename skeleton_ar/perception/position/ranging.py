"""Reads a person's distance from a depth image, which has holes and shows the wall behind."""

import numpy as np

from skeleton_ar.core.arrays import Floats, length
from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.core.placement import TORSO
from skeleton_ar.perception.position.outline import Outline

# Down from the shoulders and across, as weights of the torso's four corners.
_DOWN, _ACROSS = (each.ravel() for each in np.mgrid[0.05:0.9:12j, 0.15:0.85:7j])
_ON_TORSO = np.column_stack([a * b for a in (1 - _DOWN, _DOWN) for b in (_ACROSS, 1 - _ACROSS)])
_AROUND = np.mgrid[-1:1:7j, -1:1:7j].reshape(2, -1).T
_LEAST_SAMPLES = 8
# Against the range by size: from a small child to a tall adult whose pose is fitted badly.
_PLAUSIBLE = 0.45, 1.6
_BODY_METRES = 0.3  # the depth of one surface
_PATCH_TORSOS, _LIMB_METRES = 0.12, 0.12
# Each limb's joints, from the torso outwards, and the longest that the bone to them can be.
_LIMBS = [
    (COCO.names.index(f"{side}_{inner}"), COCO.names.index(f"{side}_{outer}"), metres)
    for inner, outer, metres in (
        ("shoulder", "elbow", 0.36),
        ("elbow", "wrist", 0.33),
        ("hip", "knee", 0.52),
        ("knee", "ankle", 0.5),
    )
    for side in ("left", "right")
]


def torso_range(outline: Outline, depth: Floats) -> float | None:
    """From the torso or, where that is all holes, from around the other joints."""
    around = outline.places[outline.seen, np.newaxis] + _patch(outline) / 2
    least, most = np.multiply(_PLAUSIBLE, outline.range_by_size)
    for places in (_ON_TORSO @ outline.places[TORSO], around):
        samples = _samples(depth, places)
        if len(samples := samples[(samples > least) & (samples < most)]) >= _LEAST_SAMPLES:
            # The surface that most of them lie on, and not a hand before it or the wall behind.
            together = np.abs(samples - samples[:, np.newaxis]) < _BODY_METRES / 2
            return float(np.median(samples[together[together.sum(axis=1).argmax()]]))
    return None


def joint_ranges(outline: Outline, distance: float, depth: Floats | None) -> Floats:
    """A limb takes the nearest surface that its bone can reach, or else keeps its own relief."""
    ranges = np.maximum(distance + outline.relief, distance / 4)
    if depth is None:
        return ranges
    patch = _patch(outline)
    for inner, outer, longest in _LIMBS:
        ranges[outer] = ranges[inner] + outline.relief[outer] - outline.relief[inner]
        samples = _samples(depth, outline.places[outer] + patch)
        reachable = np.sort(samples[np.abs(samples - ranges[inner]) < longest])
        if outline.seen[outer] and len(reachable) > 1:
            nearest = reachable[len(reachable) // 5]
            # A slanting limb is nearer at one side of the patch than at its joint.
            close = _samples(depth, outline.places[outer] + patch / 4)
            close = close[np.abs(close - nearest) < _LIMB_METRES]
            ranges[outer] = np.median(close) if len(close) else nearest
    return np.maximum(ranges, distance / 4)


def _patch(outline: Outline) -> Floats:
    shoulders, hips = outline.places[TORSO].reshape(2, 2, 2).mean(axis=1)
    return _AROUND * _PATCH_TORSOS * length(shoulders - hips)


def _samples(depth: Floats, places: Floats) -> Floats:
    places = places.reshape(-1, 2)
    inside = places[((places >= 0) & (places < 1)).all(axis=1)]
    columns, rows = (inside * depth.shape[::-1]).astype(int).T
    samples = depth[rows, columns]
    return samples[np.isfinite(samples) & (samples > 0)]
