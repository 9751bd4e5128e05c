"""Records what the graph publishes, apart from pictures, in a bag."""

import time
from collections import deque
from pathlib import Path

from diagnostic_msgs.msg import DiagnosticArray
from sensor_msgs.msg import PointCloud2
from std_msgs.msg import String

from skeleton_ar.io.bags.writer import BagWriter, Record
from skeleton_ar.ros.runtime.stage_node import StageNode
from skeleton_ar.ros.transport.messages import EVENT_QOS
from skeleton_ar.ros.transport.timing import steady_timer
from skeleton_ar.system.safe_writing import SYNC_SECONDS
from skeleton_ar.system.worker import Worker

_TOPICS = {
    "skeletons": PointCloud2,
    "keyframes": PointCloud2,
    "events": String,
    "/diagnostics": DiagnosticArray,
}
_MAX_UNSAVED = 10_000  # messages, while the disk is full


class OutputRecorder:
    """The bag is made with the first skeletons, so that a failed start leaves or replaces none."""

    def __init__(self, node: StageNode, path: Path) -> None:
        self._path, self._kinds = path, dict[str, str]()
        self._bag: BagWriter | None = None
        self._skeletons, self._has_frames = node.resolve_topic_name("skeletons"), False
        self._heard: deque[Record] = deque(maxlen=_MAX_UNSAVED)
        for name, kind in _TOPICS.items():
            topic = node.resolve_topic_name(name)
            self._kinds[topic] = f"{kind.__module__.partition('.')[0]}/msg/{kind.__name__}"

            def hear(serialised: bytes, *, topic: str = topic) -> None:
                self._heard.append((topic, time.time_ns(), serialised))
                self._has_frames |= topic == self._skeletons

            node.create_subscription(kind, topic, hear, EVENT_QOS, raw=True)
        saver: Worker[None] = node.start_worker(lambda _: self.save())
        steady_timer(node, SYNC_SECONDS, lambda: saver.submit(None))

    def save(self) -> None:
        if not self._has_frames:
            return
        records = [self._heard.popleft() for _ in range(len(self._heard))]
        try:
            self._bag = self._bag or BagWriter(self._path, self._kinds)
            self._bag.append(records)
        except OSError:
            self._heard.extendleft(reversed(records))
            raise
