"""Capture takes into a data set, hands-free."""

import logging
import math
import signal
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

from skeleton_ar.cli.options import require_rclpy
from skeleton_ar.core.errors import InputError
from skeleton_ar.core.frame import Frame
from skeleton_ar.evaluation.annotation import with_cue
from skeleton_ar.io.paths import label_folder
from skeleton_ar.io.source import Source
from skeleton_ar.io.take_recorder import Session, TakeRecorder
from skeleton_ar.ros.discovery import keep_discovery_local
from skeleton_ar.ros.graph import absolute_name
from skeleton_ar.ros.signals import noting_signals
from skeleton_ar.ros.window import PictureWindow, window_obstacle

_log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("label", nargs="?", help="The action; leave it out for a demonstration")
    parser.add_argument("--into", type=Path, required=True, help="The data set's folder")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--source", default="0", help="A webcam, a video file or a URL")
    where.add_argument("--topic", help="A ROS image topic")
    parser.add_argument("--takes", type=int, help="How many; 5 with a label, and else 1")
    parser.add_argument(
        "--seconds", type=float, help="Of each take; 4 with a label, else to Ctrl-C"
    )
    parser.add_argument("--countdown", type=float, help="Seconds before each take; 3")


def execute(arguments: Namespace) -> int:
    if arguments.into.exists() and not arguments.into.is_dir():
        raise InputError(f"{arguments.into}: takes go into a folder, and this is a file")
    folder = arguments.into
    if arguments.label is not None:
        folder = label_folder(folder, " ".join(arguments.label.split()))
    from_file = not arguments.topic and Source(arguments.source).path is not None
    recorder = TakeRecorder(folder, _session(arguments, from_file))
    try:
        with noting_signals(signal.SIGINT, signal.SIGTERM) as stops, closing(recorder):
            frames = _frames(arguments, lambda: bool(stops))
            shown = not from_file and not window_obstacle()
            window = PictureWindow("record", lambda: stops.append(0)) if shown else None
            _record(frames, recorder, window, lambda: bool(stops))
    finally:
        for path in recorder.saved:
            print(path)
    if not recorder.saved:
        _log.warning("No take was saved, since none lasted half a second")
    return 0


def _session(arguments: Namespace, from_file: bool) -> Session:
    """A file is kept whole unless the options cut it up."""
    usual = Session(5, 4, 3) if arguments.label else Session(1, math.inf, 3)
    usual = Session(math.inf, math.inf, 0) if from_file else usual
    given = {name: getattr(arguments, name) for name in vars(usual)}
    session = Session(**vars(usual) | {name: v for name, v in given.items() if v is not None})
    if not (session.takes >= 1 and session.seconds >= 0.5 and 0 <= session.countdown <= 600):
        raise InputError("--takes must be 1 or more, --seconds 0.5 or more, --countdown 0 to 600")
    return session


def _frames(arguments: Namespace, stopped: Callable[[], bool]) -> Iterator[Frame]:
    if not arguments.topic:
        return Source(arguments.source).frames()
    require_rclpy()
    keep_discovery_local()

    from skeleton_ar.ros.topic_frames import topic_frames

    return topic_frames(absolute_name("topic", arguments.topic), stopped)


def _record(
    frames: Iterator[Frame],
    recorder: TakeRecorder,
    window: PictureWindow | None,
    stopped: Callable[[], bool],
) -> None:
    said = None
    for frame in frames:
        recorder.push(frame)
        if recorder.done or stopped():
            return
        if recorder.cue != said:
            _log.info("%s", said := recorder.cue)
        if window:
            window.show(with_cue(frame.image, recorder.cue, recorder.recording))
            window.refresh()
