"""One iteration of gradient descent."""

import math
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from skeleton_ar.learning.config.schema import Schedule
from skeleton_ar.learning.loop.distributed import DistributedContext
from skeleton_ar.learning.objectives import Objective


class Updater:
    """Uses mixed precision on CUDA and, for a heavy network, on a CPU that has bfloat16."""

    def __init__(
        self, objective: Objective, schedule: Schedule, context: DistributedContext
    ) -> None:
        self._objective, self._schedule = objective.to(context.device).train(), schedule
        self._shared = context.synchronised(objective)
        self._optimizer = _optimizer(objective, schedule)
        self._scaler = torch.GradScaler(enabled=context.device != "cpu")
        self._precision = torch.autocast("cuda", torch.float16, self._scaler.is_enabled())
        if context.device == "cpu" and objective.heavy and _has_bfloat16():
            self._precision = torch.autocast("cpu", torch.bfloat16)

    def update(self, iteration: int, batch: tuple[Tensor, ...]) -> dict[str, float]:
        """What the objective measured on this batch, and the learning rate."""
        progress = (iteration + 0.5) / self._schedule.iterations
        rate = min(progress / self._schedule.warm_up_share, (1 + math.cos(math.pi * progress)) / 2)
        for group in self._optimizer.param_groups:
            group["lr"] = group["peak"] * rate
        with self._precision:
            measures = self._shared(*batch)
        self._optimizer.zero_grad()
        self._scaler.scale(measures["loss"]).backward()
        self._scaler.unscale_(self._optimizer)
        nn.utils.clip_grad_norm_(self._objective.parameters(), self._schedule.max_gradient)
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


def _has_bfloat16() -> bool:
    """Elsewhere torch emulates it, slowly."""
    return "avx512_bf16" in Path("/proc/cpuinfo").read_text()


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
