"""Which of a bag's topics is the camera."""

from skeleton_ar.core.errors import InputError
from skeleton_ar.io.bags.bag import Bag
from skeleton_ar.io.codecs.cameras import CAMERA_TYPES, TRANSPORT_SUFFIXES, raw_topic
from skeleton_ar.io.codecs.images import is_depth, is_mono16


def image_topic(bag: Bag, wanted: str = "") -> str:
    """The one that is asked for, or else the only camera's."""
    topics = bag.topics(*CAMERA_TYPES)
    if not topics:
        raise InputError("has no images. To score its events, use evaluate --mode recorded")
    if wanted:
        if found := _best_transport(wanted, topics):
            return found
        raise InputError(f"has no images on {wanted}, but on {', '.join(topics)}")
    if len(topics) > 1:
        topics = [topic for topic in topics if _is_a_cameras(bag, topic, topics)] or topics
        # Beside a camera, mono16 is depth or infrared, whatever its name.
        topics = [topic for topic in topics if not is_mono16(bag.first(topic))] or topics
    if len(topics) > 1:
        raise InputError(f"has images on {', '.join(topics)}; choose one with --topic")
    return topics[0]


def _best_transport(base: str, topics: list[str]) -> str | None:
    names = (base.strip("/") + suffix for suffix in ("", *TRANSPORT_SUFFIXES))
    return next((topic for name in names for topic in topics if topic.strip("/") == name), None)


def _is_a_cameras(bag: Bag, topic: str, topics: list[str]) -> bool:
    """Depth, our own drawings and the compressed copies of a topic aren't."""
    base = raw_topic(topic)
    if base.endswith("/image_annotated") or _best_transport(base, topics) not in (topic, None):
        return False
    return not is_depth(bag.first(topic), topic)
