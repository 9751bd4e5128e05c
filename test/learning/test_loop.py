import pytest
import torch

from skeleton_ar.learning import loop
from skeleton_ar.learning.recipe import Schedule


def train(checkpoint, stop_after=None):
    torch.manual_seed(0)
    network, steps = torch.nn.Sequential(torch.nn.Dropout(0.1), torch.nn.Linear(2, 2)), []

    def forward(size, rng):
        if len(steps) == stop_after:
            raise KeyboardInterrupt
        steps.append(size)
        points = torch.tensor(rng.normal(size=(size, 2)), dtype=torch.float32)
        return network(points), points.argmax(dim=1)

    loop.fit(network, forward, Schedule(40, 16, 0.1), checkpoint=checkpoint, seed=0)
    return network.eval(), len(steps)


def test_an_interrupted_run_ends_as_an_unbroken_one(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_CHECKPOINT_SECONDS", 0)
    unbroken, _ = train(tmp_path / "a.pt")
    assert unbroken(torch.eye(2)).argmax(dim=1).tolist() == [0, 1]
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path / "b.pt", stop_after=15)
    resumed, steps = train(tmp_path / "b.pt")
    assert steps == 25
    torch.testing.assert_close(resumed.state_dict(), unbroken.state_dict())
