"""Train the motion encoder. Run it again after an interruption, and it carries on."""

import argparse
import logging
from pathlib import Path

import numpy as np
import safetensors.torch
import torch
from numpy.random import Generator

from skeleton_ar.learning.config.schema import Schedule
from skeleton_ar.learning.loop.checkpoints import CheckpointStore
from skeleton_ar.learning.loop.distributed import DistributedContext
from skeleton_ar.learning.loop.loop import Loop
from skeleton_ar.models.matching.encoder import SHIPPED_ENCODER
from skeleton_ar.system.cache import cache_folder
from skeleton_ar.system.safe_writing import save_bytes
from training.encoder.objective import MatchingObjective, batch_of
from training.encoder.pairs import InventedPairs, RecordedPairs

_SEED = 0
_FAMILIES, _RECORDED = 6, 9  # in a batch


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds utd-skeleton")
    parser.add_argument("-o", "--output", type=Path, default=SHIPPED_ENCODER)
    parser.add_argument("--iterations", type=int, default=8000)
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    recorded = RecordedPairs(arguments.data / "utd-skeleton/train.csv")
    invented = InventedPairs(np.random.default_rng(_SEED))

    def draw(_: int, rng: Generator) -> tuple[torch.Tensor, ...]:
        return batch_of(invented.draw(_FAMILIES, rng) + recorded.draw(_RECORDED, rng), rng)

    torch.manual_seed(_SEED)
    objective = MatchingObjective()
    schedule = Schedule(arguments.iterations, 3 * _FAMILIES + _RECORDED, max_gradient=1)
    store = CheckpointStore.for_run(cache_folder("checkpoints"), [], (arguments, schedule))
    Loop(store, DistributedContext(), _SEED).fit("encoder", objective, draw, schedule)
    weights = {name: each.half() for name, each in objective.encoder.state_dict().items()}
    save_bytes(arguments.output, safetensors.torch.save(weights))
    store.discard()


if __name__ == "__main__":
    main()
