"""A node that runs part of a model, which may be swapped as it runs."""

from typing import Any

import rclpy
from rcl_interfaces.srv import SetParameters

from skeleton_ar.core.errors import InputError
from skeleton_ar.models.folder import ModelFolder
from skeleton_ar.models.runners import Networks
from skeleton_ar.ros.runtime.stage_node import StageNode
from skeleton_ar.ros.transport.control import Control, follow_control


class ModelNode(StageNode):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.model = ModelFolder.open_for_camera(self.settings["model"])

    def use_model(self, model: ModelFolder) -> None:
        """`self.model` is still the old one."""
        raise NotImplementedError

    def swap_model(self, name: str) -> bool:
        """Whether it was another. A folder whose content has changed is."""
        with self.changing:
            model = ModelFolder.open_for_camera(name)
            if differs := (model.hash, model.manifest) != (self.model.hash, self.model.manifest):
                self.use_model(model)
            self.model = model
            self.handover.note(model=name)
        return differs

    def check_settings(self, changes: dict[str, Any]) -> None:
        if "model" not in changes:
            return
        model = ModelFolder.open_for_camera(changes["model"])
        networks = set(model.manifest.parts) & {"selector", "action"}
        # Compiling would hold this node up for so long that it would be replaced.
        if not all(model.graph(part).exists() for part in networks):
            raise InputError(
                f"{model.path}: is of an earlier release, and must be compiled once: "
                f"skeleton-ar doctor --prepare --model {model.path}"
            )
        Networks.open(model)


class FollowingNode(ModelNode):
    """Does as the action node says, and passes on to it a model that it is given."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._leader = self.create_client(SetParameters, "action/set_parameters")
        follow_control(self, self._obey)

    def pause(self, paused: bool) -> None:
        """For a node that would otherwise go on working."""

    def settings_changed(self, changes: dict[str, Any]) -> None:
        if "model" in changes:
            self.swap_model(changes["model"])
            change = rclpy.Parameter("model", value=changes["model"]).to_parameter_msg()
            self._leader.call_async(SetParameters.Request(parameters=[change]))

    def _obey(self, control: Control) -> None:
        self.diagnostics.paused = control.paused
        self.pause(control.paused)
        if control.model is not None:
            self.swap_model(control.model)
            self.show_setting("model", control.model)
