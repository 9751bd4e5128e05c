"""Turn a timed label table into a task plan, a behaviour tree, ELAN files, clips or a picture."""

import logging
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import replace
from pathlib import Path

from skeleton_ar.cli.shared.options import CAMERA, add_options, mounting
from skeleton_ar.core.errors import InputError
from skeleton_ar.core.segment import BACKGROUND, IGNORE
from skeleton_ar.datasets.dataset import Dataset
from skeleton_ar.io.labels.sources import labelled_rows
from skeleton_ar.pipeline.options import OVERWRITE
from skeleton_ar.steps.exports import EXPORTS, Destination, by_name, steps_of
from skeleton_ar.steps.renaming import renamed
from skeleton_ar.system import outputs
from skeleton_ar.system.safe_writing import replacing

_log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("table", type=Path, help="A label table, or ELAN files")
    parser.add_argument("--to", choices=[*EXPORTS, "timeline"], required=True, help="What to make")
    parser.add_argument("-o", "--output", type=Path, required=True, help="The file or folder")
    parser.add_argument(
        "--rename",
        type=_renaming,
        nargs="+",
        action="extend",
        default=[],
        metavar="OLD=NEW",
        help="Rename a step everywhere. Steps with one new name are merged",
    )
    add_options(parser, OVERWRITE, *CAMERA)


def execute(arguments: Namespace) -> int:
    dataset = Dataset.from_rows(labelled_rows(arguments.table), topic=arguments.topic)
    dataset = dataset.mounted(mounting(arguments))
    if untimed := next((each for each in dataset.examples if each.label), None):
        raise InputError(f"{untimed.where}: export needs a start and an end for each step")
    known = {label.casefold(): label for label in dataset.actions}
    spelling, names = known | {BACKGROUND: BACKGROUND, IGNORE: IGNORE}, {}
    for old, new in arguments.rename:
        if old.casefold() not in known:
            raise InputError(f"--rename {old}: the table's steps are {', '.join(dataset.actions)}")
        respelt = old.casefold() == new.casefold()
        names[known[old.casefold()]] = new if respelt else spelling.setdefault(new.casefold(), new)
    examples = (replace(each, segments=renamed(each.segments, names)) for each in dataset.examples)
    tables = [arguments.table, *arguments.table.glob("*.[eE][aA][fF]")]
    inputs = [*tables, *(each.recording.path for each in dataset.examples)]
    destination = Destination(arguments.output, inputs, arguments.overwrite)
    EXPORTS.get(arguments.to, _to_timeline)(replace(dataset, examples=tuple(examples)), destination)
    _log.info("Saved %s", arguments.output)
    return 0


def _to_timeline(dataset: Dataset, output: Destination) -> None:
    from skeleton_ar.viz.timeline import draw_timeline  # Matplotlib takes a second to import

    output.make_room((outputs.PICTURE, output.path))
    rows = {name: (e.recording, steps_of(e)) for name, e in by_name(dataset.checked()).items()}
    with replacing(output.path) as scratch:
        draw_timeline(rows).savefig(scratch)


def _renaming(text: str) -> tuple[str, str]:
    old, _, new = (" ".join(part.split()) for part in text.partition("="))
    if not old or not new:
        raise ArgumentTypeError(f"{text!r} must be two names, such as step_1=pick")
    return old, new
