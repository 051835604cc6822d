from functools import partial

import numpy as np
import pytest

from tourney import formats
from tourney.formats import judged
from tourney.formats.judged.choosing import JudgesTurn
from tourney.formats.judged.votes import Votes
from tourney.simulation.judging import SimulatedJudges, play_judging


def settings(**given):
    return formats.settings_for("judged", given)


def at_random(rng, votes, turn):
    a = rng.choice(np.flatnonzero(turn.with_a_partner()))
    return a, rng.choice(np.flatnonzero(turn.partners(a)))


def test_the_goal_decides_where_the_votes_go():
    def share_of_the_best_three(**given):
        votes, strength = play_judging(settings(votes=100, **given), SimulatedJudges(16, spread=400), [1])
        assert votes.by_entry().min() >= 3
        return votes.by_entry()[np.argsort(-strength)[:3]].sum() / 200

    assert share_of_the_best_three(goal="winner") > 0.4 and share_of_the_best_three(goal="ranking") < 0.25


def test_judges_with_strong_tastes_are_found_out_and_their_repeats_count_for_less():
    def taste(panel):
        votes, _ = play_judging(settings(votes=300), panel, [1], partial(at_random, np.random.default_rng(0)))
        return votes.taste(np.ones(300))

    assert taste(SimulatedJudges(16)) < 0.1 and taste(SimulatedJudges(16, spread=50, taste=300, steady=True)) > 0.25


@pytest.mark.parametrize("others", [10, 1000])
def test_however_many_votes_a_judge_gives_one_entry_they_weigh_less_than_forty(others):
    votes = Votes(others + 1, 1, *np.zeros((2, others), int), np.arange(1, others + 1), np.ones(others))
    assert 5 < votes.weights(0.05).sum() < min(others, 40)


@pytest.mark.parametrize("entries", [2, 3, 7, 12, 33])
def test_a_consistent_person_s_favourite_takes_one_question_for_each_other_entry(entries):
    for seed in range(8):
        one = settings(goal="favourite", votes=entries - 1, seed=seed)
        votes, strength = play_judging(one, SimulatedJudges(entries, judges=1, steady=True), [seed])
        assert judged.rank(one, votes, np.arange(entries)).order[0] == strength.argmax()
        votes, _ = play_judging(one.but(votes=9999), SimulatedJudges(entries, judges=1, steady=True), [seed])
        assert judged.rank(one, votes, np.arange(entries)).order.tolist() == np.argsort(-strength).tolist()
        assert len(votes) <= entries * np.log2(entries)


def test_in_a_large_field_the_last_pair_that_a_judge_has_not_had_is_still_found():
    everyone, pairs = np.ones(300, bool), np.array(np.triu_indices(300, 1))
    had, none = np.delete(pairs, 20_000, axis=1), pairs[:, :0]
    votes = Votes(300, 1, np.zeros(299, int), *pairs[:, :299], np.ones(299))
    assert {*judged.next_pair(settings(), votes, JudgesTurn(0, everyone, everyone, had, none, none))} == {
        *pairs[:, 20_000]
    }
