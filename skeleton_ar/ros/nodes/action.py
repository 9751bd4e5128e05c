"""The action node: images, skeletons and keyframes in, events out."""

import threading
import time
from dataclasses import replace
from importlib.util import find_spec

from rclpy.executors import SingleThreadedExecutor
from sensor_msgs.msg import Image, PointCloud2

from skeleton_ar.core.event import EndReason
from skeleton_ar.core.time.stamps import header_stamp
from skeleton_ar.io.codecs.images import decode_image
from skeleton_ar.io.codecs.points import decode_keyframes
from skeleton_ar.models.folder import ModelFolder
from skeleton_ar.models.runners import open_runner
from skeleton_ar.pipeline.action_classifier import ActionClassifier
from skeleton_ar.pipeline.event_decoder import EventDecoder
from skeleton_ar.pipeline.fusion import Prediction
from skeleton_ar.ros.nodes.process import run_node
from skeleton_ar.ros.nodes.stage_node import StageNode
from skeleton_ar.ros.parameters import THRESHOLDS
from skeleton_ar.ros.transport import messages
from skeleton_ar.ros.transport.camera_feed import CameraFeed
from skeleton_ar.ros.transport.event_outlet import EventOutlet
from skeleton_ar.ros.transport.image_ring import ImageRing
from skeleton_ar.ros.transport.people_feed import StampedPeople, follow_people
from skeleton_ar.ros.transport.timing import steady_timer
from skeleton_ar.ros.transport.topics import explain_silence
from skeleton_ar.system.device import resolve_device
from skeleton_ar.viz.annotation import annotate

# Topics aren't ordered among themselves, so a result can overtake what it was made from.
_OVERTAKING_SECONDS = 0.1
_STALL_SECONDS = 3.0


class ActionNode(StageNode):
    def __init__(self) -> None:
        super().__init__("action")
        self._model = ModelFolder.open_for_camera(self.settings["model"])
        manifest, device = self._model.manifest, resolve_device(self.settings["device"])
        self._images: ImageRing[messages.AnyImage] = ImageRing(
            self.settings["image_buffer_mb"] << 20
        )
        self._classifier = ActionClassifier(manifest, open_runner(self._model, "action", device))
        self._annotated = self.create_publisher(Image, "image_annotated", messages.IMAGE_QOS)
        self._events, self._detections = EventOutlet(self), None
        if find_spec("vision_msgs"):
            from skeleton_ar.ros.transport.detections import DetectionOutlet

            self._detections = DetectionOutlet(self, manifest.labels)
        self._decoder = EventDecoder(manifest.labels, manifest.thresholds, self._events.next_id)
        self._decoder_lock = threading.Lock()
        self._frame_id, self._last_result = "", time.monotonic()
        for each in THRESHOLDS:
            self.declare(replace(each, default=float(getattr(manifest.thresholds, each.name))))
        self.settings_changed()

        self.diagnostics.counters["substituted_frames"] = lambda: self._classifier.substituted
        self.diagnostics.explain_silence = lambda: explain_silence(self, "keyframes", PointCloud2)
        self.diagnostics.is_starting = lambda: self.is_running("keyframe_selector")
        steady_timer(self, 0.5, self._end_stalled)
        cropper = self.start_worker(self._cut_crops, "dropped_skeletons", capacity=4)
        classifier = self.start_worker(self._classify, "dropped")
        follow_people(self, manifest.layout, cropper.submit)
        self.create_subscription(PointCloud2, "keyframes", classifier.submit, messages.POINTS_QOS)
        CameraFeed(self, "image_raw", self._store)

    def settings_changed(self) -> None:
        chosen = {each.name: self.settings[each.name] for each in THRESHOLDS}
        self._decoder.thresholds = replace(self._model.manifest.thresholds, **chosen)
        if not self.settings["enabled"]:
            self._end_all("paused")
        if self._detections:
            header = messages.make_header(self.get_clock().now().nanoseconds, self._frame_id)
            self._detections.describe(header, chosen["start_score"])

    def close(self, executor: SingleThreadedExecutor) -> None:
        super().close(executor)
        self._end_all("input_ended")
        self._events.close()

    def _store(self, image: messages.AnyImage) -> None:
        self._images.add(header_stamp(image), len(image.data), image)

    def _cut_crops(self, found: StampedPeople) -> None:
        (header, people), image = found, None
        message = self._images.take(people.stamp, _OVERTAKING_SECONDS)
        watched = self._annotated.get_subscription_count()
        if message is not None and (watched or self._classifier.needs_image(people)):
            image = self.mounting.upright(decode_image(message))
        crops = [] if image is None else self._classifier.cut_crops(people, image)
        self._classifier.push(people, crops)
        if watched and image is not None:
            with self._decoder_lock:
                ongoing = self._decoder.ongoing
            picture = annotate(image, people, ongoing)
            self._annotated.publish(messages.image_message(header, picture))

    def _classify(self, cloud: PointCloud2) -> None:
        stamp = header_stamp(cloud)
        predictions = self._predict(cloud) if self.settings["enabled"] else []
        with self._decoder_lock:
            self._frame_id, self._last_result = cloud.header.frame_id, time.monotonic()
            if self.settings["enabled"]:
                self._events.publish(self._decoder.update(stamp, predictions), self._frame_id)
        if self._detections:
            self._detections.publish(cloud.header, predictions)
        self.diagnostics.record(stamp)

    def _predict(self, cloud: PointCloud2) -> list[Prediction]:
        manifest = self._model.manifest
        classes, ticks = len(manifest.labels), manifest.window.ticks
        if people := decode_keyframes(cloud, model=self._model.hash, classes=classes, ticks=ticks):
            self._classifier.wait_for(header_stamp(cloud), _OVERTAKING_SECONDS)
        return self._decoder.fuse(self._classifier.examine(people))

    def _end_stalled(self) -> None:
        if time.monotonic() - self._last_result > _STALL_SECONDS:
            self._end_all("input_ended")

    def _end_all(self, reason: EndReason) -> None:
        with self._decoder_lock:
            self._events.publish(self._decoder.finish(reason), self._frame_id)


if __name__ == "__main__":
    run_node(ActionNode)
