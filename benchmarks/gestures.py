"""Score the shipped gestures on people of other data sets: python -m benchmarks.gestures DATA.

Thresholds and design are chosen with `--split train`, which leaves `visitors` out too.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from skeleton_ar.core.event import Event
from skeleton_ar.core.time.stamps import SECOND
from skeleton_ar.datasets.cache import ExtractionCache
from skeleton_ar.datasets.dataset import Dataset
from skeleton_ar.datasets.take import locate_action
from skeleton_ar.evaluation.outcome import announced_label
from skeleton_ar.io.recording import Recording
from skeleton_ar.models.folder import SHIPPED_MODEL, ModelFolder
from skeleton_ar.models.runners import Networks
from skeleton_ar.perception.settings import PoseSettings
from skeleton_ar.pipeline.pipeline import Pipeline

_OUR_NAMES = {
    **{label: label for label in ("stop", "come", "shrug")},
    **{"left": "point", "right": "point", "attention": "raise_hand"},
    **{"yes": "thumbs_up", "greeting": "wave"},
}


class Clip(NamedTuple):
    name: str
    label: str
    events: list[Event]
    minutes: float
    delay: float | None  # from leaving the resting pose to the first announcement


class Benchmark:
    def __init__(self, model: Path) -> None:
        self._networks = Networks.open(ModelFolder.open(model))
        pose = PoseSettings("blazepose", hands=True)
        self._cache = ExtractionCache(pose, self._networks.manifest.crop)

    def clips(self, table: Path) -> Iterator[Clip]:
        examples = Dataset.read(table).examples
        self._cache.prepare([each.recording for each in examples])
        return (self.clip(each.recording, each.label or "") for each in examples)

    def clip(self, recording: Recording, label: str) -> Clip:
        tracked, pipeline, delay = self._cache.tracked(recording), Pipeline(self._networks), None
        if events := pipeline.events(pipeline.moments(tracked.replay())):
            (moving,) = locate_action(tracked.tracks[events[0].track], events[0].label)
            delay = events[0].announced / SECOND - moving.start
        return Clip(recording.path.stem, label, events, tracked.stamps[-1] / SECOND / 60, delay)


def report_named(title: str, groups: dict[str, list[tuple[str, Clip]]]) -> None:
    print(title)
    for name, pairs in sorted(groups.items()):
        right = [clip for label, clip in pairs if announced_label(clip.events) == label]
        delay = np.median([clip.delay for clip in right]) if right else np.nan
        split = sum(len(clip.events) > 1 for clip in right)
        print(f"  {name}: {len(right)} of {len(pairs)}, after {delay:.2f} s; {split} with more")


def report_false(title: str, clips: list[Clip]) -> None:
    events = Counter(event.label for clip in clips for event in clip.events)
    fired, minutes = sum(bool(clip.events) for clip in clips), sum(c.minutes for c in clips)
    print(f"{title}: {fired} of {len(clips)} clips fire, {minutes:.1f} min: {dict(events)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=("train", "test"), default="test")
    parser.add_argument("--model", type=Path, default=SHIPPED_MODEL)
    arguments = parser.parse_args()
    benchmark = Benchmark(arguments.model)
    commands, biisc, utd = (
        list(benchmark.clips(arguments.data / name / f"{arguments.split}.csv"))
        for name in ("commands", "biisc", "gestures")
    )
    groups = defaultdict(list)
    for clip in commands:
        if label := _OUR_NAMES.get(clip.label):
            for name in ("commands", f"commands at {clip.name[-2:]}", f"commands: {label}"):
                groups[name].append((label, clip))
    for clip in biisc:
        if clip.label == "wave":
            groups["BIISC: wave " + ("in front" if "FCE" in clip.name else "in profile")].append(
                ("wave", clip)
            )
    for clip in utd:
        for name in ("UTD-MHAD", f"UTD-MHAD: {clip.label}"):
            groups[name].append((clip.label, clip))
    report_named("Named", groups)
    report_false("Other commands", [clip for clip in commands if clip.label not in _OUR_NAMES])
    report_false("BIISC's other actions", [clip for clip in biisc if clip.label != "wave"])
    if arguments.split == "test":
        videos = sorted(arguments.data.glob("visitors/*.mp4"))
        report_false("Visitors", [benchmark.clip(Recording(each), "") for each in videos])


if __name__ == "__main__":
    main()
