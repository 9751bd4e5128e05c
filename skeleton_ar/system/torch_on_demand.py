"""A checkout starts without torch, which is most of a full install."""

import importlib
import logging
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from skeleton_ar.core.errors import InputError

_CHECKOUT = Path(__file__).resolve().parents[2]
_LIBRARIES = ("torch", "torchvision", "onnxscript", "tensorboardX", "huggingface_hub")

_log = logging.getLogger(__name__)


def has_torch() -> bool:
    return all(map(find_spec, _LIBRARIES))


def require_torch(purpose: str) -> None:
    """Installs it only into the environment that `scripts/setup` made."""
    if has_torch():
        return
    if Path(sys.prefix).resolve() != (_CHECKOUT / ".venv").resolve():
        raise InputError(f"{purpose} needs torch. Install all of skeleton_ar's requirements.txt")
    _log.warning(
        "%s needs torch, which is now added to .venv, once", purpose[0].upper() + purpose[1:]
    )
    if subprocess.run([_CHECKOUT / "scripts/setup", "torch"], stdin=subprocess.DEVNULL).returncode:
        raise InputError(
            f"{purpose} needs torch, which couldn't be installed. Try scripts/setup torch"
        )
    importlib.invalidate_caches()
