"""What all our nodes share: parameters, diagnostics and workers."""

import threading
import traceback
from collections.abc import Callable
from typing import Any, TypeVar

import rclpy
from rcl_interfaces.msg import ParameterDescriptor, SetParametersResult
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node

from skeleton_ar.core.errors import InputError
from skeleton_ar.core.mounting import Mounting
from skeleton_ar.pipeline.options import Parameter
from skeleton_ar.ros.discovery import refuse_strangers
from skeleton_ar.ros.launch.graph import NAMESPACE
from skeleton_ar.ros.parameters import PARAMETERS
from skeleton_ar.ros.runtime.diagnostics import Diagnostics
from skeleton_ar.ros.runtime.handover import Handover
from skeleton_ar.system.urls import without_secrets
from skeleton_ar.system.worker import Worker

T = TypeVar("T")

_STUCK_SECONDS = 30  # Keypoint R-CNN takes several for a frame on a busy CPU


class StageNode(Node):
    def __init__(self, name: str) -> None:
        super().__init__(name, namespace=NAMESPACE)
        refuse_strangers()
        self.handover = Handover(self)
        self.settings: dict[str, Any] = {}
        self.chosen: set[str] = set()  # the settings that a user gave
        self.changing, self._showing = threading.RLock(), False
        self._declared: dict[str, Parameter] = {}
        for parameter in PARAMETERS[name]:
            self.declare(parameter)
        self.add_on_set_parameters_callback(self._change)
        self.diagnostics = Diagnostics(self)
        self.done = threading.Event()
        self.failure: Exception | None = None
        self._workers: list[Worker[Any]] = []
        self._traced: set[str] = set()

    @property
    def has_stuck_worker(self) -> bool:
        return any(worker.busy_seconds > _STUCK_SECONDS for worker in self._workers)

    @property
    def mounting(self) -> Mounting:
        return Mounting(self.settings["rotate"], self.settings["mirrored"])

    def is_running(self, name: str) -> bool:
        """Whether that node of this graph exists, though it may still be loading."""
        return (name, self.get_namespace()) in self.get_node_names_and_namespaces()

    def guarded(self, handle: Callable[[T], None]) -> Callable[[T], None]:
        """Whatever goes wrong with one message is reported, and the next is tried."""

        def handle_safely(item: T) -> None:
            try:
                handle(item)
            except (InputError, OSError) as error:
                self.diagnostics.record_error(str(error))
            except Exception as error:
                self.diagnostics.record_error(f"Skipped over {error!r}")
                # Once for each place, since it may happen with every frame.
                if (place := "".join(traceback.format_tb(error.__traceback__))) not in self._traced:
                    self._traced.add(place)
                    self.get_logger().error(traceback.format_exc())

        return handle_safely

    def start_worker(
        self, handle: Callable[[T], None], counter: str = "", capacity: int = 1
    ) -> Worker[T]:
        worker = Worker(self.guarded(handle), capacity)
        self._workers.append(worker)
        if counter:
            self.diagnostics.counters[counter] = lambda: worker.dropped
        return worker

    def close(self, executor: SingleThreadedExecutor) -> None:
        """Runs once spinning has stopped, while the node can still publish."""
        for worker in self._workers:
            worker.close()

    def declare(self, parameter: Parameter) -> None:
        limits = "from {} to {}".format(*parameter.limits) if parameter.limits else ""
        descriptor = ParameterDescriptor(
            description=parameter.description,
            additional_constraints=limits or ", ".join(map(str, parameter.choices)),
            read_only=not parameter.live,
            dynamic_typing=True,  # `checked` is the judge, and explains itself
        )
        given = self._parameter_overrides.get(parameter.name)
        value = parameter.checked(given.value if given else parameter.default)
        # Anybody can ask for a parameter, and bags record them from /parameter_events.
        public = without_secrets(value) if isinstance(value, str) else value
        self.declare_parameter(parameter.name, public, descriptor, ignore_override=True)
        self.settings[parameter.name] = value
        if (earlier := self.handover.notes.get(parameter.name)) is not None and parameter.live:
            self.get_logger().info(f"{parameter.name} stays {earlier}, as before the restart")
            self.show_setting(parameter.name, earlier)
        if given or parameter.name in self.handover.notes:
            self.chosen.add(parameter.name)
        self._declared[parameter.name] = parameter

    def show_setting(self, name: str, value: Any) -> None:
        """Give a parameter a value that the node has come to by itself."""
        with self.changing:
            self.settings[name], self._showing = value, True
            self.set_parameters([rclpy.Parameter(name, value=value)])
            self._showing = False

    def check_settings(self, changes: dict[str, Any]) -> None:
        """For a node that may refuse them."""

    def settings_changed(self, changes: dict[str, Any]) -> None:
        """For a node that doesn't look its settings up each time."""

    def _change(self, changes: list[rclpy.Parameter]) -> SetParametersResult:
        with self.changing:
            ours = [each for each in changes if each.name in self._declared and not self._showing]
            try:
                values = {each.name: self._declared[each.name].checked(each.value) for each in ours}
                self.check_settings(values)
            except (InputError, OSError) as error:
                return SetParametersResult(successful=False, reason=str(error))
            if values:
                self.settings |= values
                self.chosen |= values.keys()
                self.handover.note(**values)
                self.settings_changed(values)
        return SetParametersResult(successful=True)
