"""What a node leaves, in a file, for the one that the same parent starts in its place."""

import hashlib
import json
import os
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from rclpy.node import Node

from skeleton_ar.ros.transport.timing import steady_timer
from skeleton_ar.system.cache import cache_folder
from skeleton_ar.system.safe_writing import replacing

_KEPT_SECONDS = 60


class Handover:
    def __init__(self, node: Node) -> None:
        whose = os.getppid(), os.environ.get("ROS_DOMAIN_ID"), node.get_fully_qualified_name()
        name = hashlib.sha256(repr(whose).encode()).hexdigest()[:16]
        self._file = cache_folder("handovers") / f"{name}.json"
        _discard_old(self._file.parent)
        self.notes: dict[str, Any] = {}
        with suppress(FileNotFoundError):
            self.notes = json.loads(self._file.read_bytes())
        self._saving = threading.Lock()
        steady_timer(node, _KEPT_SECONDS / 4, self._keep_fresh)

    def note(self, **notes: Any) -> None:
        # A full disk mustn't stop the node.
        with self._saving, suppress(OSError):
            self.notes |= notes
            with replacing(self._file, durable=False) as scratch:
                scratch.write_text(json.dumps(self.notes))

    def withdraw(self) -> None:
        """For a node that ends for good."""
        self._file.unlink(missing_ok=True)

    def _keep_fresh(self) -> None:
        with suppress(OSError):
            os.utime(self._file)


def _discard_old(folder: Path) -> None:
    for file in folder.iterdir():
        with suppress(FileNotFoundError):  # another node may be doing the same
            if time.time() - file.stat().st_mtime > _KEPT_SECONDS:
                file.unlink()
