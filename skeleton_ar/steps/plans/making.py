"""From a label table to its plan and the plan's geometry."""

import logging
from collections import Counter

from tqdm import tqdm

from skeleton_ar.core.errors import InputError, about
from skeleton_ar.datasets.dataset import Dataset
from skeleton_ar.datasets.hand_tracks import PIXELS, HandTracks
from skeleton_ar.perception.settings import PoseSettings
from skeleton_ar.steps.exports import by_name, steps_of
from skeleton_ar.steps.plans.geometry import Geometry
from skeleton_ar.steps.plans.plan import Plan

_log = logging.getLogger(__name__)


def plan_of(dataset: Dataset) -> Plan:
    return Plan.from_demonstrations({n: steps_of(each) for n, each in by_name(dataset).items()})


def geometry_of(plan: Plan, dataset: Dataset, pose: PoseSettings) -> Geometry | None:
    """From the recordings that show the hands. A warning names each of the others."""
    tracks = {}
    for name, example in tqdm(
        by_name(dataset).items(), "Following the hands", delay=2, disable=None
    ):
        try:
            with about(name):
                tracks[name] = HandTracks.of(example.recording, example.track, pose)
        except InputError as error:
            _log.warning("No paths come from %s", error)
    if len(kinds := Counter((each.unit, each.wrists.shape[2]) for each in tracks.values())) > 1:
        units = " and ".join(f"{unit} in {dimensions}D" for unit, dimensions in kinds)
        raise InputError(f"the recordings' places can't be averaged, since they are {units}")
    if not tracks or not any((geometry := Geometry.of(plan, tracks)).steps.values()):
        return None
    if geometry.unit == PIXELS:
        _log.info("The paths are in pixels. For metres, give --fov or --calibration, or use depth")
    return geometry
