"""Each person's scored labels as vision_msgs, which this is the only importer of."""

from collections.abc import Iterable, Sequence

from rclpy.node import Node
from std_msgs.msg import Header
from vision_msgs import msg

from skeleton_ar.pipeline.fusion import Prediction
from skeleton_ar.ros.transport.messages import LATCHED_QOS, POINTS_QOS


class DetectionOutlet:
    def __init__(self, node: Node) -> None:
        self._actions = node.create_publisher(msg.Detection2DArray, "actions", POINTS_QOS)
        self._label_info = node.create_publisher(msg.LabelInfo, "label_info", LATCHED_QOS)

    def describe(self, header: Header, labels: Sequence[str], start_score: float) -> None:
        classes = [msg.VisionClass(class_id=n, class_name=x) for n, x in enumerate(labels)]
        info = msg.LabelInfo(header=header, class_map=classes, threshold=float(start_score))
        self._label_info.publish(info)

    def publish(
        self, header: Header, labels: Sequence[str], predictions: Iterable[Prediction]
    ) -> None:
        if self._actions.get_subscription_count():
            people = [self._detection(header, labels, each) for each in predictions]
            self._actions.publish(msg.Detection2DArray(header=header, detections=people))

    def _detection(
        self, header: Header, labels: Sequence[str], prediction: Prediction
    ) -> msg.Detection2D:
        left, top, right, bottom = map(float, prediction.box)
        centre = msg.Pose2D(position=msg.Point2D(x=(left + right) / 2, y=(top + bottom) / 2))
        scored = zip(prediction.probabilities.tolist(), labels, strict=True)
        guesses = (msg.ObjectHypothesis(class_id=x, score=p) for p, x in sorted(scored)[::-1])
        return msg.Detection2D(
            header=header,
            id=str(prediction.track),
            bbox=msg.BoundingBox2D(center=centre, size_x=right - left, size_y=bottom - top),
            results=[msg.ObjectHypothesisWithPose(hypothesis=guess) for guess in guesses],
        )
