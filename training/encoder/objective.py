"""The encoder in torch, which learns that an example matches its own action and no other."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from skeleton_ar.features.motion import MOTION_FEATURES, motion_features
from skeleton_ar.learning.objectives import Objective
from skeleton_ar.models.matching.alignment import FASTEST, LINGERING
from skeleton_ar.models.matching.encoder import DILATIONS, LEAST_WEIGHT
from training.encoder.filming import Studio, after
from training.encoder.pairs import Pair

_WIDTH, _VECTOR = 128, 48
_FALSE_WEIGHT = 6
_FAR = 1e3


class Encoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embed = nn.Linear(MOTION_FEATURES, _WIDTH)
        self.blocks = nn.ModuleList(nn.Linear(3 * _WIDTH, _WIDTH) for _ in DILATIONS)
        self.project = nn.Linear(_WIDTH, _VECTOR + 1)

    def forward(self, features: Tensor, firsts: Tensor) -> tuple[Tensor, Tensor]:
        """Sequences lie end to end, and `firsts` has, for each tick, where its own begins."""
        state, ticks = self.embed(features).relu(), torch.arange(len(features))
        for block, dilation in zip(self.blocks, DILATIONS, strict=True):
            normal = nn.functional.layer_norm(state, (_WIDTH,))
            taps = [normal.index_select(0, firsts.maximum(ticks - dilation * n)) for n in (1, 2)]
            state = state + block(torch.cat([normal, *taps], dim=1)).relu()
        outputs = self.project(state).float()
        return nn.functional.normalize(outputs[:, :-1]), outputs[:, -1].sigmoid() + LEAST_WEIGHT


def batch_of(pairs: Sequence[Pair], rng: Generator) -> tuple[Tensor, ...]:
    """The arguments of `MatchingObjective`: the first of each pair is the example."""
    pairs = [
        (
            first,
            after(pairs[rng.integers(len(pairs))][0], second, rng)
            if rng.random() < 0.15
            else second,
        )
        for first, second in pairs
    ]
    studio, cuts = Studio.random(rng), rng.random(len(pairs))
    examples = [
        studio.film(each, cut < 0.6, rng) for (each, _), cut in zip(pairs, cuts, strict=True)
    ]
    queries = [
        studio.film(each, cut < 0.3, rng) for (_, each), cut in zip(pairs, cuts, strict=True)
    ]
    features = [motion_features(poses) for poses, _ in examples + queries]
    ends = np.cumsum([0, *map(len, features)])
    # Each example gets one more cell in front, in which its matches begin.
    cells = [np.r_[-1, ends[n] + np.r_[kept]] for n, (_, kept) in enumerate(examples)]
    first, last = ends[len(pairs) : -1], ends[len(pairs) + 1 :]
    ticks = first + np.arange((last - first).max())[:, np.newaxis]
    arrays = (
        np.concatenate(features),
        np.repeat(ends[:-1], np.diff(ends)),
        np.concatenate(cells),
        np.where(ticks < last, ticks, -1),
    )
    return tuple(map(torch.from_numpy, arrays))


class MatchingObjective(Objective):
    light = heavy = True

    def __init__(self) -> None:
        super().__init__()
        self.encoder = Encoder()
        self.sharpness, self.limit = (nn.Parameter(torch.tensor(each)) for each in (2.8, 0.4))

    def forward(
        self, features: Tensor, firsts: Tensor, cells: Tensor, ticks: Tensor
    ) -> dict[str, Tensor]:
        vectors, weights = self.encoder(features, firsts)
        begins = cells < 0
        example, weights = begins.cumsum(0) - 1, weights[cells] * ~begins
        shares = weights / weights.new_zeros(ticks.shape[1]).index_add(0, example, weights)[example]
        lingering = LINGERING / (example.bincount() - 1)[example]
        with torch.autocast("cpu", enabled=False):
            costs = 1 - vectors[ticks] @ vectors[cells].T
        with torch.no_grad():
            passed, stayed = _best_paths(costs, shares, lingering, begins, ticks >= 0)
        tick, query, cell = torch.cat([passed, stayed], dim=1)
        paid = costs[tick, query, cell] * torch.cat([shares[passed[2]], lingering[stayed[2]]])
        totals = paid.new_zeros((ticks.shape[1],) * 2).index_put((query, example[cell]), paid, True)
        logits = self.sharpness.exp() * (self.limit - totals)
        own = torch.arange(len(logits))
        same, softplus = own == own[:, np.newaxis], nn.functional.softplus
        verifying = softplus(-logits[same]).mean() + _FALSE_WEIGHT * softplus(logits[~same]).mean()
        return {
            "loss": (nn.functional.cross_entropy(logits, own) + verifying) / 2,
            "accuracy": 100 * (logits.argmax(dim=1) == own).float().mean(),
        }


def _best_paths(
    costs: Tensor, shares: Tensor, lingering: Tensor, begins: Tensor, real: Tensor
) -> tuple[Tensor, Tensor]:
    """The ticks, queries and cells at which the best matches pass a cell, and stay in one."""
    cost, opens = costs.numpy(), begins.numpy()
    passing, staying = cost * shares.numpy(), cost * lingering.numpy()
    totals = np.full((len(cost) + 1, *cost.shape[1:]), _FAR, np.float32)
    totals[0, :, opens], steps = 0, np.zeros(cost.shape, np.int8)
    for tick in range(len(cost)):
        best, moved = totals[tick] + staying[tick], totals[tick].copy()
        for step in range(1, FASTEST + 1):
            moved[:, 1:] = moved[:, :-1] + passing[tick, :, 1:]
            np.maximum(steps[tick], (moved < best) * np.int8(step), out=steps[tick])
            np.minimum(best, moved, out=best)
        totals[tick + 1] = np.where(opens, 0, best)
    lasts = np.flatnonzero(np.roll(opens, -1))
    ends = np.where(real.numpy()[..., np.newaxis], totals[1:, :, lasts], np.inf).argmin(axis=0)
    query, cell = np.indices(ends.shape)[0], np.tile(lasts, (len(ends), 1))
    passed, stayed = [], []
    for tick in reversed(range(len(cost))):
        active = (tick <= ends) & ~opens[cell]
        step = np.where(active, steps[tick, query, cell] if tick else cost.shape[2], -1)
        stayed.append(np.stack([0 * cell + tick, query, cell])[:, step == 0])
        while (moving := (step > 0) & ~opens[cell]).any():
            passed.append(np.stack([0 * cell + tick, query, cell])[:, moving])
            cell, step = cell - moving, step - 1
    return torch.from_numpy(np.hstack(passed)), torch.from_numpy(np.hstack(stayed))
