"""What `train` and `pretrain` share."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from skeleton_ar.cli.shared.options import CAMERA, POSES, add_options
from skeleton_ar.core.errors import InputError
from skeleton_ar.learning.config.configuration import flattened
from skeleton_ar.learning.config.file import read_config
from skeleton_ar.learning.config.request import Request
from skeleton_ar.learning.config.schema import Inputs
from skeleton_ar.learning.job import TrainingJob


def add_training_options(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", type=Path, help="The model's folder")
    parser.add_argument("--preset", choices=("cpu", "paper"), help="Sizes and schedule; cpu")
    parser.add_argument("--effort", type=float, default=1.0, help="Scales the training's length")
    parser.add_argument("--clips", action="store_true", help="Four clips instead of four stills")
    parser.add_argument("--overlay", action="store_true", help="Draw the skeleton on the crops")
    parser.add_argument("--config", type=Path, help="A file of settings, or a model to repeat")
    parser.add_argument("--dry-run", action="store_true", help="Only print the configuration")
    add_options(parser, *CAMERA, *POSES)
    parser.set_defaults(**dict.fromkeys(asdict(Inputs())))


def run_job(
    sources: Sequence[Path], arguments: Namespace, options: dict[str, Any], **request: Any
) -> dict[str, float] | None:
    """`options` are the command's own, by their paths. Those that are given override --config."""
    if not (arguments.output or arguments.dry_run):
        raise InputError("name the model's folder with -o")
    options |= {f"inputs.{name}": getattr(arguments, name) for name in asdict(Inputs())}
    options |= {"preset": arguments.preset, "model.crop.overlay": arguments.overlay or None}
    settings = flattened(read_config(arguments.config)) if arguments.config else {}
    settings |= {path: value for path, value in options.items() if value is not None}
    asked = Request(settings, moving_pieces=arguments.clips, effort=arguments.effort, **request)
    job = TrainingJob(sources, asked, arguments.device)
    if not arguments.dry_run:
        return job.run(arguments.output)
    print(job.describe())
    return None
