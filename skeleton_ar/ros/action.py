"""The action node: images, skeletons and keyframes in, events out."""

import json
import threading
import time

from rclpy.clock import Clock, ClockType
from rclpy.duration import Duration
from rclpy.executors import SingleThreadedExecutor
from sensor_msgs.msg import Image, PointCloud2
from std_msgs.msg import String

from skeleton_ar.core.event import Event
from skeleton_ar.data.crops import CropFramer
from skeleton_ar.evaluation.annotation import annotate
from skeleton_ar.io.image_codec import decode_image
from skeleton_ar.io.point_codec import decode_keyframes, decode_skeletons
from skeleton_ar.models.networks import load_action
from skeleton_ar.online.action_classifier import ActionClassifier
from skeleton_ar.online.crop_buffer import CropBuffer
from skeleton_ar.online.event_decoder import EventDecoder
from skeleton_ar.online.image_ring import ImageRing
from skeleton_ar.ros.messages import EVENT_QOS, IMAGE_QOS, POINTS_QOS, image_message, stamp_of
from skeleton_ar.ros.model_node import ModelNode
from skeleton_ar.ros.stage_node import run_node
from skeleton_ar.ros.topics import explain_silence, subscribe_when_published

# Topics aren't ordered among themselves, so a result can overtake what it was made from.
_OVERTAKING_SECONDS = 0.1
_STALL_SECONDS = 3.0


class ActionNode(ModelNode):
    def __init__(self) -> None:
        super().__init__("action")
        self._events = self.create_publisher(String, "events", EVENT_QOS)
        self._annotated = self.create_publisher(Image, "image_annotated", IMAGE_QOS)
        self._images: ImageRing[Image] = ImageRing(self.settings["image_buffer_mb"] << 20)
        self._framer = CropFramer(self.manifest.crop)
        self._crops = CropBuffer(self.manifest.window.seconds)
        self._classifier = ActionClassifier(load_action(self.model), self.manifest, self.device)
        self._decoder = EventDecoder(self.manifest.labels, self.manifest.thresholds)
        self._decoder_lock = threading.Lock()
        self._frame_id = ""
        self._last_result = time.monotonic()

        self.diagnostics.counters["substituted_frames"] = lambda: self._crops.substituted
        self.diagnostics.explain_silence = lambda: explain_silence(self, "keyframes", PointCloud2)
        # On the steady clock, since simulated time stops when a bag does.
        self.create_timer(0.5, self._end_stalled, clock=Clock(clock_type=ClockType.STEADY_TIME))
        cropper = self.start_worker(self._cut_crops, "dropped_skeletons", capacity=4)
        classifier = self.start_worker(self._classify, "dropped")
        self.create_subscription(PointCloud2, "skeletons", cropper.submit, POINTS_QOS)
        self.create_subscription(PointCloud2, "keyframes", classifier.submit, POINTS_QOS)
        subscribe_when_published(
            self,
            "image_raw",
            lambda image: self._images.add(stamp_of(image), len(image.data), image),
        )

    def close(self, executor: SingleThreadedExecutor) -> None:
        super().close(executor)
        self._publish(self._decoder.finish())
        self._events.wait_for_all_acked(Duration(seconds=0.5))

    def _cut_crops(self, cloud: PointCloud2) -> None:
        skeletons = decode_skeletons(stamp_of(cloud), cloud)
        if (message := self._images.take(skeletons.stamp, _OVERTAKING_SECONDS)) is None:
            return
        image = decode_image(message)
        self._crops.push(skeletons, self._framer.crops(image, skeletons))
        if self._annotated.get_subscription_count():
            with self._decoder_lock:
                ongoing = self._decoder.ongoing
            self._annotated.publish(
                image_message(cloud.header, annotate(image, skeletons, ongoing))
            )

    def _classify(self, cloud: PointCloud2) -> None:
        stamp, classes, steps = (
            stamp_of(cloud),
            len(self.manifest.labels),
            self.manifest.window.steps,
        )
        people = decode_keyframes(cloud, model=self.model.hash, classes=classes, steps=steps)
        self._crops.wait_for(stamp, _OVERTAKING_SECONDS)
        predictions = [self._classifier.predict(each, self._crops.clip(each)) for each in people]
        with self._decoder_lock:
            self._frame_id, self._last_result = cloud.header.frame_id, time.monotonic()
            self._publish(self._decoder.update(stamp, predictions))
        self.diagnostics.record(stamp)

    def _end_stalled(self) -> None:
        with self._decoder_lock:
            if time.monotonic() - self._last_result > _STALL_SECONDS:
                self._publish(self._decoder.finish())

    def _publish(self, events: list[Event]) -> None:
        for event in events:
            context = {"frame_id": self._frame_id, "phase": "end" if event.ended else "start"}
            self._events.publish(String(data=json.dumps(event.to_dict() | context)))


def main() -> None:
    run_node(ActionNode)


if __name__ == "__main__":
    main()
