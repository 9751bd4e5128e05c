"""A colour for each label."""

from collections.abc import Iterable

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import to_hex


def label_colours(labels: Iterable[str]) -> dict[str, str]:
    palette = [*colormaps["tab20"](np.r_[0:20:2, 1:20:2]), *colormaps["tab20b"](range(20))]
    return {
        label: to_hex(palette[n % len(palette)]) for n, label in enumerate(dict.fromkeys(labels))
    }
