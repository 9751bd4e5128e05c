"""What a user asks of training, as layers of the configuration."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from skeleton_ar.core.errors import InputError
from skeleton_ar.core.joints import JointLayout
from skeleton_ar.core.schema import typed
from skeleton_ar.learning.config.configuration import Layer, deciding, flattened, stacked
from skeleton_ar.learning.config.rules import TrainingData, fitted, with_hands
from skeleton_ar.learning.config.schema import Calibration, Inputs, Puzzles
from skeleton_ar.models.architectures import PUBLISHED_SGD, Settings, spec_type
from skeleton_ar.models.bccn.spec import VARIANTS
from skeleton_ar.models.manifest import Manifest
from skeleton_ar.models.quadruplet.spec import MOVING_PIECES

PUBLISHED_PUZZLES: Settings = {"cuboid_seconds": 2.0, "follow_motion": False, "hide_room": False}
_PAPER_PUZZLES = {
    **PUBLISHED_PUZZLES,
    **{"side": 1.0, "crop_pixels": 640, "joint_weight": 0, "skeletons": None},
    "images": {"iterations": 500 * 13_000 // 16, "learning_rate": 0.01, **PUBLISHED_SGD},
}
_MAX_EFFORT = 100


@dataclass(frozen=True)
class Request:
    settings: Settings = field(default_factory=dict)  # any of the configuration
    variant: str | None = None
    moving_pieces: bool = False
    effort: float = 1.0  # scales every schedule's length
    pretrains: bool = False

    def __post_init__(self) -> None:
        if not 0 < self.effort <= _MAX_EFFORT:
            raise InputError(f"--effort must be above 0 and at most {_MAX_EFFORT}")
        wanted = any(path.startswith("puzzles.") for path in self._given)
        if wanted and not self.pretrains:
            raise InputError("puzzles are for pretrain, and train starts from them with --init")

    @cached_property
    def _given(self) -> dict[str, Any]:
        return flattened(self.settings)

    @cached_property
    def inputs(self) -> Inputs:
        own = {p.partition(".")[2]: v for p, v in self._given.items() if p.startswith("inputs.")}
        return typed(Inputs, own, "inputs")

    def layers(
        self,
        layout: JointLayout,
        filmed: bool,
        init: Manifest | None,
        data: TrainingData | None,
    ) -> list[Layer]:
        """The preset, then the data if it is at hand, then the user."""
        base, overrides = self._base(layout, filmed, init), list(self._overrides())
        draft, wanted = stacked([*base, *overrides]), not init or init.selector.hands
        if init and init.architecture == draft.model.architecture:
            if init.crop.on_hand:
                base.append(Layer("its pictures show no arms", {"loss.joint_weight": 0}))
        elif layout.has_hands and self._given.get("model.selector.hands", wanted):
            base.append(with_hands(draft))
        rules = fitted(stacked([*base, *overrides]), data, init) if data else []
        layers = [*base, *rules, *overrides]
        return [*layers, *self._efforts(layers)]

    def _base(self, layout: JointLayout, filmed: bool, init: Manifest | None) -> list[Layer]:
        usual = "skeleton" if not filmed else init.architecture if init else "bccn"
        usual = "quadruplet" if self.pretrains else usual
        architecture = self._given.get("model.architecture", usual)
        presets, preset = spec_type(architecture).presets(), str(self._given.get("preset", "cpu"))
        self._check(architecture, preset in presets, init)
        reason = f"the data has {'videos' if filmed else 'no videos'}, with {layout}"
        joints = layout.without_hands.names
        layers = [
            Layer(reason, {"model": {"architecture": architecture, "joints": joints}}),
            Layer(f"the {preset} preset of {architecture}", presets[preset]),
        ]
        if self.pretrains:
            puzzles = asdict(Puzzles()) | (_PAPER_PUZZLES if preset == "paper" else {})
            layers.append(Layer(f"the {preset} preset of pretrain", {"puzzles": puzzles}))
        if init:
            layers.append(Layer("as in the model of --init", {"model": _kept(init, architecture)}))
        return layers

    def _overrides(self) -> Iterator[Layer]:
        given = {p.rpartition(".")[2] for p in self._given if p.startswith("model.thresholds.")}
        yield Layer("its threshold is given", without_calibrating(given))
        yield Layer("given", self._given)
        if self.variant:
            yield Layer(f"--variant {self.variant}", VARIANTS[self.variant])
        if self.moving_pieces:
            yield Layer("--clips", MOVING_PIECES[self._given.get("preset", "cpu")])

    def _efforts(self, layers: list[Layer]) -> Iterator[Layer]:
        if self.effort == 1:
            return
        sources = deciding(layers)
        for path, count in flattened(stacked(layers).to_dict()).items():
            if path.endswith(".iterations"):
                why, _, from_data = sources.get(path, Layer("the default", {}))
                scaled = {path: max(round(count * self.effort), 2)}
                yield Layer(f"{why}; --effort {self.effort:g}", scaled, from_data)

    def _check(self, architecture: str, has_preset: bool, init: Manifest | None) -> None:
        overlay = self._given.get("model.crop.overlay")
        if not has_preset:
            raise InputError(f"--arch {architecture} has no preset {self._given['preset']}")
        if self.variant and architecture != "bccn":
            raise InputError("--variant is for --arch bccn")
        if overlay and architecture == "skeleton":
            raise InputError("--arch skeleton has no pictures to draw on")
        if (self.moving_pieces or self.pretrains) and architecture != "quadruplet":
            raise InputError("--clips and pretrain are for --arch quadruplet")
        if init and (self.variant or self.moving_pieces or (overlay and not init.crop.overlay)):
            raise InputError("--init decides the shape; leave out --variant, --clips and --overlay")


def without_calibrating(thresholds: set[str]) -> Settings:
    searched = thresholds & Calibration().searches.keys()
    kept: dict[str, Any] = {name: {"candidates": ()} for name in searched}
    return {"calibration": kept | ({"measure_lead": False} if "lead_seconds" in thresholds else {})}


def _kept(init: Manifest, architecture: str) -> Settings:
    """Its whole shape or, for another action network, its selector's."""
    shape, names = init.to_dict(), ["joints", "selector", "window"]
    if init.architecture == architecture:
        return {name: shape[name] for name in (*names, "crop", "action", "thresholds")}
    del shape["window"]["keyframes"], shape["window"]["choice"]
    return {name: shape[name] for name in names}
