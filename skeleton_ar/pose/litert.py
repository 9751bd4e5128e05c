"""Running a LiteRT network that takes one image."""

from pathlib import Path

import numpy as np
from ai_edge_litert.interpreter import Interpreter

from skeleton_ar.core.arrays import Floats


class LiteRtNetwork:
    def __init__(self, path: Path) -> None:
        # One thread: the graph's other nodes need the other core.
        self._interpreter = Interpreter(model_path=str(path), num_threads=1)
        self._interpreter.allocate_tensors()
        self._input = self._interpreter.get_input_details()[0]["index"]
        self._outputs = [output["index"] for output in self._interpreter.get_output_details()]

    def __call__(self, image: Floats) -> list[Floats]:
        self._interpreter.set_tensor(self._input, image[np.newaxis])
        self._interpreter.invoke()
        return [self._interpreter.get_tensor(index)[0] for index in self._outputs]
