"""The action node's decisions: from predictions to the events and detections that it publishes."""

import threading
import time
from collections.abc import Callable
from pathlib import Path

from std_msgs.msg import Header

from skeleton_ar.core.event import EndReason
from skeleton_ar.core.poses import Skeletons
from skeleton_ar.core.thresholds import Thresholds
from skeleton_ar.core.time.stamps import Stamp
from skeleton_ar.models.manifest import Manifest
from skeleton_ar.pipeline.announcing import Announcing
from skeleton_ar.pipeline.event_decoder import EventDecoder
from skeleton_ar.pipeline.fusion import Evidence
from skeleton_ar.pipeline.status import Status
from skeleton_ar.ros.outlets.events import EventOutlet
from skeleton_ar.ros.outlets.progress import ProgressOutlet
from skeleton_ar.ros.outlets.view import optional_outlet
from skeleton_ar.ros.runtime.stage_node import StageNode
from skeleton_ar.ros.transport.messages import make_header
from skeleton_ar.ros.transport.timing import steady_timer
from skeleton_ar.steps.plans.script import read_script

_STALL_SECONDS = 3.0


class Announcer:
    """Any thread may call it."""

    def __init__(self, node: StageNode, manifest: Manifest, is_silent: Callable[[], bool]) -> None:
        self._node, self._manifest, self._is_silent = node, manifest, is_silent
        self._events, self._detections = EventOutlet(node), optional_outlet(node, "vision_msgs")
        self._decoder = EventDecoder(manifest.labels, manifest.thresholds, self._events.next_id)
        self._decoder.mounting, self._progress = node.mounting, None
        if plan := node.settings["plan"]:
            script = read_script(Path(plan).expanduser(), manifest.labels[1:])
            self._progress = ProgressOutlet(node, script)
        self._lock = threading.RLock()
        self._frame_id, self._last_result = "", time.monotonic()
        steady_timer(node, 0.5, self._end_stalled)

    @property
    def status(self) -> Status:
        with self._lock:
            return self._decoder.status

    def configure(self, manifest: Manifest, thresholds: Thresholds, wanted: Announcing) -> None:
        with self._lock:
            if manifest is not self._manifest:
                self.end_all("model_changed")
            self._manifest, self._decoder.labels = manifest, manifest.labels
            self._decoder.thresholds, self._decoder.announcing = thresholds, wanted
        if self._detections:
            header = make_header(self._node.get_clock().now().nanoseconds, self._frame_id)
            self._detections.describe(header, manifest.labels, thresholds.start_score)

    def announce(
        self,
        manifest: Manifest,
        header: Header,
        stamp: Stamp,
        evidence: list[Evidence],
        people: Skeletons,
    ) -> None:
        """Unless the evidence is of a model that has since been swapped."""
        with self._lock:
            if manifest is not self._manifest:
                return
            self._frame_id, self._last_result = header.frame_id, time.monotonic()
            predictions = self._decoder.fuse(evidence)
            if self._is_silent():
                self.end_all("paused")
            else:
                events = self._decoder.update(stamp, predictions, people)
                self._events.publish(events, header.frame_id)
                if self._progress:
                    self._progress.update(stamp, events, [each.track for each in predictions])
        if self._detections:
            self._detections.publish(header, manifest.labels, predictions)

    def end_all(self, reason: EndReason) -> None:
        with self._lock:
            self._events.publish(self._decoder.finish(reason), self._frame_id)

    def close(self) -> None:
        self.end_all("input_ended")
        if self._progress:
            self._progress.close()
        self._events.close()

    def _end_stalled(self) -> None:
        if time.monotonic() - self._last_result > _STALL_SECONDS:
            self.end_all("input_ended")
