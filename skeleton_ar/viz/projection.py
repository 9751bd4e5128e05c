"""Any skeleton as a flat picture."""

import numpy as np

from skeleton_ar.core.arrays import Floats
from skeleton_ar.core.poses import PoseSequence


def upright_points(poses: PoseSequence) -> Floats:
    """Frames × joints × right and down, in torsos. A file's longest axis is upright."""
    points, names = poses.relative(), poses.layout.names
    if poses.layout.has_body and poses.layout.dimensions == 2:
        return points
    across, upright = np.argsort(points.std(axis=(0, 1)))[-2:]
    heads = [n for n, name in enumerate(names) if "head" in name or "nose" in name]
    down = -np.sign(points[:, heads[0], upright].mean()) if heads else 1
    return points[..., [across, upright]] * (1, down)
