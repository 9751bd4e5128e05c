"""Draws demonstrations as bars over time, with a keyframe of each step."""

import itertools
import re
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from skeleton_ar.core.errors import InputError
from skeleton_ar.core.segment import Segment
from skeleton_ar.io.recording import Recording
from skeleton_ar.io.xml_file import legible
from skeleton_ar.viz.palette import label_colours
from skeleton_ar.viz.thumbnails import THUMBNAIL, thumbnails

MAX_ROWS = 100
_ACROSS = 10  # keyframes in a line
_WIDTH, _BAR_HEIGHT, _LINE_HEIGHT = 12, 0.85, 1.15  # inches

# A recording and its steps.
Row = tuple[Recording, Sequence[Segment]]


def draw_timeline(rows: Mapping[str, Row], rest: str | None = None) -> Figure:
    """Each step's keyframe is its middle frame. `rest` is the label that probably is."""
    if (needed := sum(1 + _lines(segments) for _, segments in rows.values())) > MAX_ROWS:
        raise InputError(
            f"a timeline holds {MAX_ROWS} rows, and this needs {needed}; split the table"
        )
    labels = list(dict.fromkeys(step.label for _, steps in rows.values() for step in steps))
    numbers = _numbers(labels)
    colours = label_colours(labels := sorted(labels, key=numbers.__getitem__))
    heights = [h for _, steps in rows.values() for h in (_BAR_HEIGHT, _LINE_HEIGHT * _lines(steps))]
    legend = 0.3 * -(-len(labels) // 4)
    figure = Figure(figsize=(_WIDTH, sum(heights) + legend), layout="constrained")
    ratios = np.multiply(heights, (0.4, 1) * len(rows)).tolist()
    panels = figure.subplots(len(heights), height_ratios=ratios)
    end = max((step.end for _, segments in rows.values() for step in segments), default=1)
    lanes = zip(rows.items(), panels[::2], panels[1::2], strict=True)
    for (name, (recording, steps)), bar, strip in lanes:
        for step in steps:
            bar.barh(0, step.duration, left=step.start, color=colours[step.label], edgecolor="w")
            if step.duration > end / 70:
                middle = step.start + step.duration / 2
                bar.text(middle, 0, numbers[step.label], ha="center", va="center", size=8)
        bar.set(xlim=(0, end), ylim=(-0.4, 0.4), yticks=[], frame_on=False)
        bar.xaxis.set_major_formatter("{x:g} s")
        bar.set_title(legible(name), loc="left", fontsize=10, fontweight="bold", parse_math=False)
        _draw_keyframes(strip, recording, steps, colours)
    patches = [Patch(color=colour) for colour in colours.values()]
    captions = [f"{numbers[n]}: {legible(n)}" + " (probably rest)" * (n == rest) for n in labels]
    key = figure.legend(patches, captions, loc="outside lower center", ncols=4, frameon=False)
    for text in key.get_texts():
        text.set_parse_math(False)
    return figure


def _numbers(labels: list[str]) -> dict[str, int]:
    """A discovered step keeps the number in its name. Others are counted as they first come."""
    own = {
        label: int(found[1]) for label in labels if (found := re.fullmatch(r"step_(\d+)", label))
    }
    free = (number for number in itertools.count(1) if number not in own.values())
    return {label: own[label] if label in own else next(free) for label in labels}


def _lines(segments: Sequence[Segment]) -> int:
    return max(-(-len(segments) // _ACROSS), 1)


def _draw_keyframes(
    axes: Axes, recording: Recording, steps: Sequence[Segment], colours: Mapping[str, str]
) -> None:
    times = [step.start + step.duration / 2 for step in steps]
    frames = thumbnails(recording, times)
    for index, (step, frame) in enumerate(zip(steps, frames, strict=False)):
        top, left = divmod(index, _ACROSS)
        width, height = 0.94 * np.array(frame.shape[1::-1]) / THUMBNAIL[0]
        axes.imshow(frame, extent=(left, left + width, top + 0.2 + height, top + 0.2))
        caption = f"{step.start:.1f} s {legible(step.label)}"
        caption = caption if len(caption) < 21 else f"{caption[:11]}…{caption[-8:]}"
        box = {"facecolor": colours[step.label], "alpha": 0.5, "linewidth": 0, "pad": 1}
        axes.text(left + 0.01, top + 0.15, caption, size=7, bbox=box, parse_math=False)
    axes.set(xlim=(0, _ACROSS), ylim=(_lines(steps), 0), anchor="NW")
    axes.set_axis_off()
