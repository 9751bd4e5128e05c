"""`teach --label` and `teach --not`: one take, from a file or as it happens."""

import json
import logging
from argparse import Namespace
from collections.abc import Callable, Iterator
from pathlib import Path

from skeleton_ar.cli.shared.options import teaching_poses
from skeleton_ar.cli.shared.watching import Watcher
from skeleton_ar.core.errors import about
from skeleton_ar.core.frame import Frame
from skeleton_ar.core.layouts.coco_hands import COCO_HANDS
from skeleton_ar.core.time.stamps import seconds_apart
from skeleton_ar.datasets.tracked_recording import TrackedRecording
from skeleton_ar.io.skeleton_file import is_skeleton_file, read_skeleton_file
from skeleton_ar.models.folder import ModelFolder
from skeleton_ar.models.runners import Networks
from skeleton_ar.perception.backends import create_estimator
from skeleton_ar.perception.estimator import PoseEstimator
from skeleton_ar.perception.people_finder import PeopleFinder
from skeleton_ar.pipeline.pipeline import Pipeline
from skeleton_ar.teaching.lesson import Lesson, check_length
from skeleton_ar.teaching.teacher import Teacher
from skeleton_ar.viz.annotation import annotate

_READING_SECONDS = 1.5  # for which a brief action stays on show

_log = logging.getLogger(__name__)


def hold_lesson(
    arguments: Namespace, base: ModelFolder | None, save: Callable[[Teacher], None]
) -> None:
    source = Path(arguments.source or "")
    poses = read_skeleton_file(source) if is_skeleton_file(source) else None
    with about(source if poses else "a camera"):
        teacher = Teacher(base, poses.layout if poses else COCO_HANDS)
    corrects = arguments.wrong is not None
    lesson = Lesson(
        teacher.taught(arguments.wrong) if corrects else teacher.teachable(arguments.label)
    )

    def conclude() -> None:
        if corrects:
            teacher.correct(lesson.label, lesson.everything())
        else:
            teacher.add(examples := lesson.examples())
            _log.info("Found %d repetitions of %r", len(examples), lesson.label)
        save(teacher)

    if poses:
        for shown, _ in TrackedRecording.from_poses(poses).replay():
            lesson.push(shown, counting=False)
        return conclude()
    watcher = Watcher(arguments, f"teach {lesson.label}")
    check_length(watcher.stated_seconds)
    pose = teaching_poses(arguments, base)
    finder = PeopleFinder(estimator := create_estimator(pose))
    with watcher.frames() as frames:
        for frame in frames:
            if people := finder.find(frame):
                lesson.push(people, counting=not lesson.is_over)
                watcher.show(annotate(frame.image, people, None), lesson.cue, recording=True)
            if watcher.is_live and lesson.is_over:
                break
        if watcher.stopped and not watcher.is_live:
            raise KeyboardInterrupt
        conclude()
        if watcher.window:
            _try_out(
                watcher,
                frames,
                Networks.open(ModelFolder.open(arguments.output.absolute()), pose.device),
                estimator,
            )
    return None


def _try_out(
    watcher: Watcher, frames: Iterator[Frame], networks: Networks, estimator: PoseEstimator
) -> None:
    pipeline, cue, since = Pipeline(networks, estimator), "", 0
    for frame in frames:
        for event in pipeline.push(frame):
            if event.ended:
                print(json.dumps(event.to_dict()), flush=True)
        if ongoing := pipeline.decoder.ongoing:
            cue, since = ", ".join(event.label for event in ongoing), frame.stamp
        elif not cue or seconds_apart(since, frame.stamp) > _READING_SECONDS:
            cue = "Saved. Try it"
        watcher.show(annotate(frame.image, pipeline.people, None), cue, recording=False)
