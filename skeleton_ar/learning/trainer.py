"""From takes to a model folder."""

import logging
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

from skeleton_ar.data.take import Take
from skeleton_ar.learning.batches import SkeletonBatches, VideoBatches
from skeleton_ar.learning.calibration import calibrate
from skeleton_ar.learning.loop import Loop
from skeleton_ar.learning.objectives import ActionObjective, SelectorObjective
from skeleton_ar.learning.recipe import Recipe
from skeleton_ar.learning.starting_point import initial_networks
from skeleton_ar.learning.team import Team
from skeleton_ar.learning.workspace import Workspace
from skeleton_ar.models.folder import ModelFolder
from skeleton_ar.models.manifest import Manifest
from skeleton_ar.models.networks import save_model
from skeleton_ar.online.recognizer import Recognizer

_FINAL_RATE = 0.4

_log = logging.getLogger(__name__)


def train_model(
    training: Sequence[Take],
    held_out: Sequence[Take],
    *,
    manifest: Manifest,
    recipe: Recipe,
    output: Path,
    team: Team,
    init: ModelFolder | None = None,
) -> None:
    """Train without the held-out takes, choose thresholds on them, then learn from them too.

    Called again with the same arguments after an interruption, it carries on.
    """
    takes = [*training, *held_out]
    workspace = Workspace.for_run(output, takes, (manifest, recipe, init and init.hash))
    loop = Loop(workspace, team, recipe.seed)
    selector, action = initial_networks(manifest, init, recipe.seed)
    selecting = SelectorObjective(selector, recipe.step_weight)
    acting = ActionObjective(action, recipe.step_weight, recipe.joint_weight)

    def train_round(takes: Sequence[Take], suffix: str, length: float, rate: float) -> None:
        skeletons = SkeletonBatches(takes, manifest, recipe)
        loop.fit(f"selector{suffix}", selecting, skeletons, recipe.selector.scaled(length, rate))
        videos = VideoBatches(takes, manifest, recipe, selector)
        loop.fit(f"action{suffix}", acting, videos, recipe.action.scaled(length, rate))

    train_round(training, "", 1, 1)
    record = {"takes": len(takes), "recipe": asdict(recipe)}
    if filmed := [take for take in held_out if take.crops is not None]:
        recognizer = Recognizer.from_networks(manifest, selector, action, team.device)
        thresholds, matches = calibrate(recognizer, filmed, team)
        _log.info(
            "In %d held-out takes: %d actions found, %d missed, %d false events",
            *(len(filmed), matches.found, matches.missed, matches.false),
        )
        record["held_out"] = {"takes": len(filmed), **asdict(matches)}
        manifest = replace(manifest, thresholds=thresholds)
        train_round(takes, ", all takes", recipe.final_share, _FINAL_RATE)
    else:
        _log.warning("No takes are held out, so the model is untested and its thresholds untuned")
    if team.leads:
        save_model(output, replace(manifest, training=record), selector, action)
        workspace.discard_checkpoints()
