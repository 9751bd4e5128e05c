"""Skeletons in metres with their actions, for RViz."""

import numpy as np
from builtin_interfaces.msg import Duration
from geometry_msgs.msg import Pose, Vector3
from rclpy.node import Node
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.ros.outlets.geometry import point
from skeleton_ar.ros.outlets.view import View
from skeleton_ar.ros.transport.messages import POINTS_QOS
from skeleton_ar.viz.annotation import caption_of, colour_of

_LIFETIME = Duration(sec=1)
_BONE, _HEAD = Vector3(x=0.04), Vector3(x=0.2, y=0.2, z=0.2)
_LETTERS, _ABOVE_METRES = Vector3(z=0.2), 0.3
_ARROW, _POINTING_METRES = Vector3(x=0.03, y=0.08, z=0.12), 1.0


class MarkerOutlet:
    def __init__(self, node: Node) -> None:
        self._publisher = node.create_publisher(MarkerArray, "markers", POINTS_QOS)

    def publish(self, view: View) -> None:
        if not self._publisher.get_subscription_count():
            return
        markers, people = [Marker(header=view.header, action=Marker.DELETEALL)], view.people
        for track, scores in zip(people.tracks.tolist(), people.scores, strict=True):
            if not (placement := people.placements.get(track)):
                continue
            red, green, blue = (value / 255 for value in colour_of(track))
            colour = ColorRGBA(r=red, g=green, b=blue, a=1.0)
            common = {"header": view.header, "id": track, "color": colour, "lifetime": _LIFETIME}
            ends = [
                point(placement.joints[end]) for bone in COCO.visible_bones(scores) for end in bone
            ]
            head = COCO.middle(placement.joints, "ears")
            above = Pose(position=point(head + _ABOVE_METRES * placement.axes[:, 2]))
            text = caption_of(track, view.status.ongoing.get(track))
            markers += [
                Marker(ns="bones", type=Marker.LINE_LIST, points=ends, scale=_BONE, **common),
                Marker(
                    ns="heads",
                    type=Marker.SPHERE,
                    pose=Pose(position=point(head)),
                    scale=_HEAD,
                    **common,
                ),
                Marker(
                    ns="actions",
                    type=Marker.TEXT_VIEW_FACING,
                    text=text,
                    pose=above,
                    scale=_LETTERS,
                    **common,
                ),
            ]
            if (action := view.status.ongoing.get(track)) and action.direction:
                wrists = placement.joints[COCO.find("wrists")]
                wrist = wrists[(wrists @ action.direction).argmax()]
                ends = [point(wrist), point(wrist + _POINTING_METRES * np.array(action.direction))]
                markers.append(
                    Marker(ns="pointing", type=Marker.ARROW, points=ends, scale=_ARROW, **common)
                )
        self._publisher.publish(MarkerArray(markers=markers))
