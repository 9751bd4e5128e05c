"""Each person's TF frames, as REP 155 names them. This is the only importer of tf2_msgs."""

from geometry_msgs.msg import Transform, TransformStamped
from rclpy.node import Node
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage

from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.ros.outlets.geometry import quaternion, vector
from skeleton_ar.ros.outlets.view import View, body_id

_LINKS = {"head": "ears", "torso": "shoulders"} | {
    f"{side[0]}_{part}": f"{side}_{part}"
    for side in ("left", "right")
    for part in ("shoulder", "elbow", "wrist", "hip", "knee", "ankle")
}


class FrameOutlet:
    def __init__(self, node: Node) -> None:
        self._node, self._publisher = node, node.create_publisher(TFMessage, "/tf", 100)

    def publish(self, view: View) -> None:
        transforms = []
        for track, placement in view.people.placements.items():
            name, hips = body_id(self._node, track), COCO.middle(placement.joints, "hips")
            body = Transform(translation=vector(hips), rotation=quaternion(placement.quaternion))
            root = Header(stamp=view.header.stamp, frame_id=f"body_{name}")
            transforms.append(
                TransformStamped(header=view.header, child_frame_id=root.frame_id, transform=body)
            )
            own = (placement.joints - hips) @ placement.axes
            for link, joints in _LINKS.items():
                offset = Transform(translation=vector(COCO.middle(own, joints)))
                transforms.append(
                    TransformStamped(header=root, child_frame_id=f"{link}_{name}", transform=offset)
                )
        if transforms and view.header.frame_id:
            self._publisher.publish(TFMessage(transforms=transforms))
