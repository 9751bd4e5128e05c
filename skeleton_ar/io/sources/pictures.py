"""The pictures in an open video or stream, as a player would show them."""

from collections.abc import Iterator

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition
from av.video.reformatter import VideoReformatter

from skeleton_ar.core.arrays import Pixels
from skeleton_ar.core.errors import InputError
from skeleton_ar.core.frame import check_size

_MAX_UNREADABLE_IN_A_ROW = 100
_USUAL_FPS = 30
_WITHOUT_PRESENTATION_TIMES = ("avi", "asf")


class Pictures:
    """Iterating gives each one's seconds, by the video's own clock, and its pixels."""

    def __init__(self, container: InputContainer) -> None:
        streams = [
            s for s in container.streams.video if Disposition.attached_pic not in s.disposition
        ]
        if not streams:
            raise InputError("holds no video frames")
        self._container = container
        self._stream = min(streams, key=lambda stream: stream.frames == 1)  # that is a poster
        if not self._stream.codec_context:
            raise InputError("has a video codec that FFmpeg doesn't know")
        check_size(self._stream.codec_context.width, self._stream.codec_context.height)
        self.damaged = 0  # packets

    @property
    def stated_seconds(self) -> float | None:
        if self._stream.duration and self._stream.time_base:  # the sound may last longer
            return float(self._stream.duration * self._stream.time_base)
        return self._container.duration / av.time_base if self._container.duration else None

    def __iter__(self) -> Iterator[tuple[float, Pixels]]:
        matrix, aspect = None, self._stream.sample_aspect_ratio or 1
        reformatter = VideoReformatter()
        for seconds, picture in self._timed():
            if matrix is None:
                stated = picture.side_data.get("DISPLAYMATRIX")
                matrix = np.frombuffer(bytes(stated), np.int32) if stated else np.eye(3).ravel()
            check_size(width := round(picture.width * aspect), picture.height)
            # More threads take three times the CPU.
            rgb = reformatter.reformat(picture, width=width, format="rgb24", threads=1)
            yield seconds, _displayed(rgb.to_ndarray(), matrix)

    def _timed(self) -> Iterator[tuple[float, av.VideoFrame]]:
        """Decoding times count where presentation times are missing, or plainly shuffled."""
        reliable = self._container.format.name not in _WITHOUT_PRESENTATION_TIMES
        step, tick = 1 / float(self._stream.guessed_rate or _USUAL_FPS), self._stream.time_base or 0
        seconds, before = -step, None
        for picture in self._decoded():
            if picture.pts is not None and picture.dts is not None:
                if before and picture.pts < before[0] and picture.dts > before[1]:
                    reliable = False
                before = picture.pts, picture.dts
            own = picture.pts if reliable else picture.dts
            seconds = seconds + step if own is None else float(own * tick)
            yield seconds, picture

    def _decoded(self) -> Iterator[av.VideoFrame]:
        for packet in self._packets():
            try:
                yield from packet.decode()
            except av.FFmpegError:
                self.damaged += 1

    def _packets(self) -> Iterator["av.Packet[av.VideoStream]"]:
        unreadable = 0
        while True:
            try:
                for packet in self._container.demux(self._stream):
                    unreadable = 0
                    yield packet
                return
            except av.InvalidDataError:
                self.damaged += not unreadable
                if (unreadable := unreadable + 1) > _MAX_UNREADABLE_IN_A_ROW:
                    raise


def _displayed(image: Pixels, matrix: Pixels) -> Pixels:
    """Turned and mirrored by FFmpeg's display matrix, which takes (x, y) to (ax + cy, bx + dy)."""
    a, b, _, c, d = matrix[:5]
    if abs(b) > abs(a):
        image, a, d = image.swapaxes(0, 1), c, b
    return np.ascontiguousarray(image[:: -1 if d < 0 else 1, :: -1 if a < 0 else 1])
