"""The task that several demonstrations have in common."""

from __future__ import annotations

import itertools
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from statistics import median, median_low

from skeleton_ar.core.errors import InputError
from skeleton_ar.core.segment import UNKNOWN, Segment
from skeleton_ar.steps.plans.comparison import compare, likeness

# One step, or several that are repeated together.
Body = tuple[str, ...]

_LONGEST_LOOP, _LOOP_SHARE = 6, 0.25
# A robot may fall back on an alternative, so it takes this share of the demonstrations, or so many.
_ALTERNATIVE_SHARE, _ALTERNATIVE_COUNT = 0.25, 2


@dataclass(frozen=True)
class _Run:
    body: Body
    rounds: list[Sequence[Segment]]
    who: str  # the demonstration
    pauses: dict[Segment, float]  # after each of its steps


@dataclass
class Entry:
    body: Body
    runs: list[_Run] = field(default_factory=list)  # of the demonstrations that have it
    alternatives: Counter[Body] = field(default_factory=Counter)  # what others do in its place

    @property
    def repeats(self) -> int:
        return median_low(len(run.rounds) for run in self.runs)

    def shown(self, index: int) -> list[tuple[str, Segment]]:
        """Each time that one of its steps was done, with the demonstration."""
        return [(run.who, each[index]) for run in self.runs for each in run.rounds]

    def longest_pause(self, index: int) -> float:
        return max(run.pauses.get(each[index], 0) for run in self.runs for each in run.rounds)

    def seconds(self, index: int) -> tuple[float, float, float]:
        """The typical, least and greatest duration of one of its steps."""
        durations = [step.duration for _, step in self.shown(index)]
        return median(durations), min(durations), max(durations)


@dataclass(frozen=True)
class Plan:
    entries: list[Entry]
    variants: dict[tuple[Body, ...], list[str]]  # each order seen, with its demonstrations
    departures: dict[str, list[str]]  # in words, by demonstration

    @classmethod
    def from_demonstrations(cls, demonstrations: Mapping[str, Sequence[Segment]]) -> Plan:
        known = {n: [s for s in each if s.label != UNKNOWN] for n, each in demonstrations.items()}
        if not any(known.values()):
            raise InputError("the table has no steps to make a plan of")
        loops = _loops([[step.label for step in each] for each in known.values()])
        folded = {name: _fold(name, each, loops) for name, each in known.items()}
        variants = defaultdict(list)
        for name, runs in folded.items():
            variants[tuple(run.body for run in runs)].append(name)
        entries = [Entry(body) for body in _usual_order(variants)]
        departures = {name: _enrol(runs, entries) for name, runs in folded.items()}
        for name, runs in folded.items():
            departures[name] += [
                f"does {describe(run.body)} {len(run.rounds)}×, not {entry.repeats}×"
                for entry, run in itertools.product(entries, runs)
                if any(run is own for own in entry.runs) and len(run.rounds) != entry.repeats
            ]
            unknown = (step for step in demonstrations[name] if step.label == UNKNOWN)
            departures[name] += [f"does something unknown at {s.start:.1f} s" for s in unknown]
        for entry in entries:
            least = min(_ALTERNATIVE_SHARE * len(demonstrations), _ALTERNATIVE_COUNT)
            entry.alternatives = Counter(
                {b: n for b, n in entry.alternatives.items() if n >= least}
            )
        commonest = dict(sorted(variants.items(), key=lambda variant: -len(variant[1])))
        return cls(entries, commonest, {name: each for name, each in departures.items() if each})


def describe(*bodies: Body) -> str:
    return ", ".join(" + ".join(body) for body in bodies)


def _loops(orders: list[list[str]]) -> list[Body]:
    """The runs of different steps that enough people do twice in a row, the longest first."""
    found = []
    for who, order in enumerate(orders):
        start = 0
        while start < len(order):
            bodies = (tuple(order[start : start + n]) for n in range(2, _LONGEST_LOOP + 1))
            repeated = (b for b in bodies if len(set(b)) == len(b) and _rounds(order, start, b) > 1)
            body = next(repeated, None)
            found += [(who, body)] if body else []
            start += len(body) * _rounds(order, start, body) if body else 1
    people = Counter(body for _, body in dict.fromkeys(found))
    loops = (body for body, count in people.items() if count >= _LOOP_SHARE * len(orders))
    return sorted(loops, key=len, reverse=True)


def _rounds(order: Sequence[str], start: int, body: Body) -> int:
    size = len(body)
    starts = itertools.count(start, size)
    return next(n for n, at in enumerate(starts) if tuple(order[at : at + size]) != body)


def _fold(who: str, segments: Sequence[Segment], loops: list[Body]) -> list[_Run]:
    order, runs, start = [segment.label for segment in segments], [], 0
    pauses = {a: b.start - a.end for a, b in itertools.pairwise(segments)}
    while start < len(order):
        body = next((loop for loop in loops if _rounds(order, start, loop)), (order[start],))
        end = start + len(body) * _rounds(order, start, body)
        rounds = [segments[n : n + len(body)] for n in range(start, end, len(body))]
        runs.append(_Run(body, rounds, who, pauses))
        start = end
    return runs


def _usual_order(variants: Mapping[tuple[Body, ...], list[str]]) -> list[Body]:
    """The order that is most like the others, without what most of them simply leave out."""

    def typicality(order: tuple[Body, ...]) -> float:
        return sum(len(who) * likeness(order, other) for other, who in variants.items())

    usual, skipped = max(variants, key=typicality), Counter[int]()
    for other, who in variants.items():
        for change, first, last, *_ in compare(usual, other):
            skipped.update(dict.fromkeys(range(first, last), len(who) * (change == "delete")))
    half = sum(map(len, variants.values())) / 2
    return [body for index, body in enumerate(usual) if skipped[index] <= half] or list(usual)


def _enrol(runs: list[_Run], entries: list[Entry]) -> list[str]:
    """Add a demonstration's runs to the entries that they match. Says how its order differs."""
    usual, own, differences = [s.body for s in entries], [run.body for run in runs], []
    for change, first, last, start, end in compare(usual, own):
        planned, done = describe(*usual[first:last]), describe(*own[start:end])
        if change == "equal":
            for entry, run in zip(entries[first:last], runs[start:end], strict=True):
                entry.runs.append(run)
        elif change == "delete":
            differences.append(f"skips {planned}")
        elif change == "insert":
            place = f"after {describe(usual[first - 1])}" if first else "at the start"
            differences.append(f"adds {done} {place}")
        elif (kept := set(chain(*own[start:end]))) < set(chain(*usual[first:last])):
            left_out = ((label,) for label in chain(*usual[first:last]) if label not in kept)
            differences.append(f"skips {describe(*left_out)}")
        else:
            differences.append(f"does {done} instead of {planned}")
            # One of the plan's own steps in the wrong place is a slip.
            if last - first == end - start == 1 and kept.isdisjoint(chain(*usual)):
                entries[first].alternatives[own[start]] += 1
    return differences
