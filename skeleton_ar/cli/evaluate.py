"""Score what `recognize`, `segment` or the real graph finds in a data set or a bag."""

import json
import logging
import math
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from skeleton_ar.cli.shared import options
from skeleton_ar.cli.shared.gates import add_gates, check_gates, passes_gates
from skeleton_ar.core.errors import InputError, about
from skeleton_ar.core.segment import BACKGROUND
from skeleton_ar.datasets.cache import ExtractionCache
from skeleton_ar.datasets.dataset import Dataset
from skeleton_ar.evaluation import trials
from skeleton_ar.evaluation.outcome import Outcome
from skeleton_ar.evaluation.scoring import Scores, score, score_keys, shown
from skeleton_ar.evaluation.truth import read_truth
from skeleton_ar.io.bags.paths import is_bag
from skeleton_ar.io.recording import Recording, distinct_names
from skeleton_ar.models.folder import SHIPPED_NAME, ModelFolder
from skeleton_ar.models.runners import Networks
from skeleton_ar.pipeline.options import MODEL, OVERWRITE, RATE
from skeleton_ar.ros.launch.replay import replay
from skeleton_ar.system import outputs
from skeleton_ar.system.safe_writing import replacing

# The part of a model that each mode runs.
_PARTS = {"online": "selector", "offline": "segmenter", "live": "selector", "recorded": None}

_log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "dataset", type=Path, help="A folder per label, a table, or a bag of events"
    )
    options.add_options(parser, MODEL)
    parser.add_argument(
        "--mode",
        choices=_PARTS,
        default="online",
        help="Score recognize; offline, segment; live, the graph; recorded, a bag of its outputs",
    )
    options.add_options(parser, RATE)
    parser.add_argument("--outputs", type=Path, help="Bags that live saves, and recorded reads")
    options.add_options(parser, OVERWRITE)
    parser.add_argument("--events-topic", default="", help="Of a bag that has several")
    parser.add_argument(
        "--untaught",
        choices=[BACKGROUND],
        help="Count labels that the model doesn't know as background, and so as false events",
    )
    parser.add_argument("--json", action="store_true", help="Print the scores as JSON")
    parser.add_argument("--report", type=Path, metavar="OUT.html", help="Save a page of results")
    parser.add_argument(
        "--compare", metavar="MODEL", help="Score this one too, on the same recordings"
    )
    parser.add_argument(
        "--false-per-minute",
        type=float,
        default=0.2,
        metavar="RATE",
        help="The false events that the report is to choose a threshold for",
    )
    add_gates(parser)
    options.add_options(parser, *options.CAMERA, *options.POSES)


def execute(arguments: Namespace) -> int:
    _check_options(arguments)
    part = _PARTS[arguments.mode]
    model = ModelFolder.open(arguments.model, needs=part) if part else None
    rival = ModelFolder.open(arguments.compare, needs=part) if arguments.compare else None
    truth = read_truth(arguments.dataset, arguments.topic, arguments.events_topic)
    for each in filter(None, (model, rival)) if arguments.untaught else ():
        truth = truth.knowing(each.manifest.labels)
    dataset = truth.dataset(model.manifest.labels if model else (), arguments.topic)
    dataset = dataset.mounted(options.mounting(arguments))
    inputs = [arguments.dataset, *(example.recording.path for example in dataset.examples)]
    if arguments.report:
        outputs.REPORT.check(arguments.report, inputs)
    if arguments.outputs and arguments.mode == "live":
        for bag in _output_bags(dataset, arguments.outputs).values():
            outputs.BAG.check(bag, inputs, overwrite=arguments.overwrite)
    for each in filter(None, (model, rival)):
        _check_fit(each, str(part), dataset, arguments.dataset)
    video = bool(model and "action" in model.manifest.parts and any(dataset.filmed))
    # Another model's events are no truth, so matching them is no accuracy.
    names = {"accuracy": "agreement"} if truth.by_model else {}
    keys = {key: names.get(key, key) for key in score_keys(dataset, arguments.mode, video=video)}
    check_gates(arguments, list(keys.values()))

    found = [
        list(_outcomes(arguments, dataset, each)) for each in [model, rival][: 1 + bool(rival)]
    ]
    scores = [
        {name: (value := measured.get(key)) and round(value, 2) for key, name in keys.items()}
        for measured in map(score, found)
    ]
    models = [(arguments.model or SHIPPED_NAME) if model else "recorded", arguments.compare]
    _print(scores, models, as_json=arguments.json)
    if truth.by_model:
        _log.info("These scores are agreement with the model that recorded the bag's events")
    if arguments.report:
        from skeleton_ar.evaluation.report import Trial, report_page

        facts = {
            "Data set": str(arguments.dataset),
            "Truth": "an earlier model's events: this is agreement" if truth.by_model else "labels",
            "Model": models[0],
            **({"Compared with": models[1]} if rival else {}),
            "Mode": arguments.mode,
        }
        with replacing(arguments.report) as scratch:
            page = report_page(
                facts, list(map(Trial, models, scores, found)), arguments.false_per_minute
            )
            scratch.write_text(page, "utf-8", "replace")
        _log.info("Saved %s", arguments.report)
    return 0 if passes_gates(arguments, scores[0]) else 1


def _print(scores: list[Scores], models: list[str], *, as_json: bool) -> None:
    own, *others = scores
    if as_json:
        print(json.dumps({**own, **({"compared": others[0]} if others else {})}))
        return
    width = max(8, *(len(name) + 2 for name in models)) if others else 8
    rows = {"": models} if others else {}
    rows |= {key: [shown(key, each[key]) for each in scores] for key in own}
    for key, cells in rows.items():
        print(f"{key:<30}" + "".join(f"{cell:>{width}}" for cell in cells))


def _check_options(arguments: Namespace) -> None:
    if arguments.mode == "live":
        options.require_rclpy()
    elif arguments.rate != RATE.default:
        raise InputError("--rate is for --mode live")
    if arguments.compare and arguments.mode not in ("online", "offline"):
        raise InputError("--compare is for --mode online and --mode offline")
    if not 0 <= arguments.false_per_minute < math.inf:
        raise InputError(f"--false-per-minute must be 0 or more, not {arguments.false_per_minute}")
    if arguments.untaught and arguments.mode == "recorded":
        raise InputError("--untaught needs a model, and --mode recorded runs none")
    if arguments.outputs and arguments.mode not in ("live", "recorded"):
        raise InputError("--outputs is for --mode live and --mode recorded")
    if arguments.mode == "recorded" and is_bag(arguments.dataset) and not arguments.outputs:
        raise InputError("a bag's events can't be scored against themselves; give a label table")


def _check_fit(model: ModelFolder, part: str, dataset: Dataset, where: Path) -> None:
    manifest, layout = model.manifest, dataset.layout
    with about(where):
        manifest.require_input(layout, all(dataset.filmed), part)
    if unknown := sorted(set(dataset.actions) - set(manifest.labels)):
        raise InputError(
            f"the model doesn't know {unknown}; its labels are {list(manifest.labels)}. "
            "To count false events on them, give --untaught background"
        )


def _outcomes(
    arguments: Namespace, dataset: Dataset, model: ModelFolder | None
) -> Iterator[Outcome]:
    if model is None:
        bags = _output_bags(dataset, arguments.outputs) if arguments.outputs else {}
        topic = "" if is_bag(arguments.dataset) else arguments.events_topic
        return (trials.recorded(e, bags.get(e.recording), topic) for e in dataset.examples)
    if arguments.mode == "live":
        return _live(arguments, dataset)
    pose = options.pose_settings(arguments, model)
    cropped = arguments.mode == "online" and "action" in model.manifest.parts
    cache = ExtractionCache(pose, model.manifest.crop if cropped else None)
    if arguments.mode == "offline":
        return trials.offline(dataset, model, pose.device, cache)
    networks = Networks.open(model, pose.device)
    return trials.online(dataset, networks, cache, sweep=bool(arguments.report))


def _live(arguments: Namespace, dataset: Dataset) -> Iterator[Outcome]:
    if not all(dataset.filmed):
        raise InputError("--mode live plays pictures, and skeleton files have none")
    with tempfile.TemporaryDirectory() as scratch:
        bags = _output_bags(dataset, arguments.outputs or Path(scratch))
        for recording, bag in bags.items():
            replay(recording, bag, vars(arguments))
        yield from (trials.recorded(each, bags[each.recording]) for each in dataset.examples)


def _output_bags(dataset: Dataset, folder: Path) -> dict[Recording, Path]:
    """A bag for each recording. For a single one, the folder may itself be the bag."""
    names = distinct_names(example.recording for example in dataset.examples)
    if len(names) == 1 and is_bag(folder):
        return dict.fromkeys(names, folder)
    return {recording: folder / name for recording, name in names.items()}
