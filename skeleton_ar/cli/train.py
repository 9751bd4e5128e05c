"""Train a model on labelled videos."""

import logging
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from skeleton_ar.cli.options import pose_settings
from skeleton_ar.cli.training_options import add_training_options, checked_effort
from skeleton_ar.core.errors import InputError
from skeleton_ar.core.segment import BACKGROUND
from skeleton_ar.data.dataset import Dataset
from skeleton_ar.data.footage import FootageCache
from skeleton_ar.data.take import load_takes
from skeleton_ar.learning.blueprint import Blueprint
from skeleton_ar.learning.distractors import distractors
from skeleton_ar.learning.holdout import split_takes
from skeleton_ar.models.folder import ModelFolder, prepare_model_output
from skeleton_ar.models.manifest import ARCHITECTURES
from skeleton_ar.models.variants import VARIANTS

_log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("dataset", type=Path, help="A folder per label, or a label table")
    parser.add_argument(
        "--arch", choices=ARCHITECTURES, help="The action network: that of --init, or else bccn"
    )
    parser.add_argument("--variant", choices=VARIANTS, help="A baseline or ablation of BCCN")
    parser.add_argument("--init", type=Path, help="A trained or pretrained model to start from")
    add_training_options(parser)


def execute(arguments: Namespace) -> int:
    effort = checked_effort(arguments)
    init = ModelFolder.open(arguments.init, to_run=False) if arguments.init else None
    blueprint = Blueprint(
        arguments.arch or (init.manifest.architecture if init else "bccn"),
        arguments.preset,
        arguments.variant,
        arguments.clips,
        arguments.overlay,
        init.manifest if init else None,
    )
    dataset, pose = Dataset.read(arguments.dataset), pose_settings(arguments)
    if not dataset.actions:
        raise InputError(f"{arguments.dataset}: has no action to learn, only {BACKGROUND}")
    labels = (BACKGROUND, *dataset.actions)
    prepare_model_output(arguments.output)

    from skeleton_ar.learning.team import join_team
    from skeleton_ar.learning.trainer import train_model

    with join_team(pose.device) as team:
        cache = FootageCache(replace(pose, device=team.device), blueprint.manifest(labels).crop)
        takes = load_takes(dataset, cache)
        recipe = blueprint.preset.recipe(takes).with_effort(effort)
        training, held_out = split_takes(takes)
        train_model(
            training + distractors(takes, recipe.seed),
            held_out,
            manifest=replace(blueprint.manifest(labels, takes), pose_backend=pose.backend),
            recipe=recipe,
            output=arguments.output,
            team=team,
            init=init,
        )
    _log.info("Saved a model of %s in %s", ", ".join(dataset.actions), arguments.output)
    return 0
