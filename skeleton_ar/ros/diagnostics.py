"""A node's rate, latency and drops on /diagnostics, and why nothing arrives."""

import time
from collections import deque
from collections.abc import Callable

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.node import Node

from skeleton_ar.core.stamps import Stamp

_PERIOD_SECONDS = 1.0
_QUIET_SECONDS = 3.0
_START_UP_SECONDS = 7.0  # the other nodes are still loading


class Diagnostics:
    def __init__(self, node: Node) -> None:
        self.counters: dict[str, Callable[[], int]] = {}
        self.explain_silence: Callable[[], str | None] = lambda: None
        self._node = node
        self._publisher = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self._latencies: deque[float] = deque(maxlen=10_000)
        self._processed = 0
        self._error: str | None = None
        self._logged: str | None = None
        self._reported = time.monotonic()
        self._last_output = self._reported + _START_UP_SECONDS
        node.create_timer(_PERIOD_SECONDS, self._report)

    def record(self, stamp: Stamp) -> None:
        """Count one result, made from the image with this stamp."""
        self._latencies.append((self._node.get_clock().now().nanoseconds - stamp) / 1e6)
        self._processed += 1
        self._last_output = time.monotonic()

    def record_error(self, message: str) -> None:
        self._error = message

    def _report(self) -> None:
        now = time.monotonic()
        latencies = [self._latencies.popleft() for _ in range(len(self._latencies))]
        values = {
            "rate_hz": round(len(latencies) / (now - self._reported), 1),
            "max_latency_ms": round(max(latencies, default=0)),
            "processed": self._processed,
        } | {name: count() for name, count in self.counters.items()}
        problem, level = self._error, DiagnosticStatus.ERROR
        if not problem and now - self._last_output > _QUIET_SECONDS:
            problem, level = self.explain_silence(), DiagnosticStatus.WARN
        if problem and problem != self._logged:
            self._node.get_logger().warning(problem)
        self._reported, self._error, self._logged = now, None, problem

        status = DiagnosticStatus(
            level=level if problem else DiagnosticStatus.OK,
            name=self._node.get_fully_qualified_name(),
            message=problem or "ok",
            values=[KeyValue(key=key, value=str(value)) for key, value in values.items()],
        )
        report = DiagnosticArray(status=[status])
        report.header.stamp = self._node.get_clock().now().to_msg()
        self._publisher.publish(report)
