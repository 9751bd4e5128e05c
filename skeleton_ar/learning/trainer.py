"""From takes to a model folder."""

import logging
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

from torch import nn

from skeleton_ar.datasets.take import Take
from skeleton_ar.learning.augmentation.distractors import distractors
from skeleton_ar.learning.batches import SkeletonBatches, VideoBatches
from skeleton_ar.learning.calibration import calibrate, total_matches
from skeleton_ar.learning.config.rules import TrainingData
from skeleton_ar.learning.config.schema import TrainingConfig
from skeleton_ar.learning.holdout import split_takes
from skeleton_ar.learning.loop.checkpoints import CheckpointStore
from skeleton_ar.learning.loop.distributed import DistributedContext
from skeleton_ar.learning.loop.loop import Loop
from skeleton_ar.learning.objectives import ActionObjective, SelectorObjective
from skeleton_ar.learning.review import report_confusions, report_false_events, report_odd_takes
from skeleton_ar.learning.sampler import balanced
from skeleton_ar.learning.segmenter_training import SegmenterObjective, StretchBatches
from skeleton_ar.learning.starting_point import initial_networks, initial_segmenter
from skeleton_ar.models.folder import ModelFolder
from skeleton_ar.models.inference import in_training, save_model
from skeleton_ar.models.manifest import Manifest
from skeleton_ar.models.matching.examples import Examples
from skeleton_ar.models.runners import Networks
from skeleton_ar.steps.cutting.examples import StepExamples
from skeleton_ar.teaching.vetting import examples_for

_log = logging.getLogger(__name__)


def train_model(
    data: TrainingData,
    config: TrainingConfig,
    manifest: Manifest,
    output: Path,
    context: DistributedContext,
    init: ModelFolder | None = None,
) -> None:
    """Train the manifest's parts. Called again after an interruption, it carries on."""
    takes = balanced(data.takes) if config.sampling.balance_labels else data.takes
    share, subjects = config.calibration.held_out_share, config.calibration.held_out_subjects
    training, held_out = split_takes(takes, share, subjects)
    training += distractors(takes, config.sampling.distractor_weight, config.seed)
    steps = [(each.segments, each.appearance.sum()) for each in data.demonstrations]
    settings = manifest, config, steps, init and init.hash
    checkpoints = CheckpointStore.for_run(output, [*training, *held_out], settings)
    loop, networks = Loop(checkpoints, context, config.seed), dict[str, nn.Module]()
    manifest = replace(manifest, training={"config": config.to_dict()})
    if "segmenter" in manifest.parts:
        networks["segmenter"] = segmenter = initial_segmenter(manifest, config.seed)
        batches = StretchBatches(data.demonstrations, manifest, config)
        objective = SegmenterObjective(segmenter, config.stretches.smoothing_weight)
        loop.fit("segmenter", objective, batches, config.segmenter)
    examples = None
    if "selector" in manifest.parts:
        manifest, live, examples = _train_live(training, held_out, manifest, config, loop, init)
        networks |= live
    if context.leads:
        save_model(output, manifest, networks, examples, _step_examples(data, manifest))
        checkpoints.discard()


def _step_examples(data: TrainingData, manifest: Manifest) -> bytes | None:
    if "steps" not in manifest.parts:
        return None
    shown = [replace(d, poses=d.poses.in_layout(manifest.layout)) for d in data.demonstrations]
    return StepExamples.chosen_from(shown).to_bytes()


def _train_live(
    training: Sequence[Take],
    held_out: Sequence[Take],
    manifest: Manifest,
    config: TrainingConfig,
    loop: Loop,
    init: ModelFolder | None,
) -> tuple[Manifest, dict[str, nn.Module], Examples | None]:
    """Train without the held-out takes, choose thresholds on them, then learn from them too."""
    selector, action = initial_networks(manifest, init, config.seed)
    selecting, calibration = SelectorObjective(selector, config.loss), config.calibration
    acting = ActionObjective(action, config.loss) if action else None

    def train_round(takes: Sequence[Take], suffix: str, length: float, rate: float) -> None:
        skeletons = SkeletonBatches(takes, manifest, config)
        loop.fit(f"selector{suffix}", selecting, skeletons, config.selector.scaled(length, rate))
        if acting:
            videos = VideoBatches(takes, manifest, config, selector)
            loop.fit(f"action{suffix}", acting, videos, config.action.scaled(length, rate))

    def running(takes: Sequence[Take]) -> Networks:
        examples = examples_for(takes, config.silence, config.augmentation.mirror)
        shape = replace(manifest, has_examples=bool(examples))
        return in_training(shape, selector, action, loop.context.device, examples)

    train_round(training, "", 1, 1)
    takes = [*training, *held_out]
    record = manifest.training | {"takes": len(takes)}
    if tested := [take for take in held_out if take.crops is not None] or held_out:
        thresholds, comparisons = calibrate(running(training), tested, calibration, loop.context)
        matches = total_matches(comparisons, calibration.min_iou)
        record["held_out"] = {"takes": len(tested), **asdict(matches)}
        manifest = replace(manifest, thresholds=thresholds)
        train_round(takes, ", all takes", calibration.final_share, calibration.final_rate)
        _log.info(
            "In %d held-out takes: %d actions found, %d missed, %d misnamed or misplaced",
            *(len(tested), matches.found, matches.missed, matches.false),
        )
        report_confusions(comparisons)
    else:
        _log.warning("No takes are held out, so the model is untested and its thresholds untuned")
    report_odd_takes(takes)
    report_false_events(final := running(takes))
    trained: dict[str, nn.Module] = {"selector": selector} | ({"action": action} if action else {})
    return replace(final.manifest, training=record), trained, final.examples
