"""Adds actions to a model, corrects them, and takes them away."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from skeleton_ar.core.errors import InputError
from skeleton_ar.core.joints import JointLayout
from skeleton_ar.core.poses import PoseSequence
from skeleton_ar.core.segment import BACKGROUND, IGNORE
from skeleton_ar.core.thresholds import Thresholds
from skeleton_ar.features.body import Axes, body_of
from skeleton_ar.models.architectures import SkeletonSpec
from skeleton_ar.models.folder import ModelFolder, write_model
from skeleton_ar.models.manifest import Manifest
from skeleton_ar.models.matching.encoder import MotionEncoder
from skeleton_ar.models.matching.examples import Example, Examples
from skeleton_ar.models.runners import Networks, open_runner, ready_graph
from skeleton_ar.teaching.limits import describe_false_events, false_events
from skeleton_ar.teaching.readings import Readings
from skeleton_ar.teaching.templates import Taught, with_templates

MAX_EXAMPLES = 2000
_MAX_LABEL = 100
# A match needs no adding up, and one that the input's end cuts short still counts.
_THRESHOLDS = Thresholds(late_seconds=0.02)


class Teacher:
    """Nothing changes on disk until `save`."""

    def __init__(self, base: ModelFolder | None, layout: JointLayout) -> None:
        """`layout` is that of the takes to come."""
        self._base, self._known = base, base.examples() if base else None
        if base:
            base.manifest.require_input(layout)
            layout = (
                layout if layout.without_hands == base.manifest.layout else base.manifest.layout
            )
        self._layout = layout
        self._trained = base.manifest.trained if base else (BACKGROUND,)
        self._taught = list(base.manifest.taught if base else ())
        self._shown = list(self._known.shown if self._known else ())
        self._changed = set[str]()

    @property
    def actions(self) -> list[str]:
        return [*self._trained[1:], *self._taught]

    def spelling(self, label: str) -> str:
        """As the model has it, if it does."""
        label = " ".join(label.split())
        if not (0 < len(label) <= _MAX_LABEL and label.isprintable()):
            raise InputError(
                f"a label is 1 to {_MAX_LABEL} printable characters, not {label[:40]!r}"
            )
        known = (*self._trained, *self._taught, IGNORE)
        return next((each for each in known if each.casefold() == label.casefold()), label)

    def teachable(self, label: str) -> str:
        if (label := self.spelling(label)) in (BACKGROUND, IGNORE):
            raise InputError(f"{label!r} is no action. To silence a movement, use teach --not")
        if label in self._trained:
            raise InputError(f"the model was trained on {label!r} already; choose another label")
        return label

    def taught(self, label: str) -> str:
        if (label := self.spelling(label)) not in self._taught:
            names = ", ".join(self._taught) or "none"
            raise InputError(f"{label!r} is no taught action; the model's are: {names}")
        return label

    def add(self, examples: Iterable[Example]) -> None:
        """Those of background and of trained labels only show what the taught ones are not."""
        for example in examples:
            if (label := self.spelling(example.label)) not in (*self._trained, *self._taught):
                self._taught.append(label)
            self._shown.append(replace(example, label=label))
            self._changed.add(label)

    def correct(self, label: str, examples: Iterable[Example]) -> None:
        against = self.taught(label)
        self._shown += [replace(each, label=BACKGROUND, against=against) for each in examples]

    def remove(self, label: str) -> None:
        self._taught.remove(label := self.taught(label))
        self._shown = [each for each in self._shown if label not in (each.label, each.against)]

    def save(self, output: Path) -> list[str]:
        """What the user should know, a sentence at a time."""
        if not self._taught and len(self._trained) == 1:
            raise InputError("that would leave a model with no action")
        if len(self._shown) > MAX_EXAMPLES:
            raise InputError(f"a model keeps at most {MAX_EXAMPLES} examples; use train")
        parts = dict(self._networks())
        taught = self._set_limits() if self._taught else None
        if examples := taught.examples if taught else self._without_taught():
            parts["examples"] = examples.to_bytes()
        write_model(output, self._manifest(bool(examples)), parts)
        return list(self._remarks(taught)) if taught else []

    def _manifest(self, has_examples: bool) -> Manifest:
        labels, taught = (*self._trained, *self._taught), tuple(self._taught)
        own: dict[str, Any] = {
            "layout": self._layout,
            "taught": taught,
            "has_examples": has_examples,
        }
        if self._base:
            return replace(self._base.manifest, labels=labels, **own)
        own |= {"joints": self._layout.without_hands.names, "thresholds": _THRESHOLDS}
        return Manifest(labels, pose_backend="auto", action=SkeletonSpec(), **own)

    def _networks(self) -> Iterator[tuple[str, bytes]]:
        for part in self._base.manifest.parts if self._base else ():
            if self._base and part != "examples":
                yield part, self._base.weights(part).read_bytes()
                if part in ("selector", "action"):
                    yield f"{part}.onnx", ready_graph(self._base, part)

    def _without_taught(self) -> Examples | None:
        """What the trained labels need. Their examples come first, so they keep their numbers."""
        if not self._known:
            return None
        kept = tuple(each for each in self._known.templates if each.label in self._trained)
        return Examples(self._known.encoder, self._in_layout(), kept) if kept else None

    def _in_layout(self) -> tuple[Example, ...]:
        return tuple(replace(e, ticks=e.ticks.in_layout(self._layout)) for e in self._shown)

    def _set_limits(self) -> Taught:
        shown = self._in_layout()
        encoder = self._known.encoder if self._known else encoder_for([e.ticks for e in shown])
        earlier = self._known.one_sided.items() if self._known else ()
        one_sided = {
            label: rival
            for label, rival in earlier
            if label in self._taught and rival in self._trained
        }
        mistaken = dict[str, str]()
        for label, (plain, mirrored) in self._trained_readings(shown).items():
            mistaken |= {label: plain} if plain else {}
            one_sided |= {label: mirrored} if mirrored not in ("", plain) else {}
        trained = self._without_taught()
        examples = Examples(encoder, shown, trained.templates if trained else (), one_sided)
        taught = with_templates(examples, self._taught)
        return taught._replace(like=taught.like | mistaken)

    def _trained_readings(self, shown: Sequence[Example]) -> dict[str, Readings]:
        if not self._base or not (selector := open_runner(self._base, "selector", "cpu")):
            return {}
        manifest = replace(self._base.manifest, labels=self._trained, taught=())
        networks = Networks(manifest, selector, None, self._without_taught())
        return {
            label: Readings.of(networks, [each for each in shown if each.label == label])
            for label in self._changed & set(self._taught)
        }

    def _remarks(self, taught: Taught) -> Iterator[str]:
        for label in sorted(self._changed & set(self._trained[1:])):
            yield f"{label!r} is a trained action, so its takes only keep the taught ones silent"
        for label in (each for each in self._taught if each in self._changed):
            if rival := taught.examples.one_sided.get(label):
                yield f"{label!r} counts only on the side shown: mirrored, it is like {rival!r}"
            if rival := taught.like.get(label):
                yield f"Warning: {label!r} is much like {rival!r}, and may be taken for it"
            if chore := taught.everyday.get(label):
                yield f"Warning: {label!r} is like everyday movement ({chore}), which may fire it"
        yield describe_false_events(false_events(taught.examples, self._taught))


def encoder_for(takes: Sequence[PoseSequence]) -> MotionEncoder:
    bodies = [body for each in takes if (body := body_of(each))]
    return MotionEncoder.shipped(Axes.of(bodies)) if bodies else MotionEncoder({}, Axes())
