"""Score what `recognize` or `segment` finds in a data set."""

import json
import logging
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from skeleton_ar.cli.options import add_option, add_pose_options, open_model, pose_settings
from skeleton_ar.core.errors import InputError, about
from skeleton_ar.data.dataset import Dataset
from skeleton_ar.data.extraction import FootageCache
from skeleton_ar.evaluation.timed_scores import TIMED_KEYS, timed_scores
from skeleton_ar.ros.parameters import MODEL

_PARTS = {"online": "selector", "offline": "segmenter"}

_log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("dataset", type=Path, help="A folder per label, or a label table")
    add_option(parser, MODEL)
    parser.add_argument(
        "--mode", choices=_PARTS, default="online", help="Score recognize, or offline, segment"
    )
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
    model, pose = open_model(arguments, _PARTS[arguments.mode]), pose_settings(arguments)
    manifest = model.manifest
    dataset = Dataset.read(arguments.dataset, spellings=manifest.labels)
    with about(arguments.dataset):
        manifest.require_input(dataset.layout, all(dataset.filmed), _PARTS[arguments.mode])
    if unknown := sorted(set(dataset.actions) - set(manifest.labels)):
        raise InputError(
            f"the model doesn't know {unknown}; its labels are {list(manifest.labels)}"
        )

    from skeleton_ar.evaluation.scoring import score_dataset, score_keys
    from skeleton_ar.online.recognizer import Recognizer
    from skeleton_ar.segmentation.trained import StepFinder

    keys, cache = score_keys(dataset, manifest), FootageCache(pose, manifest.crop)
    if unknown := [key for key, _ in arguments.min if key not in keys]:
        raise InputError(f"--min {unknown[0]}: this data set's scores are {', '.join(keys)}")
    if arguments.mode == "online":
        scores = score_dataset(dataset, Recognizer.from_model(model, pose.device), cache)
    elif keys == TIMED_KEYS:
        finder, traces = StepFinder(model, pose.device), dataset.traces(cache)
        scores = timed_scores((e.segments, finder.segments(t), t.times) for e, t in traces)
    else:
        raise InputError("--mode offline needs a table with start and end")
    scores = {key: round(scores[key], 2) for key in keys}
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
