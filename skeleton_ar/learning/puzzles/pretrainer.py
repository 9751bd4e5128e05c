"""From unlabelled takes to networks that have learned to solve puzzles."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from skeleton_ar.datasets.take import Take
from skeleton_ar.learning.config.schema import Loss, Puzzles, TrainingConfig
from skeleton_ar.learning.holdout import split_takes
from skeleton_ar.learning.loop.checkpoints import CheckpointStore
from skeleton_ar.learning.loop.distributed import DistributedContext
from skeleton_ar.learning.loop.loop import Draw, Loop
from skeleton_ar.learning.objectives import TAUGHT_JOINTS, JointFinder, Objective, classification
from skeleton_ar.learning.puzzles.images import PuzzleCutter
from skeleton_ar.learning.puzzles.skeletons import SkeletonPuzzleObjective, SkeletonPuzzles
from skeleton_ar.learning.starting_point import initial_networks
from skeleton_ar.models.inference import save_model
from skeleton_ar.models.manifest import Manifest
from skeleton_ar.models.quadruplet.network import Quadruplet

TEST_PUZZLES = 1024


class PuzzleObjective(Objective):
    light = True

    def __init__(self, network: Quadruplet, config: Loss) -> None:
        super().__init__()
        self.network, self.finder = network, JointFinder(network.encoder.channels)
        self._config = config

    def forward(self, frames: Tensor, places: Tensor, answers: Tensor) -> dict[str, Tensor]:
        logits, maps = self.network.solve(frames)
        measures, error = classification(logits, answers, self._config), self.finder(maps, places)
        loss = measures["loss"] + self._config.joint_weight * error
        return measures | {"loss": loss, "joint_error": error}


@dataclass(frozen=True)
class PuzzleBatches:
    """Draws the arguments of `PuzzleObjective`."""

    cutter: PuzzleCutter

    def __call__(self, size: int, rng: Generator) -> tuple[Tensor, ...]:
        puzzles = [self.cutter.cut(rng) for _ in range(size)]
        taught = self.cutter.layout.find(*TAUGHT_JOINTS)
        return (
            torch.from_numpy(np.stack([each.frames for each in puzzles])),
            torch.from_numpy(np.stack([each.joints[:, taught] for each in puzzles])).float(),
            torch.tensor([each.answer for each in puzzles]),
        )


def pretrain_model(
    takes: Sequence[Take],
    config: TrainingConfig,
    manifest: Manifest,
    output: Path,
    context: DistributedContext,
) -> dict[str, float] | None:
    """For the leader, the percentage of each kind of puzzle that is solved in held-out takes."""
    spec = config.puzzles or Puzzles()
    share, subjects = config.calibration.held_out_share, config.calibration.held_out_subjects
    training, held_out = split_takes(takes, share, subjects)
    checkpoints = CheckpointStore.for_run(output, training, (manifest, config))
    loop, scores = Loop(checkpoints, context, config.seed), dict[str, float]()
    selector, network = initial_networks(manifest, None, config.seed)
    assert isinstance(network, Quadruplet)
    crop = replace(manifest.crop, pixels=spec.crop_pixels)

    def puzzles(takes: Sequence[Take], *kinds: str) -> PuzzleBatches:
        cutter = PuzzleCutter(takes, replace(spec, kinds=kinds), crop, network.piece_frames)
        return PuzzleBatches(cutter)

    if schedule := spec.images:
        solver = PuzzleObjective(network, replace(config.loss, joint_weight=spec.joint_weight))
        loop.fit("puzzles", solver, puzzles(training, *spec.kinds), schedule)
        for kind in spec.kinds if held_out else ():
            scores[kind] = solved(solver, puzzles(held_out, kind), schedule.batch, context.device)
    if schedule := spec.skeletons:
        sorter = SkeletonPuzzleObjective(selector, config.loss)
        loop.fit("skeleton puzzles", sorter, SkeletonPuzzles(training, manifest), schedule)
        if held_out:
            draw = SkeletonPuzzles(held_out, manifest)
            scores["skeleton"] = solved(sorter, draw, schedule.batch, context.device)
    if not context.leads:
        return None
    record = {"config": config.to_dict(), "takes": len(training), "held_out": scores}
    networks = {"selector": selector, "action": network}
    save_model(output, replace(manifest, training=record), networks)
    checkpoints.discard()
    return scores


@torch.inference_mode()
def solved(objective: Objective, draw: Draw, batch: int, device: str = "cpu") -> float:
    """The percentage of a fixed set of puzzles."""
    objective.eval()
    rng = np.random.default_rng(0)
    batches = (draw(batch, rng) for _ in range(max(TEST_PUZZLES // batch, 1)))
    results = (objective(*(tensor.to(device) for tensor in each)) for each in batches)
    return round(fmean(result["accuracy"].item() for result in results), 1)
