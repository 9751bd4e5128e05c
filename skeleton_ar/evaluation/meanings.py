"""Each score in plain words, for the report."""

_MEANINGS = {
    "agreement": "How much of the time the two models say the same",
    "forced_accuracy": "Clips whose likeliest action is right, whatever the thresholds",
    "forced_accuracy_skeleton": "The same, from the skeleton alone",
    "forced_accuracy_video": "The same, from the action network alone",
    "edit": "How alike the true and the found order of labels are, whatever their timing",
    "precision": "Events that are right",
    "recall": "True actions that were found",
    "background_fired": "Clips without an action that had an event",
    "false_alarms_per_minute": "Events a minute that nobody meant",
    "delay_seconds": "From a label's start to its announcement, at the median",
    "closing_seconds": "From a label's end to its event's closing, at the median. It is negative "
    "if events close first, as where the labels take in some rest",
}


def meaning(key: str, *, clips: bool) -> str:
    stage = key.removesuffix("_latency_ms").removesuffix("_dropped")
    if key == "accuracy":
        return "Clips whose strongest event is right" if clips else "Frames with the right label"
    if key.startswith("f1@"):
        return (
            "Precision and recall in one (F1). An event is right if it shares "
            f"{key[3:]}% of the time that it and the true action cover together"
        )
    if key.endswith("_latency_ms"):
        return f"From a frame to the {stage} node's result, for all but the slowest twentieth"
    return _MEANINGS.get(key, f"Inputs that the {stage} node was too slow for")
