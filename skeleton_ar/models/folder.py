"""A model on disk: a JSON manifest, each part's arrays, and the graphs that run them."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from skeleton_ar.core.errors import InputError, about
from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.core.thresholds import Thresholds
from skeleton_ar.models.manifest import PARTS, Manifest
from skeleton_ar.models.matching.examples import Examples
from skeleton_ar.perception.settings import PoseSettings
from skeleton_ar.system.cache import cache_folder, file_digest
from skeleton_ar.system.safe_writing import save_bytes

SHIPPED_MODEL = Path(__file__).parent / "gestures"
SHIPPED_NAME = "shipped"
CURVES = "curves"  # the subfolder that training writes for TensorBoard
MANIFEST = "manifest.json"
# Raise this when a change to the networks makes compiled ones stale.
_COMPILER_VERSION = 3
_GRAPHS = ("selector.onnx", "action.onnx")
_LACKING = {
    "selector": "can only segment, since nobody was seen in what it was trained on",
    "segmenter": "has no segmenter. Train a model on a timed table, or use segment --discover",
}


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    manifest: Manifest
    digests: Mapping[str, str]  # of each part's arrays, and of the graphs that it comes with

    @classmethod
    def open(cls, name: Path | str = "", *, needs: str | None = "selector") -> ModelFolder:
        """Without a name, the shipped one. `needs` is the part that is to run, if any."""
        path = SHIPPED_MODEL if not name or str(name) == SHIPPED_NAME else Path(name).expanduser()
        if not (path / MANIFEST).is_file():
            raise InputError(f"{path}: is not a model folder, since it has no {MANIFEST}")
        try:
            stored = json.loads((path / MANIFEST).read_bytes())
            manifest = Manifest.from_dict(stored)
            digests = {part: str(stored["sha256"][part]) for part in manifest.parts}
            digests |= {
                name: str(stored["sha256"][name]) for name in _GRAPHS if name in stored["sha256"]
            }
        except KeyError as error:
            raise InputError(f"{path}: {MANIFEST} lacks the field {error}") from error
        except (InputError, ValueError, TypeError, RecursionError) as error:
            raise InputError(f"{path}: {MANIFEST} can't be used: {error}") from error
        if needs and manifest.task == "puzzles":
            raise InputError(f"{path}: is pretrained only; teach it actions with train --init")
        if needs and needs not in (*manifest.parts, manifest.taught and "selector"):
            raise InputError(f"{path}: {_LACKING[needs]}")
        folder = cls(path, manifest, digests)
        for part, digest in digests.items():
            weights = folder.weights(part)
            if not weights.is_file() or file_digest(weights) != digest:
                raise InputError(f"{weights}: is missing, cut off, or from another model")
        return folder

    @classmethod
    def open_for_camera(cls, name: Path | str = "") -> ModelFolder:
        folder = cls.open(name)
        with about("a camera"):
            folder.manifest.require_input(COCO)
        return folder

    @cached_property
    def hash(self) -> int:
        """32 bits that tell one model's weights from another's."""
        combined = hashlib.sha256("".join(self.digests.values()).encode()).digest()
        return int.from_bytes(combined[:4], "big")

    @property
    def pose_backend(self) -> str:
        """The one that it should get. Only the shipped model is made to work with any."""
        shipped = json.loads((SHIPPED_MODEL / MANIFEST).read_bytes())["sha256"]
        return (
            "auto"
            if self.digests.get("selector") == shipped["selector"]
            else self.manifest.pose_backend
        )

    def suited(self, pose: PoseSettings) -> PoseSettings:
        """Resolved, so as to give what this model takes."""
        return replace(pose, hands=self.manifest.layout.has_hands).resolved(self.pose_backend)

    def weights(self, part: str) -> Path:
        staged = _staged(self.path, part, self.digests[part])
        return staged if staged.exists() else self.path / _file_name(part)

    def graph(self, part: str) -> Path:
        """For ONNX Runtime. Models before format 5 come without, so the cache keeps theirs."""
        if f"{part}.onnx" in self.digests:
            return self.weights(f"{part}.onnx")
        shape = replace(self.manifest, thresholds=Thresholds(), training={})
        key = hashlib.sha256(repr((_COMPILER_VERSION, shape)).encode())
        return cache_folder("compiled") / f"{part}-{key.hexdigest()[:32]}.onnx"

    def examples(self) -> Examples | None:
        stored = self.manifest.has_examples
        return Examples.read(self.weights("examples"), self.manifest.layout) if stored else None


def prepare_model_output(
    path: Path, task: str = "actions", may_lose: Callable[[ModelFolder], bool] = lambda _: False
) -> None:
    """Make sure, before any long work, that a model can go there and replace only its like.

    Taught actions may have no recordings to be made again from, so `may_lose` must allow it.
    """
    if str(path) == SHIPPED_NAME:
        raise InputError(f"{SHIPPED_NAME!r} names the shipped model; choose a folder of your own")
    if any(entry.name != CURVES for entry in path.glob("[!.]*")):
        try:
            manifest = (present := ModelFolder.open(path, needs=None)).manifest
            if manifest.task != task and "puzzles" in (manifest.task, task):
                raise InputError(f"{path}: holds a model of {manifest.task}")
            if manifest.taught and not may_lose(present):
                raise InputError(f"{path}: would forget {', '.join(manifest.taught)}")
        except InputError as error:
            raise InputError(f"{error}; choose a new or empty folder for the model") from error
    path.mkdir(parents=True, exist_ok=True)


def write_model(path: Path, manifest: Manifest, parts: Mapping[str, bytes]) -> None:
    """Wherever this is cut short, the folder opens: as the old model, or as the new.

    Replacing the manifest is the switch. Until they are in place, its weights have hidden copies.
    """
    digests = {part: hashlib.sha256(weights).hexdigest() for part, weights in parts.items()}
    text = json.dumps(manifest.to_dict() | {"sha256": digests}, indent=2) + "\n"
    staged = {part: _staged(path, part, digest) for part, digest in digests.items()}
    files = {staged[part]: parts[part] for part in parts} | {path / MANIFEST: text.encode()}
    path.mkdir(parents=True, exist_ok=True)
    for file, content in files.items():
        save_bytes(file, content)
    for part in (*PARTS, *_GRAPHS):
        if part in staged:
            save_bytes(path / _file_name(part), parts[part])
        else:
            (path / _file_name(part)).unlink(missing_ok=True)
        for abandoned in path.glob(f".{part}-*.safetensors"):
            abandoned.unlink()


def _file_name(part: str) -> str:
    return part if part in _GRAPHS else f"{part}.safetensors"


def _staged(folder: Path, part: str, digest: str) -> Path:
    return folder / f".{part}-{digest[:16]}.safetensors"
