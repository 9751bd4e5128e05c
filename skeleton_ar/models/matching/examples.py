"""What a model keeps of the takes that it was shown, and the file that holds it."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import safetensors.numpy

from skeleton_ar.core.arrays import Flags, Floats
from skeleton_ar.core.joints import JointLayout
from skeleton_ar.core.poses import PoseSequence
from skeleton_ar.core.schema import typed
from skeleton_ar.core.time.stamps import to_stamp
from skeleton_ar.features.body import Axes
from skeleton_ar.features.motion import TICK_SECONDS
from skeleton_ar.models.matching.alignment import TemplateRow
from skeleton_ar.models.matching.encoder import Motion, MotionEncoder


@dataclass(frozen=True)
class Example:
    """An action, or some background, with the moments around it."""

    label: str
    ticks: PoseSequence
    span: tuple[int, ...]  # the first of its ticks that a match covers, and the one after the last
    sustained: bool = False  # whether it ends in a pose or a rhythm that may go on
    against: str = ""  # for a correction, the one action that this is not


@dataclass(frozen=True)
class Template:
    """A stretch of an example, to be looked for."""

    label: str
    example: int
    span: tuple[int, ...]
    mirrored: bool = False
    limit: float = 1.0  # the most that a match may cost
    counter: bool = False  # what resembles the label, and isn't it
    enough: int = 0  # the ticks from which on a match counts; 0 for all


class Catalogue(NamedTuple):
    """The templates of some actions, as they are followed."""

    row: TemplateRow
    limits: Floats
    sustained: Flags
    examples: Flags  # actions × templates
    counters: Flags


@dataclass(frozen=True)
class Examples:
    """With the encoder that their limits were set for."""

    encoder: MotionEncoder
    shown: tuple[Example, ...]
    templates: tuple[Template, ...] = ()
    # Actions that count with one arm only, and what their mirror image would be taken for.
    one_sided: dict[str, str] = field(default_factory=dict)

    def motion(self, example: int, mirrored: bool = False) -> Motion:
        if (key := (example, mirrored)) not in self._motions:
            self._motions[key] = self.encoder(self.shown[example].ticks, mirrored=mirrored)
        return self._motions[key]

    @cached_property
    def _motions(self) -> dict[tuple[int, bool], Motion]:
        return {}

    def row(self, templates: Sequence[Template]) -> TemplateRow:
        motions = [self.motion(t.example, t.mirrored)[slice(*t.span)] for t in templates]
        return TemplateRow(motions, [each.enough for each in templates])

    def catalogue(self, labels: Sequence[str]) -> Catalogue | None:
        """Made once, since every pipeline of a model needs the same."""
        templates = [each for each in self.templates if each.label in labels]
        if templates and (key := tuple(labels)) not in self._catalogues:
            own = np.array([[each.label == label for each in templates] for label in labels])
            counter = np.array([each.counter for each in templates])
            limits = np.array([each.limit for each in templates])
            sustained = np.array([self.shown[each.example].sustained for each in templates])
            self._catalogues[key] = Catalogue(
                self.row(templates), limits, sustained, own & ~counter, own & counter
            )
        return self._catalogues.get(tuple(labels))

    @cached_property
    def _catalogues(self) -> dict[tuple[str, ...], Catalogue]:
        return {}

    def to_bytes(self) -> bytes:
        ticks = PoseSequence.joined([each.ticks for each in self.shown])
        index = {
            "axes": asdict(self.encoder.axes),
            "examples": [vars(each) | {"ticks": len(each.ticks)} for each in self.shown],
            "templates": list(map(asdict, self.templates)),
            "one_sided": self.one_sided,
        }
        arrays = {name: each.astype(np.float16) for name, each in self.encoder.weights.items()}
        for name in ("keypoints", "scores"):
            arrays[name] = np.ascontiguousarray(getattr(ticks, name), np.float32)
        return safetensors.numpy.save(arrays, {"index": json.dumps(index)})

    @classmethod
    def read(cls, path: Path, layout: JointLayout) -> Examples:
        with safetensors.safe_open(path, "numpy") as file:
            index = json.loads(file.metadata()["index"])
        arrays = {n: each.astype("f4") for n, each in safetensors.numpy.load_file(path).items()}
        ends = np.cumsum([each["ticks"] for each in index["examples"]])[:-1]
        joints = (np.split(arrays.pop(name), ends) for name in ("keypoints", "scores"))
        shown = []
        for stored, keypoints, scores in zip(index["examples"], *joints, strict=True):
            stamps = np.arange(len(scores)) * to_stamp(TICK_SECONDS)
            ticks = PoseSequence(stamps, keypoints, scores, layout)
            shown.append(typed(Example, stored | {"ticks": ticks}, "examples"))
        encoder = MotionEncoder(arrays, typed(Axes, index["axes"], "axes"))
        templates = typed(tuple[Template, ...], index["templates"], "templates")
        return cls(encoder, tuple(shown), templates, index["one_sided"])
