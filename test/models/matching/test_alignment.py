from functools import cache

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from skeleton_ar.core.arrays import unit
from skeleton_ar.features.body import Axes, body_of
from skeleton_ar.features.motion import motion_features
from skeleton_ar.models.matching.alignment import FASTEST, LINGERING, TemplateRow
from skeleton_ar.models.matching.encoder import MEMORY_TICKS, Motion, MotionEncoder
from support.people import with_fingers
from support.takes import performed
from training.encoder.objective import Encoder


def noise(rng, ticks):
    return Motion(
        unit(rng.normal(size=(ticks, 3))),
        rng.uniform(0.1, 1, ticks),
        np.zeros((ticks, 1)),
        np.zeros(ticks),
    )


def by_recursion(movement, template):
    costs, shares = movement.costs(template), template.weights / template.weights.sum()

    @cache
    def total(tick, done):
        if not done or tick < 0:
            return np.inf if done else 0
        paid = (costs[tick] * shares)[:done]
        steps = (
            total(tick - 1, done - n) + paid[-n:].sum() for n in range(1, min(FASTEST, done) + 1)
        )
        return min(
            *steps, total(tick - 1, done) + LINGERING / len(template) * costs[tick, done - 1]
        )

    return min(total(tick, len(template)) for tick in range(len(movement)))


@given(st.integers(0, 999))
def test_matches_cost_what_their_definition_says(seed):
    rng = np.random.default_rng(seed)
    templates, movements = (
        [noise(rng, n) for n in rng.integers(*span, 3)] for span in ((1, 9), (3, 14))
    )
    expected = [[by_recursion(each, template) for template in templates] for each in movements]
    assert TemplateRow(templates).best_matches(movements)[0] == pytest.approx(
        np.array(expected), abs=1e-4
    )


def test_a_match_is_found_where_it_is():
    movement = noise(np.random.default_rng(0), 40)
    costs, spans = TemplateRow([movement[12:25]]).best_matches([movement])
    assert (costs.item(), spans.ravel().tolist()) == (pytest.approx(0, abs=1e-5), [12, 25])


def test_a_tick_depends_only_on_its_recent_past():
    ticks, encoder = (
        with_fingers(performed("wave", "clap", fps=10), 1),
        MotionEncoder.shipped(Axes()),
    )
    whole, recent = encoder(ticks)[[50]], encoder(ticks[50 - MEMORY_TICKS : 51])[[-1]]
    for again, values in zip(recent.arrays, whole.arrays, strict=True):
        assert again == pytest.approx(values, abs=1e-4)


def test_the_encoder_runs_as_it_was_trained():
    ticks, encoder, network = performed("wave", fps=10), MotionEncoder.shipped(Axes()), Encoder()
    network.load_state_dict(
        {name: torch.from_numpy(each) for name, each in encoder.weights.items()}
    )
    features = torch.from_numpy(motion_features(body_of(ticks)))
    vectors, weights = (each.detach().numpy() for each in network(features, torch.tensor(0)))
    motion = encoder(ticks)
    assert unit(motion.vectors[:, : vectors.shape[1]]) == pytest.approx(vectors, abs=1e-4)
    assert motion.weights == pytest.approx(weights, abs=1e-4)


def test_unlike_hands_raise_a_cost_and_unseen_ones_leave_it():
    encoder, (first, second) = (
        MotionEncoder.shipped(Axes()),
        (performed("wave", seed=n, fps=10) for n in (1, 2)),
    )
    spread = encoder(with_fingers(first, 3))[15:18]
    alike, unseen, unlike = (
        spread.costs(encoder(each)[15:18]).mean()
        for each in (with_fingers(second, 3), second, with_fingers(second, 0))
    )
    assert alike < unseen < unlike
