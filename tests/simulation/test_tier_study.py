import pickle
from types import SimpleNamespace

import numpy as np
import pytest

from tourney import TourneyError, formats
from tourney.scoring.tier_sizes import tier_sizes
from tourney.simulation import planner
from tourney.simulation.fields import RandomField, RecordedField, TablePlayers
from tourney.simulation.study import Study, method_named, misplaced


def studied(name, field, runs, progress=None, **given):
    method, cap = method_named(name, given, field.size)
    return SimpleNamespace(**Study(method, field).run(runs, 1, progress).of_tiers(cap))


def ladder(size):
    """The earlier player always wins."""
    win = np.triu(np.ones((size, size)), 1)
    return RecordedField(tuple(map(str, range(size))), TablePlayers(win, np.zeros_like(win)))


@pytest.fixture
def brief_plans(monkeypatch):
    monkeypatch.setattr(planner, "_MOST_RUNS", 10)


@pytest.mark.parametrize(
    ("given", "merit", "wrong"),
    [
        ([1, 2, 2, 3], [4, 3, 2, 1], 0),
        ([2, 1, 2, 3], [4, 3, 2, 1], 2),
        ([3, 1, 2, 2], [4, 3, 2, 1], 3),
        ([2, 1, 2, 3], [4, 4, 2, 1], 0),
    ],
)
def test_misplaced(given, merit, wrong):
    assert misplaced(np.array(given), np.array(merit, float)) == wrong


def test_a_clear_field_is_certified_and_right():
    done = []
    study = studied("tiers", ladder(3), 4, done.append, top=1)
    assert (study.wholly_right.value, study.certified.value, study.misplaced.value) == (1, 1, 0)
    assert study.gave_up_after is None and done == [0.25, 0.5, 0.75, 1]


def test_a_race_is_cut_by_its_final_order():
    study = studied("race", RandomField(8, 30), 10, rounds=3, top=2)
    assert (study.rounds_median, study.matches_median, study.certified.value) == (3, 12, 0)
    assert study.misplaced.value > 1 and study.misplaced.standard_error > 0
    assert studied("race", ladder(4), 4, rounds=3, top=1).wholly_right.value == 1


def test_a_tie_is_given_up_on(monkeypatch):
    monkeypatch.setattr("tourney.simulation.study._USUALLY_GIVE_UP_AFTER", 20)
    study = studied("tiers", RandomField(4, 1), 2, top=2)
    assert (study.gave_up_after, study.certified.value) == (20, 0)


def test_a_trial_pickles_and_repeats():
    trial = Study(method_named("tiers", {"top": 2, "budget": 60}, 7)[0], RandomField(7), seed=3)
    np.testing.assert_equal(pickle.loads(pickle.dumps(trial))(5), trial(5))


@pytest.mark.parametrize(
    ("given", "saying"),
    [({"tiers": [2, 2]}, "add up"), ({"top": 2, "budget": 4}, "too small"), ({"budget": 40}, "need their sizes")],
)
def test_refusals(given, saying):
    with pytest.raises(TourneyError, match=saying):
        studied("tiers", RandomField(6), 5, **given)
    with pytest.raises(TourneyError, match=saying):
        planner.plan(6, 5, tiers=given)


def test_a_short_event_is_told_that_a_guarantee_is_out_of_reach(brief_plans):
    shares = []
    plan = planner.plan(8, 4, tiers={"top": 2, "budget": None}, workers=1, progress=shares.append)
    assert {row.format for row in plan.rows} == {"tiers", "race"}
    assert tier_sizes(formats.settings_for(plan.recommended.format, plan.recommended.settings), 8) == [2, 6]
    assert plan.advice.startswith(f"Choose {plan.recommended.format}:") and "out of reach" in plan.advice
    assert plan.recommended.settings == {"top": 2, "rounds": 4} and shares[-1] == 1


def test_tiers_is_recommended_when_it_would_certify(brief_plans):
    plan = planner.plan(2, 25, tiers={"top": 1}, spread=2000, workers=1)
    assert plan.recommended.format == "tiers" and "certifies" in plan.advice
