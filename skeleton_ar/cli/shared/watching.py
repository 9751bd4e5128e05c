"""What `record` and `teach` share: a source or a topic, watched until the user stops it."""

import logging
import signal
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, takewhile

from skeleton_ar.cli.shared.options import add_options, mounting, require_rclpy
from skeleton_ar.core.arrays import Pixels
from skeleton_ar.core.errors import InputError
from skeleton_ar.core.frame import Frame
from skeleton_ar.io.bags.paths import is_bag
from skeleton_ar.io.sources.locations import WebcamMode, source_file
from skeleton_ar.io.sources.source import FileSource, Source, open_source
from skeleton_ar.pipeline.options import FPS, MOUNTING, SIZE
from skeleton_ar.system.signals import handle_stops, note_stops, restoring_stops
from skeleton_ar.viz.annotation import with_cue
from skeleton_ar.viz.window import PictureWindow, window_obstacle

_log = logging.getLogger(__name__)


def add_source_options(parser: ArgumentParser) -> None:
    parser.add_argument("--source", help="A webcam, a video, a bag or a URL; webcam 0")
    parser.add_argument("--topic", default="", help="A ROS image topic, or a bag's")
    add_options(parser, SIZE, FPS, *MOUNTING)


class Watcher:
    """A live source gets a window, where there is a display."""

    def __init__(self, arguments: Namespace, title: str) -> None:
        self._source, self._topic = _source(arguments), arguments.topic
        self._mounting, self._title = mounting(arguments), title
        self.is_live = not isinstance(self._source, FileSource)
        self.window: PictureWindow | None = None
        self._stops: list[int] = []
        self._said = ""

    @property
    def stopped(self) -> bool:
        return bool(self._stops)

    @property
    def stated_seconds(self) -> float:
        """0 where the source doesn't say."""
        source = self._source
        return (isinstance(source, FileSource) and source.recording.stated_seconds()) or 0

    @contextmanager
    def frames(self) -> Iterator[Iterator[Frame]]:
        """Upright. Ctrl-C, or closing the window, ends them."""
        with restoring_stops():
            if self._source:
                handle_stops(signal.SIG_DFL)  # a source may take a minute to open, deaf to Python
                frames: Iterator[Frame] = chain([next(opened := self._source.frames())], opened)
            else:
                frames = self._listen()
            self._stops = note_stops()
            if self.is_live and not window_obstacle():
                self.window = PictureWindow(self._title, lambda: self._stops.append(0))
            wanted = takewhile(lambda _: not self._stops, frames)
            yield (frame.upright(self._mounting) for frame in wanted)

    def show(self, image: Pixels, cue: str, recording: bool) -> None:
        if cue != self._said:
            self._said = cue
            _log.info("%s", cue)
        if self.window:
            self.window.show(with_cue(image, cue, recording))
            self.window.refresh()

    def _listen(self) -> Iterator[Frame]:
        require_rclpy()

        from skeleton_ar.ros.transport.topic_frames import topic_frames

        return topic_frames(self._topic, lambda: self.stopped)


def _source(arguments: Namespace) -> Source | None:
    """None for a live topic."""
    location = arguments.source or ("" if arguments.topic else "0")
    mode = WebcamMode.asked_of(location, arguments.size, FPS.checked(arguments.fps))
    if not location:
        return None
    if arguments.topic and not ((file := source_file(location)) and is_bag(file)):
        raise InputError("give a source or a topic, not both")
    return open_source(location, arguments.topic, mode)
