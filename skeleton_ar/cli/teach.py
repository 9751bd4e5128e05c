"""Teach a model actions from a few takes, in seconds."""

import logging
from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path

from skeleton_ar.cli.shared.lessons import hold_lesson
from skeleton_ar.cli.shared.options import POSES, add_options, mounting, teaching_poses
from skeleton_ar.cli.shared.watching import add_source_options
from skeleton_ar.core.errors import InputError, about
from skeleton_ar.core.layouts.coco_hands import COCO_HANDS
from skeleton_ar.core.segment import BACKGROUND
from skeleton_ar.datasets.cache import ExtractionCache
from skeleton_ar.datasets.dataset import Dataset
from skeleton_ar.models.folder import MANIFEST, ModelFolder, prepare_model_output
from skeleton_ar.models.matching.examples import Example
from skeleton_ar.system.safe_writing import sole_writer
from skeleton_ar.teaching.cutting import examples_in
from skeleton_ar.teaching.teacher import MAX_EXAMPLES, Teacher

_log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    job = parser.add_mutually_exclusive_group(required=True)
    job.add_argument("dataset", nargs="?", type=Path, help="A folder per label, or a label table")
    job.add_argument("--label", help="Watch about four repetitions of this action")
    job.add_argument("--not", dest="wrong", metavar="LABEL", help="Watch what this action is not")
    job.add_argument("--remove", metavar="LABEL", help="Forget this taught action")
    job.add_argument("--list", metavar="MODEL", help="Print a model's actions")
    parser.add_argument("-o", "--output", type=Path, help="The model's folder")
    parser.add_argument("--add-to", metavar="MODEL", help="Keep all of this model's actions")
    parser.add_argument("--overwrite", action="store_true", help="Let the output forget actions")
    add_source_options(parser)
    add_options(parser, *POSES)


def execute(arguments: Namespace) -> int:
    if arguments.list is not None:
        return _list(ModelFolder.open(arguments.list, needs=None))
    if not (output := arguments.output):
        raise InputError("name the model's folder with -o")
    if arguments.source and arguments.label is None and arguments.wrong is None:
        raise InputError("--source is for --label and --not")
    with sole_writer(output):
        base = _base(arguments)
        if arguments.dataset:
            _save(_from_dataset(arguments, base), output)
        elif base is None and arguments.label is None:
            raise InputError(f"{output}: holds no model")
        elif base and arguments.remove is not None:
            _prepare(arguments, base, ())
            (teacher := Teacher(base, base.manifest.layout)).remove(arguments.remove)
            _save(teacher, output)
        else:
            _prepare(arguments, base, ())
            hold_lesson(arguments, base, lambda teacher: _save(teacher, output))
    return 0


def _base(arguments: Namespace) -> ModelFolder | None:
    """Only a data set starts afresh."""
    if arguments.add_to is not None:
        return ModelFolder.open(arguments.add_to)
    grows = not arguments.dataset and (arguments.output / MANIFEST).exists()
    return ModelFolder.open(arguments.output.absolute()) if grows else None


def _prepare(arguments: Namespace, base: ModelFolder | None, labels: tuple[str, ...]) -> None:
    def may_lose(present: ModelFolder) -> bool:
        again = set(present.manifest.taught) <= set(labels)
        return arguments.overwrite or again or bool(base and base.path.samefile(present.path))

    prepare_model_output(arguments.output, may_lose=may_lose)


def _from_dataset(arguments: Namespace, base: ModelFolder | None) -> Teacher:
    dataset = Dataset.read(arguments.dataset, topic=arguments.topic, mounting=mounting(arguments))
    with about(arguments.dataset):
        if not (dataset.actions or (base and base.manifest.taught)):
            raise InputError(f"has no action to learn, only {BACKGROUND}")
        if dataset.action_count > MAX_EXAMPLES:
            raise InputError(f"has over {MAX_EXAMPLES} examples, which is a job for train")
        teacher = Teacher(base, COCO_HANDS if any(dataset.filmed) else dataset.layout)
        _prepare(arguments, base, tuple(map(teacher.spelling, dataset.actions)))
    for take in dataset.takes(ExtractionCache(teaching_poses(arguments, base))):
        with about(take.name):
            teacher.add(examples_in(take))
    return teacher


def _save(teacher: Teacher, output: Path) -> None:
    for remark in teacher.save(output):
        _log.info("%s", remark)
    _log.info("Saved a model of %s in %s", ", ".join(teacher.actions), output)


def _list(model: ModelFolder) -> int:
    manifest, examples = model.manifest, model.examples()
    shown: tuple[Example, ...] = examples.shown if examples else ()
    counts, corrections = Counter(e.label for e in shown), Counter(e.against for e in shown)
    width = max(map(len, manifest.labels))
    for label in manifest.labels[1:]:
        facts = ["trained"]
        if examples and label in manifest.taught:
            side = "one side" if label in examples.one_sided else "either side"
            facts = ["taught", f"examples: {counts[label]}", side]
            facts += [f"corrections: {corrections[label]}"] * bool(corrections[label])
        print(f"{label:<{width}}  {', '.join(facts)}")
    return 0
