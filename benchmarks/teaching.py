"""Taught by one person, scored on others: python -m benchmarks.teaching DATA [--split train].

With the training split, which settings are chosen on, each teacher is scored on its other people.
"""

import argparse
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import fmean

import numpy as np

from skeleton_ar.core.event import Event
from skeleton_ar.core.segment import BACKGROUND
from skeleton_ar.core.time.stamps import SECOND
from skeleton_ar.datasets.cache import ExtractionCache
from skeleton_ar.datasets.dataset import Dataset
from skeleton_ar.datasets.take import Take
from skeleton_ar.datasets.tracked_recording import TrackedRecording
from skeleton_ar.evaluation.outcome import announced_label
from skeleton_ar.io.recording import Recording
from skeleton_ar.models.folder import ModelFolder
from skeleton_ar.models.runners import Networks
from skeleton_ar.perception.settings import PoseSettings
from skeleton_ar.pipeline.pipeline import Pipeline
from skeleton_ar.teaching.cutting import examples_in
from skeleton_ar.teaching.teacher import Teacher
from training.encoder.pairs import UNSEEN

SETS = ("gestures", "kard", "utd-skeleton", "commands", "biisc")
_CACHE = ExtractionCache(PoseSettings("blazepose", hands=True))
_OTHERS = 40  # untaught clips that each small model is tried on
_SMALL_MODELS = 2  # for each teacher
_Clip = tuple[str, str, TrackedRecording]  # its subject and label


@cache
def clips(table: Path) -> list[_Clip]:
    found = Dataset.read(table).tracked(_CACHE, "Reading")
    return [(example.subject, str(example.label), tracked) for example, tracked in found]


def taught(takes: Sequence[Take], labels: Iterable[str]) -> tuple[Networks, float]:
    """With the seconds that it took."""
    began, teacher = time.perf_counter(), Teacher(None, takes[0].poses.layout)
    for take in takes:
        if (take.actions[0].label if take.actions else BACKGROUND) in labels:
            teacher.add(examples_in(take))
    with tempfile.TemporaryDirectory() as folder:
        teacher.save(Path(folder))
        return Networks.open(ModelFolder.open(folder)), time.perf_counter() - began


def events(networks: Networks, tracked: TrackedRecording) -> list[Event]:
    pipeline = Pipeline(networks)
    return pipeline.events(pipeline.moments(tracked.replay()))


def a_minute(networks: Networks, recordings: Sequence[TrackedRecording]) -> float:
    minutes = sum(each.stamps[-1] for each in recordings) / SECOND / 60
    return sum(len(events(networks, each)) for each in recordings) / minutes


def some(items: list, rng: np.random.Generator) -> list:
    return [items[each] for each in rng.permutation(len(items))[:_OTHERS]]


def measure(data: Path, name: str, split: str, most_teachers: int) -> dict[str, float]:
    dataset, rng = Dataset.read(data / name / "train.csv"), np.random.default_rng(0)
    scores, filmed = defaultdict(list), any(dataset.filmed)
    for subject in sorted({each.subject for each in dataset.examples})[:most_teachers]:
        own = tuple(each for each in dataset.examples if each.subject == subject)
        takes = replace(dataset, examples=own).takes(_CACHE)
        strangers = [each[1:] for each in clips(data / name / f"{split}.csv") if each[0] != subject]
        if name != "biisc":
            networks, seconds = taught(takes, (BACKGROUND, *dataset.actions))
            scores["seconds to teach all"].append(seconds)
            for label, tracked in strangers:
                right = 100 * (announced_label(events(networks, tracked)) == label)
                scores["accuracy"].append(right)
                if name == "utd-skeleton":
                    scores["of unseen actions" if label in UNSEEN else "of seen ones"].append(right)
        choices = UNSEEN if name == "utd-skeleton" else dataset.actions
        for labels in np.split(rng.permutation(choices)[:5], [3])[:_SMALL_MODELS]:
            networks, seconds = taught(takes, labels)
            scores["seconds to teach a few"].append(seconds)
            for label, tracked in (each for each in strangers if each[0] in labels):
                scores["found"].append(100 * (announced_label(events(networks, tracked)) == label))
            untaught = some([tracked for label, tracked in strangers if label not in labels], rng)
            scores["untaught that fire"] += [
                100 * bool(events(networks, each)) for each in untaught
            ]
            if filmed:
                known = ("wave", *labels)
                chores = [
                    t for _, label, t in clips(data / f"biisc/{split}.csv") if label not in known
                ]
                scores["a minute on biisc"].append(a_minute(networks, some(chores, rng)))
            if filmed and split == "test":
                visitors = _CACHE.tracked(Recording(data / "visitors/one-by-one.mp4"))
                scores["a minute on visitors"].append(a_minute(networks, [visitors]))
    return {key: round(fmean(values), 2) for key, values in scores.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=("train", "test"), default="test")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--teachers", type=int, default=5, help="the most of a set")
    arguments = parser.parse_args()
    for name in arguments.sets:
        print(name, measure(arguments.data, name, arguments.split, arguments.teachers), flush=True)


if __name__ == "__main__":
    main()
