"""The monitor node, for people: prints events, shows or saves the picture, and records a bag."""

import time
from pathlib import Path

from rclpy.executors import SingleThreadedExecutor
from sensor_msgs.msg import Image

from skeleton_ar.ros.outlets.event_printer import EventPrinter
from skeleton_ar.ros.runtime.process import run_node
from skeleton_ar.ros.runtime.stage_node import StageNode
from skeleton_ar.ros.transport.messages import IMAGE_QOS, to_frame
from skeleton_ar.ros.transport.timing import steady_timer
from skeleton_ar.system import outputs
from skeleton_ar.viz.window import PictureWindow, window_obstacle

_LINGER_SECONDS = 1.0


class MonitorNode(StageNode):
    def __init__(self) -> None:
        super().__init__("monitor")
        self._video_path, self._video, self._bag = self._output("video", outputs.VIDEO), None, None
        if self._video_path:
            from skeleton_ar.io.video_writer import VideoWriter

            self._video = VideoWriter(self._video_path)
        if bag := self._output("output_bag", outputs.BAG):
            from skeleton_ar.ros.outlets.output_recorder import OutputRecorder

            self._bag = OutputRecorder(self, bag)
        self.handover.note(started=True)
        self._window = self._open_window() if self.settings["window"] else None
        self._encoder = self.start_worker(self._save, "dropped", capacity=30)
        if self._video or self._window:
            self.create_subscription(Image, "image_annotated", self._show, IMAGE_QOS)
        self._printer = EventPrinter(self)

    def close(self, executor: SingleThreadedExecutor) -> None:
        # The action node is stopping too, and ends the actions that are still going on.
        deadline = time.monotonic() + _LINGER_SECONDS
        while (self._printer.ongoing or self._bag) and time.monotonic() < deadline:
            self.guarded(executor.spin_once)(0.05)
        super().close(executor)
        try:
            if self._video and self._video.close():
                self.get_logger().info(f"Saved the annotated video as {self._video_path}")
        finally:
            if self._bag:
                self._bag.save()

    def _output(self, name: str, kind: outputs.OutputKind) -> Path | None:
        if not self.settings[name]:
            return None
        path = Path(self.settings[name]).expanduser()
        if self.handover.notes.get("started"):  # it holds what came before the restart
            return outputs.unused_name(path)
        kind.check(path, overwrite=self.settings["overwrite"])
        return path

    def _open_window(self) -> PictureWindow | None:
        if obstacle := window_obstacle():
            self.get_logger().info(f"No window, since {obstacle}")
            return None
        window = PictureWindow("skeleton_ar", on_close=self.done.set)
        steady_timer(self, 0.03, window.refresh)
        return window

    def _show(self, image: Image) -> None:
        if self._window:
            self._window.show(to_frame(image).image)
        if self._video:
            self._encoder.submit(image)

    def _save(self, image: Image) -> None:
        assert self._video is not None
        self._video.write(to_frame(image))


if __name__ == "__main__":
    run_node(MonitorNode)
