"""Which actions a user wants announced, and how sure the model must be of each."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from skeleton_ar.core.errors import InputError


@dataclass(frozen=True)
class Announcing:
    labels: frozenset[str] | None = None  # None for all
    start_scores: Mapping[str, float] = field(default_factory=dict)

    @classmethod
    def parsed(
        cls, labels: str, scores: str, known: Sequence[str], *, strict: bool = True
    ) -> Announcing:
        """From "wave, stop" and "wave=0.9". Unless `strict`, labels need not be known."""
        wanted = frozenset(spelt(_items(labels), known, strict=strict))
        pairs = [_label_and_score(each) for each in _items(scores)]
        names = spelt((label for label, _ in pairs), known, strict=strict)
        return cls(wanted or None, dict(zip(names, (score for _, score in pairs), strict=True)))

    def admits(self, label: str) -> bool:
        return self.labels is None or label in self.labels


def spelt(labels: Iterable[str], known: Sequence[str], *, strict: bool = True) -> list[str]:
    spellings = {label.casefold(): label for label in known}
    found = [spellings.get(label.strip().casefold(), label) for label in labels]
    if strict and (unknown := [label for label in found if label not in known]):
        raise InputError(f"the model doesn't know {unknown[0]!r}, only {', '.join(known)}")
    return found


def _items(text: str) -> list[str]:
    """A JSON list lets a label hold a comma."""
    with suppress(ValueError):
        if isinstance(items := json.loads(text), list):
            return [str(each) for each in items if each != ""]
    items = text.strip().removeprefix("[").removesuffix("]").replace(";", ",").split(",")
    return [name for each in items if (name := each.strip(" \t'\""))]


def _label_and_score(item: str) -> tuple[str, float]:
    label, _, score = item.rpartition("=" if "=" in item else ":")
    with suppress(ValueError):
        if label and 0 < float(score) <= 1:
            return label, float(score)
    raise InputError(f"{item!r} must be a label and a score up to 1, such as wave=0.9")
