"""Lessons that a robot asks of the running graph."""

import json
import time
from collections.abc import Callable
from pathlib import Path

from std_msgs.msg import String

from skeleton_ar.core.errors import InputError
from skeleton_ar.core.layouts.coco_hands import COCO_HANDS
from skeleton_ar.core.poses import Skeletons
from skeleton_ar.models.folder import ModelFolder, prepare_model_output
from skeleton_ar.ros.runtime.model_node import ModelNode
from skeleton_ar.ros.transport.messages import LATCHED_QOS
from skeleton_ar.ros.transport.timing import steady_timer
from skeleton_ar.system.safe_writing import sole_writer
from skeleton_ar.teaching.lesson import REPETITIONS, Lesson
from skeleton_ar.teaching.teacher import Teacher

_BLIND_SECONDS = 5.0


class Lessons:
    """All their work is done by one worker, in the order that it comes."""

    def __init__(self, node: ModelNode, folder: Path, use: Callable[[str], None]) -> None:
        self._node, self._folder, self._use = node, folder.absolute(), use
        self.lesson: Lesson | None = None
        self._heard = time.monotonic()
        self._status = node.create_publisher(String, "teach_status", LATCHED_QOS)
        self._worker = node.start_worker(self._do, capacity=300)
        node.create_subscription(String, "teach", lambda label: self._worker.submit(label.data), 10)
        steady_timer(node, 1, lambda: self._worker.submit(None))
        self._report("", "idle")

    def push(self, people: Skeletons) -> None:
        if self.lesson:
            self._worker.submit(people)

    def _do(self, news: str | Skeletons | None) -> None:
        label = news if isinstance(news, str) else self.lesson.label if self.lesson else ""
        try:
            if isinstance(news, str):
                self._begin(news)
            elif self.lesson and news:
                self._watch(self.lesson, news)
            elif self.lesson and time.monotonic() - self._heard > _BLIND_SECONDS:
                raise InputError("no pictures come")
        except (InputError, OSError) as error:
            self.lesson = None
            self._report(label[:100], "failed", message=str(error))

    def _begin(self, label: str) -> None:
        if earlier := self.lesson:
            self.lesson = None
            self._report(earlier.label, "cancelled", earlier.count)
        if label.strip():
            self.lesson = Lesson(self._teacher().teachable(label))
            self._heard = time.monotonic()
            self._report(self.lesson.label, "watching")

    def _watch(self, lesson: Lesson, people: Skeletons) -> None:
        before, self._heard = lesson.count, time.monotonic()
        lesson.push(people.in_layout(COCO_HANDS))
        if lesson.count != before:
            self._report(lesson.label, "watching", lesson.count)
        if lesson.is_over:
            with sole_writer(self._folder):
                (teacher := self._teacher()).add(examples := lesson.examples())
                remarks = teacher.save(self._folder)
            self._use(str(self._folder))
            self.lesson = None
            self._report(lesson.label, "saved", len(examples), ". ".join(remarks))

    def _teacher(self) -> Teacher:
        running = self._node.model

        def may_lose(present: ModelFolder) -> bool:
            return present.hash == running.hash

        prepare_model_output(self._folder, may_lose=may_lose)
        if ModelFolder.open(running.path).hash != running.hash:
            raise InputError(f"{running.path}: has changed since it was loaded; set model again")
        return Teacher(running, COCO_HANDS)

    def _report(self, label: str, state: str, count: int = 0, message: str = "") -> None:
        status = {
            "label": label,
            "state": state,
            "count": count,
            "needed": REPETITIONS,
            "message": message,
        }
        self._status.publish(String(data=json.dumps(status)))
        if label:
            self._node.get_logger().info(
                f"Lesson {label!r}: {state}, {count} of {REPETITIONS}. {message}"
            )
