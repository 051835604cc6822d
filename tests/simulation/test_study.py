from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import tourney
from tests.playing import play_out
from tourney import formats
from tourney.domain.errors import SettingError
from tourney.domain.limits import MAX_REPLAYS
from tourney.domain.rounds import Field
from tourney.simulation.fields import EloPlayers, RandomField, RecordedField, TablePlayers
from tourney.simulation.play import match_lengths
from tourney.simulation.referee import Referee
from tourney.simulation.study import Estimate, Study, method_named


def study(name, players, hindsight=False, **settings):
    return Study(method_named(name, settings, players)[0], RandomField(players), 5, hindsight)


def test_results_do_not_depend_on_the_cores():
    race, done = study("race", 6, rounds=3), []
    alone, shared = race.run(60, workers=1), race.run(60, workers=2, progress=done.append)
    assert (alone.merit_lost == shared.merit_lost).all()
    assert len(set(alone.merit_lost)) > 10
    assert done == sorted(set(done)) and done[-1] == 1


def test_a_race_loses_less_than_swiss_on_the_same_fields():
    race, swiss = (study(name, 16, True, rounds=7).run(300, workers=1) for name in ("race", "swiss"))
    gain = Estimate.mean_of(swiss.lost_in_hindsight - race.lost_in_hindsight)
    assert gain.value > 2 * gain.standard_error


def test_hindsight_keeps_the_average_and_cuts_the_noise():
    runs = study("knockout", 6, True).run(1500, workers=1)
    for plain, sharper in ((runs.best_crowned, runs.crowned_in_hindsight), (runs.merit_lost, runs.lost_in_hindsight)):
        bias = Estimate.mean_of(sharper - plain)
        assert abs(bias.value) < 3 * bias.standard_error
        assert sharper.std() < plain.std() / 2


def on_a_ladder(name, settings, players, later=()):
    """The higher seat always wins."""
    referee = Referee(EloPlayers(np.arange(players) * 3000.0), np.random.default_rng(players))
    return method_named(name, settings, players, later)[0](referee), referee


@pytest.mark.parametrize("players", [2, 5, 16, 21])
@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("knockout", {}),
        ("knockout", {"rounds": 11}),
        ("knockout", {"losses": 2}),
        ("swiss", {"rounds": 5}),
        ("swiss", {"rounds": 40}),
        ("round-robin", {"cycles": 2}),
    ],
    ids=str,
)
def test_a_player_who_never_loses_is_crowned(name, settings, players):
    finish, referee = on_a_ladder(name, settings, players)
    assert finish.winner == players - 1
    assert finish.rounds <= settings.get("rounds", 2 * players)
    if name == "knockout" and "rounds" not in settings:
        assert referee.matches == settings.get("losses", 1) * (players - 1)
    if name != "knockout":
        assert set(referee.meetings().games) == {settings.get("cycles", 1)}


def test_a_knockout_spends_spare_rounds_on_its_last_stages():
    def lengths(rounds):
        return match_lengths(formats.start(method_named("knockout", {"rounds": rounds}, 16)[0].settings, Field.of(16)))

    assert (lengths(7), lengths(15)) == ([1, 1, 1, 3], [3, 3, 3, 5])
    with pytest.raises(SettingError, match="needs 4 rounds"):
        lengths(3)


def test_a_bracket_replays_draws_and_at_last_draws_lots():
    drawish = Study(method_named("knockout", {}, 8)[0], RandomField(8, 50, 0.5)).run(20, workers=1)
    assert drawish.matches.mean() > 10 and set(drawish.rounds) == {3}
    referee = Referee(TablePlayers(np.zeros((2, 2)), np.ones((2, 2))), np.random.default_rng(0))
    assert {method_named("knockout", {}, 2)[0](referee).winner for _ in range(10)} == {0, 1}
    assert referee.matches == 10 * (MAX_REPLAYS + 1)


@pytest.mark.parametrize(
    ("settings", "later"),
    [
        ({"format": "round-robin", "groups": 4}, [{"take": 8}]),
        ({"format": "round-robin", "groups": 3}, [{"take": 8, "format": "round-robin", "groups": 2}, {"take": 4}]),
    ],
    ids=["two stages", "three"],
)
def test_stages_are_played_match_for_match_as_in_a_live_event(settings, later, monkeypatch):
    players, settings = 13, settings | {"tiebreaks": "lot"}
    monkeypatch.setattr(Field, "of", lambda size, of=Field.of: replace(of(size), ratings=np.arange(size) * 1.0))
    finish, referee = on_a_ladder(settings.pop("format"), settings, players, later)
    monkeypatch.undo()
    seed = int(np.random.default_rng(players).integers(2**62))
    entrants = [tourney.Entrant(str(seat), 1000 + seat) for seat in range(players)]
    event = tourney.create(None, "round-robin", entrants, seed=seed, **settings)
    for stage in later:
        event.add_stage(**stage)
    play_out(event, lambda a, b: "1-0" if int(a) > int(b) else "0-1")
    live = Counter(tuple(sorted((int(m.a), int(m.b)))) for m in event.matches(all=True) if m.b)
    met = referee.meetings()
    assert live == dict(zip(zip(met.a, met.b, strict=True), met.games, strict=True))
    assert (str(finish.winner), finish.rounds) == (event.winner, event.round)


def test_the_error_of_a_gap_is_what_repeating_it_shows():
    rng, gaps = np.random.default_rng(0), []
    for _ in range(400):
        field = rng.random(200)
        gaps.append(Estimate.gap_between(1.0 * (field < 0.5), 1.0 * (field[:80] + rng.normal(0, 0.1, 80) < 0.5)))
    stated = np.mean([gap.standard_error for gap in gaps])
    assert stated == pytest.approx(np.std([gap.value for gap in gaps]), rel=0.12) and stated < 0.055


@pytest.mark.parametrize("name", ["race", "elimination", "round-robin", "swiss", "knockout"])
def test_being_listed_first_is_no_advantage(name):
    win = np.zeros((4, 4))
    win[0, 1] = 1e-6
    field = RecordedField(tuple("abcd"), TablePlayers(win, 1 - win - win.T))
    runs = Study(method_named(name, {"rounds": 3}, 4)[0], field).run(120, workers=1)
    assert 0.12 < runs.best_crowned.mean() < 0.38
