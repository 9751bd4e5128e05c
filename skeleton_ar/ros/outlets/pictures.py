"""The annotated picture."""

from rclpy.node import Node
from sensor_msgs.msg import Image

from skeleton_ar.ros.outlets.view import View
from skeleton_ar.ros.transport.messages import IMAGE_QOS, image_message
from skeleton_ar.viz.annotation import annotate, with_cue
from skeleton_ar.viz.dashboard import Dashboard


class PictureOutlet:
    def __init__(self, node: Node) -> None:
        self._publisher = node.create_publisher(Image, "image_annotated", IMAGE_QOS)
        self._dashboard = Dashboard()
        self.cue = ""  # during a lesson

    def publish(self, view: View) -> None:
        if self._publisher.get_subscription_count() and (image := view.picture()) is not None:
            if self.cue:
                picture = with_cue(annotate(image, view.people, None), self.cue, recording=True)
            else:
                picture = self._dashboard.draw(image, view.people, view.status)
            self._publisher.publish(image_message(view.header, picture))
