"""--min and --max, which make a score decide the exit status."""

import logging
import operator
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence

from skeleton_ar.core.errors import InputError
from skeleton_ar.evaluation.scoring import Scores

_GATES = {"min": (operator.ge, "under"), "max": (operator.le, "over")}

_log = logging.getLogger(__name__)


def add_gates(parser: ArgumentParser) -> None:
    for gate, (_, beyond) in _GATES.items():
        parser.add_argument(
            f"--{gate}",
            type=_bound,
            action="append",
            default=[],
            metavar="KEY=VALUE",
            help=f"Exit with 1 if a score is {beyond} this; may be repeated",
        )


def check_gates(arguments: Namespace, keys: Sequence[str]) -> None:
    for gate in _GATES:
        if unknown := [key for key, _ in getattr(arguments, gate) if key not in keys]:
            raise InputError(f"--{gate} {unknown[0]}: this data set's scores are {', '.join(keys)}")


def passes_gates(arguments: Namespace, scores: Scores) -> bool:
    """A score that couldn't be measured fails."""
    passed = True
    for gate, (within, beyond) in _GATES.items():
        for key, bound in getattr(arguments, gate):
            if (value := scores[key]) is None or not within(value, bound):
                _log.error("%s is %s, %s the --%s of %s", key, value, beyond, gate, bound)
                passed = False
    return passed


def _bound(text: str) -> tuple[str, float]:
    if not (match := re.fullmatch(r"\s*([^=\s]+)\s*=\s*(\d+\.?\d*|\.\d+)%?\s*", text)):
        raise ArgumentTypeError(f"{text!r} must be a score and a number, such as accuracy=90")
    return match[1].lower(), float(match[2])
