"""Brings the manifests that earlier releases stored up to date."""

from dataclasses import asdict
from typing import Any

from skeleton_ar.core.errors import InputError
from skeleton_ar.core.joints import MIN_JOINT_SCORE
from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.core.schema import typed
from skeleton_ar.features.skeleton import POSE_FEATURES

FORMAT_VERSION = 5


def migrated(stored: dict[str, Any]) -> dict[str, Any]:
    version = typed(int, stored["format_version"], "format_version")
    if not 1 <= version <= FORMAT_VERSION:
        raise InputError(
            f"its format is version {version}, and this release reads "
            f"up to version {FORMAT_VERSION}; upgrade skeleton_ar"
        )
    steps = _from_version_1, _from_version_2, _from_version_3, _from_version_4
    for migrate in steps[version - 1 :]:
        stored = migrate(stored)
    return stored


def _from_version_1(stored: dict[str, Any]) -> dict[str, Any]:
    """Version 1 knew one kind of each network, so it didn't name these settings."""
    action = {"frozen_stages": 0, "readout": "linear", **stored["action"]}
    selector = {"min_score": MIN_JOINT_SCORE, "standardise": False, **stored["selector"]}
    thresholds = {"late_seconds": 0.0, **stored["thresholds"]}
    changed = {"selector": selector, "action": action, "thresholds": thresholds}
    added = {"task": "actions", "layout": {"names": COCO.names}, "segmenter": None}
    return stored | changed | added


def _from_version_2(stored: dict[str, Any]) -> dict[str, Any]:
    """Until then, every selector took the same features."""
    return stored | {"selector": {**stored["selector"], "features": POSE_FEATURES}}


def _from_version_3(stored: dict[str, Any]) -> dict[str, Any]:
    """A layout was only its names, and any but COCO's was mere points."""
    layout, window, action = (typed(dict, stored[n], n) for n in ("layout", "window", "action"))
    if typed(tuple[str, ...], layout["names"], "layout.names") == COCO.names:
        layout = asdict(COCO) | layout
    window = {{"steps": "ticks"}.get(key, key): value for key, value in window.items()}
    action = {{"clip_frames": "piece_frames"}.get(key, key): v for key, v in action.items()}
    return stored | {"layout": layout, "window": window, "action": action}


def _from_version_4(stored: dict[str, Any]) -> dict[str, Any]:
    """Networks knew every label."""
    return stored | {"taught": [], "has_examples": False}
