"""Prints events for people, timed from the first frame."""

import json
import os
import sys
from contextlib import suppress

from sensor_msgs.msg import PointCloud2
from std_msgs.msg import String

from skeleton_ar.core.time.stamps import SECOND, header_stamp
from skeleton_ar.core.time.stream_clock import StreamClock
from skeleton_ar.ros.runtime.stage_node import StageNode
from skeleton_ar.ros.transport.messages import EVENT_QOS, POINTS_QOS


class EventPrinter:
    def __init__(self, node: StageNode) -> None:
        self._node, self._clock = node, StreamClock()
        self.ongoing: dict[int, float] = {}  # by id, the clock's origin when it started
        node.create_subscription(PointCloud2, "skeletons", self._keep_time, POINTS_QOS)
        node.create_subscription(String, "events", self._print, EVENT_QOS)

    def _keep_time(self, cloud: PointCloud2) -> None:
        handover, first = self._node.handover, self._clock.place(header_stamp(cloud)) == 0
        if first:
            self._clock.origin = handover.notes.get("origin", self._clock.origin)
        if self._clock.origin != handover.notes.get("origin"):
            handover.note(origin=self._clock.origin)

    def _print(self, message: String) -> None:
        event, origin = json.loads(message.data), self._clock.origin / SECOND
        del event["stamp"]
        if event.pop("phase") == "start":
            self.ongoing[event["id"]] = origin
            self._node.get_logger().info(f"Person {event['track']}: {event['label']}")
            return
        origin = self.ongoing.pop(event["id"], origin)
        times = {key: round(max(event[key] - origin, 0), 3) for key in ("start", "end")}
        # Unbuffered, so that nothing is left to fail at exit once the reader has gone.
        with suppress(BrokenPipeError):
            os.write(sys.stdout.fileno(), f"{json.dumps(event | times)}\n".encode())
