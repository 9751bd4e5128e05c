"""An evaluation as one HTML page that needs no other file."""

import base64
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from typing import Any, NamedTuple

import jinja2
import numpy as np

from skeleton_ar.core.errors import InputError
from skeleton_ar.core.segment import BACKGROUND, IGNORE
from skeleton_ar.core.time.stamps import SECOND
from skeleton_ar.evaluation.meanings import meaning
from skeleton_ar.evaluation.mistakes import Verdict, verdicts
from skeleton_ar.evaluation.outcome import Outcome
from skeleton_ar.evaluation.scoring import Scores, shown
from skeleton_ar.evaluation.tradeoff import best_within, operating_points
from skeleton_ar.io.codecs.images import jpeg_bytes
from skeleton_ar.io.recording import distinct_names
from skeleton_ar.io.xml_file import legible
from skeleton_ar.viz.thumbnails import thumbnails

_MAX_PICTURED = 100
_PICTURE_SIZE = 256, 192
_KEYFRAMES = 4
_GOLDEN_ANGLE = 137.5  # keeps any number of hues apart


class Trial(NamedTuple):
    """One model's."""

    name: str
    scores: Scores
    outcomes: Sequence[Outcome]


def report_page(facts: Mapping[str, str], trials: Sequence[Trial], false_a_minute: float) -> str:
    """The confusions and mistakes are the first trial's."""
    outcomes, judged = trials[0].outcomes, [list(map(verdicts, t.outcomes)) for t in trials]
    shown_steps = (s for t in trials for each in t.outcomes for s in (*each.truth, *each.found))
    labels, clips = (
        sorted({s.label for s in shown_steps} - {IGNORE}),
        bool(outcomes[0].example.label),
    )
    curves = [operating_points(each.outcomes) for each in trials]
    template = files(__package__).joinpath("report.html").read_text("utf-8")
    page = jinja2.Template(template, autoescape=True, trim_blocks=True).render(
        facts=facts,
        models=[each.name for each in trials],
        scores={
            key: ([shown(key, t.scores.get(key)) for t in trials], meaning(key, clips=clips))
            for key in trials[0].scores
        },
        by_label={label: [_label_scores(label, each) for each in judged] for label in labels},
        curves=curves,
        chosen=[best_within(each, false_a_minute) if each else None for each in curves],
        false_a_minute=false_a_minute,
        most_false=1.1 * max([false_a_minute, 0.1, *(p.false_a_minute for c in curves for p in c)]),
        minutes=sum(float(each.times[-1]) for each in outcomes) / 60,
        colours={IGNORE: "#bbb"}
        | {label: f"hsl({n * _GOLDEN_ANGLE + 210} 62% 66%)" for n, label in enumerate(labels)},
        labels=labels,
        classes=[*labels, BACKGROUND],
        confusion=Counter((each.true, each.found) for own in judged[0] for each in own),
        recordings=list(_recordings(trials, judged[0])),
    )
    return legible(page)


def _label_scores(label: str, judged: list[list[Verdict]]) -> tuple[int, str, str]:
    """How often it is true, its precision and its recall."""
    pairs = [(each.true == label, each.found == label) for own in judged for each in own]
    true, found, right = (
        sum(each) for each in zip((0, 0, 0), *((*p, all(p)) for p in pairs), strict=True)
    )
    precision, recall = (shown("", 100 * right / each if each else None) for each in (found, true))
    return true, precision, recall


def _recordings(trials: Sequence[Trial], judged: list[list[Verdict]]) -> Iterator[dict[str, Any]]:
    outcomes, room = trials[0].outcomes, _MAX_PICTURED
    names = distinct_names(outcome.example.recording for outcome in outcomes)
    for number, (outcome, own) in enumerate(zip(outcomes, judged, strict=True)):
        mistakes, track = [each for each in own if each.is_mistake], outcome.example.track
        strips = [*_keyframe_strips(outcome, mistakes[:room]), *[[]] * len(mistakes)]
        room, scores = (
            max(room - len(mistakes), 0),
            {e.to_segment(): e.score for e in outcome.events},
        )
        lanes = {"truth": outcome.truth, "found": outcome.found}
        lanes |= {"compared": trials[1].outcomes[number].found} if len(trials) > 1 else {}
        yield {
            "name": names[outcome.example.recording] + (f", track {track}" if track else ""),
            "seconds": max(float(outcome.times[-1]), 0.1),
            "lanes": lanes,
            "mistakes": [
                (m, scores.get(m.span), s) for m, s in zip(mistakes, strips, strict=False)
            ],
        }


def _keyframe_strips(outcome: Outcome, mistakes: list[Verdict]) -> list[list[tuple[float, str]]]:
    """For each mistake, its keyframes' times and JPEGs."""
    wanted = [_keyframe_times(outcome, mistake) for mistake in mistakes]
    if not (times := sorted({time for each in wanted for time in each})):
        return []
    try:
        frames = thumbnails(outcome.example.recording, times, _PICTURE_SIZE)
    except InputError:  # a bag of outputs has no pictures
        return []
    encoded = (base64.b64encode(jpeg_bytes(frame)).decode() for frame in frames)
    pictures = dict(zip(times, encoded, strict=False))
    return [[(time, pictures[time]) for time in each if time in pictures] for each in wanted]


def _keyframe_times(outcome: Outcome, mistake: Verdict) -> list[float]:
    """The selector's choice as the mistake ends. Where it has none, evenly spaced frames."""
    span = mistake.span
    during = [k for stamp, k in outcome.keyframes if span.start <= stamp / SECOND <= span.end]
    if during:
        return [max(stamp / SECOND, 0) for stamp in during[-1]]
    return np.linspace(span.start, span.end, 2 * _KEYFRAMES + 1)[1::2].tolist()
