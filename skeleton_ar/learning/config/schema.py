"""The training configuration: every choice, with its default. Imports no torch."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field, replace
from typing import Annotated, Any

from skeleton_ar.core.errors import InputError
from skeleton_ar.core.schema import Seconds, Share, Within, typed
from skeleton_ar.core.thresholds import Thresholds
from skeleton_ar.models.manifest import ModelSpec
from skeleton_ar.perception.settings import PoseSettings
from skeleton_ar.teaching.vetting import Silence

PUZZLE_KINDS = ("spatial", "temporal")
PUZZLE_CHANNELS = ("replicate", "split", "colour")

Weight = Annotated[float, Within(0, 100)]
Factor = Annotated[float, Within(0.01, 100)]
Speeds = Annotated[tuple[Factor, ...], Within(2, 2)]  # the slowest and the fastest


@dataclass(frozen=True)
class Inputs:
    """How recordings are read, and the model to start from. Each is an option too."""

    topic: str = ""
    rotate: int = 0
    mirrored: bool = False
    pose: str = PoseSettings.backend
    pose_weights: str = ""
    max_people: int = PoseSettings.max_people
    init: str = ""


@dataclass(frozen=True)
class Schedule:
    iterations: Annotated[int, Within(2, 10**9)]
    batch: Annotated[int, Within(1, 4096)]  # over all processes together
    learning_rate: Weight = 3e-3
    weight_decay: Share = 0.05
    momentum: Share | None = None  # given, it means SGD instead of AdamW
    # Given, it decides the iterations. An epoch draws as many windows as there are takes.
    epochs: Annotated[int, Within(1, 10**6)] | None = None
    warm_up_share: Annotated[float, Within(1e-6, 1)] = 0.06
    max_gradient: Factor = 2.0

    def scaled(self, length: float, rate: float = 1.0) -> Schedule:
        iterations = max(round(self.iterations * length), 2)
        return replace(self, iterations=iterations, learning_rate=self.learning_rate * rate)


@dataclass(frozen=True)
class Sampling:
    balance_labels: bool = True
    distractor_weight: Weight = 0.3  # of the drawn background, against the user's takes
    action_chance: Share = 0.6
    # The video network is asked only where the skeleton suspects an action, so it learns there.
    video_action_chance: Share = 0.75
    # An action's first moments, such as a rising arm, fit many actions. They count as background,
    # so that the model waits for evidence; then follows a stretch where either answer is right.
    too_early_seconds: Seconds = 0.4
    uncertain_seconds: Seconds = 0.7
    onset_scale: Factor = 1.0  # of those two
    full_onset_seconds: Factor = 1.6  # shorter actions have a shorter onset
    trailing_seconds: Seconds = 1.0  # how far past its end a take is drawn


@dataclass(frozen=True)
class Augmentation:
    enabled: bool = True  # otherwise, a window is just what the live graph would build
    # What each label becomes in a mirror. Without it nothing is mirrored, since that
    # would merge actions that differ only in their side.
    mirror: dict[str, str] = field(default_factory=dict)
    speeds: Speeds = (0.72, 1.35)
    frame_rates: Annotated[tuple[Factor, ...], Within(1, 99)] = (5, 7.5, 10, 10, 15, 30, 30)
    prelude_chance: Share = 0.3  # of another take just before
    restyling: Share = 0.0  # in torsos, how far movements are shifted from where they were shown
    lost_hands_chance: Share = 0.2  # as when they are too far away to read
    new_clothes_chance: Share = 0.5
    # The share of windows that look as if from another room, camera and pose back end.
    domain_randomisation: Share = 0.3
    close_view_chance: Share = 0.25  # these two are among those
    new_room_chance: Share = 0.75


@dataclass(frozen=True)
class Loss:
    label_smoothing: Share = 0.02
    tick_weight: Weight = 1.0  # of the label at each tick of a window
    joint_weight: Weight = 2.0  # of where the arms are in each frame, for the video network
    pretrained_rate: Weight = 0.4  # scales the learning rate of ImageNet's layers


@dataclass(frozen=True)
class Search:
    """A few takes can't tell near thresholds apart, so only a clear gain changes one."""

    candidates: tuple[Seconds, ...]  # none, to keep the model's
    price: Weight  # the points of F-score that a unit of change must earn


@dataclass(frozen=True)
class Calibration:
    held_out_share: Annotated[float, Within(0, 0.5)] = 0.2
    held_out_subjects: tuple[str, ...] = ()  # instead of that share
    start_score: Search = Search((0.4, 0.55, 0.7, 0.85), 10)
    confirm_seconds: Search = Search((0.1, 0.2, 0.4, 0.6), 5)
    video_weight: Search = Search((0.2, 0.35, 0.5), 10)
    late_seconds: Search = Search((0.0, 0.1, 0.25, 0.5), 5)
    measure_lead: bool = True
    min_iou: Share = 0.1
    beta: Factor = 0.7  # a robot acts on these events, so a false one outweighs a missed one
    # The last round, which takes in the held-out people too, against the first.
    final_share: Weight = 0.7
    final_rate: Weight = 0.4

    def __post_init__(self) -> None:
        for name, search in self.searches.items():
            for candidate in search.candidates:
                typed(Thresholds, {name: candidate}, "calibration")

    @property
    def searches(self) -> dict[str, Search]:
        return {name: each for name, each in vars(self).items() if isinstance(each, Search)}


@dataclass(frozen=True)
class Stretches:
    """Of demonstrations, which the segmenter learns from."""

    ticks: Annotated[int, Within(2, 10**5)] = 256
    speeds: Speeds = (0.7, 1.4)
    domain_randomisation: Share = 0.15
    appearance_noise: Share = 0.03
    # A few demonstrations are easily told by their looks, so the skeleton must also do alone.
    blind_chance: Share = 0.3
    smoothing_weight: Weight = 0.15  # as in MS-TCN


@dataclass(frozen=True)
class Puzzles:
    kinds: Annotated[tuple[str, ...], Within(1, 2)] = PUZZLE_KINDS
    channels: str = PUZZLE_CHANNELS[0]
    crop_pixels: Annotated[int, Within(48, 1024)] = 96
    # The square that is cut up, as a share of the crop's side. It stands on the crop's lower
    # edge, which centres it on the torso and leaves some of the person in every corner.
    side: Annotated[float, Within(0.5, 1)] = 2 / 3
    cuboid_seconds: Factor = 0.3
    # Cut temporal puzzles while a hand moves, and show the whole upper body at half the size.
    # A corner at any time gives four pieces that are mostly alike.
    follow_motion: bool = True
    # Leave only the person, since the room slides past a walker and gives the order away.
    hide_room: bool = True
    joint_weight: Weight = 5.0  # of where the joints are in each piece
    images: Schedule | None = Schedule(iterations=4000, batch=32)
    skeletons: Schedule | None = Schedule(iterations=1000, batch=32)

    def __post_init__(self) -> None:
        if set(self.kinds) - set(PUZZLE_KINDS) or self.channels not in PUZZLE_CHANNELS:
            raise InputError(f"puzzles have kinds {PUZZLE_KINDS} and channels {PUZZLE_CHANNELS}")


@dataclass(frozen=True)
class TrainingConfig:
    preset: str = "cpu"
    seed: Annotated[int, Within(0, 2**31)] = 0
    inputs: Inputs = Inputs()
    model: ModelSpec = field(default_factory=ModelSpec)
    selector: Schedule = Schedule(iterations=2000, batch=32)
    action: Schedule = Schedule(iterations=1600, batch=16)
    segmenter: Schedule = Schedule(iterations=1500, batch=8)
    sampling: Sampling = Sampling()
    augmentation: Augmentation = field(default_factory=Augmentation)
    loss: Loss = Loss()
    silence: Silence = field(default_factory=Silence)
    calibration: Calibration = Calibration()
    stretches: Stretches = Stretches()
    puzzles: Puzzles | None = None  # for pretraining

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"model": self.model.to_dict()}
