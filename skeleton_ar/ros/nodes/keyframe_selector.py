"""The keyframe_selector node: skeletons in, each person's window and keyframes out."""

from sensor_msgs.msg import PointCloud2
from std_msgs.msg import Header

from skeleton_ar.core.time.stamps import header_stamp
from skeleton_ar.io.codecs.points import encode_keyframes
from skeleton_ar.models.folder import ModelFolder
from skeleton_ar.models.runners import open_runner
from skeleton_ar.pipeline.keyframe_selector import Histories, KeyframeSelector
from skeleton_ar.ros.runtime.model_node import FollowingNode
from skeleton_ar.ros.runtime.process import run_node
from skeleton_ar.ros.transport.messages import POINTS_QOS, cloud_message
from skeleton_ar.ros.transport.people_feed import StampedPeople, follow_people
from skeleton_ar.ros.transport.topics import explain_silence
from skeleton_ar.system.device import resolve_device


class KeyframeSelectorNode(FollowingNode):
    def __init__(self) -> None:
        super().__init__("keyframe_selector")
        self._keyframes = self.create_publisher(PointCloud2, "keyframes", POINTS_QOS)
        self.use_model(self.model)
        self._worker = self.start_worker(self._select, "dropped")
        self.diagnostics.explain_silence = lambda: explain_silence(self, "skeletons", PointCloud2)
        self.diagnostics.is_starting = lambda: self.is_running("keypoints")
        follow_people(self, self._store)

    def use_model(self, model: ModelFolder) -> None:
        network = open_runner(model, "selector", resolve_device(self.settings["device"]))
        self._selector = KeyframeSelector(model.manifest, network, model.examples())

    def _store(self, found: StampedPeople) -> None:
        header, people = found
        histories = self._selector.push(people.in_layout(self.model.manifest.layout))
        if histories is not None:
            self._worker.submit((header, self.model, self._selector, histories))

    def _select(self, job: tuple[Header, ModelFolder, KeyframeSelector, Histories]) -> None:
        header, model, selector, histories = job
        people = selector.select(histories)
        points = encode_keyframes(people, model=model.hash, classes=len(model.manifest.labels))
        self._keyframes.publish(cloud := cloud_message(header, points))
        self.diagnostics.record(header_stamp(cloud))


if __name__ == "__main__":
    run_node(KeyframeSelectorNode)
