"""Draws skeletons, their actions and cues on a frame."""

from collections.abc import Iterable

import cv2
import numpy as np

from skeleton_ar.core.arrays import Floats, Pixels
from skeleton_ar.core.event import Event
from skeleton_ar.core.joints import MIN_JOINT_SCORE, bounding_box
from skeleton_ar.core.poses import Skeletons
from skeleton_ar.perception.position.pointing import PicturedPoint

_COLOURS = ((255, 196, 0), (0, 214, 170), (255, 110, 150), (120, 190, 255))
_INK = (25, 25, 25)
_FONT = cv2.FONT_HERSHEY_SIMPLEX


def annotate(image: Pixels, skeletons: Skeletons, ongoing: Iterable[Event] | None) -> Pixels:
    """Without `ongoing` there is no text, which suits a picture that is to be mirrored."""
    canvas = image.copy()
    actions = {event.track: event for event in ongoing or ()}
    unit, fingers = _line_width(canvas), skeletons.layout.find("hands")
    people = zip(skeletons.tracks.tolist(), skeletons.keypoints, skeletons.scores, strict=True)
    for track, keypoints, scores in people:
        colour = colour_of(track)
        points, visible = keypoints.round().astype(int).tolist(), scores >= MIN_JOINT_SCORE
        visible[fingers] = False  # dots would cover a small hand
        for start, end in skeletons.layout.visible_bones(scores):
            width = max(unit // 2, 1) if end in fingers else unit
            cv2.line(canvas, points[start], points[end], colour, width, cv2.LINE_AA)
        for joint in np.flatnonzero(visible):
            cv2.circle(canvas, points[joint], unit, (255, 255, 255), -1, cv2.LINE_AA)
        caption = caption_of(track, actions.get(track))
        if placement := skeletons.placements.get(track):
            caption += f" at {np.linalg.norm(placement.position):.1f} m"
        if ongoing is not None:
            _caption(canvas, caption, bounding_box(keypoints, scores), colour, unit)
    return canvas


def colour_of(track: int) -> tuple[int, int, int]:
    return _COLOURS[(track - 1) % len(_COLOURS)]


def caption_of(track: int, action: Event | None) -> str:
    return f"{track}: {action.label} {action.score:.0%}" if action else str(track)


def with_cue(image: Pixels, text: str, recording: bool) -> Pixels:
    """A preview for the performer: as in a mirror, and legible from across the room."""
    canvas, (height, width) = cv2.flip(image, 1), image.shape[:2]
    colour = (220, 40, 40) if recording else _INK
    cv2.rectangle(canvas, (0, 0), (width, height), colour, max(width // 40, 1))
    cv2.rectangle(canvas, (0, 0), (width, width // 9), colour, -1)
    place, white = (width // 30, width // 12), (255, 255, 255)
    (natural, _), _ = cv2.getTextSize(text, _FONT, 1, 1)
    size = min(width / 400, 0.92 * width / max(natural, 1))
    cv2.putText(canvas, text, place, _FONT, size, white, max(width // 200, 1), cv2.LINE_AA)
    return canvas


def draw_arrow(canvas: Pixels, people: Skeletons, track: int, point: PicturedPoint) -> None:
    (side, across, _), unit = point, _line_width(canvas)
    keypoints = people.keypoints[people.tracks.tolist().index(track)]
    wrist, torso = keypoints[people.layout.find("wrists")[side]], people.layout.scale(keypoints)
    tail, tip = ((wrist + each * torso * across).round().astype(int).tolist() for each in (0.4, 1))
    for colour, width in ((_INK, 3 * unit), (colour_of(track), 3 * unit - 2)):
        cv2.arrowedLine(canvas, tail, tip, colour, width, cv2.LINE_AA, tipLength=0.3)


def _line_width(canvas: Pixels) -> int:
    return max(round(min(canvas.shape[:2]) / 240), 1)


def _caption(canvas: Pixels, text: str, box: Floats, colour: tuple[int, ...], unit: int) -> None:
    """Above the head, and within the picture."""
    size, margin = 0.4 * unit, 3 * unit
    (width, height), _ = cv2.getTextSize(text, _FONT, size, unit)
    left = max(min(round((box[0] + box[2] - width) / 2), canvas.shape[1] - width - margin), margin)
    base = max(round(box[1] - 0.12 * (box[3] - box[1])) - margin, height + margin)
    corners = (left - margin, base - height - margin), (left + width + margin, base + margin)
    cv2.rectangle(canvas, *corners, colour, -1)
    cv2.putText(canvas, text, (left, base), _FONT, size, _INK, unit, cv2.LINE_AA)
