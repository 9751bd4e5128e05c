"""Skeletons and keyframes as the points of a sensor_msgs/PointCloud2."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from skeleton_ar.core.errors import InputError
from skeleton_ar.core.joints import JointLayout
from skeleton_ar.core.keyframes import Keyframes
from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.core.placement import Placement
from skeleton_ar.core.poses import Skeletons
from skeleton_ar.core.time.stamps import SECOND, Stamp

Points = NDArray[np.void]

# PointField numbers its types from 1, in this order.
_FIELD_TYPES = [np.dtype(code) for code in ("i1", "u1", "<i2", "<u2", "<i4", "<u4", "<f4", "<f8")]
_JOINT = np.dtype(
    [*((name, "<f4") for name in ("x", "y", "z", "score")), ("track", "<u4"), ("joint", "<u4")]
)
_PLACED_JOINT = np.dtype([*_JOINT.descr, ("measured", "<u4")])
_TICK_FIELDS: list[Any] = [
    ("track", "<u4"),
    ("sec", "<i4"),
    ("nanosec", "<u4"),
    ("attention", "<f4"),
    ("keyframe", "<u4"),
    ("model", "<u4"),
    ("box", "<f4", 4),
]


def describe_fields(points: Points) -> list[dict[str, Any]]:
    """The arguments of each PointField."""
    return [
        {
            "name": name,
            "offset": offset,
            "datatype": _FIELD_TYPES.index(kind.base) + 1,
            "count": kind.itemsize // kind.base.itemsize,
        }
        for name, (kind, offset, *_) in (points.dtype.fields or {}).items()
    ]


def encode_skeletons(skeletons: Skeletons) -> Points:
    points = np.zeros(skeletons.scores.shape, _JOINT)
    points["x"], points["y"] = np.moveaxis(skeletons.keypoints, -1, 0)
    points["score"] = skeletons.scores
    points["track"] = skeletons.tracks[:, np.newaxis]
    points["joint"] = np.arange(len(skeletons.layout.names))
    return points.ravel()


def decode_skeletons(stamp: Stamp, cloud: Any, layout: JointLayout = COCO) -> Skeletons:
    points = _read(cloud, _JOINT, len(layout.names))
    keypoints = np.stack([points["x"], points["y"]], axis=-1)
    tracks = points["track"][:, 0].astype(np.int64)
    return Skeletons(stamp, tracks, keypoints, points["score"], layout)


def encode_placements(people: Skeletons) -> Points:
    """Of those who are placed."""
    rows = np.isin(people.tracks, list(people.placements))
    points = np.zeros((rows.sum(), len(COCO.names)), _PLACED_JOINT)
    for row, track in zip(points, people.tracks[rows].tolist(), strict=True):
        placement = people.placements[track]
        row["x"], row["y"], row["z"] = placement.joints.T
        row["track"], row["measured"] = track, placement.source == "depth"
    points["score"] = people.scores[rows, : len(COCO.names)]
    points["joint"] = np.arange(len(COCO.names))
    return points.ravel()


def decode_placements(cloud: Any) -> dict[int, Placement]:
    return {
        int(row["track"][0]): Placement(
            np.column_stack([row[axis] for axis in "xyz"]).astype(float),
            "depth" if row["measured"][0] else "size",
        )
        for row in _read(cloud, _PLACED_JOINT, len(COCO.names))
    }


def encode_keyframes(people: Sequence[Keyframes], *, model: int, classes: int) -> Points:
    rows = [np.zeros(len(person.stamps), _tick_type(classes)) for person in people]
    for row, person in zip(rows, people, strict=True):
        row["sec"], row["nanosec"] = np.divmod(person.stamps, SECOND)
        row["attention"], row["keyframe"] = person.attention, person.chosen
        row["track"], row["box"], row["logits"] = person.track, person.box, person.logits
        row["model"], row["lead"] = model, person.lead_seconds
    return np.concatenate([np.zeros(0, _tick_type(classes)), *rows])


def decode_keyframes(cloud: Any, *, model: int, classes: int, ticks: int) -> list[Keyframes]:
    """Refuses another model's keyframes, whose logits would mean other labels."""
    mismatch = InputError("the keyframes come from another model; give both nodes the same one")
    try:
        rows = _read(cloud, _tick_type(classes), ticks)
    except InputError as error:
        raise mismatch from error
    if (rows["model"] != model).any():
        raise mismatch
    return [
        Keyframes(
            track=int(row["track"][0]),
            box=row["box"][0],
            stamps=row["sec"].astype(np.int64) * SECOND + row["nanosec"],
            attention=row["attention"],
            chosen=row["keyframe"].astype(bool),
            logits=row["logits"][0],
            lead_seconds=float(row["lead"][0]),
        )
        for row in rows
    ]


def chosen_stamps(cloud: Any) -> list[list[Stamp]]:
    """Each person's keyframes, whichever model chose them."""
    known = np.dtype(_TICK_FIELDS)
    rows = np.frombuffer(cloud.data, np.uint8).reshape(-1, cloud.point_step)
    ticks = rows[:, : known.itemsize].copy().view(known).ravel()
    ticks = ticks[ticks["keyframe"] > 0]
    stamps = ticks["sec"].astype(np.int64) * SECOND + ticks["nanosec"]
    return [stamps[ticks["track"] == track].tolist() for track in np.unique(ticks["track"])]


def _tick_type(classes: int) -> np.dtype[np.void]:
    return np.dtype([*_TICK_FIELDS, ("logits", "<f4", classes), ("lead", "<f4")])


def _read(cloud: Any, kind: np.dtype[np.void], per_person: int) -> Points:
    names = tuple(field.name for field in cloud.fields)
    layout = (names, cloud.point_step, cloud.is_bigendian)
    left_over = len(cloud.data) % (kind.itemsize * per_person)
    if layout != (kind.names, kind.itemsize, False) or left_over:
        raise InputError(f"expected {per_person} points a person with fields {kind.names}")
    return np.frombuffer(cloud.data, kind).reshape(-1, per_person)
