"""Reading videos, from files or network streams."""

import time
from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np

from skeleton_ar.core.errors import InputError
from skeleton_ar.core.frame import Frame
from skeleton_ar.core.stamps import to_stamp
from skeleton_ar.io.paths import require_file

VIDEO_SUFFIXES = {".avi", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".ogv", ".webm", ".wmv"}
_TIMEOUT_SECONDS = 10.0


def read_video(path: Path) -> Iterator[Frame]:
    """Upright frames, stamped from 0 by the file's own times."""
    require_file(path)
    # FFmpeg would take a relative name with a colon for a URL.
    return decode(str(path.resolve()), name=str(path))


def video_seconds(path: Path) -> float | None:
    """The length that a file states, for progress bars."""
    with av.open(str(path.resolve())) as container:
        return container.duration / av.time_base if container.duration else None


def decode(location: str, *, name: str, may_be_live: bool = False) -> Iterator[Frame]:
    """Errors show `name`, since `location` may hold a password."""
    origin = None
    try:
        with av.open(location, timeout=_TIMEOUT_SECONDS) as container:
            # A live stream's own times may be made up, and following them would build up lag.
            live = may_be_live and not container.duration
            for stream in container.streams.video[:1]:
                for index, picture in enumerate(container.decode(stream)):
                    if live:
                        seconds = time.monotonic()
                    elif picture.pts is None:
                        seconds = index / float(stream.guessed_rate or 30)
                    else:
                        seconds = picture.time
                    origin = seconds if origin is None else origin
                    image = np.rot90(picture.to_ndarray(format="rgb24"), picture.rotation // 90)
                    yield Frame(to_stamp(seconds - origin), np.ascontiguousarray(image))
    except av.FFmpegError as error:
        raise InputError(f"{name}: can't be read as a video: {error.strerror}") from None
    if origin is None:
        raise InputError(f"{name}: holds no video frames")
