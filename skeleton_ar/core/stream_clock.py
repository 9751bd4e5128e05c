"""Time from a stream's first frame, whatever its stamps do."""

from skeleton_ar.core.stamps import SECOND, Stamp

_MAX_LATENESS = SECOND
_MAX_PAUSE = 3600 * SECOND
_JUMP_STEP = SECOND // 15


class StreamClock:
    """A stamp far back, or over an hour ahead, is a jump: time goes on from a new origin."""

    def __init__(self) -> None:
        self.origin: Stamp = 0
        self.late = 0
        self._newest: Stamp | None = None

    def place(self, stamp: Stamp) -> Stamp | None:
        """The time since the first frame, or None for a frame that is slightly late."""
        if self._newest is None:
            self.origin = stamp
        elif 0 <= self._newest - stamp <= _MAX_LATENESS:
            self.late += 1
            return None
        elif not 0 < stamp - self._newest <= _MAX_PAUSE:
            self.origin += stamp - self._newest - _JUMP_STEP
        self._newest = stamp
        return stamp - self.origin
