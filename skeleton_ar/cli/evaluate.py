"""Score what `recognize` finds in a data set."""

import json
import logging
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from skeleton_ar.cli.options import add_option, add_pose_options, open_model, pose_settings
from skeleton_ar.core.errors import InputError
from skeleton_ar.data.dataset import Dataset
from skeleton_ar.data.footage import FootageCache
from skeleton_ar.ros.parameters import MODEL

_log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("dataset", type=Path, help="A folder per label, or a label table")
    add_option(parser, MODEL)
    parser.add_argument("--mode", choices=["online"], default="online", help="What is scored")
    parser.add_argument("--json", action="store_true", help="Print the scores as JSON")
    parser.add_argument(
        "--min",
        type=_minimum,
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="Exit with 1 if this score is lower; may be repeated",
    )
    add_pose_options(parser)


def execute(arguments: Namespace) -> int:
    model, pose = open_model(arguments), pose_settings(arguments)
    dataset = Dataset.read(arguments.dataset, spellings=model.manifest.labels)

    from skeleton_ar.evaluation.scoring import score_dataset, score_keys
    from skeleton_ar.online.recognizer import Recognizer

    keys = score_keys(dataset)
    if unknown := [key for key, _ in arguments.min if key not in keys]:
        raise InputError(f"--min {unknown[0]}: this data set's scores are {', '.join(keys)}")
    recognizer = Recognizer.from_model(model, pose.device)
    scores = score_dataset(dataset, recognizer, FootageCache(pose, model.manifest.crop))
    table = "\n".join(f"{key:<25}{value:6.1f}%" for key, value in scores.items())
    print(json.dumps(scores) if arguments.json else table)
    failed = [(key, least) for key, least in arguments.min if scores[key] < least]
    for key, least in failed:
        _log.error("%s is %s, under the minimum of %s", key, scores[key], least)
    return 1 if failed else 0


def _minimum(text: str) -> tuple[str, float]:
    key, _, value = text.partition("=")
    if not value.replace(".", "", 1).isdecimal():
        raise ArgumentTypeError(f"{text!r} must be a score and a percentage, such as accuracy=90")
    return key.strip().lower(), float(value)
