"""Follow UW-IOM's plan with a step cut out: python -m benchmarks.following MODEL TRAIN TEST."""

import sys
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from skeleton_ar.core.event import Event
from skeleton_ar.core.poses import PoseSequence
from skeleton_ar.core.segment import Segment
from skeleton_ar.core.time.stamps import SECOND, Stamp, to_stamp
from skeleton_ar.datasets.dataset import Dataset
from skeleton_ar.datasets.tracked_recording import TrackedRecording
from skeleton_ar.io.skeleton_file import read_skeleton_file
from skeleton_ar.models.folder import ModelFolder
from skeleton_ar.models.runners import Networks
from skeleton_ar.pipeline.pipeline import Pipeline
from skeleton_ar.steps.plans.document import plan_yaml
from skeleton_ar.steps.plans.follower import Message, PlanFollower
from skeleton_ar.steps.plans.making import plan_of
from skeleton_ar.steps.plans.script import Expected, read_script

_CUTS, _FLAGGED_WITHIN_SECONDS = 12, 10


def flags(script: list[Expected], moments: Iterable[tuple[Stamp, list[Event]]]) -> list[Message]:
    follower, messages, stamp = PlanFollower(script), [], 0
    for stamp, events in moments:
        messages += follower.update(stamp, events, [1])
    return [each for each in messages + follower.finish(stamp) if each["progress"] != "at"]


def recognised(networks: Networks, poses: PoseSequence) -> Iterator[tuple[Stamp, list[Event]]]:
    pipeline = Pipeline(networks)
    for events in pipeline.replay(TrackedRecording.from_poses(poses).replay()):
        yield pipeline.people.stamp, events


def labelled(steps: Iterable[Segment]) -> Iterator[tuple[Stamp, list[Event]]]:
    for step in steps:
        yield (now := to_stamp(step.start)), [Event(0, 1, step.label, now, now, 1, (), now)]


def without(poses: PoseSequence, step: Segment) -> PoseSequence:
    kept = poses[(poses.times < step.start) | (poses.times >= step.end)]
    return replace(kept, stamps=kept.stamps - to_stamp(step.duration) * (kept.times >= step.end))


def main() -> None:
    model, taught, tested = sys.argv[1], *(Dataset.read(Path(each)) for each in sys.argv[2:])
    networks, rng = Networks.open(ModelFolder.open(model)), np.random.default_rng(0)
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).write_bytes(plan_yaml(plan_of(taught)))
        script = read_script(Path(file.name), networks.manifest.labels)
    print(f"{sum(each.required for each in script)} of the plan's {len(script)} steps are required")
    found = []
    for example in tested.examples:
        poses = read_skeleton_file(example.recording.path)
        raised, due = (
            {(each["progress"], each["number"]) for each in flags(script, moments)}
            for moments in (recognised(networks, poses), labelled(example.segments))
        )
        print(f"Intact: {len(raised)} flags; {len(raised - due)} don't follow from its labels")
        for step in (example.segments[n] for n in rng.choice(len(example.segments), _CUTS, False)):
            cut = without(poses, step)
            cut = cut[cut.stamps < (step.start + _FLAGGED_WITHIN_SECONDS) * SECOND]
            late = [
                each
                for each in flags(script, recognised(networks, cut))
                if each["stamp"] > step.start
            ]
            found.append(any((m["progress"], m["step"]) == ("skipped", step.label) for m in late))
    print(f"{sum(found)} of {len(found)} omissions are flagged")


if __name__ == "__main__":
    main()
