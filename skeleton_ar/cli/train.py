"""Train a model on labelled recordings."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from skeleton_ar.cli.shared.training_options import add_training_options, run_job
from skeleton_ar.models.architectures import ARCHITECTURES
from skeleton_ar.models.bccn.spec import VARIANTS


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("dataset", type=Path, help="A folder per label, or a label table")
    parser.add_argument(
        "--arch",
        choices=ARCHITECTURES,
        help="The action network; by default bccn for videos, and skeleton for skeleton files",
    )
    parser.add_argument("--variant", choices=VARIANTS, help="A baseline or ablation of BCCN")
    parser.add_argument("--init", default="", help="A trained or pretrained model to start from")
    add_training_options(parser)


def execute(arguments: Namespace) -> int:
    options = {"model.architecture": arguments.arch}
    run_job([arguments.dataset], arguments, options, variant=arguments.variant)
    return 0
