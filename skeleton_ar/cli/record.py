"""Capture takes into a data set, hands-free."""

import logging
import math
from argparse import ArgumentParser, Namespace
from contextlib import closing
from pathlib import Path

from skeleton_ar.cli.shared.watching import Watcher, add_source_options
from skeleton_ar.core.errors import InputError
from skeleton_ar.io.take_recorder import TakePlan, TakeRecorder
from skeleton_ar.system.paths import label_folder

_log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("label", nargs="?", help="The action; leave it out for a demonstration")
    parser.add_argument("--into", type=Path, required=True, help="The data set's folder")
    add_source_options(parser)
    parser.add_argument("--takes", type=int, help="How many; 5 with a label, and else 1")
    parser.add_argument("--seconds", type=float, help="Of a take; 4 with a label, else to Ctrl-C")
    parser.add_argument("--countdown", type=float, help="Seconds before each take; 3")


def execute(arguments: Namespace) -> int:
    if arguments.into.exists() and not arguments.into.is_dir():
        raise InputError(f"{arguments.into}: takes go into a folder, and this is a file")
    folder = arguments.into
    if arguments.label is not None:
        folder = label_folder(folder, " ".join(arguments.label.split()))
    watcher = Watcher(arguments, "record")
    recorder = TakeRecorder(folder, _plan(arguments, from_file=not watcher.is_live))
    try:
        with watcher.frames() as frames, closing(recorder):
            for frame in frames:
                recorder.push(frame)
                if recorder.done:
                    break
                watcher.show(frame.image, recorder.cue, recorder.recording)
    finally:
        for path in recorder.saved:
            print(path)
    if not recorder.saved:
        _log.warning("No take was saved, since none lasted half a second")
    return 0


def _plan(arguments: Namespace, from_file: bool) -> TakePlan:
    """A file is kept whole unless the options cut it up."""
    usual = TakePlan(5, 4, 3) if arguments.label else TakePlan(1, math.inf, 3)
    usual = TakePlan(math.inf, math.inf, 0) if from_file else usual
    given = {name: getattr(arguments, name) for name in vars(usual)}
    plan = TakePlan(**vars(usual) | {name: v for name, v in given.items() if v is not None})
    if not (plan.takes >= 1 and plan.seconds >= 0.5 and 0 <= plan.countdown <= 600):
        raise InputError("--takes must be 1 or more, --seconds 0.5 or more, --countdown 0 to 600")
    return plan
