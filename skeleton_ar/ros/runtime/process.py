"""A node's process, from start to clean end."""

import ctypes
import logging
import signal
import sys
from collections.abc import Callable

import cv2
import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions

from skeleton_ar.core.errors import BAD_INPUT, InputError
from skeleton_ar.ros.discovery import announce_often
from skeleton_ar.ros.runtime.stage_node import StageNode
from skeleton_ar.ros.transport.timing import steady_timer
from skeleton_ar.system.signals import handle_stops, note_stops
from skeleton_ar.system.watchdog import Watchdog

_SILENT_SECONDS, _CLOSING_SECONDS = 4, 10


def run_node(create: Callable[[], StageNode]) -> None:
    """Spin until the node is done or told to stop. Exits with 2 for bad input."""
    # Under `ros2 launch` SIGINT comes twice, so it only leaves a note and interrupts nothing.
    signals = note_stops()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("skeleton_ar").setLevel(logging.INFO)
    cv2.setNumThreads(1)
    try:
        _start_ros()
        node = create()
        ctypes.CDLL(None).malloc_trim(0)  # loading networks leaves much freed memory behind
        _spin(node, signals)
        if node.failure:
            raise node.failure
        if signals and signals[0] != signal.SIGINT:  # unlike 0, this has it started again
            sys.exit(128 + signals[0])
        node.handover.withdraw()
    except (InputError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
    finally:
        rclpy.try_shutdown()
        # Python restores the default handlers as it exits, and a late signal would kill it.
        handle_stops(signal.SIG_IGN)


def _start_ros() -> None:
    announce_often()
    try:
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    except RuntimeError as error:
        raise InputError(" ".join(str(error).split())) from None


def _spin(node: StageNode, signals: list[int]) -> None:
    """A node that hangs is killed, and so restarted. Fast DDS can make it: see docs/ros.md."""
    executor, watchdog = SingleThreadedExecutor(), Watchdog()

    def report_alive() -> None:
        if not node.has_stuck_worker:
            watchdog.allow(_SILENT_SECONDS)

    report_alive()
    heartbeat = steady_timer(node, 0.5, report_alive)
    executor.add_node(node)
    try:
        while not signals and not node.done.is_set():
            node.guarded(executor.spin_once)(0.1)
    finally:
        heartbeat.cancel()
        watchdog.allow(_CLOSING_SECONDS)
        node.close(executor)
        executor.shutdown()
        node.destroy_node()
