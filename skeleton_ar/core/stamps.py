"""Stamps are integer nanoseconds, because a float can't hold a ROS time exactly."""

from typing import Any, TypeAlias

Stamp: TypeAlias = int
SECOND = 1_000_000_000


def to_stamp(seconds: float) -> Stamp:
    return round(seconds * SECOND)


def header_stamp(message: Any) -> Stamp:
    return int(message.header.stamp.sec * SECOND + message.header.stamp.nanosec)


def seconds_apart(first: Stamp, second: Stamp) -> float:
    """Unsigned, so that a clock that jumps back looks like one that jumps ahead."""
    return abs(second - first) / SECOND
