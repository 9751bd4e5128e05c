"""A label table as other labelled files."""

import io
import logging
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from skeleton_ar.core.errors import InputError
from skeleton_ar.core.segment import IGNORE, Segment
from skeleton_ar.datasets.dataset import Dataset, Example
from skeleton_ar.io.clips import clip_suffix, write_clips
from skeleton_ar.io.labels.elan import ELAN_SUFFIX, elan_bytes
from skeleton_ar.io.labels.table import timed_rows, write_label_table
from skeleton_ar.io.recording import Recording, distinct_names
from skeleton_ar.io.video_writer import write_video
from skeleton_ar.system import outputs
from skeleton_ar.system.paths import label_folder
from skeleton_ar.system.safe_writing import save_bytes

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Destination:
    path: Path
    inputs: list[Path]
    overwrite: bool = False

    def make_room(self, *files: tuple[outputs.OutputKind, Path]) -> None:
        """For all of them, or for none."""
        for kind, path in files:
            kind.check(path, self.inputs, overwrite=self.overwrite)
        for _, path in files:
            path.parent.mkdir(parents=True, exist_ok=True)

    def save(self, kind: outputs.OutputKind, content: bytes) -> None:
        self.make_room((kind, self.path))
        save_bytes(self.path, content)


def to_table(dataset: Dataset, output: Destination) -> None:
    text = io.StringIO()
    rows = (timed_rows(e.recording, e.segments, e.subject, e.track) for e in dataset.examples)
    write_label_table((row for each in rows for row in each), text)
    output.save(outputs.LABELS, text.getvalue().encode())


def to_elan(dataset: Dataset, output: Destination) -> None:
    """`output` is a folder or, for a single recording, may be the file itself."""
    tiers: dict[Recording, dict[int | None, tuple[str, tuple[Segment, ...]]]] = defaultdict(dict)
    for example in dataset.checked().examples:
        tiers[example.recording.resolved()][example.track] = example.subject, example.segments
    names = distinct_names(tiers)
    paths = {each: output.path / (name + ELAN_SUFFIX) for each, name in names.items()}
    if output.path.suffix.lower() == ELAN_SUFFIX:
        if len(tiers) > 1:
            raise InputError(
                f"{output.path}: an ELAN file holds one recording; name a folder instead"
            )
        paths = dict.fromkeys(tiers, output.path)
    videos = {each: path.with_suffix(".mp4") for each, path in paths.items() if each.is_bag}
    output.make_room(
        *((outputs.LABELS, p) for p in paths.values()),
        *((outputs.CLIP, v) for v in videos.values()),
    )
    for recording, path in paths.items():
        if video := videos.get(recording):  # ELAN plays no bags
            write_video(video, recording.frames())
        save_bytes(path, elan_bytes(video or recording.path, tiers[recording], path.parent))


def to_clips(dataset: Dataset, output: Destination) -> None:
    """A folder per label, which is a data set again."""
    examples = by_name(dataset.checked())
    paths = {
        name: [
            label_folder(output.path, step.label)
            / f"{name}-{number:03}{clip_suffix(example.recording)}"
            for number, step in enumerate(steps_of(example), 1)
        ]
        for name, example in examples.items()
    }
    output.make_room(*((outputs.CLIP, path) for each in paths.values() for path in each))
    for name, example in examples.items():
        written = write_clips(example.recording, steps_of(example), paths[name])
        if lost := len(paths[name]) - written:
            _log.warning("%s: has no frames for %d of its steps", example.recording, lost)


EXPORTS: dict[str, Callable[[Dataset, Destination], None]] = {
    "elan": to_elan,
    "clips": to_clips,
    "table": to_table,
}


def steps_of(example: Example) -> list[Segment]:
    return [segment for segment in example.segments if segment.label != IGNORE]


def by_name(dataset: Dataset) -> dict[str, Example]:
    names = distinct_names(example.recording for example in dataset.examples)
    return {
        names[each.recording] + ("" if each.track is None else f"-track{each.track}"): each
        for each in dataset.examples
    }
