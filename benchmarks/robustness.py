"""Score a model beyond the room that it knows: python -m benchmarks.robustness DATA."""

import argparse
import json
import subprocess
import sys
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.disturbances import CAMERAS, LikeKeypointRcnn
from skeleton_ar.core.frame import Frame
from skeleton_ar.core.segment import Segment
from skeleton_ar.core.stamps import SECOND
from skeleton_ar.data.dataset import Dataset
from skeleton_ar.data.extraction import FootageCache
from skeleton_ar.data.footage import Footage
from skeleton_ar.evaluation.metrics import Matches, match_segments
from skeleton_ar.evaluation.scoring import finished_events
from skeleton_ar.io.cache import cache_folder
from skeleton_ar.io.label_table import read_label_table
from skeleton_ar.io.video import read_video
from skeleton_ar.io.video_writer import write_video
from skeleton_ar.models.folder import SHIPPED_MODEL, ModelFolder
from skeleton_ar.online.recognizer import Recognizer
from skeleton_ar.pose.backends import create_estimator
from skeleton_ar.pose.settings import PoseSettings

_MIN_IOU = 0.25
_MIRROR = {"swipe_left": "swipe_right", "swipe_right": "swipe_left"}
_POSE = PoseSettings("blazepose")


class Benchmark:
    def __init__(self, data: Path, model: Path) -> None:
        self._data, self._model = data, model
        self._recognizer = Recognizer.from_model(ModelFolder.open(model))
        self._cache = FootageCache(_POSE, self._recognizer.manifest.crop)
        self._streams = Dataset.read(data / "gestures/streams.csv").examples

    def cameras(self) -> None:
        for name, camera in CAMERAS.items():
            pairs = []
            for stream in self._streams:
                video = stream.recording
                if name != "original":
                    video = _saved(f"{name} {video.name}", camera(read_video(video)))
                swap = _MIRROR if name == "mirrored" else {}
                truth = [replace(s, label=swap.get(s.label, s.label)) for s in stream.segments]
                pairs.append((truth, self._found(self._cache.load(video))))
            _report(name, pairs)

    def joints(self) -> None:
        estimator, crop = LikeKeypointRcnn(create_estimator(_POSE)), self._recognizer.manifest.crop
        pairs = []
        for stream in self._streams:
            footage = Footage.from_frames(read_video(stream.recording), estimator, crop)
            pairs.append((stream.segments, self._found(footage)))
        _report("joints as Keypoint R-CNN's", pairs)

    def pair(self) -> None:
        """Both streams in one picture; each event counts for the side that its box is on."""
        frames = zip(*(read_video(stream.recording) for stream in self._streams), strict=False)
        joined = (
            Frame(left.stamp, np.hstack([left.image[:, 160:480], right.image[:, 160:480]]))
            for left, right in frames
        )
        events = finished_events(
            self._recognizer, self._cache.load(_saved("pair.mp4", joined)), None
        )
        sides = [[e.to_segment() for e in events if (e.box[0] > 280) == side] for side in (0, 1)]
        _report("side by side", zip((each.segments for each in self._streams), sides, strict=True))

    def biisc(self) -> None:
        for split in ("train", "test"):
            waves, false_events, minutes = [], Counter[str](), 0.0
            for row in read_label_table(self._data / f"biisc/{split}.csv"):
                if row.recording.stem.endswith("FCE"):
                    footage = self._cache.load(row.recording)
                    labels = [segment.label for segment in self._found(footage)]
                    if row.label == "wave":
                        waves.append("wave" in labels)
                    else:
                        false_events.update(f"{row.label} as {label}" for label in labels)
                        minutes += footage.stamps[-1] / SECOND / 60
            print(
                f"BIISC {split} people: {sum(waves)} of {len(waves)} waves; "
                f"{false_events.total()} false events in {minutes:.1f} min {dict(false_events)}"
            )

    def live(self) -> None:
        """The real graph in real time. Run it on an idle machine."""
        command = [Path(sys.executable).with_name("skeleton-ar"), "run", "--model", self._model]
        pairs = []
        for stream in self._streams:
            lines = subprocess.check_output([*command, stream.recording], text=True).splitlines()
            found = [Segment(e["label"], e["start"], e["end"]) for e in map(json.loads, lines)]
            pairs.append((stream.segments, found))
        _report("live", pairs)

    def _found(self, footage: Footage) -> list[Segment]:
        return [event.to_segment() for event in finished_events(self._recognizer, footage, None)]


def _saved(name: str, frames: Iterable[Frame]) -> Path:
    path = cache_folder("benchmarks") / name
    if not path.exists():
        write_video(path, frames)
    return path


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
