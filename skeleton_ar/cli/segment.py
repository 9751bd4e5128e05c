"""Cut demonstrations into steps, and print them as a label table."""

import logging
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace

from skeleton_ar.cli.shared.options import (
    CAMERA,
    POSES,
    add_options,
    add_recordings,
    mounting,
    pose_settings,
)
from skeleton_ar.core.errors import InputError, about
from skeleton_ar.datasets.cache import ExtractionCache
from skeleton_ar.datasets.dataset import Dataset
from skeleton_ar.io.labels.table import timed_rows, write_label_table
from skeleton_ar.io.recording import distinct_names
from skeleton_ar.models.folder import ModelFolder
from skeleton_ar.steps.cutting.discovery import MAX_STEPS, discover
from skeleton_ar.steps.cutting.rest import probable_rest
from skeleton_ar.steps.cutting.trained import Cut, StepFinder

_LISTED = 5

_log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    add_recordings(parser, "Recordings, or folders")
    how = parser.add_mutually_exclusive_group()
    how.add_argument("--model", help="A model that was trained on a timed table")
    how.add_argument("--discover", action="store_true", help="Find the steps without labels")
    parser.add_argument("--steps", type=int, help="How many different steps to discover")
    add_options(parser, *CAMERA, *POSES)


def execute(arguments: Namespace) -> int:
    steps = arguments.steps
    if steps is not None and not (arguments.discover and 1 < steps <= MAX_STEPS):
        raise InputError(f"--steps goes with --discover, and must be from 2 to {MAX_STEPS}")
    model = None if arguments.discover else ModelFolder.open(arguments.model, needs="segmenter")
    paths, pose = arguments.recordings, pose_settings(arguments, model)
    dataset = Dataset.unlabelled(paths, topic=arguments.topic, mounting=mounting(arguments))
    if model:
        with about(dataset.examples[0].recording):
            model.manifest.require_input(dataset.layout, all(dataset.filmed), "segmenter")
        shown = dataset.demonstrations(ExtractionCache(pose))
        cuts = list(map(StepFinder(model, pose.device).cut, shown))
        _report_doubts(dataset, cuts)
        found = [each.segments for each in cuts]
    else:
        shown = dataset.demonstrations(ExtractionCache(replace(pose, hands=True)))
        found = discover(shown, steps)
        _log.info("Found %d different steps", len({step.label for each in found for step in each}))
        if rest := probable_rest(
            [replace(d, segments=s) for d, s in zip(shown, found, strict=True)]
        ):
            _log.info("%s is probably rest. To drop it: export --rename %s=background", rest, rest)
    rows = (
        row
        for example, segments in zip(dataset.examples, found, strict=True)
        for row in timed_rows(example.recording, segments, example.subject)
    )
    write_label_table(rows, sys.stdout)
    return 0


def _report_doubts(dataset: Dataset, cuts: list[Cut]) -> None:
    names = distinct_names(example.recording for example in dataset.examples)
    named = [(names[each.recording], cut) for each, cut in zip(dataset.examples, cuts, strict=True)]
    if len(named) > 1:
        takes = sorted(named, key=lambda pair: -pair[1].doubt)[: min(_LISTED, len(named) - 1)]
        _log.info("Least sure takes, to correct first: %s", ", ".join(name for name, _ in takes))
    boundaries = sorted(
        ((each, name) for name, cut in named for each in cut.boundaries), reverse=True
    )
    _log.info("Least sure boundaries:%s", "" if boundaries else " none")
    for (_, seconds, before, after), name in boundaries[:_LISTED]:
        _log.info("  %s at %.1f s, from %s to %s", name, seconds, before, after)
