"""Brings the manifests that earlier releases stored up to date."""

from dataclasses import asdict
from typing import Any

from skeleton_ar.core.joints import MIN_JOINT_SCORE
from skeleton_ar.core.layout import CAMERA_LAYOUT
from skeleton_ar.data.features import POSE_FEATURES


def migrated(stored: dict[str, Any]) -> dict[str, Any]:
    for version, migrate in enumerate((_from_version_1, _from_version_2), 1):
        if stored["format_version"] == version:
            stored = migrate(stored) | {"format_version": version + 1}
    return stored


def _from_version_1(stored: dict[str, Any]) -> dict[str, Any]:
    """Version 1 knew one kind of each network, so it didn't name these settings."""
    action = {"frozen_stages": 0, "readout": "linear", **stored["action"]}
    selector = {"min_score": MIN_JOINT_SCORE, "standardise": False, **stored["selector"]}
    thresholds = {"late_seconds": 0.0, **stored["thresholds"]}
    changed = {"selector": selector, "action": action, "thresholds": thresholds}
    added = {"task": "actions", "layout": asdict(CAMERA_LAYOUT), "segmenter": None}
    return stored | changed | added


def _from_version_2(stored: dict[str, Any]) -> dict[str, Any]:
    """Until then, every selector took the same features."""
    return stored | {"selector": {**stored["selector"], "features": POSE_FEATURES}}
