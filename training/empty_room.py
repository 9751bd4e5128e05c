"""The control for puzzles: each take's crops, cut from beside the person instead.

They have the same edges, compression and crop movement, and nothing else to go by but the room.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np

from skeleton_ar.datasets.cache import ExtractionCache
from skeleton_ar.datasets.dataset import Dataset
from skeleton_ar.datasets.take import Take
from skeleton_ar.features.crops import CropFramer, CropSpec, cut_crop, cut_mask
from skeleton_ar.perception.settings import PoseSettings


def empty_room_takes(table: Path) -> list[Take]:
    spec, takes = CropSpec(), []
    cache = ExtractionCache(PoseSettings("blazepose"), spec)
    for example, tracked in Dataset.read(table).tracked(cache, "Cutting the control"):
        if not (take := Take.of(tracked, example.subject)):
            continue
        images = {frame.stamp: frame.image for frame in example.recording.frames()}
        middle = images[0].shape[1] / 2
        aside = np.sign(middle - take.poses.keypoints[..., 0].mean())
        framer, crops = CropFramer(spec), []
        for person, _ in take.replay():
            (framing,) = framer.framings(person)
            beside = framing._replace(x=framing.x + aside * framing.height)
            crop = cut_crop(images[person.stamp], beside, spec)
            crops.append(np.dstack([crop, cut_mask(None, framing, spec)]))
        takes.append(replace(take, crops=np.stack(crops)))
    return takes
