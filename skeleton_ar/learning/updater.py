"""One step of gradient descent."""

import math
from typing import Any

import torch
from torch import Tensor, nn

from skeleton_ar.learning.objectives import Objective
from skeleton_ar.learning.recipe import Schedule
from skeleton_ar.learning.team import Team

_WARM_UP_SHARE = 0.06
_MAX_GRADIENT = 2.0


class Updater:
    """Uses mixed precision on CUDA."""

    def __init__(self, objective: Objective, schedule: Schedule, team: Team) -> None:
        self._objective, self._schedule = objective.to(team.device).train(), schedule
        self._shared = team.synchronised(objective)
        self._optimizer = _optimizer(objective, schedule)
        self._scaler = torch.GradScaler(enabled=team.device != "cpu")

    def update(self, step: int, batch: tuple[Tensor, ...]) -> dict[str, float]:
        """What the objective measured on this batch, and the learning rate."""
        progress = (step + 0.5) / self._schedule.steps
        rate = min(progress / _WARM_UP_SHARE, (1 + math.cos(math.pi * progress)) / 2)
        for group in self._optimizer.param_groups:
            group["lr"] = group["peak"] * rate
        with torch.autocast("cuda", torch.float16, enabled=self._scaler.is_enabled()):
            measures = self._shared(*batch)
        self._optimizer.zero_grad()
        self._scaler.scale(measures["loss"]).backward()
        self._scaler.unscale_(self._optimizer)
        nn.utils.clip_grad_norm_(self._objective.parameters(), _MAX_GRADIENT)
        self._scaler.step(self._optimizer)
        self._scaler.update()
        values = {name: each.item() for name, each in measures.items()}
        return values | {"learning_rate": self._schedule.learning_rate * rate}

    def state(self) -> dict[str, Any]:
        return {name: part.state_dict() for name, part in self._parts().items()}

    def restore(self, state: dict[str, Any]) -> None:
        for name, part in self._parts().items():
            if state[name]:  # a scaler has no state on a CPU
                part.load_state_dict(state[name])

    def _parts(self) -> dict[str, Any]:
        return {"weights": self._objective, "optimizer": self._optimizer, "scaler": self._scaler}


def _optimizer(objective: Objective, schedule: Schedule) -> torch.optim.Optimizer:
    groups: dict[tuple[float, float], list[Tensor]] = {}
    for name, parameter in objective.named_parameters():
        if parameter.requires_grad:
            peak = schedule.learning_rate * objective.rate_factor(name)
            decay = schedule.weight_decay * (parameter.ndim > 1)
            groups.setdefault((peak, decay), []).append(parameter)
    settings = [
        {"params": parameters, "peak": peak, "weight_decay": decay}
        for (peak, decay), parameters in groups.items()
    ]
    if schedule.momentum is None:
        return torch.optim.AdamW(settings, fused=True)
    return torch.optim.SGD(settings, momentum=schedule.momentum)
