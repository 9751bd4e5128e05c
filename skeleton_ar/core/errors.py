"""The error that users are meant to read."""

from collections.abc import Iterator
from contextlib import contextmanager

BAD_INPUT = 2  # the exit status that goes with it


class InputError(Exception):
    """Something the user gave can't be used. The message names the cause."""


@contextmanager
def about(subject: object) -> Iterator[None]:
    """Begins the message of an error in the block with what it is about, if anything."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{subject}: {error}" if subject else error) from None
