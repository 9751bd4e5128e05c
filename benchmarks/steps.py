"""Cut demonstrations into steps: python -m benchmarks.steps DATA [--split train].

With the training split, which settings are chosen on, some of its people stand in for the test's.
"""

import argparse
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.step_streams import roles, streams
from skeleton_ar.core.segment import BACKGROUND, UNKNOWN, Segment
from skeleton_ar.datasets.cache import ExtractionCache
from skeleton_ar.datasets.dataset import Dataset
from skeleton_ar.datasets.demonstration import Demonstration
from skeleton_ar.evaluation.metrics import Matches, match_segments
from skeleton_ar.learning.config.configuration import stacked
from skeleton_ar.learning.config.request import Request
from skeleton_ar.learning.config.rules import TrainingData
from skeleton_ar.learning.loop.distributed import DistributedContext
from skeleton_ar.learning.trainer import train_model
from skeleton_ar.models.folder import ModelFolder
from skeleton_ar.models.manifest import Manifest
from skeleton_ar.perception.settings import PoseSettings
from skeleton_ar.steps.cutting.trained import StepFinder

_NEAR_SECONDS = 0.5
Shown = list[Demonstration]


def cutter(taught: Shown) -> StepFinder:
    """What `train` makes of them, without the live networks."""
    data, layout = TrainingData([], taught), taught[0].poses.layout
    config = stacked(Request({}).layers(layout, False, None, data))
    labels = (BACKGROUND, *sorted({step.label for each in taught for step in each.segments}))
    folder = Path(tempfile.mkdtemp())
    manifest = Manifest(labels, "steps", "auto", layout, **vars(config.model))
    train_model(data, config, manifest, folder, DistributedContext())
    return StepFinder(ModelFolder.open(folder, needs="segmenter"))


def report_cuts(name: str, finder: StepFinder, tested: Shown) -> None:
    matches, wrong = Matches(), []
    for shown in tested:
        cut = finder.cut(shown)
        matches += match_segments(
            shown.segments, [s for s in cut.segments if s.label != UNKNOWN], 0.5
        )
        wrong += [(each.doubt, not _is_true(each[1:], shown.segments)) for each in cut.boundaries]
    ranked = [mistaken for _, mistaken in sorted(wrong, reverse=True)]
    print(
        f"{name}: F1@50 {matches.f_score():.1f}; wrong boundaries: {np.mean(ranked):.0%} of all, "
        f"{np.mean(ranked[: len(ranked) // 10]):.0%} of the least sure tenth",
        flush=True,
    )


def _is_true(boundary: tuple, truth: Sequence[Segment]) -> bool:
    seconds, before, after = boundary
    edges = (
        step.end if step.label == before else step.start
        for step in truth
        if step.label in (before, after)
    )
    return any(abs(edge - seconds) <= _NEAR_SECONDS for edge in edges)


def report_unknown(name: str, finder: StepFinder, tested: Shown, untaught: list[str]) -> None:
    verdicts = []
    for shown in tested:
        found = finder.cut(shown).segments
        for true in (each for each in shown.segments if each.label in untaught):
            labels = {each.label for each in found if each.overlap(true) > true.duration / 3}
            verdicts.append((UNKNOWN in labels, bool(labels - {UNKNOWN})))
    unknown, step = np.mean(verdicts, axis=0)
    print(f"{name}: untaught movements: {unknown:.0%} unknown, {step:.0%} taken for a step")


def short_steps(folder: Path, split: str) -> None:
    steps, other, untaught = roles(folder / "train.csv")

    def joined(table: str, labels: list[str]) -> Iterator[tuple[str, Demonstration]]:
        for subject, poses, segments in streams(folder / f"{table}.csv", labels):
            labelled = [each for each in segments if each.label not in other]
            yield subject, replace(Demonstration.from_poses(poses), segments=labelled)

    taught = list(joined("train", steps + other))
    aside = sorted({subject for subject, _ in taught})[::-3] if split == "train" else []
    finder = cutter([shown for subject, shown in taught if subject not in aside])
    known, mixed = (
        [shown for subject, shown in joined(split, labels) if subject in aside or not aside]
        for labels in (steps + other, steps + other + untaught)
    )
    report_cuts(folder.name, finder, known)
    report_unknown(folder.name, finder, mixed, untaught)


def scripted(folder: Path, split: str) -> None:
    cache = ExtractionCache(PoseSettings())
    taught, tested = (
        Dataset.read(folder / f"{n}.csv").demonstrations(cache) for n in ("train", split)
    )
    if split == "train":
        taught, tested = taught[:-4], tested[-4:]
    for number in range(3):
        report_cuts(f"uw-iom, from demonstration {number + 1}", cutter([taught[number]]), tested)
    report_cuts("uw-iom, from all", cutter(taught), tested)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=("train", "test"), default="test")
    arguments = parser.parse_args()
    for name in ("kard", "utd-skeleton"):
        short_steps(arguments.data / name, arguments.split)
    scripted(arguments.data / "uw-iom", arguments.split)


if __name__ == "__main__":
    main()
