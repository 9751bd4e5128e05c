"""Draws explanations, after Fig. 9 of the BCCN paper."""

from collections.abc import Sequence

import cv2
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure

from skeleton_ar.core.arrays import Floats, Pixels
from skeleton_ar.core.joints import MIN_JOINT_SCORE
from skeleton_ar.core.keyframes import Keyframes
from skeleton_ar.core.poses import PoseSequence
from skeleton_ar.core.time.stamps import SECOND
from skeleton_ar.io.xml_file import legible
from skeleton_ar.models.manifest import Manifest
from skeleton_ar.viz.explaining.explanation import Explanation, Nearest
from skeleton_ar.viz.explaining.moments import Pick
from skeleton_ar.viz.projection import upright_points

_CHOSEN, _OTHER, _RIVALS = "#d95f02", "#b0b7bf", ("#1565c0", "#2e8b57")
_COLUMNS, _POSE_TORSOS = 8, 3.0
_AROUND_SECONDS = 3.0
_WIDTH, _ROW_HEIGHT = 10, 1.55  # inches


def draw_explanations(explanations: Sequence[Explanation], manifest: Manifest) -> Figure:
    """A panel each: the rival labels, the skeleton, and what else the model went by."""
    heights = [_ROW_HEIGHT * _rows(each, manifest) + 0.5 for each in explanations]
    figure = Figure(figsize=(_WIDTH, sum(heights)), layout="constrained")
    panels = figure.subfigures(len(explanations), squeeze=False, height_ratios=heights)
    for panel, explanation in zip(panels.flat, explanations, strict=True):
        _draw_panel(panel, explanation, manifest)
    return figure


def _rows(explanation: Explanation, manifest: Manifest) -> int:
    attends = explanation.pick.label < len(manifest.trained)
    others = explanation.nearest, attends, attends and explanation.crops, *explanation.heats
    return 2 + sum(map(bool, others))


def _draw_panel(panel: SubFigure, explanation: Explanation, manifest: Manifest) -> None:
    pick, keyframes, crops = explanation.pick, explanation.keyframes, explanation.crops
    seconds, rows = keyframes.stamps / SECOND, iter(panel.subplots(_rows(explanation, manifest)))
    title = f"Person {keyframes.track} at {seconds[-1]:.1f} s. {legible(pick.verdict(manifest))}"
    panel.suptitle(title, fontweight="bold", parse_math=False)
    _draw_rivals(next(rows), pick, manifest)
    _draw_poses(next(rows), "The skeleton, where grey joints are guesses", explanation.window, True)
    if explanation.nearest:
        _draw_poses(next(rows), _about(explanation.nearest), explanation.nearest.poses, False)
    if pick.label >= len(manifest.trained):
        return
    _draw_attention(next(rows), keyframes, np.linspace(-manifest.window.seconds, 0, len(seconds)))
    if crops:
        _strip(
            next(rows), "Keyframes", list(crops["keyframe"]), seconds[explanation.ticks["keyframe"]]
        )
    for axes, (name, heats) in zip(rows, explanation.heats.items(), strict=True):
        shown = np.arange(len(heats))[::-1][:: -(-len(heats) // _COLUMNS)][::-1]
        ticks = np.array(explanation.ticks[name])[shown]
        frames = list(map(_heated, crops[name][shown], heats[shown]))
        _strip(axes, f"Grad-CAM of the {name} pathway", frames, seconds[ticks])


def _about(nearest: Nearest) -> str:
    veto = ", but it is nearer to what the action is not" * nearest.vetoed
    return f"The nearest example, {nearest.cost:.1f} times as far off as is allowed{veto}"


def _draw_rivals(axes: Axes, pick: Pick, manifest: Manifest) -> None:
    times, now = pick.course.stamps / SECOND, pick.stamp / SECOND
    near = np.abs(times - now) <= _AROUND_SECONDS
    times, probabilities = times[near], 100 * pick.course.probabilities[near]
    rivals = [n for n in np.argsort(-probabilities.max(axis=0)) if n not in (0, pick.label)]
    colours = {0: _OTHER, **dict(zip(rivals, _RIVALS, strict=False)), pick.label: _CHOSEN}
    lines = [
        axes.plot(times, probabilities[:, n], color=colour)[0] for n, colour in colours.items()
    ]
    lines.append(axes.axhline(100 * manifest.thresholds.start_score, color="k", ls="--", lw=0.8))
    captions = [*(legible(manifest.labels[n]) for n in colours), "the threshold"]
    key = axes.legend(
        lines[::-1],
        captions[::-1],
        loc="center left",
        bbox_to_anchor=(1, 0.5),
        fontsize=8,
        frameon=False,
    )
    for text in key.get_texts():
        text.set_parse_math(False)
    axes.axvline(now, color="k", lw=0.5)
    axes.set(ylim=(0, 102), yticks=[0, 50, 100])
    axes.xaxis.set_major_formatter("{x:.1f} s")
    axes.yaxis.set_major_formatter("{x:.0f}%")
    axes.tick_params(labelsize=8)
    axes.set_title("Each label's probability", loc="left", fontsize=10)
    axes.spines[["top", "right"]].set_visible(False)


def _draw_poses(axes: Axes, title: str, poses: PoseSequence, timed: bool) -> None:
    shown = poses[np.linspace(0, len(poses) - 1, _COLUMNS).round().astype(int)]
    layout, places = shown.layout, np.arange(_COLUMNS) * _POSE_TORSOS
    fingers = layout.find("hands")
    for points, scores, place in zip(upright_points(shown), shown.scores, places, strict=True):
        points, sure = points + (place, 0), scores >= MIN_JOINT_SCORE
        for bone in (layout.find(*each) for each in layout.bones):
            if sure[bone].all() or bone[0] not in fingers:
                colour, width = (
                    "k" if sure[bone].all() else _OTHER,
                    0.5 if bone[0] in fingers else 1.5,
                )
                axes.plot(*points[bone].T, color=colour, lw=width)
        body = len(layout.without_hands.names)
        axes.scatter(
            points[:body, 0], points[:body, 1], s=4, c=np.where(sure[:body], "k", _OTHER).tolist()
        )
    axes.set(xlim=(-_POSE_TORSOS / 2, places[-1] + _POSE_TORSOS / 2), ylim=(1.5, -1.5))
    axes.set(yticks=[], frame_on=False, aspect="equal", anchor="W")
    axes.set_xticks(places, [f"{each:.1f} s" * timed for each in shown.times], fontsize=8)
    axes.tick_params(length=0)
    axes.set_title(title, loc="left", fontsize=10)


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
