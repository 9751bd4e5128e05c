"""Where a performer's hands go in a whole recording, and how far they are open."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from skeleton_ar.core.arrays import Floats, length
from skeleton_ar.core.errors import InputError
from skeleton_ar.core.hand import BASE, KNUCKLES, TIPS
from skeleton_ar.core.joints import MIN_JOINT_SCORE
from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.core.poses import PoseSequence
from skeleton_ar.datasets.cache import ExtractionCache
from skeleton_ar.datasets.take import Take
from skeleton_ar.datasets.tracked_recording import TrackedRecording
from skeleton_ar.features.body import BODY, body_of
from skeleton_ar.io.recording import Recording
from skeleton_ar.perception.backends import create_estimator
from skeleton_ar.perception.people_finder import PeopleFinder
from skeleton_ar.perception.settings import PoseSettings

METRES, PIXELS, OWN_UNIT = "metres", "pixels", "as in the skeleton files"
_FRAMES_FOR_INTRINSICS = 30


@dataclass(frozen=True)
class HandTracks:
    """The left, and then the right. What wasn't seen is not a number."""

    times: Floats
    wrists: Floats  # frames × 2 × dimensions
    apertures: Floats  # frames × 2: how far the fingers reach, in palms
    unit: str

    @classmethod
    def of(cls, recording: Recording, track: int | None, pose: PoseSettings) -> HandTracks:
        pose, frames = replace(pose, hands=True), recording.frames() if recording.filmed else ()
        if any(frame.intrinsics for frame in islice(frames, _FRAMES_FOR_INTRINSICS)):
            return cls._in_metres(recording, track, pose)
        poses = _performer(ExtractionCache(pose).tracked(recording), track)
        if not (body := body_of(poses)):
            raise InputError("names no arms, so its hands can't be followed")
        wrists = BODY.find("wrists")
        seen = body.scores[:, wrists, np.newaxis] >= MIN_JOINT_SCORE
        places = np.where(seen, body.keypoints[:, wrists], np.nan)
        return cls(poses.times, places, _apertures(poses), PIXELS if recording.filmed else OWN_UNIT)

    @classmethod
    def _in_metres(cls, recording: Recording, track: int | None, pose: PoseSettings) -> HandTracks:
        finder, tracks, placed = PeopleFinder(create_estimator(pose)), defaultdict(list), {}
        for people in filter(None, map(finder.find, recording.frames())):
            for row, number in enumerate(people.tracks.tolist()):
                joints = np.array([people.stamp]), people.keypoints[[row]], people.scores[[row]]
                tracks[number].append(PoseSequence(*joints, people.layout))
                if placement := people.placements.get(number):
                    placed[people.stamp, people.keypoints[row].tobytes()] = placement.joints
        whole = {number: PoseSequence.joined(each) for number, each in tracks.items()}
        poses = _performer(TrackedRecording(np.zeros(0, int), whole, {}), track)
        nowhere, wrists = np.full((len(COCO.names), 3), np.nan), COCO.find("wrists")
        frames = zip(poses.stamps.tolist(), poses.keypoints, strict=True)
        places = np.array([placed.get((stamp, each.tobytes()), nowhere) for stamp, each in frames])
        seen = poses.scores[:, wrists, np.newaxis] >= MIN_JOINT_SCORE
        return cls(
            poses.times, np.where(seen, places[:, wrists], np.nan), _apertures(poses), METRES
        )


def _performer(tracked: TrackedRecording, track: int | None) -> PoseSequence:
    if not (take := Take.of(tracked, "", track)):
        raise InputError("nobody is seen in it")
    return take.poses


def _apertures(poses: PoseSequence) -> Floats:
    if not poses.layout.has_hands:
        return np.full((len(poses), 2), np.nan)
    hands = np.reshape(poses.layout.find("hands"), (2, -1))
    reaches = length(poses.keypoints[:, hands] - poses.keypoints[:, hands[:, [BASE]]])
    # The index and middle fingers take part in every grasp.
    fingers, palms = reaches[..., TIPS[1:3]].mean(axis=-1), reaches[..., KNUCKLES].max(axis=-1)
    readable = poses.scores[:, hands[:, BASE]] >= MIN_JOINT_SCORE
    return np.where(readable, fingers / (palms + 1e-6), np.nan)
