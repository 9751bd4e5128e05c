"""A model on disk: a JSON manifest, and a safetensors file for each part. Imports no torch."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from skeleton_ar.core.errors import InputError
from skeleton_ar.io.cache import file_digest, replacing
from skeleton_ar.models.manifest import PARTS, Manifest

SHIPPED_MODEL = Path(__file__).parent / "gestures"
CURVES = "curves"  # the subfolder that training writes for TensorBoard
_MANIFEST = "manifest.json"
_LACKING = {
    "selector": "can only segment, since nobody was seen in what it was trained on",
    "segmenter": "has no segmenter. Train a model on a timed table, or use segment --discover",
}


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    manifest: Manifest
    hash: int  # 32 bits that tell one model's weights from another's

    @classmethod
    def open(cls, path: Path = SHIPPED_MODEL, *, needs: str | None = "selector") -> ModelFolder:
        """`needs` is the part that is to run, if any."""
        if not (path / _MANIFEST).is_file():
            raise InputError(f"{path}: is not a model folder, since it has no {_MANIFEST}")
        try:
            stored = json.loads((path / _MANIFEST).read_bytes())
            manifest = Manifest.from_dict(stored)
            digests = {part: str(stored["sha256"][part]) for part in manifest.parts}
        except KeyError as error:
            raise InputError(f"{path}: {_MANIFEST} lacks the field {error}") from error
        except (InputError, ValueError, TypeError) as error:
            raise InputError(f"{path}: {_MANIFEST} can't be used: {error}") from error
        if needs and manifest.task == "puzzles":
            raise InputError(f"{path}: is pretrained only; teach it actions with train --init")
        if needs and needs not in manifest.parts:
            raise InputError(f"{path}: {_LACKING[needs]}")
        combined = hashlib.sha256("".join(digests.values()).encode()).digest()
        folder = cls(path, manifest, int.from_bytes(combined[:4], "big"))
        for part, digest in digests.items():
            weights = folder.weights(part)
            if not weights.is_file() or file_digest(weights) != digest:
                raise InputError(f"{weights}: is missing, cut off, or from another model")
        return folder

    def weights(self, part: str) -> Path:
        return self.path / f"{part}.safetensors"


def prepare_model_output(path: Path, task: str = "actions") -> None:
    """Make sure, before any long work, that a model can go there and replace only its like."""
    if path.is_dir() and any(entry.name != CURVES for entry in path.iterdir()):
        try:
            present = ModelFolder.open(path, needs=None).manifest.task
            if present != task and "puzzles" in (present, task):
                raise InputError(f"{path}: holds a model of {present}")
        except InputError as error:
            raise InputError(f"{error}; choose a new or empty folder for the model") from error
    path.mkdir(parents=True, exist_ok=True)


def write_model(path: Path, manifest: Manifest, parts: Mapping[str, bytes]) -> None:
    """Nothing is replaced until every new file is complete."""
    digests = {part: hashlib.sha256(weights).hexdigest() for part, weights in parts.items()}
    text = json.dumps(manifest.to_dict() | {"sha256": digests}, indent=2) + "\n"
    files = {_MANIFEST: text.encode()} | {f"{part}.safetensors": parts[part] for part in parts}
    path.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        for name, content in files.items():
            stack.enter_context(replacing(path / name)).write_bytes(content)
    for part in set(PARTS) - parts.keys():
        (path / f"{part}.safetensors").unlink(missing_ok=True)
