"""Draw why a model announced each action, or why it announced none."""

import logging
import math
from argparse import ArgumentParser, Namespace
from pathlib import Path

from skeleton_ar.cli.shared.options import CAMERA, POSES, add_options, mounting, pose_settings
from skeleton_ar.core.errors import InputError, about
from skeleton_ar.datasets.cache import ExtractionCache
from skeleton_ar.io.recording import Recording
from skeleton_ar.models.folder import ModelFolder
from skeleton_ar.pipeline.options import MODEL
from skeleton_ar.system import outputs
from skeleton_ar.system.safe_writing import replacing
from skeleton_ar.viz.explaining.explanation import explain
from skeleton_ar.viz.explaining.moments import MAX_ACTIONS

_log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("recording", type=Path, help="A video, a bag or a skeleton file")
    parser.add_argument("-o", "--output", type=Path, required=True, help="The picture to save")
    parser.add_argument("--at", type=float, metavar="SECONDS", help="Explain this moment instead")
    add_options(parser, MODEL, *CAMERA, *POSES)


def execute(arguments: Namespace) -> int:
    recording = Recording(arguments.recording, arguments.topic, mounting(arguments))
    outputs.PICTURE.check(arguments.output, [arguments.recording])
    if arguments.at is not None and not 0 <= arguments.at < math.inf:
        raise InputError(f"--at must be seconds from the first frame, not {arguments.at}")
    pose = pose_settings(arguments, model := ModelFolder.open(arguments.model))
    layout = recording.layout()
    with about(arguments.recording):
        model.manifest.require_input(layout)
    crop = model.manifest.crop if "action" in model.manifest.parts else None
    tracked = ExtractionCache(pose, crop).tracked(recording)

    from skeleton_ar.viz.explaining.picture import draw_explanations  # Matplotlib is slow to import

    with about(arguments.recording):
        explanations = list(explain(model, tracked, arguments.at, pose.device))
    with replacing(arguments.output) as scratch:
        draw_explanations(explanations, model.manifest).savefig(scratch)
    for each in explanations:
        _log.info("%s", each.pick.verdict(model.manifest))
    _log.info("Saved %s", arguments.output)
    if len(explanations) == MAX_ACTIONS:
        _log.info("A picture holds the first %d actions; use --at for a later one", MAX_ACTIONS)
    return 0
