"""Cuts a stream of frames into takes, with a countdown before each."""

import itertools
import math
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

from skeleton_ar.core.frame import Frame
from skeleton_ar.core.stamps import Stamp, seconds_apart
from skeleton_ar.io.video_writer import VideoWriter

_SHORTEST_SECONDS = 0.5


@dataclass(frozen=True)
class Session:
    takes: float  # these two may be infinite
    seconds: float
    countdown: float


class TakeRecorder:
    """Time is that of the frames, so a slow source doesn't shorten a take."""

    def __init__(self, folder: Path, session: Session) -> None:
        self._folder, self._session = folder, session
        self._scratch = folder / f".{uuid4().hex}.mp4"
        self._writer: VideoWriter | None = None
        self._previous: Stamp | None = None
        self._elapsed = 0.0  # of the present countdown or take
        self.saved: list[Path] = []

    @property
    def done(self) -> bool:
        return len(self.saved) >= self._session.takes

    @property
    def recording(self) -> bool:
        return self._writer is not None

    @property
    def cue(self) -> str:
        """What to tell the performer."""
        total = f" of {self._session.takes:g}" if math.isfinite(self._session.takes) else ""
        wait = math.ceil(self._session.countdown - self._elapsed)
        return f"Take {len(self.saved) + 1}{total}: {'go' if self.recording else wait}"

    def push(self, frame: Frame) -> None:
        if self._previous is not None:
            self._elapsed += min(seconds_apart(self._previous, frame.stamp), 1)  # a clock may jump
        self._previous = frame.stamp
        if self._writer and round(self._elapsed, 3) >= self._session.seconds:
            self.close()
        if (
            not self._writer
            and not self.done
            and round(self._elapsed, 3) >= self._session.countdown
        ):
            self._folder.mkdir(parents=True, exist_ok=True)
            self._writer, self._elapsed = VideoWriter(self._scratch), 0.0
        if self._writer:
            self._writer.write(frame)

    def close(self) -> None:
        """Keep the take in hand, unless it has barely begun."""
        writer, self._writer, seconds, self._elapsed = self._writer, None, self._elapsed, 0.0
        try:
            if writer and writer.close() and round(seconds, 3) >= _SHORTEST_SECONDS:
                self.saved.append(self._scratch.replace(self._claim_name()))
        finally:
            self._scratch.unlink(missing_ok=True)

    def _claim_name(self) -> Path:
        for number in itertools.count(1):
            with suppress(FileExistsError):
                (path := self._folder / f"take-{number:03}.mp4").touch(exist_ok=False)
                break
        return path
