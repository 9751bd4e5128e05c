"""From takes to a model folder."""

import logging
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

from torch import nn

from skeleton_ar.data.take import Take
from skeleton_ar.learning.batches import SkeletonBatches, VideoBatches
from skeleton_ar.learning.calibration import calibrate, total_matches
from skeleton_ar.learning.demonstrations import Demonstration
from skeleton_ar.learning.loop import Loop
from skeleton_ar.learning.objectives import ActionObjective, SelectorObjective
from skeleton_ar.learning.recipe import Recipe
from skeleton_ar.learning.review import report_confusions, report_odd_takes
from skeleton_ar.learning.segmenter_training import SegmenterObjective, TraceBatches
from skeleton_ar.learning.starting_point import initial_networks, initial_segmenter
from skeleton_ar.learning.team import Team
from skeleton_ar.learning.workspace import Workspace
from skeleton_ar.models.folder import ModelFolder
from skeleton_ar.models.inference import compile_part
from skeleton_ar.models.manifest import Manifest
from skeleton_ar.models.networks import save_model
from skeleton_ar.online.recognizer import Recognizer

_FINAL_RATE = 0.4

_log = logging.getLogger(__name__)


def train_model(
    training: Sequence[Take],
    held_out: Sequence[Take],
    demonstrations: Sequence[Demonstration] = (),
    *,
    manifest: Manifest,
    recipe: Recipe,
    output: Path,
    team: Team,
    init: ModelFolder | None = None,
) -> None:
    """Train the manifest's parts. Called again after an interruption, it carries on."""
    steps = [(each.segments, each.trace.appearance.sum()) for each in demonstrations]
    settings = manifest, recipe, steps, init and init.hash
    workspace = Workspace.for_run(output, [*training, *held_out], settings)
    loop, networks = Loop(workspace, team, recipe.seed), dict[str, nn.Module]()
    manifest = replace(manifest, training={"recipe": asdict(recipe)})
    if "segmenter" in manifest.parts:
        networks["segmenter"] = segmenter = initial_segmenter(manifest, recipe.seed)
        batches = TraceBatches(demonstrations, manifest)
        loop.fit("segmenter", SegmenterObjective(segmenter), batches, recipe.segmenter)
    if "selector" in manifest.parts:
        manifest, live = _train_live(training, held_out, manifest, recipe, loop, init)
        networks |= live
    if team.leads:
        save_model(output, manifest, networks)
        workspace.discard_checkpoints()
        if team.device == "cpu":  # while torch is at hand, so that the first run starts at once
            saved = ModelFolder.open(output, needs=None)
            for part in set(manifest.parts) - {"segmenter"}:
                compile_part(saved, part)


def _train_live(
    training: Sequence[Take],
    held_out: Sequence[Take],
    manifest: Manifest,
    recipe: Recipe,
    loop: Loop,
    init: ModelFolder | None,
) -> tuple[Manifest, dict[str, nn.Module]]:
    """Train without the held-out takes, choose thresholds on them, then learn from them too."""
    selector, action = initial_networks(manifest, init, recipe.seed)
    selecting = SelectorObjective(selector, recipe.step_weight)
    acting = ActionObjective(action, recipe.step_weight, recipe.joint_weight) if action else None

    def train_round(takes: Sequence[Take], suffix: str, length: float, rate: float) -> None:
        skeletons = SkeletonBatches(takes, manifest, recipe)
        loop.fit(f"selector{suffix}", selecting, skeletons, recipe.selector.scaled(length, rate))
        if acting:
            videos = VideoBatches(takes, manifest, recipe, selector)
            loop.fit(f"action{suffix}", acting, videos, recipe.action.scaled(length, rate))

    train_round(training, "", 1, 1)
    takes = [*training, *held_out]
    record = manifest.training | {"takes": len(takes)}
    if tested := [take for take in held_out if take.crops is not None] or held_out:
        recognizer = Recognizer.from_networks(manifest, selector, action, loop.team.device)
        thresholds, comparisons = calibrate(recognizer, tested, loop.team)
        matches = total_matches(comparisons)
        record["held_out"] = {"takes": len(tested), **asdict(matches)}
        manifest = replace(manifest, thresholds=thresholds)
        train_round(takes, ", all takes", recipe.final_share, _FINAL_RATE)
        _log.info(
            "In %d held-out takes: %d actions found, %d missed, %d false events",
            *(len(tested), matches.found, matches.missed, matches.false),
        )
        report_confusions(comparisons)
    else:
        _log.warning("No takes are held out, so the model is untested and its thresholds untuned")
    report_odd_takes(takes)
    networks = {"selector": selector, "action": action}
    return replace(manifest, training=record), {part: net for part, net in networks.items() if net}
