"""Recognition for programs without ROS: frames in, events out."""

import math
from os import PathLike
from pathlib import Path
from typing import Any

from skeleton_ar.core.arrays import Pixels
from skeleton_ar.core.errors import InputError
from skeleton_ar.core.frame import Frame
from skeleton_ar.core.stamps import to_stamp
from skeleton_ar.models.folder import SHIPPED_MODEL, ModelFolder
from skeleton_ar.online.chain import Chain
from skeleton_ar.online.recognizer import Recognizer
from skeleton_ar.pose.backends import create_estimator
from skeleton_ar.pose.settings import PoseSettings

__all__ = ["ActionStream", "InputError"]


class ActionStream:
    """Follows the people in one camera's frames."""

    def __init__(
        self,
        model: str | PathLike[str] = SHIPPED_MODEL,
        *,
        pose: str = PoseSettings.backend,
        device: str = PoseSettings.device,
        max_people: int = PoseSettings.max_people,
    ) -> None:
        folder = ModelFolder.open_for_camera(Path(model).expanduser())
        settings = PoseSettings(pose, device=device, max_people=max_people).resolved()
        self.labels = folder.manifest.labels[1:]
        self._chain = Chain(
            create_estimator(settings), Recognizer.from_model(folder, settings.device)
        )

    def push(self, image: Pixels, seconds: float) -> list[dict[str, Any]]:
        """The starts and ends that this RGB picture, taken at this time, brings to light."""
        if not math.isfinite(seconds):
            raise InputError(f"seconds must be a number, not {seconds}")
        events = self._chain.push(Frame(to_stamp(seconds), image))
        return [event.to_message() for event in events]

    def finish(self) -> list[dict[str, Any]]:
        """End the actions that are still going on."""
        return [event.to_message() for event in self._chain.finish()]
