"""Turn a timed label table into a task plan, a behaviour tree, paths, clips or a picture."""

import logging
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import replace
from pathlib import Path

from skeleton_ar.cli.shared.options import CAMERA, POSES, add_options, mounting, pose_settings
from skeleton_ar.core.errors import InputError
from skeleton_ar.core.segment import BACKGROUND, IGNORE
from skeleton_ar.datasets.cache import ExtractionCache
from skeleton_ar.datasets.dataset import Dataset
from skeleton_ar.datasets.hand_tracks import OWN_UNIT, PIXELS
from skeleton_ar.io.geometry import GeometrySettings
from skeleton_ar.io.labels.sources import labelled_rows
from skeleton_ar.pipeline.options import GEOMETRY, OVERWRITE
from skeleton_ar.steps.cutting.rest import probable_rest
from skeleton_ar.steps.exports import EXPORTS, Destination, by_name, steps_of
from skeleton_ar.steps.plans.document import plan_yaml
from skeleton_ar.steps.plans.geometry import Geometry
from skeleton_ar.steps.plans.making import geometry_of, plan_of
from skeleton_ar.steps.plans.plan import Plan
from skeleton_ar.steps.plans.tree import plan_tree
from skeleton_ar.steps.renaming import renamed
from skeleton_ar.system import outputs
from skeleton_ar.system.safe_writing import replacing

_log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("table", type=Path, help="A label table, or ELAN files")
    parser.add_argument(
        "--to", choices=[*_OF_A_PLAN, *EXPORTS, "timeline"], required=True, help="What to make"
    )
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
    parser.add_argument("--ports", action="store_true", help="Give the tree's actions the geometry")
    parser.add_argument("--frame-id", default="camera", help="The frame of paths in metres")
    add_options(parser, OVERWRITE, *CAMERA, *GEOMETRY, *POSES)


def execute(arguments: Namespace) -> int:
    if arguments.ports and arguments.to != "tree":
        raise InputError("--ports goes with --to tree")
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
    geometry = (
        GeometrySettings.from_options(vars(arguments)) if arguments.to in _OF_A_PLAN else None
    )
    examples = (
        replace(
            e,
            segments=renamed(e.segments, names),
            recording=replace(e.recording, geometry=geometry),
        )
        for e in dataset.examples
    )
    tables = [arguments.table, *arguments.table.glob("*.[eE][aA][fF]")]
    inputs = [*tables, *(each.recording.path for each in dataset.examples)]
    destination = Destination(arguments.output, inputs, arguments.overwrite)
    dataset = replace(dataset, examples=tuple(examples))
    if arguments.to in EXPORTS:
        EXPORTS[arguments.to](dataset, destination)
    else:
        _OF_A_PLAN.get(arguments.to, _to_timeline)(dataset, destination, arguments)
    _log.info("Saved %s", arguments.output)
    return 0


def _to_plan(dataset: Dataset, output: Destination, arguments: Namespace) -> None:
    output.make_room((outputs.PLAN, output.path))
    geometry = geometry_of(plan := plan_of(dataset), dataset, pose_settings(arguments))
    output.save(outputs.PLAN, plan_yaml(plan, geometry))


def _to_tree(dataset: Dataset, output: Destination, arguments: Namespace) -> None:
    output.make_room((outputs.TREE, output.path))
    plan = plan_of(dataset)
    geometry = _needed_geometry(plan, dataset, arguments) if arguments.ports else None
    output.save(outputs.TREE, plan_tree(plan, geometry))


def _to_paths(dataset: Dataset, output: Destination, arguments: Namespace) -> None:
    from skeleton_ar.steps.plans.path_bag import write_path_bag
    from skeleton_ar.viz.paths import draw_paths

    output.make_room((outputs.BAG, output.path))
    output.make_room((outputs.PICTURE, picture := Path(f"{output.path.absolute()}.png")))
    geometry = _needed_geometry(plan := plan_of(dataset), dataset, arguments)
    # No transform leads from these frames, so no controller can take their places for metres.
    frame_id = {PIXELS: "image", OWN_UNIT: "skeleton"}.get(geometry.unit, arguments.frame_id)
    write_path_bag(output.path, plan, geometry, frame_id)
    with replacing(picture) as scratch:
        draw_paths(plan, geometry).savefig(scratch)
    _log.info("Drew the paths, which are in the frame %r, in %s", frame_id, picture)


def _needed_geometry(plan: Plan, dataset: Dataset, arguments: Namespace) -> Geometry:
    if not (geometry := geometry_of(plan, dataset, pose_settings(arguments))):
        raise InputError("no hand is seen in any step, so there are no paths")
    return geometry


_OF_A_PLAN = {"plan": _to_plan, "tree": _to_tree, "paths": _to_paths}


def _to_timeline(dataset: Dataset, output: Destination, arguments: Namespace) -> None:
    from skeleton_ar.viz.timeline import draw_timeline  # Matplotlib takes a second to import

    output.make_room((outputs.PICTURE, output.path))
    rows = {name: (e.recording, steps_of(e)) for name, e in by_name(dataset.checked()).items()}
    rest = None
    if any(re.fullmatch(r"step_\d+", step.label) for _, steps in rows.values() for step in steps):
        cache = ExtractionCache(replace(pose_settings(arguments), hands=True))
        rest = probable_rest(dataset.demonstrations(cache))
    with replacing(output.path) as scratch:
        draw_timeline(rows, rest).savefig(scratch)


def _renaming(text: str) -> tuple[str, str]:
    old, _, new = (" ".join(part.split()) for part in text.partition("="))
    if not old or not new:
        raise ArgumentTypeError(f"{text!r} must be two names, such as step_1=pick")
    return old, new
