"""Draws explanations, after Fig. 9 of the BCCN paper."""

from collections.abc import Sequence

import cv2
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure

from skeleton_ar.core.arrays import Floats, Pixels
from skeleton_ar.core.keyframes import Keyframes
from skeleton_ar.core.time.stamps import SECOND
from skeleton_ar.io.xml_file import legible
from skeleton_ar.viz.explanation import Explanation

_CHOSEN, _OTHER = "#d95f02", "#b0b7bf"
_COLUMNS = 8
_WIDTH, _ROW_HEIGHT = 10, 1.55  # inches


def draw_explanations(explanations: Sequence[Explanation]) -> Figure:
    """A panel each: the attention, the keyframes, and each pathway's Grad-CAM."""
    height = _ROW_HEIGHT * max(map(_rows, explanations)) + 0.5
    figure = Figure(figsize=(_WIDTH, height * len(explanations)), layout="constrained")
    panels = figure.subfigures(len(explanations), squeeze=False)
    for panel, explanation in zip(panels.flat, explanations, strict=True):
        _draw_panel(panel, explanation)
    return figure


def _rows(explanation: Explanation) -> int:
    return 2 + len(explanation.heats)


def _draw_panel(panel: SubFigure, explanation: Explanation) -> None:
    keyframes, crops = explanation.keyframes, explanation.crops
    seconds = keyframes.stamps / SECOND
    named = f"{legible(explanation.label)} ({explanation.score:.0%})"
    title = f"{named}, person {keyframes.track}, at {seconds[-1]:.1f} s"
    panel.suptitle(title, fontweight="bold", parse_math=False)
    attention, plain, *heated = panel.subplots(_rows(explanation))
    chosen = explanation.ticks["keyframe"]
    _draw_attention(attention, keyframes, np.linspace(-explanation.seconds, 0, len(seconds)))
    _strip(plain, "Keyframes", list(crops["keyframe"]), seconds[chosen])
    for axes, (name, heats) in zip(heated, explanation.heats.items(), strict=True):
        shown = np.arange(len(heats))[::-1][:: -(-len(heats) // _COLUMNS)][::-1]
        ticks = np.array(explanation.ticks[name])[shown]
        frames = list(map(_heated, crops[name][shown], heats[shown]))
        _strip(axes, f"Grad-CAM of the {name} pathway", frames, seconds[ticks])


def _draw_attention(axes: Axes, keyframes: Keyframes, ages: Floats) -> None:
    times, chosen = keyframes.stamps[-1] / SECOND + ages, keyframes.chosen
    axes.fill_between(times, keyframes.attention, color=_OTHER)
    axes.plot(times[chosen], keyframes.attention[chosen], "o", color=_CHOSEN, clip_on=False)
    axes.set(xlim=times[[0, -1]], ylim=(0, None), yticks=[])
    axes.xaxis.set_major_formatter("{x:.1f} s")
    axes.tick_params(labelsize=8)
    axes.set_title("The selector's attention; dots are keyframes", loc="left", fontsize=10)
    axes.spines[["top", "left", "right"]].set_visible(False)


def _strip(axes: Axes, title: str, frames: list[Pixels], seconds: Floats) -> None:
    gapped = [np.pad(frame, ((0, 0), (1, 1), (0, 0)), constant_values=255) for frame in frames]
    axes.imshow(np.hstack(gapped), interpolation="bicubic")
    middles = (np.arange(len(frames)) + 0.5) * gapped[0].shape[1]
    axes.set_xticks(middles, [f"{each:.1f} s" for each in seconds], fontsize=8)
    axes.set(yticks=[], frame_on=False, anchor="W")
    axes.tick_params(length=0)
    axes.set_title(title, loc="left", fontsize=10)


def _heated(crop: Pixels, heat: Floats) -> Pixels:
    smooth = cv2.resize(heat, crop.shape[1::-1], interpolation=cv2.INTER_CUBIC).clip(0, 1)
    colours = cv2.applyColorMap((smooth * 255).astype(np.uint8), cv2.COLORMAP_TURBO)[..., ::-1]
    share = 0.15 + 0.45 * smooth[..., np.newaxis]
    return (colours * share + crop * (1 - share)).astype(np.uint8)
