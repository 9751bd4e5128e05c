"""Publishes events so that every start gets its end, even if the node is killed in between."""

import hashlib
import json
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from rclpy.duration import Duration
from rclpy.node import Node
from std_msgs.msg import String

from skeleton_ar.core.event import Event
from skeleton_ar.io.cache import cache_folder, replacing
from skeleton_ar.ros.messages import EVENT_QOS
from skeleton_ar.ros.timing import steady_timer

_MATCHING_SECONDS = 1.5
_KEPT_SECONDS = 60


class EventOutlet:
    """Keeps the open actions in a file, for the node that the same parent starts in its place."""

    def __init__(self, node: Node) -> None:
        self._publisher = node.create_publisher(String, "events", EVENT_QOS)
        whose = os.getppid(), os.environ.get("ROS_DOMAIN_ID"), self._publisher.topic_name
        name = hashlib.sha256(repr(whose).encode()).hexdigest()[:16]
        self._journal = cache_folder("open_actions") / f"{name}.json"
        _discard_old(self._journal.parent)
        kept = json.loads(self._journal.read_bytes() if self._journal.exists() else "[1, []]")
        self.next_id: int = kept[0]
        self._inherited: list[dict[str, Any]] = kept[1]
        self._open: dict[int, dict[str, Any]] = {}
        steady_timer(node, _MATCHING_SECONDS, self._keep_up)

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
        self._keep_up()
        self._publisher.wait_for_all_acked(Duration(seconds=0.5))

    def _keep_up(self) -> None:
        """End the predecessor's actions once somebody listens, and show that the file is in use."""
        if self._inherited and self._publisher.get_subscription_count():
            inherited, self._inherited = self._inherited, []
            for start in inherited:
                self._send(start | {"end": start["stamp"], "phase": "end", "reason": "restarted"})
            self._save()
        with suppress(OSError):
            os.utime(self._journal)

    def _send(self, message: dict[str, Any]) -> None:
        self._publisher.publish(String(data=json.dumps(message)))

    def _save(self) -> None:
        # A full disk mustn't silence the events.
        with suppress(OSError), replacing(self._journal) as scratch:
            scratch.write_text(json.dumps([self.next_id, [*self._inherited, *self._open.values()]]))


def _discard_old(folder: Path) -> None:
    for journal in folder.iterdir():
        with suppress(FileNotFoundError):  # another node may be doing the same
            if time.time() - journal.stat().st_mtime > _KEPT_SECONDS:
                journal.unlink()
