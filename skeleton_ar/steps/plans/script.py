"""A saved plan, as the steps that somebody is expected to do one after the other."""

from pathlib import Path
from typing import Annotated, Any, NamedTuple

import yaml

from skeleton_ar.core.errors import InputError, about
from skeleton_ar.core.schema import Within, typed
from skeleton_ar.pipeline.announcing import spelt
from skeleton_ar.system.paths import require_file

_MAX_BYTES, _MAX_STEPS = 10_000_000, 2000
_REQUIRED_SHARE = 0.8
_USUAL_PAUSE_SECONDS = 5.0  # for a plan that doesn't say
_PATIENCE, _GRACE_SECONDS = 1.5, 2.0
_Duration = Annotated[float, Within(0, 86_400)]
_Count = Annotated[int, Within(1, _MAX_STEPS)]


class Expected(NamedTuple):
    labels: tuple[str, ...]  # the usual one, and its alternatives
    required: bool  # whether nearly every demonstration had it
    allowed_seconds: float  # from its start to the next step's


def read_script(path: Path, known: tuple[str, ...]) -> list[Expected]:
    """`known` are the model's actions, which it must keep to."""
    require_file(path)
    with about(path):
        if path.stat().st_size > _MAX_BYTES:
            raise InputError(f"a plan may have {_MAX_BYTES // 10**6} MB")
        try:
            document = yaml.safe_load(path.read_bytes())
        except (yaml.YAMLError, RecursionError) as error:
            raise InputError(f"is no YAML: {' '.join(str(error).split())}") from None
        if not isinstance(document, dict) or not (fields := _lowered(document)).get("steps"):
            raise InputError("has no steps. Make a plan with export --to plan")
        script, count = (
            list[Expected](),
            typed(int, fields.get("demonstrations", 1), "demonstrations"),
        )
        for entry in typed(tuple[Any, ...], fields["steps"], "steps"):
            script += _expected(_lowered(entry), count, known)
            if len(script) > _MAX_STEPS:
                raise InputError(f"a plan may have {_MAX_STEPS} steps")
        return script


def _lowered(fields: Any) -> dict[str, Any]:
    """A step may be just its name."""
    if not isinstance(fields, dict):
        return {"step": fields}
    return {str(name).strip().lower(): each for name, each in fields.items()}


def _expected(entry: dict[str, Any], demonstrations: int, known: tuple[str, ...]) -> list[Expected]:
    alternatives = typed(dict[str, int], entry.get("alternatives", {}), "alternatives")
    seen_in = typed(int, entry.get("seen_in", demonstrations), "seen_in") + sum(
        alternatives.values()
    )
    others = [label for each in alternatives for label in _parts(each, known)]
    body = []
    for step in map(_lowered, typed(tuple[Any, ...], entry.get("loop", [entry]), "loop")):
        if type(step.get("step")) not in (str, int):
            raise InputError(f"each step needs a name, unlike {step.get('step')!r}; quote it")
        longest = typed(_Duration, step.get("longest", step.get("seconds", 86_400)), "longest")
        pause = typed(_Duration, step.get("longest_pause", _USUAL_PAUSE_SECONDS), "longest_pause")
        allowed = _PATIENCE * (longest + pause) + _GRACE_SECONDS
        labels = tuple(spelt([str(step["step"]), *others], known))
        body.append(Expected(labels, seen_in >= _REQUIRED_SHARE * demonstrations, allowed))
    return body * typed(_Count, entry.get("repeats", 1), "repeats")


def _parts(alternative: str, known: tuple[str, ...]) -> list[str]:
    return [alternative] if alternative in known else alternative.split(" + ")
