"""A node's rate, latency and drops on /diagnostics, and why nothing arrives."""

import time
from collections import deque
from collections.abc import Callable

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.node import Node

from skeleton_ar.core.time.stamps import Stamp
from skeleton_ar.ros.transport.timing import Stopwatch, steady_timer

_PERIOD_SECONDS = 1.0
_QUIET_SECONDS = 3.0
# How long other nodes may take to appear, and then to download and compile their networks.
_APPEARING_SECONDS, _LOADING_SECONDS = 5.0, 180.0

# Says what is wrong, if anything.
Check = Callable[[], str | None]


class Diagnostics:
    def __init__(self, node: Node) -> None:
        self.counters: dict[str, Callable[[], int]] = {}
        self.checks: list[Check] = []
        self.explain_silence: Check = lambda: None
        # Whether what it waits for is on its way, and will speak for itself if it fails.
        self.is_starting: Callable[[], bool] = lambda: False
        self.paused = False
        self._node, self._stopwatch = node, Stopwatch(node)
        self._publisher = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self._latencies: deque[int] = deque(maxlen=10_000)
        self._processed = 0
        self._error: str | None = None
        self._logged: str | None = None
        self._reported = self._last_output = time.monotonic()
        self._reports = 0
        steady_timer(node, _PERIOD_SECONDS, self._report)

    def record(self, stamp: Stamp) -> None:
        """Count one result, made from the image with this stamp."""
        # A stamp is ahead of ROS time where a file plays fast, or a camera's clock is off.
        self._latencies.append(max(round(1000 * self._stopwatch.seconds_since(stamp)), 0))
        self._processed += 1
        self._last_output = time.monotonic()

    def record_error(self, message: str) -> None:
        self._error = message

    def _report(self) -> None:
        now = time.monotonic()
        latencies = [self._latencies.popleft() for _ in range(len(self._latencies))]
        values = {
            "rate_hz": round(len(latencies) / (now - self._reported), 1),
            "max_latency_ms": max(latencies, default=0),
            "latencies_ms": " ".join(map(str, latencies)),
            "processed": self._processed,
        } | {name: count() for name, count in self.counters.items()}
        level = DiagnosticStatus.ERROR if self._error else DiagnosticStatus.WARN
        self._last_output = now if self.paused else self._last_output
        quiet = now - self._last_output > _QUIET_SECONDS
        self._reports += 1
        starting = not self._processed and self._may_still_start(self._reports * _PERIOD_SECONDS)
        checks = [] if starting or self.paused else [self.explain_silence] if quiet else self.checks
        problem = self._error or next(filter(None, (check() for check in checks)), None)
        if problem and problem != self._logged:
            self._node.get_logger().warning(problem)
        self._reported, self._error, self._logged = now, None, problem

        status = DiagnosticStatus(
            level=level if problem else DiagnosticStatus.OK,
            name=self._node.get_fully_qualified_name(),
            message=problem or ("paused" if self.paused else "starting" if starting else "ok"),
            values=[KeyValue(key=key, value=str(value)) for key, value in values.items()],
        )
        report = DiagnosticArray(status=[status])
        report.header.stamp = self._node.get_clock().now().to_msg()
        self._publisher.publish(report)

    def _may_still_start(self, age: float) -> bool:
        return age < _APPEARING_SECONDS or (age < _LOADING_SECONDS and self.is_starting())
