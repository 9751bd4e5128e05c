"""How long and how a model is trained."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace


@dataclass(frozen=True)
class Schedule:
    steps: int
    batch: int
    learning_rate: float
    weight_decay: float = 0.05

    def scaled(self, length: float, rate: float = 1.0) -> Schedule:
        steps = max(round(self.steps * length), 2)
        return replace(self, steps=steps, learning_rate=self.learning_rate * rate)


@dataclass(frozen=True)
class Recipe:
    selector: Schedule = Schedule(steps=1500, batch=64, learning_rate=3e-3)
    action: Schedule = Schedule(steps=600, batch=16, learning_rate=2e-3)
    # The last round, which takes in the held-out people too, as a share of the first.
    final_share: float = 0.3
    # What each label becomes in a mirror. Without it nothing is mirrored, since that
    # would merge actions that differ only in their side.
    mirror: Mapping[str, str] = field(default_factory=dict)
    seed: int = 0

    def with_effort(self, effort: float) -> Recipe:
        return replace(
            self, selector=self.selector.scaled(effort), action=self.action.scaled(effort)
        )
