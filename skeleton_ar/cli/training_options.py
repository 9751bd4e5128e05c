"""Options that `train` and `pretrain` share."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from skeleton_ar.cli.options import add_recording_options
from skeleton_ar.core.errors import InputError
from skeleton_ar.learning.presets import SIZES

_MAX_EFFORT = 100


def add_training_options(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", type=Path, required=True, help="The model's folder")
    parser.add_argument("--preset", choices=SIZES, default="cpu", help="Sizes and schedule")
    parser.add_argument("--effort", type=float, default=1.0, help="Scales the training's length")
    parser.add_argument("--clips", action="store_true", help="Four clips instead of four stills")
    parser.add_argument("--overlay", action="store_true", help="Draw the skeleton on the crops")
    add_recording_options(parser)


def checked_effort(arguments: Namespace) -> float:
    if not 0 < arguments.effort <= _MAX_EFFORT:
        raise InputError(f"--effort must be above 0 and at most {_MAX_EFFORT}")
    return arguments.effort
