"""All that the drawn figure does in one take."""

from dataclasses import dataclass, field

from skeleton_ar.synthetic.hand import HandPose
from skeleton_ar.synthetic.limb_path import LimbPath
from skeleton_ar.synthetic.stance import Stance


@dataclass(frozen=True)
class Movement:
    right: LimbPath
    left: LimbPath
    elbow_flare: float = 0.4  # 0 keeps the elbows down, and more lifts them sideways
    bow: float = 0.0  # how far the head drops halfway through, in torso lengths
    holds_object: bool = False
    stance: Stance | None = None  # without one, the figure stands still
    hand: HandPose = field(default_factory=HandPose)  # of each hand, once it has left its place
    shrug: float = 0.0  # how far the shoulders rise with the hands
    # From when to when it can be told from other movements, if not throughout.
    distinct: tuple[float, float] | None = None

    @property
    def seconds(self) -> float:
        return max(self.right.seconds, self.left.seconds)
