"""Picks the command, and turns errors into messages and exit statuses."""

import argparse
import logging
import sys
from collections.abc import Sequence
from importlib import import_module

from skeleton_ar.core.errors import BAD_INPUT, InputError

_COMMANDS = (
    "run",
    "recognize",
    "record",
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
    parser = argparse.ArgumentParser(
        prog="skeleton-ar", description="Recognise what people do, as they do it."
    )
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
    arguments = build_parser(
        [name for name in argv[:1] if name in _COMMANDS] or _COMMANDS
    ).parse_args(argv)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("skeleton_ar").setLevel(logging.INFO)
    try:
        return int(arguments.execute(arguments))
    except (InputError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return _INTERRUPTED
