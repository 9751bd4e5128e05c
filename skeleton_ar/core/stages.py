"""The stages of the live chain, in order. Each is also a node's name."""

STAGES = ("camera", "keypoints", "keyframe_selector", "action")
