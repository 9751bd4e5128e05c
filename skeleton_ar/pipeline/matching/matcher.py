"""Encodes each person's ticks, and has the examples revise the selector's logits."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from skeleton_ar.core.arrays import Floats
from skeleton_ar.core.poses import LOST_SECONDS, PoseSequence
from skeleton_ar.core.time.stamps import Stamp, to_stamp
from skeleton_ar.features.motion import TICK_SECONDS
from skeleton_ar.models.manifest import Manifest
from skeleton_ar.models.matching.encoder import MEMORY_TICKS
from skeleton_ar.models.matching.examples import Examples
from skeleton_ar.pipeline.fusion import with_taught
from skeleton_ar.pipeline.matching.spotter import Spotter
from skeleton_ar.pipeline.matching.vetter import Vetter

HISTORY_SECONDS = MEMORY_TICKS * TICK_SECONDS + LOST_SECONDS

_TICK = to_stamp(TICK_SECONDS)
_MAX_CATCH_UP = round(LOST_SECONDS / TICK_SECONDS)


@dataclass
class _Person:
    stamp: Stamp  # of the newest tick
    vetter: Vetter | None
    spotter: Spotter | None


class Matcher:
    """Keeps its own ticks, so that neither the frame rate nor a skipped call matters."""

    def __init__(self, manifest: Manifest, examples: Examples) -> None:
        self._manifest, self._encoder = manifest, examples.encoder
        self._trained, self._taught = map(
            examples.catalogue, (manifest.trained[1:], manifest.taught)
        )
        self._people: dict[int, _Person] = {}

    def revise(
        self, histories: Mapping[int, PoseSequence], logits: Floats
    ) -> list[tuple[Floats, float]]:
        """Each person's logits, with the taught actions', and how long one of those has gone on."""
        now = max(int(poses.stamps[-1]) for poses in histories.values())
        self._people = {
            track: person
            for track, person in self._people.items()
            if -1 <= (now - person.stamp) // _TICK <= _MAX_CATCH_UP
        }
        rows = zip(histories.items(), logits, strict=True)
        return [self._revised(self._caught_up(*history), row) for history, row in rows]

    def _caught_up(self, track: int, poses: PoseSequence) -> _Person:
        now = int(poses.stamps[-1])
        if track not in self._people:
            vetter = Vetter(self._trained) if self._trained else None
            self._people[track] = _Person(
                now - _TICK, vetter, Spotter(self._taught) if self._taught else None
            )
        person = self._people[track]
        if (due := round((now - person.stamp) / _TICK)) > 0:
            person.stamp += due * _TICK
            ticks = poses.at(np.arange(1 - MEMORY_TICKS - due, 1) * TICK_SECONDS, person.stamp)
            motion = self._encoder(ticks.in_layout(self._manifest.layout))[-due:]
            for follower in (person.vetter, person.spotter):
                if follower:
                    follower.follow(motion)
        return person

    def _revised(self, person: _Person, logits: Floats) -> tuple[Floats, float]:
        if person.vetter:
            logits = person.vetter.vetted(logits, self._manifest.thresholds.match_weight)
        if not person.spotter:
            return logits, 0.0
        odds, lead_seconds = person.spotter.verdict()
        return with_taught(logits, np.log(odds)), lead_seconds
