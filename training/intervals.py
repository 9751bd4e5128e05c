"""95% confidence intervals, in percent, that treat the trials as independent."""

import math
from collections.abc import Sequence

import numpy as np

_Z = 1.96


def wilson(share: float, trials: int) -> tuple[float, float]:
    spread = _Z * math.sqrt(share * (1 - share) / trials + _Z**2 / (4 * trials**2))
    low, high = (share + _Z**2 / (2 * trials) + sign * spread for sign in (-1, 1))
    return 100 * low / (1 + _Z**2 / trials), 100 * high / (1 + _Z**2 / trials)


def percentage(share: float, trials: int) -> str:
    low, high = wilson(share, trials)
    return f"{100 * share:.1f} ({low:.0f}–{high:.0f})"


def accuracy(hits: Sequence[bool]) -> str:
    return percentage(float(np.mean(hits)), len(hits))


def difference(hits: Sequence[float], baseline: Sequence[float]) -> str:
    """Paired, since both were scored on the same clips."""
    gains = 100 * (np.array(hits, float) - baseline)
    return f"{gains.mean():+.1f} ± {_Z * gains.std(ddof=1) / math.sqrt(len(gains)):.1f}"


def table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    lines = (header, ["---"] * len(header), *rows)
    return "".join("| " + " | ".join(map(str, line)) + " |\n" for line in lines)
