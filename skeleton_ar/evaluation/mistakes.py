"""Sets each true action against what was found in its place."""

from dataclasses import dataclass

from skeleton_ar.core.segment import BACKGROUND, Segment
from skeleton_ar.evaluation.metrics import pair_up, scored
from skeleton_ar.evaluation.outcome import Outcome, announced_label
from skeleton_ar.evaluation.scoring import EVENT_IOU


@dataclass(frozen=True)
class Verdict:
    true: str
    found: str
    span: Segment

    @property
    def is_mistake(self) -> bool:
        return self.true != self.found

    def __str__(self) -> str:
        if self.found == BACKGROUND:
            return f"Missed {self.true}"
        if self.true == BACKGROUND:
            return f"False {self.found}"
        return f"{self.true} taken for {self.found}"


def verdicts(outcome: Outcome) -> list[Verdict]:
    """One for a clip. Otherwise one for each true action, and for each event that is left over."""
    if label := outcome.example.label:
        whole = Segment(label, 0, float(outcome.times[-1]))
        strongest = announced_label(outcome.events)
        span = next((each for each in outcome.found if each.label == strongest), whole)
        return [Verdict(label, strongest, span)]
    truth, found = scored(outcome.truth, outcome.found)
    pairs = pair_up(truth, found, EVENT_IOU)
    spare = [each for each in found if each not in pairs.values()]
    results = []
    for true in truth:
        said = pairs.get(true)
        if not said and (others := [each for each in spare if each.iou(true) >= EVENT_IOU]):
            spare.remove(said := max(others, key=true.iou))
        results.append(Verdict(true.label, said.label if said else BACKGROUND, said or true))
    results += [Verdict(BACKGROUND, each.label, each) for each in spare]
    return sorted(results, key=lambda verdict: verdict.span.start)
