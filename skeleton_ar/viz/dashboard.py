"""The annotated picture: people, what the model makes of them, and what it has announced."""

from __future__ import annotations

from collections import deque
from collections.abc import Mapping

import cv2

from skeleton_ar.core.arrays import Pixels
from skeleton_ar.core.poses import Skeletons
from skeleton_ar.core.time.stamps import Stamp, seconds_apart
from skeleton_ar.pipeline.status import Status
from skeleton_ar.viz.advice import advice
from skeleton_ar.viz.annotation import annotate, colour_of, draw_arrow

_ROWS, _MAX_BARS, _MAX_LETTERS = 28, 12, 14  # the picture is so many rows of text high
_LEAST_ROW_PIXELS = 11
_WHITE, _GREY, _TRACK, _WARNING = (255, 255, 255), (200, 205, 210), (95, 100, 108), (255, 215, 90)
_FONT = cv2.FONT_HERSHEY_SIMPLEX
_ADVICE_SECONDS, _RATE_FRAMES = 0.6, 30


class Dashboard:
    """Follows one stream. It draws within the picture, which keeps its size."""

    def __init__(self) -> None:
        self._stamps: deque[Stamp] = deque(maxlen=_RATE_FRAMES)
        self._advice: tuple[str | None, Stamp] = None, 0

    def draw(self, image: Pixels, people: Skeletons, status: Status) -> Pixels:
        if people.stamp not in self._stamps:
            self._stamps.append(people.stamp)
        if (now := advice(image, people)) != self._advice[0]:
            self._advice = now, people.stamp
        sheet = _Sheet(canvas := annotate(image, people, status.ongoing.values()))
        if sheet.row >= _LEAST_ROW_PIXELS:
            self._draw_panels(sheet, people, status)
        for track in status.points.keys() & people.tracks.tolist():
            draw_arrow(canvas, people, track, status.points[track])
        return canvas

    def _draw_panels(self, sheet: _Sheet, people: Skeletons, status: Status) -> None:
        _draw_bars(sheet, status)
        lines = [f"{self._rate():.0f} fps"]
        for event in reversed(status.recent):
            age = seconds_apart(event.announced, people.stamp)
            lines.append(f"{event.track}: {_shortened(event.label)}, {age:.0f} s ago")
        sheet.lines_at_the_right(lines)
        text, since = self._advice
        if text and seconds_apart(since, people.stamp) >= _ADVICE_SECONDS:
            sheet.warning(text)

    def _rate(self) -> float:
        """Of the frames that were looked at."""
        seconds = seconds_apart(self._stamps[0], self._stamps[-1])
        return (len(self._stamps) - 1) / seconds if seconds else 0


class _Sheet:
    def __init__(self, canvas: Pixels) -> None:
        self.canvas, (self.height, self.width) = canvas, canvas.shape[:2]
        self.row = round(min(self.height, 0.75 * self.width) / _ROWS)
        self._style = _FONT, self.row / 42, max(self.row // 20, 1)

    def measure(self, text: str) -> int:
        return int(cv2.getTextSize(text, *self._style)[0][0])

    def shade(self, left: int, top: int, width: int, rows: float) -> None:
        self.canvas[top : top + round(rows * self.row), max(left, 0) : left + width] //= 4

    def write(self, text: str, left: int, row: float, colour: tuple[int, ...] = _WHITE) -> None:
        font, size, weight = self._style
        cv2.putText(
            self.canvas,
            text,
            (left, round(row * self.row)),
            font,
            size,
            colour,
            weight,
            cv2.LINE_AA,
        )

    def bar(self, left: int, width: int, row: float, colour: tuple[int, ...], rise: float) -> None:
        top, bottom = (round((row - 0.25 + each) * self.row) for each in (-rise, rise))
        self.canvas[top:bottom, left : left + width] = colour

    def lines_at_the_right(self, texts: list[str]) -> None:
        width = max(map(self.measure, texts)) + self.row
        self.shade(left := self.width - width, 0, width, len(texts) + 0.5)
        for row, text in enumerate(texts, 1):
            self.write(text, left + self.row // 2, row, _WHITE if row > 1 else _GREY)

    def warning(self, text: str) -> None:
        self.shade(0, self.height - 2 * self.row, self.width, 2)
        self.write(
            text, (self.width - self.measure(text)) // 2, self.height / self.row - 0.7, _WARNING
        )


def _draw_bars(sheet: _Sheet, status: Status) -> None:
    """For whoever is nearest to an action. The tick on each bar is where that starts."""
    needed, people = status.start_scores, status.probabilities
    track = max(people, key=lambda each: _most(people[each], needed), default=None)
    own = {} if track is None else people[track]
    shown = set(sorted(needed, key=lambda label: -own.get(label, 0))[:_MAX_BARS])
    title = "Actions" if track is None else f"Person {track}"
    names = {label: _shortened(label) for label in needed if label in shown}
    margin, length = sheet.row // 2, 3 * sheet.row
    left = max(map(sheet.measure, (title, *names.values()))) + 2 * margin
    sheet.shade(0, 0, left + length + margin, len(names) + 1.5)
    sheet.write(title, margin, 1, _GREY)
    for row, (label, name) in enumerate(names.items(), 2):
        colour = colour_of(track) if track and own[label] >= needed[label] else _GREY
        sheet.write(name, margin, row, _WHITE if colour == _GREY else colour)
        sheet.bar(left, length, row, _TRACK, 0.22)
        sheet.bar(left, round(length * own.get(label, 0)), row, colour, 0.22)
        sheet.bar(left + round(length * needed[label]), max(sheet.row // 12, 1), row, _WHITE, 0.38)


def _most(probabilities: Mapping[str, float], labels: Mapping[str, float]) -> float:
    return max((probabilities[label] for label in labels), default=0)


def _shortened(label: str) -> str:
    return label if len(label) <= _MAX_LETTERS else f"{label[:6]}..{label[-6:]}"
