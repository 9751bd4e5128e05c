"""A node that runs one of a model's networks."""

import torch

from skeleton_ar.core.errors import about
from skeleton_ar.core.layout import CAMERA_LAYOUT
from skeleton_ar.models.folder import SHIPPED_MODEL, ModelFolder
from skeleton_ar.pose.device import resolve_device
from skeleton_ar.ros.stage_node import StageNode


class ModelNode(StageNode):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        # The nodes share few cores, and more threads would only spin against each other.
        torch.set_num_threads(1)
        self.model = ModelFolder.open(self.path_setting("model") or SHIPPED_MODEL)
        self.manifest = self.model.manifest
        with about("a camera"):
            self.manifest.require_input(CAMERA_LAYOUT)
        self.device = resolve_device(self.settings["device"])
