"""The camera node: publishes a webcam, a stream, a video or a bag."""

import threading
import time
from collections.abc import Iterator
from itertools import chain

from rclpy.executors import SingleThreadedExecutor
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, CompressedImage, Image

from skeleton_ar.core.errors import InputError
from skeleton_ar.core.frame import Frame
from skeleton_ar.core.time.pacer import Pacer
from skeleton_ar.core.time.stamps import SECOND, Stamp
from skeleton_ar.io.codecs.camera_info import camera_info_fields
from skeleton_ar.io.codecs.depth import in_millimetres
from skeleton_ar.io.geometry import GeometrySettings
from skeleton_ar.io.sources.locations import WebcamMode, source_file
from skeleton_ar.io.sources.source import open_source
from skeleton_ar.perception.people_finder import LEAST_POSE_SECONDS
from skeleton_ar.ros.runtime.process import run_node
from skeleton_ar.ros.runtime.stage_node import StageNode
from skeleton_ar.ros.transport import messages
from skeleton_ar.ros.transport.control import Control, follow_control
from skeleton_ar.ros.transport.messages import IMAGE_QOS, LATCHED_QOS
from skeleton_ar.synthetic.scene import sample_video

_IMAGE_LISTENERS = {"keypoints", "action"}
_MATCHING_SECONDS = 0.2
_DRAINING_SECONDS = 1.2  # until the last diagnostics are out
_RECONNECTING_SECONDS = 1.0
_MAX_LATE_SECONDS = 0.5


class CameraNode(StageNode):
    def __init__(self) -> None:
        super().__init__("camera")
        location = self.settings["source"] or self._drawn_sample()
        mode = WebcamMode.asked_of(location, self.settings["size"], self.settings["fps"])
        self._geometry = GeometrySettings.from_options(self.settings)
        self._source = open_source(location, self.settings["bag_topic"], mode, self._geometry)
        self._is_file = source_file(location) is not None
        if self._is_file:
            next(self._source.frames())  # to refuse it before waiting for the graph
        self._raw = self.create_publisher(Image, "image_raw", IMAGE_QOS)
        self._compressed = self.create_publisher(
            CompressedImage, f"{self.resolve_topic_name('image_raw')}/compressed", IMAGE_QOS
        )
        beside = self.resolve_topic_name("image_raw").rpartition("/")[0]
        self._info = self.create_publisher(CameraInfo, f"{beside}/camera_info", LATCHED_QOS)
        self._depth = self.create_publisher(
            Image, f"{beside}/depth_registered/image_raw", IMAGE_QOS
        )
        self._running = threading.Event()
        self._running.set()
        follow_control(self, self._obey)
        self._ticks = self.create_publisher(Clock, "/clock", 10) if self.settings["clock"] else None
        self._dropped, self._pacer = 0, Pacer(LEAST_POSE_SECONDS)
        self.diagnostics.counters["skipped"] = lambda: self._pacer.skipped
        self.diagnostics.counters["dropped"] = lambda: self._dropped
        self.diagnostics.explain_silence = self._explain_silence
        self.diagnostics.is_starting = self._graph_is_loading
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def close(self, executor: SingleThreadedExecutor) -> None:
        self.done.set()
        self._reader.join(timeout=2)  # a stalled stream must not hold up the exit

    def _obey(self, control: Control) -> None:
        self.diagnostics.paused = control.paused
        (self._running.clear if control.paused else self._running.set)()

    def _sit_out_pause(self) -> float:
        """How many seconds that took."""
        began = time.monotonic()
        while not (self._running.wait(0.5) or self.done.is_set()):
            pass
        return time.monotonic() - began

    def _drawn_sample(self) -> str:
        self.get_logger().info(
            "No source given: playing the built-in sample, a drawn figure. "
            "For a webcam, use `scripts/run 0`, or `source:=0` with ros2 launch"
        )
        return str(sample_video())

    def _read(self) -> None:
        try:
            self._wait_for_graph()
            self._play_through_outages()
            while self.settings["loop"] and not self.done.is_set():
                self._play_through_outages()
            self.done.wait(_DRAINING_SECONDS)
        except Exception as error:
            self.failure = error
        self.done.set()

    def _wait_for_graph(self) -> None:
        if self._is_file and self.settings["wait_for_graph"]:
            while self._absent_listeners() and not self.done.wait(0.05):
                pass
            self.done.wait(_MATCHING_SECONDS)

    def _listeners(self, topic: str) -> set[str]:
        return {each.node_name for each in self.get_subscriptions_info_by_topic(topic)}

    def _absent_listeners(self) -> list[str]:
        """Each node subscribes last of all, so one that listens is ready."""
        listeners = self._listeners
        watching = listeners(self._raw.topic_name) | listeners(self._compressed.topic_name)
        following = listeners(self.resolve_topic_name("skeletons"))
        wanted = {"keyframe_selector"} | ({"monitor"} if self.settings["monitored"] else set())
        return sorted((_IMAGE_LISTENERS - watching) | (wanted - following))

    def _graph_is_loading(self) -> bool:
        return self._is_file and all(map(self.is_running, self._absent_listeners()))

    def _explain_silence(self) -> str | None:
        if not self._is_file:
            return f"No frames come from {self._source}"
        absent = ", ".join(self._absent_listeners())
        return f"Waiting for {absent} to start (wait_for_graph is true)" if absent else None

    def _play_through_outages(self) -> None:
        while not self.done.is_set():
            try:
                if self._play():
                    return
                self._sit_out_pause()
            except InputError as error:
                # One that has worked, even before a restart, may only be unplugged just now.
                if self.handover.notes.get("connected") != str(self._source):
                    raise
                self.diagnostics.record_error(f"{error}; reconnecting")
                self.done.wait(_RECONNECTING_SECONDS)

    def _play(self) -> bool:
        """Whether it ended, or was let go for a pause."""
        # A calibration that doesn't fit is refused here, before it can pass for an outage.
        first = self._geometry.applied(next(frames := self._source.frames()))
        if not self._is_file:
            self.handover.note(connected=str(self._source))
        height, width = first.image.shape[:2]
        self.get_logger().info(f"Playing {self._source}, {width}×{height}")
        (self._relay if self._source.live else self._pace)(chain([first], frames))
        return not self._source.live or self.done.is_set()

    def _relay(self, frames: Iterator[Frame]) -> None:
        """At once, and dated back from ROS time afresh for each, so that stamps can't drift."""
        for frame in frames:
            if self.done.is_set() or not self._running.is_set():
                return
            now = time.time_ns() if self._ticks else self.get_clock().now().nanoseconds
            self._publish(now - (time.monotonic_ns() - frame.stamp), frame)

    def _pace(self, frames: Iterator[Frame]) -> None:
        """When they are due, stamped by the recording's own timing."""
        now, started, shift = self.get_clock().now().nanoseconds, time.monotonic(), None
        rate = self.settings["rate"] if self._is_file else 1
        for frame in frames:
            if shift is None:
                shift = 0 if self._ticks else now - frame.origin
            if not self._running.is_set():
                started += (seconds := self._sit_out_pause())
                shift += 0 if self._ticks else round(seconds * SECOND)
            early = started + frame.stamp / SECOND / rate - time.monotonic()
            if self.done.wait(max(early, 0)):
                return
            if early < -_MAX_LATE_SECONDS:
                self._dropped += 1
            else:
                self._publish(shift + frame.origin + frame.stamp, frame)

    def _has_only_our_listeners(self) -> bool:
        """Who would skip the same frames, once those had been copied to each of them."""
        counts = self._raw.get_subscription_count(), self._compressed.get_subscription_count()
        return (
            counts == (len(_IMAGE_LISTENERS), 0)
            and self._listeners(self._raw.topic_name) == _IMAGE_LISTENERS
        )

    def _publish(self, stamp: Stamp, frame: Frame) -> None:
        frame, image = self._geometry.applied(frame), frame.image
        stamp = max(stamp, 1)  # to ROS, a stamp of zero is none
        header = messages.make_header(stamp, self.settings["frame_id"])
        if self._ticks:
            self._ticks.publish(Clock(clock=header.stamp))
        if self._has_only_our_listeners() and not self._pacer.admits(stamp):
            return
        if frame.intrinsics:
            self._info.publish(CameraInfo(header=header, **camera_info_fields(frame.intrinsics)))
        if frame.depth and self._depth.get_subscription_count():
            taken = messages.make_header(
                max(stamp + frame.depth.stamp - frame.stamp, 1), header.frame_id
            )
            self._depth.publish(
                messages.image_message(taken, in_millimetres(frame.depth.read()), "16UC1")
            )
        if self._raw.get_subscription_count():
            self._raw.publish(messages.image_message(header, image))
        if self._compressed.get_subscription_count():
            self._compressed.publish(messages.compressed_message(header, image))
        self.diagnostics.record(stamp)


if __name__ == "__main__":
    run_node(CameraNode)
