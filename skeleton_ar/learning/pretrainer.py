"""From unlabelled takes to networks that have learned to solve puzzles."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from statistics import fmean

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from skeleton_ar.data.crops import CropSpec
from skeleton_ar.data.take import Take
from skeleton_ar.learning.loop import Draw, Loop
from skeleton_ar.learning.objectives import TAUGHT_JOINTS, JointFinder, Objective, classification
from skeleton_ar.learning.puzzles import PuzzleCutter
from skeleton_ar.learning.recipe import PuzzleRecipe
from skeleton_ar.learning.skeleton_puzzles import SkeletonPuzzleObjective, SkeletonPuzzles
from skeleton_ar.learning.starting_point import initial_networks
from skeleton_ar.learning.team import Team
from skeleton_ar.learning.workspace import Workspace
from skeleton_ar.models.manifest import Manifest
from skeleton_ar.models.networks import save_model
from skeleton_ar.models.quadruplet import Quadruplet

TEST_PUZZLES = 1024


class PuzzleObjective(Objective):
    light = True

    def __init__(self, network: Quadruplet, joint_weight: float) -> None:
        super().__init__()
        self.network, self.finder = network, JointFinder(network.encoder.channels)
        self._joint_weight = joint_weight

    def forward(self, frames: Tensor, places: Tensor, answers: Tensor) -> dict[str, Tensor]:
        logits, maps = self.network.solve(frames)
        measures, error = classification(logits, answers), self.finder(maps, places)
        loss = measures["loss"] + self._joint_weight * error
        return measures | {"loss": loss, "joint_error": error}


@dataclass(frozen=True)
class PuzzleBatches:
    """Draws the arguments of `PuzzleObjective`."""

    cutter: PuzzleCutter

    def __call__(self, size: int, rng: Generator) -> tuple[Tensor, ...]:
        puzzles = [self.cutter.cut(rng) for _ in range(size)]
        return (
            torch.from_numpy(np.stack([each.frames for each in puzzles])),
            torch.from_numpy(np.stack([each.joints[:, TAUGHT_JOINTS] for each in puzzles])).float(),
            torch.tensor([each.answer for each in puzzles]),
        )


def pretrain_model(
    training: Sequence[Take],
    held_out: Sequence[Take],
    *,
    manifest: Manifest,
    crop: CropSpec,
    recipe: PuzzleRecipe,
    output: Path,
    team: Team,
) -> dict[str, float]:
    """The percentage of each kind of puzzle that is solved in the held-out takes.

    `crop` is that of the takes. Called again after an interruption, it carries on.
    """
    workspace = Workspace.for_run(output, training, (manifest, crop, recipe))
    loop = Loop(workspace, team, recipe.seed)
    selector, network = initial_networks(manifest, None, recipe.seed)
    assert isinstance(network, Quadruplet)

    def puzzles(takes: Sequence[Take], kinds: tuple[str, ...]) -> PuzzleBatches:
        spec = replace(recipe.puzzles, kinds=kinds)
        return PuzzleBatches(PuzzleCutter(takes, spec, crop, network.clip_frames))

    scores: dict[str, float] = {}
    if schedule := recipe.images:
        solver = PuzzleObjective(network, recipe.joint_weight)
        loop.fit("puzzles", solver, puzzles(training, recipe.puzzles.kinds), schedule)
        for kind in recipe.puzzles.kinds if held_out else ():
            scores[kind] = solved(solver, puzzles(held_out, (kind,)), schedule.batch, team.device)
    if schedule := recipe.skeletons:
        sorter = SkeletonPuzzleObjective(selector)
        loop.fit("skeleton puzzles", sorter, SkeletonPuzzles(training, manifest), schedule)
        if held_out:
            draw = SkeletonPuzzles(held_out, manifest)
            scores["skeleton"] = solved(sorter, draw, schedule.batch, team.device)
    if team.leads:
        record = {"takes": len(training), "recipe": asdict(recipe), "held_out": scores}
        save_model(
            output, replace(manifest, training=record), {"selector": selector, "action": network}
        )
        workspace.discard_checkpoints()
    return scores


@torch.inference_mode()
def solved(objective: Objective, draw: Draw, batch: int, device: str = "cpu") -> float:
    """The percentage of a fixed set of puzzles."""
    objective.eval()
    rng = np.random.default_rng(0)
    batches = (draw(batch, rng) for _ in range(TEST_PUZZLES // batch))
    results = (objective(*(tensor.to(device) for tensor in each)) for each in batches)
    return round(fmean(result["accuracy"].item() for result in results), 1)
