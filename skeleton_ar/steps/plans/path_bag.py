"""A plan's paths as a bag of nav_msgs/Path."""

import re
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from rosbags.typesys import Stores

from skeleton_ar.core.arrays import Floats
from skeleton_ar.core.time.stamps import SECOND, to_stamp
from skeleton_ar.io.bags.bag import typestore
from skeleton_ar.io.bags.writer import BagWriter
from skeleton_ar.steps.plans.geometry import Geometry
from skeleton_ar.steps.plans.plan import Plan

_TYPE = "nav_msgs/msg/Path"
_FIRST_SECOND = 1.0  # to ROS, a stamp of zero is none


def write_path_bag(path: Path, plan: Plan, geometry: Geometry, frame_id: str) -> None:
    """Each step's paths when it is due, and each hand's whole path at the start and the end."""
    due, whole, clock = list[tuple[str, Floats]](), defaultdict(list), _FIRST_SECOND
    numbers = {key: number for number, key in enumerate(geometry.steps, 1)}
    for place, entry in enumerate(plan.entries):
        for index, label in list(enumerate(entry.body)) * entry.repeats:
            name = "_".join([f"step_{numbers[place, index]}", *re.findall("[A-Za-z0-9]+", label)])
            for side, hand in geometry.steps[place, index].items():
                poses = np.column_stack([clock + hand.seconds, hand.points])
                due.append((f"/plan/{name}/{side}", poses))
                whole[f"/plan/{side}"].append(poses)
            clock += entry.seconds(index)[0]
    messages = [(topic, poses[0, 0], poses) for topic, poses in due]
    messages += [(t, time, np.vstack(whole[t])) for time in (_FIRST_SECOND, clock) for t in whole]
    records = [(t, to_stamp(time), _serialised(poses, frame_id)) for t, time, poses in messages]
    bag = BagWriter(path, {topic: _TYPE for topic, _, _ in records})
    bag.append(sorted(records, key=lambda record: record[1]))


def _serialised(poses: Floats, frame_id: str) -> bytes:
    """From rows of a time and a place. A wrist's orientation isn't known."""
    store = typestore(Stores.ROS2_HUMBLE)

    def make(kind: str, *fields: Any) -> Any:
        return store.types[kind.replace("/", "/msg/")](*fields)

    stamped = []
    for seconds, *place in poses.tolist():
        stamp = make("builtin_interfaces/Time", *divmod(to_stamp(seconds), SECOND))
        point = make("geometry_msgs/Point", *[*place, 0.0][:3])
        pose = make(
            "geometry_msgs/Pose", point, make("geometry_msgs/Quaternion", 0.0, 0.0, 0.0, 1.0)
        )
        header = make("std_msgs/Header", stamp, frame_id)
        stamped.append(make("geometry_msgs/PoseStamped", header, pose))
    return bytes(store.serialize_cdr(make("nav_msgs/Path", stamped[0].header, stamped), _TYPE))
