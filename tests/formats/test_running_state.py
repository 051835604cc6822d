"""What a format remembers is whole, however a round is made up and wherever a checkpoint falls."""

from dataclasses import replace

import numpy as np
import pytest

from tourney.domain.arrays import RunningState
from tourney.domain.rounds import Code, Draw, Round
from tourney.formats.pairing.history import History
from tourney.scoring.tally import Tally

EVERYONE = np.ones(5, bool)


def round_of(matches, byes=(), awards=()):
    a, b, outcome, margin = np.array(matches, np.int64).reshape(-1, 4).T
    drawn = Round.as_drawn(1, Draw(a, b, np.array(byes, np.int64)), outcome, EVERYONE, EVERYONE)
    return replace(
        drawn, games=np.array([margin.clip(0), (-margin).clip(0)], float), bye_awards=np.array(awards, float)
    )


@pytest.mark.parametrize("kind", [Tally, History])
@pytest.mark.parametrize("seed", range(5))
def test_many_matches_of_a_player_in_one_round_count_as_they_would_one_by_one(kind, seed):
    rng = np.random.default_rng(seed)
    matches = [(*rng.permutation(5)[:2], rng.integers(len(Code)), rng.integers(-3, 4)) for _ in range(40)]
    byes, awards = [2, 2, 4, 4], [np.nan, np.nan, 0.5, 0.5]
    at_once, in_turn = kind(5), kind(5)
    at_once.add(round_of(matches, byes, awards))
    for match in matches:
        in_turn.add(round_of([match]))
    for bye, award in zip(byes, awards, strict=True):
        in_turn.add(round_of([], [bye], [award]))
    np.testing.assert_equal(at_once.arrays(), in_turn.arrays())
    assert at_once.byes[2] == 2


class Bracket(RunningState):
    def __init__(self, slots):
        self.round, self.slots = 0, slots


@pytest.mark.parametrize("slots", [[], {1: 2}, {1}, (1, 2), "final", None], ids=repr)
def test_state_that_a_checkpoint_would_lose_is_refused(slots):
    with pytest.raises(TypeError, match=r"Bracket\.slots is a"):
        Bracket(Bracket(slots)).arrays()
    with pytest.raises(TypeError, match=r"Bracket\.slots is a"):
        Bracket(slots).restore({"round": np.array(1)})


def test_what_is_declared_not_to_be_state_is_left_alone():
    class Seeded(Bracket):
        not_state = ("slots",)

    later, fresh = Seeded([1]), Seeded([2])
    later.round = 3
    fresh.restore(later.arrays())
    assert (fresh.round, fresh.slots) == (3, [2])
