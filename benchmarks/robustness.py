"""Score a model beyond the room that it knows: python -m benchmarks.robustness DATA."""

import argparse
import itertools
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.disturbances import CAMERAS, LikeKeypointRcnn
from benchmarks.processes import COMMAND, cost_of
from benchmarks.videos import as_bag, saved
from skeleton_ar.core.event import Event
from skeleton_ar.core.frame import Frame
from skeleton_ar.core.segment import Segment
from skeleton_ar.core.time.stamps import SECOND
from skeleton_ar.datasets.cache import ExtractionCache
from skeleton_ar.datasets.dataset import Dataset
from skeleton_ar.datasets.extraction import extract
from skeleton_ar.datasets.tracked_recording import TrackedRecording
from skeleton_ar.evaluation.metrics import Matches, match_segments
from skeleton_ar.io.labels.table import read_label_table, timed_rows, write_label_table
from skeleton_ar.io.recording import Recording
from skeleton_ar.io.sources.video import read_video
from skeleton_ar.models.folder import SHIPPED_MODEL, ModelFolder
from skeleton_ar.models.runners import Networks
from skeleton_ar.perception.backends import create_estimator
from skeleton_ar.perception.settings import PoseSettings
from skeleton_ar.pipeline.pipeline import Pipeline
from skeleton_ar.system.cache import cache_folder

_MIN_IOU = 0.25
_MIRROR = {"swipe_left": "swipe_right", "swipe_right": "swipe_left"}
_POSE = PoseSettings("blazepose", hands=True)


class Benchmark:
    def __init__(self, data: Path, model: Path) -> None:
        self._data, self._model = data, model
        self._networks = Networks.open(ModelFolder.open(model))
        self._cache = ExtractionCache(_POSE, self._networks.manifest.crop)
        self._streams = Dataset.read(data / "gestures/streams.csv").examples

    def cameras(self) -> None:
        for name, camera in CAMERAS.items():
            pairs = []
            for stream in self._streams:
                video = stream.recording.path
                if name != "original":
                    video = saved(f"{name} {video.name}", camera(read_video(video)))
                swap = _MIRROR if name == "mirrored" else {}
                truth = [replace(s, label=swap.get(s.label, s.label)) for s in stream.segments]
                pairs.append((truth, self._found(self._cache.tracked(Recording(video)))))
            _report(name, pairs)

    def joints(self) -> None:
        estimator, crop = LikeKeypointRcnn(create_estimator(_POSE)), self._networks.manifest.crop
        pairs = []
        for stream in self._streams:
            tracked, _ = extract(stream.recording.frames(), estimator, crop)
            pairs.append((stream.segments, self._found(tracked)))
        _report("joints as Keypoint R-CNN's", pairs)

    def pair(self) -> None:
        """Both streams in one picture; each event counts for the side that its box is on."""
        frames = zip(*(stream.recording.frames() for stream in self._streams), strict=False)
        joined = (
            Frame(left.stamp, np.hstack([left.image[:, 160:480], right.image[:, 160:480]]))
            for left, right in frames
        )
        events = self._events(self._cache.tracked(Recording(saved("pair.mp4", joined))))
        sides = [[e.to_segment() for e in events if (e.box[0] > 280) == side] for side in (0, 1)]
        _report("side by side", zip((each.segments for each in self._streams), sides, strict=True))

    def biisc(self) -> None:
        for split in ("train", "test"):
            waves, false_events, minutes = [], Counter[str](), 0.0
            for row in read_label_table(self._data / f"biisc/{split}.csv"):
                if row.recording.stem.endswith("FCE"):
                    tracked = self._cache.tracked(Recording(row.recording))
                    labels = [segment.label for segment in self._found(tracked)]
                    if row.label == "wave":
                        waves.append("wave" in labels)
                    else:
                        false_events.update(f"{row.label} as {label}" for label in labels)
                        minutes += tracked.stamps[-1] / SECOND / 60
            print(
                f"BIISC {split} people: {sum(waves)} of {len(waves)} waves; "
                f"{false_events.total()} false events in {minutes:.1f} min {dict(false_events)}"
            )

    def live(self) -> None:
        """Bags of the streams, read directly and through the real graph. Needs an idle machine."""
        rows = (timed_rows(Recording(as_bag(s.recording.path)), s.segments) for s in self._streams)
        with (table := cache_folder("benchmarks") / "bags.csv").open("w") as file:
            write_label_table(itertools.chain(*rows), file)
        for mode in ("online", "live"):
            options = ("--model", self._model, "--mode", mode, "--json")
            print(f"bags, {mode}: {cost_of(*COMMAND, 'evaluate', table, *options).printed}", end="")

    def _events(self, tracked: TrackedRecording) -> list[Event]:
        pipeline = Pipeline(self._networks)
        return pipeline.events(pipeline.moments(tracked.replay()))

    def _found(self, tracked: TrackedRecording) -> list[Segment]:
        return [event.to_segment() for event in self._events(tracked)]


def _report(name: str, pairs: Iterable[tuple]) -> None:
    matches = sum((match_segments(*pair, _MIN_IOU) for pair in pairs), Matches())
    print(f"{name}: F1@25 {matches.f_score():.1f}, {matches}", flush=True)


def main() -> None:
    parts = ("cameras", "joints", "pair", "biisc", "live")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--model", type=Path, default=SHIPPED_MODEL)
    arguments = parser.parse_args()
    benchmark = Benchmark(arguments.data, arguments.model)
    for part in arguments.only:
        getattr(benchmark, part)()


if __name__ == "__main__":
    main()
