"""The monitor node, for people: prints events, and shows or saves the annotated video."""

import json
import time

from rclpy.executors import SingleThreadedExecutor
from sensor_msgs.msg import Image, PointCloud2
from std_msgs.msg import String

from skeleton_ar.core.stamps import SECOND
from skeleton_ar.io.video_writer import VideoWriter
from skeleton_ar.ros.messages import EVENT_QOS, IMAGE_QOS, POINTS_QOS, stamp_of, to_frame
from skeleton_ar.ros.stage_node import StageNode, run_node
from skeleton_ar.ros.window import PictureWindow, window_obstacle

_LINGER_SECONDS = 1.0


class MonitorNode(StageNode):
    def __init__(self) -> None:
        super().__init__("monitor")
        self._origin: float | None = None
        self._ongoing: set[int] = set()
        self._video_path = self.path_setting("video")
        self._video = VideoWriter(self._video_path) if self._video_path else None
        self._window = self._open_window() if self.settings["window"] else None
        self._encoder = self.start_worker(self._save, "dropped", capacity=30)
        if self._video or self._window:
            self.create_subscription(Image, "image_annotated", self.guarded(self._show), IMAGE_QOS)
        self.create_subscription(PointCloud2, "skeletons", self._note_origin, POINTS_QOS)
        self.create_subscription(String, "events", self._print, EVENT_QOS)

    def close(self, executor: SingleThreadedExecutor) -> None:
        # The action node is stopping too, and ends the actions that are still going on.
        deadline = time.monotonic() + _LINGER_SECONDS
        while self._ongoing and time.monotonic() < deadline:
            executor.spin_once(timeout_sec=0.05)
        super().close(executor)
        if self._video and self._video.close():
            self.get_logger().info(f"Saved the annotated video as {self._video_path}")

    def _open_window(self) -> PictureWindow | None:
        if obstacle := window_obstacle():
            self.get_logger().info(f"No window, since {obstacle}")
            return None
        window = PictureWindow("skeleton_ar", on_close=self.done.set)
        self.create_timer(0.03, window.refresh)
        return window

    def _show(self, image: Image) -> None:
        if self._window:
            self._window.show(to_frame(image).image)
        self._encoder.submit(image)

    def _save(self, image: Image) -> None:
        if self._video:
            self._video.write(to_frame(image))

    def _note_origin(self, cloud: PointCloud2) -> None:
        if self._origin is None:
            self._origin = stamp_of(cloud) / SECOND

    def _print(self, message: String) -> None:
        event = json.loads(message.data)
        if event.pop("phase") == "start":
            self._ongoing.add(event["id"])
            self.get_logger().info(f"Person {event['track']}: {event['label']}")
            return
        self._ongoing.discard(event["id"])
        times = {
            key: round(max(event[key] - (self._origin or 0), 0), 3) for key in ("start", "end")
        }
        print(json.dumps(event | times), flush=True)


def main() -> None:
    run_node(MonitorNode)


if __name__ == "__main__":
    main()
