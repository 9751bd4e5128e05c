"""Score segment --discover: python -m benchmarks.discovery TABLE. It needs SciPy."""

import sys
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment

from skeleton_ar.core.arrays import Ints
from skeleton_ar.core.segment import BACKGROUND
from skeleton_ar.datasets.cache import ExtractionCache
from skeleton_ar.datasets.dataset import Dataset
from skeleton_ar.perception.settings import PoseSettings
from skeleton_ar.steps.cutting.discovery import find_states
from skeleton_ar.steps.cutting.embedding import embed


def matched_accuracy(truth: Ints, found: Ints) -> float:
    counts = np.zeros((truth.max() + 1, found.max() + 1))
    np.add.at(counts, (truth, found), 1)
    return 100 * counts[linear_sum_assignment(counts, maximize=True)].sum() / len(truth)


def main() -> None:
    dataset = Dataset.read(Path(sys.argv[1]))
    demonstrations = dataset.demonstrations(ExtractionCache(PoseSettings(hands=True)))
    labels = (BACKGROUND, *dataset.actions)
    truths = [each.classes(labels) for each in demonstrations]
    sequences, count = embed(demonstrations), len(np.unique(np.concatenate(truths)))
    guessed = find_states(sequences, None)
    methods = {
        f"discover, told of {count} steps": find_states(sequences, count),
        f"discover, guessing {np.concatenate(guessed).max() + 1}": guessed,
        "equal cuts": [np.arange(len(each)) * count // len(each) for each in sequences],
    }
    for name, paths in methods.items():
        apart = np.mean(list(map(matched_accuracy, truths, paths)))
        together = matched_accuracy(np.concatenate(truths), np.concatenate(paths))
        print(f"{name}: {apart:.1f}% of frames; {together:.1f}% with one matching for all")


if __name__ == "__main__":
    main()
