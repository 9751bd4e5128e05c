"""The 17 COCO joints. Left and right are the person's own."""

_PAIRED = ("eye", "ear", "shoulder", "elbow", "wrist", "hip", "knee", "ankle")
COCO_JOINTS = ("nose", *(f"{side}_{part}" for part in _PAIRED for side in ("left", "right")))

NOSE = 0
EYES, EARS, SHOULDERS, ELBOWS, WRISTS, HIPS, KNEES, ANKLES = ([n, n + 1] for n in range(1, 17, 2))

# A joint that scores less is a guess: it is hidden, or out of the picture.
MIN_JOINT_SCORE = 0.2

BONES = (
    SHOULDERS,
    HIPS,
    *zip(SHOULDERS, ELBOWS, strict=True),
    *zip(ELBOWS, WRISTS, strict=True),
    *zip(SHOULDERS, HIPS, strict=True),
    *zip(HIPS, KNEES, strict=True),
    *zip(KNEES, ANKLES, strict=True),
)

MIRRORED = [NOSE, *(joint for left in range(1, 17, 2) for joint in (left + 1, left))]
