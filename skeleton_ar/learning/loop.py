"""The one training loop."""

import math
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from tqdm import tqdm

from skeleton_ar.io.cache import replacing
from skeleton_ar.learning.recipe import Schedule

# Draws a batch of the given size, and returns the network's logits and the true labels.
Forward = Callable[[int, Generator], tuple[Tensor, Tensor]]

_CHECKPOINT_SECONDS = 60
_WARM_UP_SHARE = 0.06
_LABEL_SMOOTHING = 0.02


def fit(
    network: nn.Module,
    forward: Forward,
    schedule: Schedule,
    *,
    checkpoint: Path,
    seed: int,
    rate_factor: Callable[[str], float] = lambda _: 1.0,
) -> None:
    """Train, carrying on from `checkpoint` if it exists. `rate_factor` takes a parameter's name."""
    optimizer = torch.optim.AdamW(
        [
            {
                "params": [parameter],
                "peak": schedule.learning_rate * rate_factor(name),
                "weight_decay": schedule.weight_decay * (parameter.ndim > 1),
            }
            for name, parameter in network.named_parameters()
            if parameter.requires_grad
        ],
        fused=True,
    )
    done = _resume(checkpoint, network, optimizer)
    saved, mean_loss = time.monotonic(), 0.0
    network.train()
    steps = range(done, schedule.steps)
    progress = tqdm(steps, checkpoint.stem, schedule.steps, initial=done, mininterval=2)
    for step in progress:
        # Seeded by step, so that a resumed run is the same as an unbroken one.
        rng = np.random.default_rng([seed, schedule.steps, step])
        torch.manual_seed(rng.integers(2**31))
        for group in optimizer.param_groups:
            group["lr"] = group["peak"] * _rate((step + 0.5) / schedule.steps)
        logits, labels = forward(schedule.batch, rng)
        loss = nn.functional.cross_entropy(logits, labels, label_smoothing=_LABEL_SMOOTHING)
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(network.parameters(), 2.0)
        optimizer.step()
        mean_loss += (loss.item() - mean_loss) / min(step - done + 1, 50)
        progress.set_postfix(loss=f"{mean_loss:.3f}", refresh=False)
        if step + 1 == schedule.steps or time.monotonic() - saved > _CHECKPOINT_SECONDS:
            with replacing(checkpoint) as scratch:
                torch.save((step + 1, network.state_dict(), optimizer.state_dict()), scratch)
            saved = time.monotonic()


def _rate(progress: float) -> float:
    return min(progress / _WARM_UP_SHARE, (1 + math.cos(math.pi * progress)) / 2)


def _resume(checkpoint: Path, network: nn.Module, optimizer: torch.optim.Optimizer) -> int:
    if not checkpoint.exists():
        return 0
    done, weights, state = torch.load(checkpoint, map_location="cpu", weights_only=True)
    network.load_state_dict(weights)
    optimizer.load_state_dict(state)
    return int(done)
