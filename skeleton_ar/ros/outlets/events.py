"""Publishes events so that every start gets its end, even if the node is killed in between."""

import json
from typing import Any

from rclpy.duration import Duration
from std_msgs.msg import String

from skeleton_ar.core.event import Event
from skeleton_ar.ros.runtime.stage_node import StageNode
from skeleton_ar.ros.transport.messages import EVENT_QOS
from skeleton_ar.ros.transport.timing import steady_timer

_MATCHING_SECONDS = 1.5


class EventOutlet:
    def __init__(self, node: StageNode) -> None:
        self._publisher = node.create_publisher(String, "events", EVENT_QOS)
        self._handover = node.handover
        self.next_id: int = node.handover.notes.get("next_id", 1)
        self._inherited: list[dict[str, Any]] = node.handover.notes.get("open", [])
        self._open: dict[int, dict[str, Any]] = {}
        steady_timer(node, _MATCHING_SECONDS, self._end_inherited)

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

    def _end_inherited(self) -> None:
        """Once somebody listens."""
        if self._inherited and self._publisher.get_subscription_count():
            inherited, self._inherited = self._inherited, []
            for start in inherited:
                self._send(start | {"end": start["stamp"], "phase": "end", "reason": "restarted"})
            self._save()

    def _send(self, message: dict[str, Any]) -> None:
        self._publisher.publish(String(data=json.dumps(message)))

    def _save(self) -> None:
        self._handover.note(next_id=self.next_id, open=[*self._inherited, *self._open.values()])
