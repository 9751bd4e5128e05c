"""Learn from unlabelled videos by solving puzzles, as a start for `train --init`."""

import json
import logging
from argparse import ArgumentParser, Namespace

from skeleton_ar.cli.shared.options import add_recordings
from skeleton_ar.cli.shared.training_options import add_training_options, run_job
from skeleton_ar.learning.config.schema import PUZZLE_CHANNELS, PUZZLE_KINDS

_log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    add_recordings(parser, "Videos, bags, folders or tables")
    parser.add_argument("--only", choices=PUZZLE_KINDS, help="One kind of puzzle instead of both")
    parser.add_argument("--channels", choices=PUZZLE_CHANNELS, help="What becomes of the colours")
    add_training_options(parser)


def execute(arguments: Namespace) -> int:
    kinds, output = arguments.only and [arguments.only], arguments.output
    options = {"puzzles.kinds": kinds, "puzzles.channels": arguments.channels}
    if (scores := run_job(arguments.recordings, arguments, options, pretrains=True)) is not None:
        print(json.dumps(scores))
        if not scores:
            _log.warning("No recording could be held out, so the puzzles are untested")
        _log.info("Saved %s. Next: skeleton-ar train DATASET -o MODEL --init %s", output, output)
    return 0
