"""Where frames come from: a webcam, a network stream, a video or a bag."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from skeleton_ar.core.frame import Frame
from skeleton_ar.io.geometry import GeometrySettings
from skeleton_ar.io.recording import Recording
from skeleton_ar.io.sources.locations import WebcamMode, is_webcam, source_file
from skeleton_ar.io.sources.stream import Stream
from skeleton_ar.io.sources.webcam import Webcam


class Source(Protocol):
    """As text, it is fit for a log."""

    @property
    def live(self) -> bool:
        """Whether frames come as they are taken. It is certain once the first has come."""

    def frames(self) -> Iterator[Frame]:
        """Live ones are stamped by `time.monotonic_ns`, and their end is an error."""


@dataclass(frozen=True)
class FileSource:
    recording: Recording
    live = False

    def __str__(self) -> str:
        return str(self.recording)

    def frames(self) -> Iterator[Frame]:
        return self.recording.frames()


def open_source(
    location: str,
    topic: str = "",
    mode: WebcamMode | None = None,
    geometry: GeometrySettings | None = None,
) -> Source:
    """`topic` is for a bag's images, and `geometry` for a file."""
    if path := source_file(location):
        return FileSource(Recording(path, topic, geometry=geometry))
    return Webcam(location, mode or WebcamMode()) if is_webcam(location) else Stream(location)
