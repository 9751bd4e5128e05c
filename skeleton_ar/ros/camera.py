"""The camera node: publishes a webcam, a stream or a file."""

import threading
import time

from rclpy.executors import SingleThreadedExecutor
from sensor_msgs.msg import Image

from skeleton_ar.core.frame import Frame
from skeleton_ar.core.stamps import SECOND
from skeleton_ar.io.source import Source
from skeleton_ar.ros.messages import IMAGE_QOS, image_message, make_header
from skeleton_ar.ros.stage_node import StageNode, run_node
from skeleton_ar.sample.scene import sample_video

_LISTENERS = {"image_raw": {"keypoints", "action"}, "skeletons": {"keyframe_selector"}}
_MATCHING_SECONDS = 0.5
_DRAINING_SECONDS = 1.0
_MAX_LATE_SECONDS = 0.5


class CameraNode(StageNode):
    def __init__(self) -> None:
        super().__init__("camera")
        self._source = Source(self.settings["source"] or self._drawn_sample())
        self._source.check()
        self._images = self.create_publisher(Image, "image_raw", IMAGE_QOS)
        self._dropped = 0
        self.diagnostics.counters["dropped"] = lambda: self._dropped
        self.diagnostics.explain_silence = self._explain_silence
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def close(self, executor: SingleThreadedExecutor) -> None:
        self.done.set()
        self._reader.join(timeout=2)  # a stalled stream must not hold up the exit

    def _drawn_sample(self) -> str:
        self.get_logger().info(
            "No source given: playing the built-in sample, a drawn figure. "
            "For a webcam, use `scripts/run 0`, or `source:=0` with ros2 launch"
        )
        return str(sample_video())

    def _read(self) -> None:
        try:
            self._wait_for_graph()
            self._play()
            self.done.wait(_DRAINING_SECONDS)
        except Exception as error:
            self.fail(error)
        self.done.set()

    def _wait_for_graph(self) -> None:
        if self._source.path and self.settings["wait_for_graph"]:
            while self._absent_listeners() and not self.done.wait(0.1):
                pass
            self.done.wait(_MATCHING_SECONDS)

    def _absent_listeners(self) -> list[str]:
        """Each node subscribes last of all, so one that listens is ready."""
        absent: set[str] = set()
        for topic, nodes in _LISTENERS.items():
            listeners = self.get_subscriptions_info_by_topic(self.resolve_topic_name(topic))
            absent |= nodes - {listener.node_name for listener in listeners}
        return sorted(absent)

    def _explain_silence(self) -> str | None:
        if not self._source.path:
            return f"No frames come from {self._source}"
        absent = ", ".join(self._absent_listeners())
        return f"Waiting for {absent} to start (wait_for_graph is true)" if absent else None

    def _play(self) -> None:
        """Publish frames when they are due, stamped by the source's own timing."""
        started, origin = 0.0, None
        for frame in self._source.frames():
            if origin is None:
                started, origin = time.monotonic(), self.get_clock().now().nanoseconds
                self.get_logger().info(f"Playing {self._source}")
            early = started + frame.stamp / SECOND - time.monotonic()
            if self.done.wait(max(early, 0)):
                return
            if early < -_MAX_LATE_SECONDS:
                self._dropped += 1
            else:
                self._publish(Frame(origin + frame.stamp, frame.image))

    def _publish(self, frame: Frame) -> None:
        header = make_header(frame.stamp, self.settings["frame_id"])
        self._images.publish(image_message(header, frame.image))
        self.diagnostics.record(frame.stamp)


def main() -> None:
    run_node(CameraNode)


if __name__ == "__main__":
    main()
