"""Print the events in recordings, as fast as possible and without ROS."""

import json
import logging
from argparse import ArgumentParser, Namespace
from contextlib import closing, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
from tqdm import tqdm

from skeleton_ar.cli.shared.options import (
    CAMERA,
    POSES,
    add_options,
    add_recordings,
    mounting,
    pose_settings,
)
from skeleton_ar.core.errors import InputError, about
from skeleton_ar.core.event import Event
from skeleton_ar.core.frame import Frame
from skeleton_ar.core.time.stamps import SECOND
from skeleton_ar.datasets.tracked_recording import TrackedRecording
from skeleton_ar.io.geometry import GeometrySettings
from skeleton_ar.io.recording import Recording
from skeleton_ar.io.skeleton_file import read_skeleton_file
from skeleton_ar.io.video_writer import VideoWriter
from skeleton_ar.models.folder import ModelFolder
from skeleton_ar.models.runners import Networks
from skeleton_ar.perception.backends import create_estimator
from skeleton_ar.pipeline.announcing import Announcing
from skeleton_ar.pipeline.options import ANNOUNCING, GEOMETRY, MODEL, OVERWRITE, PLAN, VIDEO
from skeleton_ar.pipeline.pipeline import Pipeline
from skeleton_ar.steps.plans.follower import PlanFollower
from skeleton_ar.steps.plans.script import read_script
from skeleton_ar.system import outputs
from skeleton_ar.viz.dashboard import Dashboard

_log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    add_recordings(parser, "Videos, bags or skeleton files", str)
    add_options(parser, MODEL, PLAN, VIDEO, OVERWRITE, *ANNOUNCING, *CAMERA, *GEOMETRY, *POSES)


def execute(arguments: Namespace) -> int:
    pose = pose_settings(arguments, model := ModelFolder.open(arguments.model))
    camera = arguments.topic, mounting(arguments), GeometrySettings.from_options(vars(arguments))
    wanted = Announcing.parsed(arguments.labels, arguments.start_scores, model.manifest.labels[1:])
    script = read_script(Path(arguments.plan), model.manifest.labels[1:]) if arguments.plan else []
    recordings = [Recording(Path(name), *camera) for name in arguments.recordings]
    for recording in recordings:
        layout = recording.layout()
        with about(recording):
            model.manifest.require_input(layout)
    if arguments.video:
        if len(recordings) > 1 or not recordings[0].filmed:
            raise InputError("--video saves one video at a time")
        inputs = [recordings[0].path]
        outputs.VIDEO.check(Path(arguments.video), inputs, overwrite=arguments.overwrite)

    cv2.setNumThreads(1)  # the pipeline has a thread for each stage
    estimator = create_estimator(pose) if any(each.filmed for each in recordings) else None
    networks = Networks.open(model, pose.device)
    with closing(VideoWriter(Path(arguments.video))) if arguments.video else nullcontext() as video:
        for name, recording in zip(arguments.recordings, recordings, strict=True):
            pipeline = Pipeline(networks, estimator)
            pipeline.decoder.announcing = wanted
            printer = _Printer(name, pipeline, PlanFollower(script) if script else None)
            if recording.filmed:
                _watch(pipeline, recording, printer, video)
            else:
                people = TrackedRecording.from_poses(read_skeleton_file(recording.path)).replay()
                for events in pipeline.replay(people):
                    printer.print(events)
            printer.finish()
    return 0


@dataclass(frozen=True)
class _Printer:
    name: str
    pipeline: Pipeline
    follower: PlanFollower | None

    def print(self, events: list[Event]) -> None:
        lines, people = [each.to_dict() for each in events if each.ended], self.pipeline.people
        if self.follower:
            lines += self.follower.update(people.stamp, events, people.tracks.tolist())
        self._write(lines)

    def finish(self) -> None:
        self.print(self.pipeline.decoder.finish())
        self._write(self.follower.finish(self.pipeline.people.stamp) if self.follower else [])

    def _write(self, lines: list[dict[str, Any]]) -> None:
        for line in lines:
            with tqdm.external_write_mode():
                print(json.dumps(line | {"recording": self.name}), flush=True)


def _watch(
    pipeline: Pipeline, recording: Recording, printer: _Printer, video: VideoWriter | None
) -> None:
    name, dashboard = printer.name, Dashboard()
    total, anybody = round(seconds) if (seconds := recording.stated_seconds()) else None, False
    with tqdm(desc=name, total=total, unit="s", delay=2, leave=False, disable=None) as bar:
        for frame, events in pipeline.follow(recording.frames()):
            bar.update(frame.stamp // SECOND - bar.n)
            anybody = anybody or len(pipeline.people.tracks) > 0
            printer.print(events)
            if video:
                picture = dashboard.draw(frame.image, pipeline.people, pipeline.decoder.status)
                video.write(Frame(frame.stamp, picture))
    if not anybody:
        _log.warning("%s: nobody is seen in it. If its picture is turned, give --rotate", name)
