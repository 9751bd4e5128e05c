import json
from contextlib import ExitStack

import pytest

from support.processes import machines

SCRIPT = """
import json
import time
from pathlib import Path

import torch

from skeleton_ar.learning.loop.loop import Loop
from skeleton_ar.learning.objectives import Objective
from skeleton_ar.learning.config.schema import Schedule
from skeleton_ar.learning.loop.distributed import distributed_context
from skeleton_ar.learning.loop.checkpoints import CheckpointStore


class Mean(Objective):
    def __init__(self):
        super().__init__()
        self.value = torch.nn.Parameter(torch.zeros(1))

    def forward(self, numbers):
        return {"loss": (numbers - self.value).square().mean()}


def draw(size, rng):
    drawn.append(rng.normal(context.rank, 0.01, size).tolist())
    return (torch.tensor(drawn[-1]) - 0.25,)


def gloo_threads():
    return sum("gloo" in name.read_text() for name in Path("/proc/self/task").glob("*/comm"))


with distributed_context("cpu") as context:
    drawn, first, resumed = [], Mean(), Mean()
    for objective in (first, resumed):
        loop = Loop(CheckpointStore(Path("checkpoints"), Path("curves")), context, seed=0)
        loop.fit("phase", objective, draw, Schedule(60, 8, 0.05))
    values = [first.value.item(), resumed.value.item()]
    shared = context.share_out(lambda items: [[item, context.rank] for item in items], "abc")
    during = gloo_threads()
time.sleep(1)  # Linux lists a thread for a moment after it has been joined
threads = [during, gloo_threads()]
print(json.dumps({"values": values, "drawn": drawn, "shared": shared, "threads": threads}))
"""


@pytest.mark.timeout(120)
def test_two_machines_share_the_batch_the_gradients_and_the_leaders_checkpoint(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    with ExitStack() as stack:
        outputs = [each.communicate() for each in machines(stack, tmp_path, tmp_path / "script.py")]
    assert all(printed for printed, _ in outputs), outputs
    leader, other = (json.loads(printed.splitlines()[-1]) for printed, _ in outputs)
    assert leader["values"] == other["values"] == pytest.approx([0.25, 0.25], abs=0.03)
    assert [len(batch) for batch in other["drawn"]] == [4] * 60
    assert leader["drawn"][0][0] != pytest.approx(other["drawn"][0][0] - 1)
    assert leader["shared"] == other["shared"] == [["a", 0], ["b", 1], ["c", 0]]
    assert not any((tmp_path / "1").iterdir())
    for during, after in (leader["threads"], other["threads"]):
        assert during > after == 0
