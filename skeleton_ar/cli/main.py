"""Picks the command, and turns errors into messages and exit statuses."""

import argparse
import io
import logging
import os
import re
import sys
from collections.abc import Sequence
from contextlib import redirect_stderr
from importlib import import_module
from pathlib import Path

from skeleton_ar.core.errors import BAD_INPUT, InputError
from skeleton_ar.system.urls import is_url, without_secrets

_COMMANDS = (
    "run",
    "recognize",
    "teach",
    "record",
    "skeletons",
    "train",
    "pretrain",
    "segment",
    "export",
    "evaluate",
    "explain",
    "doctor",
)
_INTERRUPTED = 130


def build_parser(names: Sequence[str] = _COMMANDS) -> argparse.ArgumentParser:
    about = "Recognise what people do, as they do it."
    parser = argparse.ArgumentParser(prog="skeleton-ar", description=about)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in names:
        module = import_module(f"skeleton_ar.cli.{name}")
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(execute=module.execute)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    # Importing every command would delay each by most of a second.
    parser = build_parser([name for name in argv[:1] if name in _COMMANDS] or _COMMANDS)
    complaint = io.StringIO()
    try:
        with redirect_stderr(complaint):
            arguments = parser.parse_args(argv)
    finally:
        sys.stderr.write(_without_secrets(complaint.getvalue(), argv))
    logging.basicConfig(format="%(message)s")
    logging.getLogger("skeleton_ar").setLevel(logging.INFO)
    try:
        return int(arguments.execute(arguments))
    except BrokenPipeError:  # the reader has what it wanted, as `head` may
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (InputError, OSError) as error:
        print(f"error: {_without_secrets(str(error), argv)}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return _INTERRUPTED


def _without_secrets(message: str, argv: Sequence[str]) -> str:
    """For a URL in any argument, also where it was taken for a path."""
    for url in filter(is_url, (re.sub(r"^--[\w-]+=", "", each) for each in argv)):
        for spelling in (url, repr(url)[1:-1], str(Path(url))):
            message = message.replace(spelling, without_secrets(url))
    return message
