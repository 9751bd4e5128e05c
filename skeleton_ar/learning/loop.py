"""The one training loop."""

import math
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing, nullcontext
from dataclasses import dataclass
from statistics import fmean

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.utils.data import DataLoader, Dataset
from tqdm import tqdm

from skeleton_ar.learning.curves import Curves
from skeleton_ar.learning.objectives import Objective
from skeleton_ar.learning.recipe import Schedule
from skeleton_ar.learning.team import Team
from skeleton_ar.learning.updater import Updater
from skeleton_ar.learning.workspace import Workspace

# Draws a batch of the given size: the arguments of an objective.
Draw = Callable[[int, Generator], tuple[Tensor, ...]]

_CHECKPOINT_SECONDS = 60


@dataclass(frozen=True)
class Loop:
    workspace: Workspace
    team: Team
    seed: int

    def fit(self, stage: str, objective: Objective, draw: Draw, schedule: Schedule) -> None:
        """Train, carrying on from the stage's checkpoint if there is one."""
        updater, leads = Updater(objective, schedule, self.team), self.team.leads
        done = 0
        if state := self.team.from_leader(lambda: self.workspace.load(stage)):
            updater.restore(state)
            done = state["done"]
        if done == schedule.steps:
            return
        saved, losses = time.monotonic(), deque[float](maxlen=50)
        with (
            self.team.helpers(objective.light) as helpers,
            closing(Curves(self.workspace.curves / stage, done))
            if leads
            else nullcontext() as curves,
        ):
            batches = self._batches(draw, schedule, done, helpers)
            progress = tqdm(
                batches, stage, schedule.steps, initial=done, mininterval=2, disable=not leads
            )
            for step, batch in enumerate(progress, done):
                measures = updater.update(step, batch)
                if curves is None:
                    continue
                curves.add(step, measures)
                losses.append(measures["loss"])
                progress.set_postfix(loss=f"{fmean(losses):.3f}", refresh=False)
                if step + 1 == schedule.steps or time.monotonic() - saved > _CHECKPOINT_SECONDS:
                    self.workspace.save(stage, updater.state() | {"done": step + 1})
                    saved = time.monotonic()

    def _batches(
        self, draw: Draw, schedule: Schedule, done: int, helpers: int
    ) -> Iterator[tuple[Tensor, ...]]:
        size = max(math.ceil(schedule.batch / self.team.size), 2)  # batch norm needs two
        steps = _Steps(draw, size, (self.seed, schedule.steps, self.team.rank))
        loader = DataLoader(
            steps,
            batch_size=None,
            sampler=range(done, schedule.steps),
            num_workers=helpers,
            worker_init_fn=_start_helper,
            # Python 3.14 would otherwise pickle all the takes for each helper.
            multiprocessing_context="fork" if helpers else None,
        )
        for seed, batch in loader:
            torch.manual_seed(seed)
            yield tuple(tensor.to(self.team.device) for tensor in batch)


def _start_helper(_: int) -> None:
    cv2.setNumThreads(0)  # its thread pool doesn't survive a fork


@dataclass(frozen=True)
class _Steps(Dataset[tuple[int, tuple[Tensor, ...]]]):
    """Each step's seed and batch. Seeded by step, so that a resumed run equals an unbroken one."""

    draw: Draw
    size: int
    key: tuple[int, ...]

    def __getitem__(self, step: int) -> tuple[int, tuple[Tensor, ...]]:
        rng = np.random.default_rng([*self.key, step])
        return int(rng.integers(2**31)), self.draw(self.size, rng)
