"""Signals as something to poll for, so that they never interrupt a clean-up."""

import signal


def note_signals(*numbers: int) -> list[int]:
    """A list that grows by each of these signals as it arrives."""
    received: list[int] = []
    for number in numbers:
        signal.signal(number, lambda arrived, _: received.append(arrived))
    return received
