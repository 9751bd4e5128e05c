"""Reading the messages of ROS 1 and ROS 2 bags, without ROS."""

import shutil
import sys
import tempfile
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_typestore

from skeleton_ar.core.errors import InputError
from skeleton_ar.core.stamps import Stamp
from skeleton_ar.io.bag_paths import bag_parts

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"

typestore = cache(get_typestore)


class Bag:
    """Read part by part and with the standard types, so that no metadata.yaml is needed."""

    def __init__(self, path: Path) -> None:
        if not path.exists():
            raise InputError("no such file")
        self._parts = bag_parts(path)
        self._ros1 = self._parts[0].suffix.lower() == ".bag"

    def topics(self, *kinds: str) -> list[str]:
        """Those with messages of these types, such as sensor_msgs/msg/Image."""
        found = set()
        for part in self._parts:
            with self._opened(part) as reader:
                found |= {c.topic for c in reader.connections if c.msgtype in kinds and c.msgcount}
        return sorted(found)

    def messages(self, topics: Collection[str]) -> Iterator[tuple[str, Stamp, Any]]:
        """Each one's topic, time of arrival, and content."""
        for part in self._parts:
            with self._opened(part) as reader:
                wanted = [each for each in reader.connections if each.topic in topics]
                for connection, arrival, raw in reader.messages(wanted) if wanted else ():
                    yield connection.topic, arrival, self._parsed(raw, connection.msgtype)

    def _parsed(self, raw: bytes, kind: str) -> Any:
        if self._ros1:
            return typestore(Stores.ROS1_NOETIC).deserialize_ros1(raw, kind)
        whole = zstd.decompress(raw) if raw[:4] == _ZSTD_MAGIC else raw
        return typestore(Stores.ROS2_HUMBLE).deserialize_cdr(whole, kind)

    @contextmanager
    def _opened(self, part: Path) -> Iterator[Any]:
        try:
            with ExitStack() as stack:
                # Under a plain name, since rosbags puts it into a URI as it is.
                suffix = Path(part.name.lower().removesuffix(".zstd")).suffix
                readable = Path(stack.enter_context(tempfile.TemporaryDirectory()), f"part{suffix}")
                if part.suffix.lower() != ".zstd":
                    readable.symlink_to(part.resolve())
                else:
                    with zstd.open(part) as packed, readable.open("wb") as unpacked:
                        shutil.copyfileobj(packed, unpacked)
                yield stack.enter_context((rosbag1 if self._ros1 else rosbag2).Reader(readable))
        except OSError:
            raise
        except Exception as error:  # damage shows as whatever error a parser meets first
            mend = "rosbag reindex" if self._ros1 else "mcap recover or sqlite3 .recover"
            raise InputError(
                f"{part.name} is cut off, damaged or no bag ({error}); {mend} may mend it"
            ) from None
