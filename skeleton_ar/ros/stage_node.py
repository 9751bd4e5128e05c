"""What all our nodes share: parameters, diagnostics, workers and a clean end."""

import logging
import signal
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import cv2
import rclpy
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from skeleton_ar.core.errors import InputError
from skeleton_ar.online.worker import Worker
from skeleton_ar.ros.diagnostics import Diagnostics
from skeleton_ar.ros.graph import NAMESPACE
from skeleton_ar.ros.parameters import PARAMETERS, Parameter
from skeleton_ar.ros.signals import note_signals

T = TypeVar("T")


class StageNode(Node):
    def __init__(self, name: str) -> None:
        super().__init__(name, namespace=NAMESPACE)
        self.settings = {each.name: self._declare(each) for each in PARAMETERS[name]}
        self.diagnostics = Diagnostics(self)
        self.done = threading.Event()
        self.failure: Exception | None = None
        self._workers: list[Worker[Any]] = []

    def path_setting(self, name: str) -> Path | None:
        return Path(self.settings[name]).expanduser() if self.settings[name] else None

    def guarded(self, handle: Callable[[T], None]) -> Callable[[T], None]:
        """A bad message is reported and skipped. Any other error ends the node, on any thread."""

        def handle_safely(item: T) -> None:
            try:
                handle(item)
            except InputError as error:
                self.diagnostics.record_error(str(error))
            except Exception as error:
                self.fail(error)

        return handle_safely

    def fail(self, error: Exception) -> None:
        self.failure = error
        self.done.set()

    def start_worker(
        self, handle: Callable[[T], None], counter: str, capacity: int = 1
    ) -> Worker[T]:
        worker = Worker(self.guarded(handle), capacity)
        self._workers.append(worker)
        self.diagnostics.counters[counter] = lambda: worker.dropped
        return worker

    def close(self, executor: SingleThreadedExecutor) -> None:
        """Runs once spinning has stopped, while the node can still publish."""
        for worker in self._workers:
            worker.close()

    def _declare(self, parameter: Parameter) -> Any:
        limits = "from {} to {}".format(*parameter.limits) if parameter.limits else ""
        descriptor = ParameterDescriptor(
            description=parameter.description,
            additional_constraints=limits or ", ".join(parameter.choices),
            read_only=True,
            dynamic_typing=True,  # `checked` is the judge, and explains itself
        )
        declared = self.declare_parameter(parameter.name, parameter.default, descriptor)
        return parameter.checked(declared.value)


def run_node(create: Callable[[], StageNode]) -> None:
    """Spin until the node is done or told to stop. Exits with 2 for bad input."""
    # Under `ros2 launch` SIGINT comes twice, so it only leaves a note and interrupts nothing.
    signals = note_signals(signal.SIGINT, signal.SIGTERM)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("skeleton_ar").setLevel(logging.INFO)
    cv2.setNumThreads(1)
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    try:
        node, executor = create(), SingleThreadedExecutor()
        executor.add_node(node)
        try:
            while not signals and not node.done.is_set():
                executor.spin_once(timeout_sec=0.1)
        finally:
            node.close(executor)
            executor.shutdown()
            node.destroy_node()
        if node.failure:
            raise node.failure
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    finally:
        rclpy.shutdown()
        # Python restores the default handlers as it exits, and a late signal would kill it.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_IGN)
