"""Draws the hands' paths in each step of a plan."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Circle

from skeleton_ar.datasets.hand_tracks import METRES, OWN_UNIT
from skeleton_ar.io.xml_file import legible
from skeleton_ar.steps.plans.geometry import Geometry, HandPath
from skeleton_ar.steps.plans.plan import Plan
from skeleton_ar.viz.palette import label_colours

_MOST_SHADED = 20  # the spreads of more paths would hide them all
_MARKS = {"starts": "o", "closes": "X", "opens": "^"}
_LEGEND_COLUMNS = 4


def draw_paths(plan: Plan, geometry: Geometry) -> Figure:
    """From the camera and, in three dimensions, from above. The shading is the spread."""
    paths = [
        (plan.entries[place].body[index], path)
        for (place, index), hands in geometry.steps.items()
        for path in hands.values()
    ]
    colours = label_colours(label for label, _ in paths)
    views = [(0, 1), (0, 2)][: paths[0][1].points.shape[1] - 1]
    legend = 0.3 * ((len(colours) + len(_MARKS)) // _LEGEND_COLUMNS + 1)
    figure = Figure(figsize=(6 * len(views) + 1, 5 + legend), layout="constrained")
    for axes, view in zip(figure.subplots(1, len(views), squeeze=False)[0], views, strict=True):
        for label, path in paths:
            _draw_path(axes, path, view, colours[label], shaded=len(paths) <= _MOST_SHADED)
        across, up = (f"{'xyz'[axis]} ({geometry.unit})" for axis in view)
        axes.set(xlabel=across, ylabel=up)
        axes.set_aspect("equal", "datalim")
        axes.grid(alpha=0.3)
        if geometry.unit != OWN_UNIT and view == (0, 1):
            axes.invert_yaxis()
        if geometry.unit == METRES:
            axes.set_title("As the camera sees it" if view == (0, 1) else "From above")
    handles = [Line2D([], [], color=colour, linewidth=3) for colour in colours.values()]
    handles += [Line2D([], [], color="k", marker=mark, linestyle="") for mark in _MARKS.values()]
    captions = [*map(legible, colours), *(f"The hand {each}" for each in _MARKS)]
    key = figure.legend(
        handles, captions, loc="outside lower center", ncols=_LEGEND_COLUMNS, frameon=False
    )
    for text in key.get_texts():
        text.set_parse_math(False)
    return figure


def _draw_path(
    axes: Axes, path: HandPath, view: tuple[int, int], colour: str, *, shaded: bool
) -> None:
    points = path.points[:, view]
    for point, spread in zip(points.tolist(), path.spreads.tolist(), strict=True) if shaded else ():
        axes.add_patch(Circle(point, spread, color=colour, alpha=0.05, linewidth=0))
    axes.plot(*points.T, color=colour, linewidth=2)
    for mark, second in zip(_MARKS.values(), (0, path.closes, path.opens), strict=True):
        if second is not None:
            place = (np.interp(second, path.seconds, axis) for axis in points.T)
            axes.plot(*place, mark, color=colour, markeredgecolor="k", markersize=9, zorder=3)
