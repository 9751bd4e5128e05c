"""The keypoints node: images in, tracked skeletons out."""

from sensor_msgs.msg import Image, PointCloud2

from skeleton_ar.io.point_codec import encode_skeletons
from skeleton_ar.pose.backends import create_estimator
from skeleton_ar.pose.people_finder import PeopleFinder
from skeleton_ar.pose.settings import PoseSettings
from skeleton_ar.ros.messages import POINTS_QOS, cloud_message, to_frame
from skeleton_ar.ros.stage_node import StageNode, run_node
from skeleton_ar.ros.topics import explain_silence, subscribe_when_published


class KeypointsNode(StageNode):
    def __init__(self) -> None:
        super().__init__("keypoints")
        self._skeletons = self.create_publisher(PointCloud2, "skeletons", POINTS_QOS)
        pose = PoseSettings(
            backend=self.settings["pose"],
            weights=self.path_setting("pose_weights"),
            device=self.settings["device"],
            min_score=self.settings["min_score"],
            max_people=self.settings["max_people"],
        )
        self._finder = PeopleFinder(create_estimator(pose))
        self._out_of_order = 0
        self.diagnostics.counters["out_of_order"] = lambda: self._out_of_order
        self.diagnostics.explain_silence = lambda: explain_silence(self, "image_raw", Image)
        subscribe_when_published(
            self, "image_raw", self.start_worker(self._find_people, "dropped").submit
        )

    def _find_people(self, image: Image) -> None:
        if (skeletons := self._finder.find(to_frame(image))) is None:
            self._out_of_order += 1
            return
        self._skeletons.publish(cloud_message(image.header, encode_skeletons(skeletons)))
        self.diagnostics.record(skeletons.stamp)


def main() -> None:
    run_node(KeypointsNode)


if __name__ == "__main__":
    main()
