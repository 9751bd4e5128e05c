"""The keypoints node: images in, tracked and placed skeletons out."""

from dataclasses import replace

from geometry_msgs.msg import PoseArray
from rclpy.publisher import Publisher
from sensor_msgs.msg import PointCloud2
from std_msgs.msg import Header

from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.core.poses import Skeletons
from skeleton_ar.core.time.pacer import Pacer
from skeleton_ar.core.time.stamps import header_stamp
from skeleton_ar.io.codecs.points import encode_placements, encode_skeletons
from skeleton_ar.io.geometry import GeometrySettings
from skeleton_ar.models.folder import ModelFolder
from skeleton_ar.perception.backends import create_estimator
from skeleton_ar.perception.people_finder import LEAST_POSE_SECONDS, PeopleFinder
from skeleton_ar.perception.settings import PoseSettings
from skeleton_ar.ros.launch.graph import absolute_name
from skeleton_ar.ros.outlets.geometry import pose_array
from skeleton_ar.ros.runtime.model_node import FollowingNode
from skeleton_ar.ros.runtime.process import run_node
from skeleton_ar.ros.transport.camera_feed import CameraFeed
from skeleton_ar.ros.transport.geometry_feed import GeometryFeed
from skeleton_ar.ros.transport.messages import POINTS_QOS, AnyImage, cloud_message, to_frame

_UNPLACED_FRAMES = 45  # by when a camera's info has had time to arrive


class KeypointsNode(FollowingNode):
    def __init__(self) -> None:
        super().__init__("keypoints")
        self.use_model(self.model)
        self._finder = PeopleFinder(create_estimator(self._wanted, live=True))
        self._running = self._wanted
        self._skeletons = self.create_publisher(PointCloud2, "skeletons", POINTS_QOS)
        self._skeletons_3d = self.create_publisher(PointCloud2, "skeletons_3d", POINTS_QOS)
        self._people = self.create_publisher(PoseArray, "people", POINTS_QOS)
        self._hands: Publisher | None = None
        self._offer_hands()
        self._count = self._unplaced = 0
        # Ahead of the worker, so that an unneeded frame never displaces a needed one.
        self._pacer = Pacer(LEAST_POSE_SECONDS)
        self._worker = self.start_worker(self._find_people, "dropped")
        topics = {
            n: t and absolute_name(n, t) for n, t in self.settings.items() if n.endswith("_topic")
        }
        geometry = GeometrySettings.from_options(self.settings | topics)
        self._feed = feed = CameraFeed(self, "image_raw", self._receive)
        self._geometry = GeometryFeed(self, feed.topic, geometry)
        self.diagnostics.counters |= {
            "people": lambda: self._count,
            "received": lambda: feed.received,
            "skipped": lambda: self._pacer.skipped,
            "out_of_order": lambda: self._finder.out_of_order,
        }
        checks = feed.explain_losses, self._explain_crowd, self._finder.tilt.advice
        self.diagnostics.checks += (*checks, self._geometry.explain)
        self.diagnostics.explain_silence = feed.explain_silence
        self.diagnostics.is_starting = self._awaits_our_camera

    def use_model(self, model: ModelFolder) -> None:
        """The worker makes the change, since weights may have to be fetched."""
        pose = model.suited(PoseSettings.from_options(self.settings))
        self._wanted = replace(pose, hands=pose.hands or bool(self.settings["teach_into"]))

    def pause(self, paused: bool) -> None:
        self._count *= not paused
        self._feed.pause(paused)
        self._geometry.pause(paused)

    def _offer_hands(self) -> None:
        """The other nodes take `skeletons` only while there is no publisher of these."""
        if self._running.hands and not self._hands:
            self._hands = self.create_publisher(PointCloud2, "hands", POINTS_QOS)
        elif self._hands and not self._running.hands:
            self.destroy_publisher(self._hands)
            self._hands = None

    def _receive(self, image: AnyImage) -> None:
        if self._pacer.admits(header_stamp(image)):
            self._worker.submit(image)

    def _find_people(self, image: AnyImage) -> None:
        if (wanted := self._wanted) != self._running:
            self._finder.use(create_estimator(wanted, live=True))
            self._running = wanted
            self._offer_hands()
        if not self.settings["enabled"]:
            nobody = Skeletons.empty(header_stamp(image), self._finder.estimator.layout)
            return self._publish(image.header, nobody, placed=not self._unplaced)
        frame = self._geometry.applied(to_frame(image), image.header.frame_id)
        self._unplaced = 0 if frame.intrinsics else self._unplaced + 1
        if self._unplaced == _UNPLACED_FRAMES:
            self.get_logger().info(
                "People have no position, for lack of camera info. Give a fov or a calibration"
            )
        if people := self._finder.find(frame.upright(self.mounting)):
            self._publish(image.header, people, placed=not self._unplaced)
        return None

    def _publish(self, header: Header, people: Skeletons, *, placed: bool) -> None:
        if placed:  # first, so that the action node has them when the skeletons come
            self._skeletons_3d.publish(cloud_message(header, encode_placements(people)))
            if self._people.get_subscription_count():
                self._people.publish(pose_array(header, people))
        self._skeletons.publish(cloud_message(header, encode_skeletons(people.in_layout(COCO))))
        if self._hands:
            self._hands.publish(cloud_message(header, encode_skeletons(people)))
        self._count = len(people.tracks)
        self.diagnostics.record(people.stamp)

    def _awaits_our_camera(self) -> bool:
        ours = self.resolve_topic_name("image_raw", only_expand=True)
        return self.resolve_topic_name("image_raw") == ours and self.is_running("camera")

    def _explain_crowd(self) -> str | None:
        crowded = self._finder.estimator.crowded
        return "Some people aren't followed; raise max_people" if crowded else None


if __name__ == "__main__":
    run_node(KeypointsNode)
