"""What the selector tells the action network about one person."""

from dataclasses import dataclass

from skeleton_ar.core.arrays import Flags, Floats, Ints


@dataclass(frozen=True)
class Keyframes:
    track: int
    box: Floats  # left, top, right, bottom, in the newest frame
    stamps: Ints  # the frame at each tick of the window, oldest first
    attention: Floats  # per tick; sums to 1
    chosen: Flags  # per tick; true for the keyframes
    logits: Floats  # per class, from the skeleton alone
    lead_seconds: float = 0.0  # how long a taught action has gone on; 0 without one
