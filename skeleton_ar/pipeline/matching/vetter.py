"""Keeps trained networks silent about movement that is like none of their examples."""

import numpy as np

from skeleton_ar.core.arrays import Floats
from skeleton_ar.models.matching.alignment import Alignment
from skeleton_ar.models.matching.encoder import Motion
from skeleton_ar.models.matching.examples import Catalogue

FREE_SHARE = 0.8  # of a limit, up to which a cost takes nothing from an action
_PENALTY = 50  # in logits, for a limit's worth of cost beyond that


class Vetter:
    """Follows one person."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue, self._alignment = catalogue, Alignment(catalogue.row)
        self._limits = np.where(catalogue.examples, catalogue.limits, 0).max(axis=1)
        self._costs: Floats = np.ones(len(self._limits))

    def follow(self, motion: Motion) -> None:
        for cell_costs in motion.costs(self._catalogue.row.cells):
            totals, _ = self._alignment.advance(cell_costs[np.newaxis])
            self._costs = np.where(self._catalogue.examples, totals, 1).min(axis=1).clip(max=1)

    def vetted(self, logits: Floats, weight: float) -> Floats:
        """The nearer examples have a say in which action it is, but not in whether it is one."""
        actions = logits[1:] - weight * self._costs
        actions += np.logaddexp.reduce(logits[1:]) - np.logaddexp.reduce(actions)
        excess = (self._costs / self._limits - FREE_SHARE).clip(0, 1)
        return np.concatenate([logits[:1], actions - _PENALTY * excess])
