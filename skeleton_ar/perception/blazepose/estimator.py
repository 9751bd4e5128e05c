"""BlazePose (Bazarevsky and others, 2020) for several people, on LiteRT."""

import sys
from pathlib import Path

from skeleton_ar.core.arrays import Floats, Pixels
from skeleton_ar.core.frame import Frame
from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.core.time.stamps import Stamp, seconds_apart
from skeleton_ar.perception.blazepose.confirmation import BodyConfirmer
from skeleton_ar.perception.blazepose.detector import BlazePoseDetector
from skeleton_ar.perception.blazepose.glimpse import Glimpse
from skeleton_ar.perception.blazepose.landmarker import BodyLandmarker, Fit
from skeleton_ar.perception.blazepose.overlap import is_at, is_phantom_of, is_same
from skeleton_ar.perception.blazepose.proposals import RoomWatch, beside
from skeleton_ar.perception.blazepose.region import UPRIGHT, Region
from skeleton_ar.perception.blazepose.scout import Scout
from skeleton_ar.perception.blazepose.weights import DETECTOR, LANDMARKER, mediapipe_weights
from skeleton_ar.perception.estimator import Pose

_SEARCH_SECONDS = 0.39
_EMPTY_SEARCH_SECONDS = 0.26
_THOROUGH_SEARCHES, _QUIET_SEARCH_SECONDS = 6, 2.0
_MAX_CONFIRMATIONS = 24  # bounds the first frame's cost


class BlazePose:
    """Follows each person from their last pose, and looks for new people now and then."""

    layout = COCO

    def __init__(
        self,
        weights: Path | None,
        *,
        min_score: float,
        max_people: int,
        silhouettes: bool,
        live: bool,
    ) -> None:
        folder = mediapipe_weights(weights, DETECTOR, LANDMARKER)
        self._detector = BlazePoseDetector(folder / DETECTOR, min_score)
        self._landmarker = BodyLandmarker(
            folder / LANDMARKER, min_score=min_score, silhouettes=silhouettes
        )
        self._confirmer = BodyConfirmer(self._landmarker, min_score)
        self._min_score, self._max_people = min_score, max_people
        # A camera doesn't wait, so a long look at one frame would miss the next second's actions.
        self._places_at_once = 1 if live else sys.maxsize
        self._searched: Stamp = 0
        self.crowded = False
        self.reset()

    def reset(self) -> None:
        self._people: list[Fit] = []
        self._glimpses: dict[int, Glimpse | None] = {}  # by each fit's identity
        self._searched_image: Pixels | None = None
        self._room, self._quiet_searches = RoomWatch(), 0
        self._searches, self._scout = 0, Scout()
        self._unswept: list[Region] | None = None

    def estimate(self, frame: Frame) -> list[Pose]:
        lost = self._follow(frame)
        # The scout's turn is the frame after a search, so that one frame seldom pays for both.
        before, self._searched_image = self._searched_image, None
        if before is not None and (place := self._scout.next_place(before, frame, self._people)):
            self._search_bodies(frame.image, [place], place.up)
        if lost:
            self._searches |= 1  # the whole picture's turn
        if lost or self._search_is_due(frame):
            self._search(frame)
        self._sweep(frame.image)
        return [fit.pose for fit in self._people]

    def _follow(self, frame: Frame) -> bool:
        """Whether anybody was lost."""
        followed, self._people = self._people, []
        glimpses, self._glimpses = self._glimpses, {}
        for last in followed:
            if (glimpse := glimpses.get(id(last))) and glimpse.still_holds(frame):
                self._glimpses[id(last)] = glimpse
                self._admit(last)
                continue
            fit = self._landmarker.fit(frame.image, region := last.next_region)
            others = [other for other in followed if other is not last]
            if any(region.holds(COCO.centre(other.pose.keypoints)) for other in others):
                fit = self._beside_others(frame.image, region, fit, others)
            if fit:
                self._glimpses[id(fit)] = Glimpse.of(frame, fit.pose)
                self._admit(fit)
            else:
                self._scout.note_loss(frame.stamp, region)
        self._glimpses = {id(fit): self._glimpses[id(fit)] for fit in self._people}
        return len(self._people) < len(followed)

    def _beside_others(
        self, image: Pixels, region: Region, fit: Fit | None, others: list[Fit]
    ) -> Fit | None:
        """Where a neighbour distracts the network, look again without them."""
        slid = fit is not None and any(is_same(fit, other) for other in others)
        if fit and not slid and fit.heat >= self._confirmer.least_heat:
            return fit
        narrow = self._landmarker.fit(image, region, narrow=True)
        if narrow and narrow.heat >= (fit.heat if fit and not slid else self._confirmer.least_heat):
            return narrow
        return fit

    def _search_is_due(self, frame: Frame) -> bool:
        """Seldom, once a room that stays the same has been searched all over."""
        pause = _SEARCH_SECONDS if self._people else _EMPTY_SEARCH_SECONDS
        if self._searches and (waited := seconds_apart(self._searched, frame.stamp)) < pause:
            return False
        if self._room.has_changed(frame.image, [fit.pose for fit in self._people]):
            self._quiet_searches = 0
        elif self._quiet_searches >= _THOROUGH_SEARCHES and waited < _QUIET_SEARCH_SECONDS:
            return False
        self._quiet_searches += 1
        return True

    def _search(self, frame: Frame) -> None:
        image, self.crowded = frame.image, False
        unclear = self._search_faces(image)
        if not self._searches:
            self._unswept = unclear + self._scout.everywhere(image)
        self._searched, self._searched_image = frame.stamp, image.copy()
        self._searches += 1

    def _sweep(self, image: Pixels) -> None:
        """Look once all over for those who were there from the start, and then beside them."""
        if self._unswept is None:
            return
        count = len(self._people)
        self._search_bodies(image, self._unswept[: self._places_at_once], UPRIGHT)
        self._unswept = self._unswept[self._places_at_once :] or None
        if self._unswept is None or len(self._people) > count:
            sides = [place for fit in self._people for place in beside(fit.next_region)]
            self._search_bodies(image, sides, UPRIGHT, narrow=True)

    def _search_faces(self, image: Pixels) -> list[Region]:
        """Returns the bodies of faces that are too faint to go by."""
        faint = []
        for detection in self._detector.detect(image, self._searches):
            if any(is_at(detection.face, "nose", fit) for fit in self._people):
                continue
            if detection.score < self._min_score:
                faint.append(detection.body)
            elif len(self._people) >= self._max_people:
                self.crowded = True
            # The detector's region is rough; a second look from the first pose settles it.
            elif rough := self._landmarker.fit(image, detection.body):
                fit = self._landmarker.fit(image, rough.next_region)
                if fit and self._confirmer.has_a_face(fit):
                    self._admit(fit)
                elif fit:
                    self._confirm(image, fit, UPRIGHT)
            else:
                faint.append(detection.body)
        return [body for body in faint if body.is_aligned_with(UPRIGHT)]

    def _search_bodies(
        self, image: Pixels, places: list[Region], up: Floats, *, narrow: bool = False
    ) -> None:
        if len(self._people) >= self._max_people:
            return
        glances = filter(
            None, (self._landmarker.glance(image, place, narrow=narrow) for place in places)
        )
        new = [fit for fit in glances if not any(is_same(fit, each) for each in self._people)]
        for rough in sorted(new, key=lambda fit: -fit.heat)[:_MAX_CONFIRMATIONS]:
            self._confirm(image, rough, up)

    def _confirm(self, image: Pixels, rough: Fit, up: Floats) -> None:
        if fit := self._confirmer.confirm(image, rough, up, self._people):
            if len(self._people) < self._max_people:
                self._admit(fit)
            else:
                self.crowded = True

    def _admit(self, fit: Fit) -> None:
        """Keep a pose, unless it is, or is part of, somebody who is already followed."""
        real = [other for other in self._people if not is_phantom_of(other, fit)]
        if not any(is_same(fit, other) or is_phantom_of(fit, other) for other in real):
            self._people = [*real, fit]
