"""The action node: images, skeletons and keyframes in, events out. It also steers the graph."""

import time
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from rclpy.executors import SingleThreadedExecutor
from sensor_msgs.msg import PointCloud2
from std_msgs.msg import String
from std_srvs.srv import SetBool

from skeleton_ar.core.arrays import Pixels
from skeleton_ar.core.errors import InputError
from skeleton_ar.core.placement import Placement
from skeleton_ar.core.poses import Skeletons
from skeleton_ar.core.time.stamps import header_stamp, seconds_apart
from skeleton_ar.io.codecs.images import decode_image, image_size
from skeleton_ar.io.codecs.points import decode_keyframes, decode_placements
from skeleton_ar.models.folder import ModelFolder
from skeleton_ar.models.runners import open_runner
from skeleton_ar.pipeline.action_classifier import ActionClassifier
from skeleton_ar.pipeline.announcing import Announcing
from skeleton_ar.ros.nodes.announcer import Announcer
from skeleton_ar.ros.outlets.markers import MarkerOutlet
from skeleton_ar.ros.outlets.pictures import PictureOutlet
from skeleton_ar.ros.outlets.view import View, ViewOutlet, optional_outlet
from skeleton_ar.ros.parameters import THRESHOLDS
from skeleton_ar.ros.runtime.model_node import ModelNode
from skeleton_ar.ros.runtime.process import run_node
from skeleton_ar.ros.transport.camera_feed import CameraFeed
from skeleton_ar.ros.transport.control import Control
from skeleton_ar.ros.transport.image_ring import ImageRing
from skeleton_ar.ros.transport.messages import LATCHED_QOS, POINTS_QOS, AnyImage
from skeleton_ar.ros.transport.people_feed import StampedPeople, follow_people
from skeleton_ar.ros.transport.topics import explain_silence
from skeleton_ar.system.device import resolve_device

# Topics aren't ordered among themselves, so a result can overtake what it was made from.
_OVERTAKING_SECONDS = 0.1
_STALE_SECONDS = 0.5
_SWAPPING_SECONDS = 3.0  # for which the selector may still run the old model


class ActionNode(ModelNode):
    def __init__(self) -> None:
        super().__init__("action")
        self.check_settings(
            {"labels": self.settings["labels"]} if "model" not in self.handover.notes else {}
        )
        self._images: ImageRing[AnyImage] = ImageRing(self.settings["image_buffer_mb"] << 20)
        self._announcer = Announcer(self, self.model.manifest, self._is_silent)
        self._pictures = PictureOutlet(self)
        optional = (optional_outlet(self, package) for package in ("tf2_msgs", "hri_msgs"))
        self._outlets: list[ViewOutlet] = [
            self._pictures,
            MarkerOutlet(self),
            *filter(None, optional),
        ]
        self._people, self._placed = Skeletons.empty(0), (0, dict[int, Placement]())
        for each in THRESHOLDS:
            self.declare(each)
        self.use_model(self.model)
        self._swapped = -_SWAPPING_SECONDS
        self._lessons = None
        if folder := self.settings["teach_into"]:
            from skeleton_ar.ros.nodes.lessons import Lessons

            self._lessons = Lessons(self, Path(folder).expanduser(), self._use_taught)

        self.diagnostics.counters["substituted_frames"] = lambda: self._loaded[1].substituted
        self.diagnostics.explain_silence = lambda: explain_silence(self, "keyframes", PointCloud2)
        self.diagnostics.is_starting = lambda: self.is_running("keyframe_selector")
        watcher = self.start_worker(self._watch, "dropped_skeletons", capacity=4)
        classifier = self.start_worker(self._classify, "dropped")
        self.create_subscription(PointCloud2, "skeletons_3d", self._note_places, POINTS_QOS)
        follow_people(self, watcher.submit)
        self.create_subscription(PointCloud2, "keyframes", classifier.submit, POINTS_QOS)
        self._feed = CameraFeed(self, "image_raw", self._store)
        self._control = self.create_publisher(String, "control", LATCHED_QOS)
        self.diagnostics.paused = self.handover.notes.get("paused", False)
        self._feed.pause(self.diagnostics.paused)
        self._steer()
        self.create_service(SetBool, "enable", self._enable)

    def use_model(self, model: ModelFolder) -> None:
        network = open_runner(model, "action", resolve_device(self.settings["device"]))
        for name in {each.name for each in THRESHOLDS} - self.chosen:
            self.show_setting(name, float(getattr(model.manifest.thresholds, name)))
        self._loaded, self._swapped = (
            (model, ActionClassifier(model.manifest, network)),
            time.monotonic(),
        )
        self._configure()

    def check_settings(self, changes: dict[str, Any]) -> None:
        super().check_settings(changes)
        if changes.keys() & {"labels", "start_scores"}:
            # A label may be named ahead of its lesson.
            name = changes.get("model", self.settings["model"])
            known = (ModelFolder.open(name) if "model" in changes else self.model).manifest.labels[
                1:
            ]
            wanted = self.settings | changes
            Announcing.parsed(
                wanted["labels"], wanted["start_scores"], known, strict=not wanted["teach_into"]
            )

    def settings_changed(self, changes: dict[str, Any]) -> None:
        if "model" in changes:
            self.swap_model(changes["model"])
            self._steer()
        self._configure()

    def close(self, executor: SingleThreadedExecutor) -> None:
        super().close(executor)
        self._announcer.close()

    def _configure(self) -> None:
        manifest, settings = self._loaded[0].manifest, self.settings
        thresholds = replace(
            manifest.thresholds, **{each.name: settings[each.name] for each in THRESHOLDS}
        )
        wanted = Announcing.parsed(
            settings["labels"], settings["start_scores"], manifest.labels[1:], strict=False
        )
        self._announcer.configure(manifest, thresholds, wanted)
        if not settings["enabled"]:
            self._announcer.end_all("paused")

    def _use_taught(self, folder: str) -> None:
        self.swap_model(folder)
        self.show_setting("model", folder)
        self._steer()

    def _enable(self, request: SetBool.Request, response: SetBool.Response) -> SetBool.Response:
        self.diagnostics.paused = paused = not request.data
        self.handover.note(paused=paused)
        self._feed.pause(paused)
        if paused:
            self._announcer.end_all("paused")
        self._steer()
        response.success, response.message = True, "paused" if paused else "running"
        return response

    def _steer(self) -> None:
        changed = self.settings["model"] if "model" in self.handover.notes else None
        self._control.publish(
            Control(self.diagnostics.paused, changed, self.model.hash).to_message()
        )

    def _is_silent(self) -> bool:
        """A robot mustn't act on what it is being taught."""
        teaching = bool(self._lessons and self._lessons.lesson)
        return teaching or self.diagnostics.paused or not self.settings["enabled"]

    def _store(self, image: AnyImage) -> None:
        self._images.add(header_stamp(image), len(image.data), image)

    def _note_places(self, cloud: PointCloud2) -> None:
        self._placed = header_stamp(cloud), decode_placements(cloud)

    def _watch(self, found: StampedPeople) -> None:
        (header, people), (model, classifier) = found, self._loaded
        message = self._images.take(people.stamp, _OVERTAKING_SECONDS)
        size = (
            self.mounting.turned_size(image_size(message)) if message else self._people.image_size
        )
        stamp, placed = self._placed
        fresh = (
            people.tracks.tolist() if seconds_apart(stamp, people.stamp) < _STALE_SECONDS else []
        )
        placements = {track: placed[track] for track in fresh if track in placed}
        self._people = people = replace(people, image_size=size, placements=placements)

        @cache
        def picture() -> Pixels | None:
            return None if message is None else self.mounting.upright(decode_image(message))

        own = people.in_layout(model.manifest.layout)
        image = picture() if classifier.needs_image(own) else None
        classifier.push(own, [] if image is None else classifier.cut_crops(own, image))
        if self._lessons:
            self._lessons.push(people)
            self._pictures.cue = lesson.cue if (lesson := self._lessons.lesson) else ""
        view = View(header, people, self._announcer.status, self.mounting, picture)
        for outlet in self._outlets:
            outlet.publish(view)

    def _classify(self, cloud: PointCloud2) -> None:
        (model, classifier), stamp = self._loaded, header_stamp(cloud)
        shape = {"classes": len(model.manifest.labels), "ticks": model.manifest.window.ticks}
        try:
            people = [] if self._is_silent() else decode_keyframes(cloud, model=model.hash, **shape)
        except InputError:
            if time.monotonic() - self._swapped < _SWAPPING_SECONDS:
                return
            raise
        if people:
            classifier.wait_for(stamp, _OVERTAKING_SECONDS)
        evidence = classifier.examine(people)
        self._announcer.announce(model.manifest, cloud.header, stamp, evidence, self._people)
        self.diagnostics.record(stamp)


if __name__ == "__main__":
    run_node(ActionNode)
