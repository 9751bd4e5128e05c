"""Publishes events so that every start gets its end, even if the node is killed in between."""

import hashlib
import json
import os
from contextlib import suppress
from typing import Any

from rclpy.duration import Duration
from rclpy.node import Node
from std_msgs.msg import String

from skeleton_ar.core.event import Event
from skeleton_ar.io.cache import cache_folder, replacing
from skeleton_ar.ros.messages import EVENT_QOS
from skeleton_ar.ros.timing import steady_timer

_MATCHING_SECONDS = 1.5


class EventOutlet:
    """Keeps the open actions in a file, for the node that the same parent starts in its place."""

    def __init__(self, node: Node) -> None:
        self._publisher = node.create_publisher(String, "events", EVENT_QOS)
        whose = os.getppid(), os.environ.get("ROS_DOMAIN_ID"), self._publisher.topic_name
        name = hashlib.sha256(repr(whose).encode()).hexdigest()[:16]
        self._journal = cache_folder("open_actions") / f"{name}.json"
        kept = json.loads(self._journal.read_bytes() if self._journal.exists() else "[1, []]")
        self.next_id: int = kept[0]
        self._inherited: list[dict[str, Any]] = kept[1]
        self._open: dict[int, dict[str, Any]] = {}
        self._timer = steady_timer(node, _MATCHING_SECONDS, self._end_inherited)

    def publish(self, events: list[Event], frame_id: str) -> None:
        for event in events:
            message = event.to_message() | {"frame_id": frame_id}
            if event.ended:
                self._send(message)
                del self._open[event.id]
                self._save()
            else:
                self._open[event.id], self.next_id = message, event.id + 1
                self._save()
                self._send(message)

    def close(self) -> None:
        self._end_inherited()
        self._publisher.wait_for_all_acked(Duration(seconds=0.5))
        self._journal.unlink(missing_ok=True)

    def _end_inherited(self) -> None:
        if self._inherited and not self._publisher.get_subscription_count():
            return
        self._timer.cancel()
        inherited, self._inherited = self._inherited, []
        for start in inherited:
            self._send(start | {"end": start["stamp"], "phase": "end", "reason": "restarted"})
        self._save()

    def _send(self, message: dict[str, Any]) -> None:
        self._publisher.publish(String(data=json.dumps(message)))

    def _save(self) -> None:
        # A full disk mustn't silence the events.
        with suppress(OSError), replacing(self._journal) as scratch:
            scratch.write_text(json.dumps([self.next_id, [*self._inherited, *self._open.values()]]))
