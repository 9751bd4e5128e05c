"""A plan as the skeleton of a behaviour tree, for BehaviorTree.CPP 4 and Groot2."""

import re
from xml.etree.ElementTree import Element, SubElement

from skeleton_ar.core.arrays import Floats
from skeleton_ar.io.xml_file import xml_bytes
from skeleton_ar.steps.plans.geometry import Geometry, HandPath
from skeleton_ar.steps.plans.plan import Body, Plan

_PORTS = {
    "hand": "left or right; the busier one, if both act",
    "unit": "Of the places",
    "seconds": "How long the step usually takes",
    "start": "Where the wrist begins, as x;y;z",
    "goal": "Where it ends",
    "path": "Its way, as places with | between them",
    "other_path": "The other hand's, if both act",
    "closes": "The second at which the hand closes, if it does",
    "opens": "The second at which it opens, if it does",
}


def plan_tree(plan: Plan, geometry: Geometry | None = None) -> bytes:
    """Each step is an action, which the user is to write. With geometry, it has ports."""
    bodies = (body for entry in plan.entries for body in (entry.body, *entry.alternatives))
    ids = _action_ids([label for body in bodies for label in body])
    root = Element("root", BTCPP_format="4", main_tree_to_execute="Task")
    task = SubElement(SubElement(root, "BehaviorTree", ID="Task"), "Sequence")

    def add(parent: Element, body: Body, place: int | None = None) -> None:
        parent = SubElement(parent, "Sequence") if len(body) > 1 else parent
        for index, label in enumerate(body):
            action = SubElement(parent, "Action", ID=ids[label], name=label)
            if geometry and place is not None and (hands := geometry.steps[place, index]):
                action.attrib |= {"unit": geometry.unit} | _port_values(hands)

    for place, entry in enumerate(plan.entries):
        usual = choice = SubElement(task, "Fallback") if entry.alternatives else task
        if entry.repeats > 1:
            usual = SubElement(choice, "Repeat", num_cycles=str(entry.repeats))
        add(usual, entry.body, place)
        for body, _ in entry.alternatives.most_common():
            add(choice, body)
    models = SubElement(root, "TreeNodesModel")
    for name in ids.values():
        model = SubElement(models, "Action", ID=name, editable="true")
        for port, meaning in _PORTS.items() if geometry else ():
            SubElement(model, "input_port", name=port).text = meaning
    return xml_bytes(root)


def _port_values(hands: dict[str, HandPath]) -> dict[str, str]:
    (side, path), *others = hands.items()
    times = {"seconds": path.seconds[-1], "closes": path.closes, "opens": path.opens}
    places = {"start": path.points[:1], "goal": path.points[-1:], "path": path.points}
    places |= {"other_path": others[0][1].points} if others else {}
    values = {name: f"{each:.2f}" for name, each in times.items() if each is not None}
    return {"hand": side} | values | {name: _places(each) for name, each in places.items()}


def _places(points: Floats) -> str:
    return "|".join(";".join(f"{each:.3f}" for each in point) for point in points)


def _action_ids(labels: list[str]) -> dict[str, str]:
    """Distinct and plain. The prefix keeps them clear of the library's own, such as Sleep."""
    ids: dict[str, str] = {}
    for label in dict.fromkeys(labels):
        name = "Do" + "".join(word.capitalize() for word in re.findall(r"[^\W_]+", label))
        ids[label] = f"{name}_{len(ids) + 1}" if name in ids.values() else name
    return ids
