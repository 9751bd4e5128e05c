"""One pass over a recording's frames, for all that is ever wanted of them."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from skeleton_ar.core.frame import Frame
from skeleton_ar.core.poses import PoseSequence, Skeletons
from skeleton_ar.core.time.stamps import SECOND
from skeleton_ar.datasets.demonstration import Demonstration, tick_at
from skeleton_ar.datasets.tracked_recording import TrackedRecording
from skeleton_ar.features.appearance import Appearance
from skeleton_ar.features.crops import CropFramer, CropSpec, cut_crop, cut_mask
from skeleton_ar.perception.estimator import PoseEstimator
from skeleton_ar.perception.people_finder import LEAST_POSE_SECONDS, PeopleFinder

_FIRM_SCORE = 0.85


def extract(
    frames: Iterable[Frame], estimator: PoseEstimator, crop: CropSpec | None
) -> tuple[TrackedRecording, Demonstration]:
    finder, appearance = PeopleFinder(estimator), Appearance()
    framer = CropFramer(crop or CropSpec())
    stamps, tracks, crops = [], defaultdict(list), defaultdict(list)
    performer, looks, ticks = list[PoseSequence](), [], [-1]
    for frame in frames:
        if (people := finder.find(frame)) is not None:
            stamps.append(frame.stamp)
        elif frame.stamp - stamps[-1] < LEAST_POSE_SECONDS * SECOND:
            continue
        else:  # the finder doubts the first frame after a gap, but its time and looks count
            people = Skeletons.empty(frame.stamp, estimator.layout)
        for row, framing in enumerate(framer.framings(people)):
            tracks[track := int(people.tracks[row])].append(_pose(people, row))
            if crop:
                mask = cut_mask(finder.poses[row].silhouette, framing, crop)
                crops[track].append(np.dstack([cut_crop(frame.image, framing, crop), mask]))
        if (tick := tick_at(frame.stamp)) > ticks[-1]:
            ticks.append(tick)
            performer.append(pose := _performer(people, performer[-1:]))
            looks.append(appearance.describe(frame.image, pose))
    tracked = TrackedRecording(
        np.array(stamps),
        {track: PoseSequence.joined(poses) for track, poses in tracks.items()},
        {track: np.stack(each) for track, each in crops.items()},
    )
    shown = np.array(ticks[1:]), PoseSequence.joined(performer), np.stack(looks)
    return tracked, Demonstration.from_ticks(*shown)


def _pose(people: Skeletons, row: int) -> PoseSequence:
    arrays = np.array([people.stamp]), people.keypoints[[row]], people.scores[[row]]
    return PoseSequence(*arrays, people.layout)


def _performer(people: Skeletons, last: list[PoseSequence]) -> PoseSequence:
    """The largest person, or else hands alone or, scoring 0, the last pose."""
    layout = people.layout
    # In a view of the hands alone, a pose model imagines bodies, though not firm shoulders.
    if (sure := people.scores[:, layout.find("shoulders")].max(axis=1) >= _FIRM_SCORE).any():
        return _pose(people, int((layout.scale(people.keypoints) * sure).argmax()))
    if (hands := people.scores[:, layout.find("hands")].sum(axis=1)).any():
        alone = _pose(people, int(hands.argmax()))
        alone.scores[:, : len(layout.without_hands.names)] = 0
        return alone
    blank = np.zeros((1, *people.keypoints.shape[1:]), np.float32)
    keypoints = last[0].keypoints if last else blank
    return PoseSequence(np.array([people.stamp]), keypoints, blank[..., 0], layout)
