"""ROS4HRI's body topics (REP 155). This is the only importer of hri_msgs."""

import numpy as np
from geometry_msgs.msg import PointStamped, Twist, TwistStamped
from hri_msgs import msg
from rclpy.node import Node
from sensor_msgs.msg import Image

from skeleton_ar.core.arrays import Floats
from skeleton_ar.core.joints import bounding_box
from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.core.poses import TRACK_TIMEOUT_SECONDS
from skeleton_ar.core.time.stamps import Stamp, seconds_apart
from skeleton_ar.ros.outlets.geometry import point, vector
from skeleton_ar.ros.outlets.view import View, body_id
from skeleton_ar.ros.transport.messages import image_message

_TOPICS = {
    "roi": msg.NormalizedRegionOfInterest2D,
    "cropped": Image,
    "skeleton2d": msg.Skeleton2D,
    "position": PointStamped,
    "velocity": TwistStamped,
    "gesture": msg.Gesture,
}
_JOINTS = {getattr(msg.Skeleton2D, name.upper()): name for name in COCO.names}
_JOINTS[msg.Skeleton2D.NECK] = "shoulders"
# Any other label counts as the constant of its own name, if there is one.
_GESTURES = {
    "wave": "WAVING",
    "stop": "OPEN_PALM",
    "thumbs_up": "THUMB_UP",
    "thumbs_down": "THUMB_DOWN",
}
_VELOCITY_SECONDS = 0.4


class HumanOutlet:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._tracked = node.create_publisher(msg.IdsList, "/humans/bodies/tracked", 1)
        self._bodies: dict[int, _Body] = {}

    def publish(self, view: View) -> None:
        tracks, now = view.people.tracks.tolist(), view.people.stamp
        for track, body in list(self._bodies.items()):
            if seconds_apart(body.stamp, now) > TRACK_TIMEOUT_SECONDS:
                self._bodies.pop(track).close()
        for row, track in enumerate(tracks):
            if track not in self._bodies:
                self._bodies[track] = _Body(self._node, track, now)
            self._bodies[track].publish(view, row)
        ids = [body_id(self._node, track) for track in tracks]
        self._tracked.publish(msg.IdsList(header=view.header, ids=ids))


class _Body:
    def __init__(self, node: Node, track: int, stamp: Stamp) -> None:
        self._node, self._track, self.stamp = node, track, stamp
        self._publishers = {
            name: node.create_publisher(kind, f"/humans/bodies/{body_id(node, track)}/{name}", 1)
            for name, kind in _TOPICS.items()
        }
        self._hips: Floats | None = None
        self._velocity: Floats = np.zeros(3)

    def close(self) -> None:
        for publisher in self._publishers.values():
            self._node.destroy_publisher(publisher)

    def publish(self, view: View, row: int) -> None:
        action = view.status.ongoing.get(self._track)
        name = _GESTURES.get(action.label.lower(), action.label.upper()) if action else ""
        known = name not in ("LEFT", "RIGHT") and isinstance(getattr(msg.Gesture, name, None), int)
        self._send("gesture", view, gesture=getattr(msg.Gesture, name if known else "OTHER"))
        self._show(view, row)
        if placement := view.people.placements.get(self._track):
            hips, elapsed = (
                COCO.middle(placement.joints, "hips"),
                seconds_apart(self.stamp, view.people.stamp),
            )
            moved = 0 * hips if self._hips is None else hips - self._hips
            self._velocity = (self._velocity * _VELOCITY_SECONDS + moved) / (
                _VELOCITY_SECONDS + elapsed
            )
            self._hips = hips
            self._send("position", view, point=point(hips))
            self._send("velocity", view, twist=Twist(linear=vector(self._velocity)))
        self.stamp = view.people.stamp

    def _show(self, view: View, row: int) -> None:
        """In shares of the camera's own picture."""
        people = view.people.in_layout(COCO)
        if not (size := people.image_size):
            return
        keypoints, scores = people.keypoints[row], people.scores[row].clip(0, 1)
        places = (
            view.mounting.camera_pixels(keypoints, size) / view.mounting.turned_size(size)
        ).clip(0, 1)
        points = (
            (*COCO.middle(places, name).tolist(), float(scores[COCO.find(name)].min()))
            for _, name in sorted(_JOINTS.items())
        )
        skeleton = [msg.NormalizedPointOfInterest2D(x=x, y=y, c=c) for x, y, c in points]
        self._send("skeleton2d", view, skeleton=skeleton)
        edges = zip(
            ("xmin", "ymin", "xmax", "ymax"), _whole_body(places, scores).tolist(), strict=True
        )
        self._send("roi", view, c=float(scores.max()), **dict(edges))
        if (
            self._publishers["cropped"].get_subscription_count()
            and (image := view.picture()) is not None
        ):
            left, top, right, bottom = (
                _whole_body(keypoints / size, scores) * np.tile(size, 2)
            ).astype(int)
            self._publishers["cropped"].publish(
                image_message(view.header, image[top : bottom + 1, left : right + 1])
            )

    def _send(self, topic: str, view: View, **fields: object) -> None:
        self._publishers[topic].publish(_TOPICS[topic](header=view.header, **fields))


def _whole_body(places: Floats, scores: Floats) -> Floats:
    """The joints' box, with room for the head, hands and feet."""
    box = bounding_box(places, scores)
    return (box + 0.1 * np.tile(box[2:] - box[:2], 2) * (-1, -1, 1, 1)).clip(0, 0.999)
