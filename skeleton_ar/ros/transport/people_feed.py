"""The people that the keypoints node finds."""

from collections.abc import Callable
from functools import partial

from rclpy.node import Node
from sensor_msgs.msg import PointCloud2
from std_msgs.msg import Header

from skeleton_ar.core.joints import JointLayout
from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.core.layouts.coco_hands import COCO_HANDS
from skeleton_ar.core.poses import Skeletons
from skeleton_ar.core.time.stamps import header_stamp
from skeleton_ar.io.codecs.points import decode_skeletons
from skeleton_ar.ros.transport.messages import POINTS_QOS

StampedPeople = tuple[Header, Skeletons]


def follow_people(node: Node, handle: Callable[[StampedPeople], None]) -> None:
    """From `hands` or, while nobody publishes that, from `skeletons`."""
    hands = node.resolve_topic_name("hands")

    def hear(layout: JointLayout, cloud: PointCloud2) -> None:
        if layout.has_hands or not node.count_publishers(hands):
            handle((cloud.header, decode_skeletons(header_stamp(cloud), cloud, layout)))

    node.create_subscription(PointCloud2, "hands", partial(hear, COCO_HANDS), POINTS_QOS)
    node.create_subscription(PointCloud2, "skeletons", partial(hear, COCO), POINTS_QOS)
