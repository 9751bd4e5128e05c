"""A plan as YAML."""

from typing import Any

import numpy as np
import yaml

from skeleton_ar.steps.plans.geometry import Geometry, HandPath
from skeleton_ar.steps.plans.plan import Entry, Plan, describe


def plan_yaml(plan: Plan, geometry: Geometry | None = None) -> bytes:
    document = {
        "demonstrations": sum(map(len, plan.variants.values())),
        **({"unit": geometry.unit} if geometry else {}),
        "steps": [_entry_fields(*each, geometry) for each in enumerate(plan.entries)],
        "variants": [
            {"order": list(map(describe, order)), "demonstrations": names}
            for order, names in plan.variants.items()
        ],
        "departures": plan.departures,
    }
    text = yaml.safe_dump(document, sort_keys=False, allow_unicode=True, default_flow_style=None)
    return text.encode()


def _entry_fields(place: int, entry: Entry, geometry: Geometry | None) -> dict[str, Any]:
    steps = []
    for index, label in enumerate(entry.body):
        typical, least, most = (round(seconds, 2) for seconds in entry.seconds(index))
        step = {"step": label, "seconds": typical, "shortest": least, "longest": most}
        step["longest_pause"] = round(max(entry.longest_pause(index), 0), 2)
        if geometry and (hands := geometry.steps[place, index]):
            step["hand"] = "both" if len(hands) > 1 else next(iter(hands))
            step |= {side: _path_fields(path) for side, path in hands.items()}
        steps.append(step)
    fields = steps[0] if len(steps) == 1 else {"loop": steps}
    others = {describe(body): count for body, count in entry.alternatives.most_common()}
    counts = {"repeats": entry.repeats, "seen_in": len(entry.runs)}
    return fields | counts | ({"alternatives": others} if others else {})


def _path_fields(path: HandPath) -> dict[str, Any]:
    def listed(values: Any) -> Any:
        return None if values is None else np.round(np.array(values, float), 3).tolist()

    fields: dict[str, Any] = {"start": path.points[0], "end": path.points[-1]}
    fields |= {"closes": path.closes, "opens": path.opens}
    fields |= {"times": path.seconds, "path": path.points, "spread": path.spreads}
    return {name: listed(each) for name, each in fields.items()}
