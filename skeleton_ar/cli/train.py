"""Train a model on labelled videos."""

import logging
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from skeleton_ar.cli.options import add_pose_options, pose_settings
from skeleton_ar.core.errors import InputError
from skeleton_ar.core.segment import BACKGROUND
from skeleton_ar.data.dataset import Dataset
from skeleton_ar.data.footage import FootageCache
from skeleton_ar.data.take import load_takes
from skeleton_ar.learning.distractors import distractors
from skeleton_ar.learning.holdout import split_takes
from skeleton_ar.learning.recipe import Recipe
from skeleton_ar.models.folder import ModelFolder, prepare_model_output
from skeleton_ar.models.manifest import ARCHITECTURES, Manifest

_MAX_EFFORT = 100

_log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("dataset", type=Path, help="A folder per label, or a label table")
    parser.add_argument("-o", "--output", type=Path, required=True, help="The model's folder")
    parser.add_argument("--arch", choices=ARCHITECTURES, default="bccn", help="The action network")
    parser.add_argument("--init", type=Path, help="A model to start from, instead of ImageNet")
    parser.add_argument("--effort", type=float, default=1.0, help="Scales the training's length")
    add_pose_options(parser)


def execute(arguments: Namespace) -> int:
    if not 0 < arguments.effort <= _MAX_EFFORT:
        raise InputError(f"--effort must be above 0 and at most {_MAX_EFFORT}")
    dataset, pose = Dataset.read(arguments.dataset), pose_settings(arguments)
    if not dataset.actions:
        raise InputError(f"{arguments.dataset}: has no action to learn, only {BACKGROUND}")
    init = ModelFolder.open(arguments.init) if arguments.init else None
    labels = (BACKGROUND, *dataset.actions)
    manifest = replace(
        init.manifest if init else Manifest(labels),
        labels=labels,
        architecture=arguments.arch,
        pose_backend=pose.backend,
    )
    prepare_model_output(arguments.output)
    takes = load_takes(dataset, FootageCache(pose, manifest.crop))
    training, held_out = split_takes(takes)
    recipe = Recipe().with_effort(arguments.effort)

    from skeleton_ar.learning.trainer import train_model

    train_model(
        training + distractors(takes, recipe.seed),
        held_out,
        manifest=manifest,
        recipe=recipe,
        output=arguments.output,
        device=pose.device,
        init=init,
    )
    _log.info("Saved a model of %s in %s", ", ".join(dataset.actions), arguments.output)
    return 0
