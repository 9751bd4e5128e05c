"""The error that users are meant to read."""


class InputError(Exception):
    """Something the user gave can't be used. The message names the cause."""
