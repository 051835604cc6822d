"""The stakes of paired events: the property that their proof rests on, and what they buy."""

import copy
import itertools
from dataclasses import replace

import numpy as np
import pytest

import tourney
from tests import engines
from tourney import formats
from tourney.domain.rounds import Code, Draw, Field

EPSILON = 0.05


def after(contest, a, b, shares, **changes):
    contest, everyone = copy.deepcopy(contest), np.ones(len(contest.field), bool)
    draw = Draw(np.array(a), np.array(b), np.zeros(0, int))
    contest.take(replace(engines.with_shares(contest.round + 1, draw, np.array(shares), everyone, everyone), **changes))
    return contest


def with_a_past(players, past):
    contest = formats.start(
        formats.settings_for("elimination", {"paired": True, "epsilon": EPSILON}), Field.of(players)
    )
    for share in past:
        contest = after(contest, range(0, players, 2), range(1, players, 2), [share] * (players // 2))
    return contest


@pytest.mark.parametrize("past", [[], [0.5] * 30, [0.25] * 5, [1, 0, 0.75]], ids=str)
@pytest.mark.parametrize("players", [2, 4])
def test_whatever_the_past_a_player_just_epsilon_behind_expects_no_gain(players, past):
    """Player 0 leads everyone by ε, all of it from rare whole wins, which a quiet past does not foretell."""
    contest, growth = with_a_past(players, past), []
    for rival in range(1, players):
        a, b = np.array([0, rival, *(seat for seat in range(1, players) if seat != rival)]).reshape(-1, 2).T
        for share, chance in ((1, 2 * EPSILON), (0.5, 1 - 2 * EPSILON)):
            for others in itertools.product([0.25, 0.75], repeat=len(a) - 1):
                gain = (
                    after(contest, a, b, [share, *others]).test.closeness.log_capital
                    - contest.test.closeness.log_capital
                )
                growth.append(chance * np.exp(gain[1, 0]) / 2 ** len(others) / (players - 1))
    assert sum(growth) == pytest.approx(1)


def test_a_late_or_void_match_steers_no_stake_and_a_void_one_is_the_worst_case():
    contest = with_a_past(2, [0.75, 0.5])
    late = after(contest, [0], [1], [1.0], late=np.array([True])).test.closeness
    void = after(contest, [0], [1], [1.0], outcome=np.array([Code.VOID])).test.closeness
    assert (late.stakes(0.1) == contest.test.closeness.stakes(0.1)).all() and (
        void.stakes(0.1) == late.stakes(0.1)
    ).all()
    assert (
        void.log_capital[1, 0] == late.log_capital[1, 0]
        and void.log_capital[0, 1] < contest.test.closeness.log_capital[0, 1]
    )


def test_just_over_epsilon_behind_is_seldom_certified():
    trial = engines.Engines(engines.UNBALANCED, (0, 1.01 * EPSILON), {"epsilon": EPSILON, "confidence": 0.8})
    winners = [trial(run)[1] for run in range(150)]
    assert 0 < winners.count(1) <= 0.2 * 150 and -1 not in winners


def test_the_stakes_save_games_and_stay_near_the_sequential_test():
    paired = engines.Engines(engines.UNBALANCED, (0, 0.03), {"epsilon": 0.03})
    plain = replace(paired, settings={"epsilon": 0.03, "paired": False})
    ours, before = (np.mean([trial(run)[0] for run in range(runs)]) for trial, runs in ((paired, 20), (plain, 3)))
    theirs = np.mean(
        [2 * engines.gsprt([*itertools.islice(paired.shares(run), 500)], 0.03, 0.05)[0] for run in range(20)]
    )
    assert ours < 1.5 * theirs and ours < before / 2


def test_a_paired_event_reopens_corrects_and_takes_a_late_entry(path):
    shares = engines.Engines(engines.UNBALANCED, (0, 0.03)).shares(0)
    with tourney.create(path, players=["Ada", "Bram"], seed=1, paired=True, epsilon=0.03) as event:
        while not event.finished:
            (match,) = event.pair()
            event.record(match.id, str(float(next(shares) if match.a == "Ada" else 1 - next(shares))))
    with tourney.open(path) as event:
        assert (event.winner, event.certified, event.standings().ended_by) == ("Ada", True, "epsilon")
        event.record(match.id, "0.0" if match.a == "Ada" else "1.0", correct=True)
        event.add("Chen")
        assert (event.finished, event.check()) == (False, [])
        assert event.standings().estimated_rounds_left > 0
