"""The model that --model names."""

from argparse import Namespace
from pathlib import Path

from skeleton_ar.models.folder import SHIPPED_MODEL, ModelFolder


def open_model(arguments: Namespace, needs: str | None = "selector") -> ModelFolder:
    return ModelFolder.open(Path(arguments.model or SHIPPED_MODEL).expanduser(), needs=needs)
