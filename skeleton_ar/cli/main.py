"""Picks the command, and turns errors into messages and exit statuses."""

import argparse
import logging
import sys
from collections.abc import Sequence

from skeleton_ar.cli import (
    doctor,
    evaluate,
    explain,
    export,
    pretrain,
    recognize,
    record,
    run,
    segment,
    train,
)
from skeleton_ar.core.errors import InputError

_COMMANDS = {
    "run": run,
    "recognize": recognize,
    "record": record,
    "train": train,
    "pretrain": pretrain,
    "segment": segment,
    "export": export,
    "evaluate": evaluate,
    "explain": explain,
    "doctor": doctor,
}
_BAD_INPUT, _INTERRUPTED = 2, 130


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="skeleton-ar", description="Recognise what people do, as they do it."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, module in _COMMANDS.items():
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(execute=module.execute)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = build_parser().parse_args(argv)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("skeleton_ar").setLevel(logging.INFO)
    try:
        return int(arguments.execute(arguments))
    except (InputError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return _BAD_INPUT
    except KeyboardInterrupt:
        return _INTERRUPTED
