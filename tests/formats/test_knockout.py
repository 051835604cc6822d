"""Brackets: their shape for any number of players, and a cup as it is really played."""

import random
from collections import Counter

import numpy as np
import pytest

import tourney
from tests.playing import NAMES, in_order, play_out, play_round
from tests.variants import open_matches, refused, standing, win_for
from tourney import Entrant, formats
from tourney.domain.rounds import Code, Field, Round


def rated(players):
    return [Entrant(name, 2000 - 10 * place) for place, name in enumerate(NAMES[:players])]


@pytest.fixture
def cup(path, closer):
    return lambda players, **settings: closer(tourney.create(path, "knockout", rated(players), seed=1, **settings))


def seeded(players, **settings):
    field = Field.of(players)
    field.ratings[:] = np.arange(players, 0, -1)
    return formats.start(formats.settings_for("knockout", settings), field)


def played_out(contest, a_wins):
    """Each match as its round, winner and loser."""
    everyone, games = np.ones(len(contest.field), bool), []
    while contest.ending() is None:
        draw = contest.draw(everyone, None)
        assert len(draw.a) and len({*draw.a, *draw.b}) == 2 * len(draw.a)
        won = a_wins(draw.a, draw.b)
        contest.take(Round.as_drawn(contest.round + 1, draw, np.where(won, Code.A_WON, Code.B_WON), everyone, everyone))
        games += zip(
            [contest.round] * len(won), np.where(won, draw.a, draw.b), np.where(won, draw.b, draw.a), strict=True
        )
    return games


def live(event):
    return sorted((match.label, match.a, match.b) for match in open_matches(event))


def wins(event, name):
    match = next(match for match in open_matches(event) if name in (match.a, match.b))
    event.record(match.id, win_for(name, match))
    return match


@pytest.mark.parametrize("losses", [1, 2])
def test_everyone_but_the_winner_loses_exactly_so_often(losses):
    luck = np.random.default_rng(losses)
    for players in [*range(2, 71)] * 3:
        contest = seeded(players, losses=losses)
        lost = Counter(loser for _, _, loser in played_out(contest, lambda a, b: luck.random(len(a)) < 0.5))
        winner = contest.ending().winner
        assert lost.pop(winner, 0) < losses and lost == dict.fromkeys(set(range(players)) - {winner}, losses)
        assert all(place == 1 + (contest.places < place).sum() for place in contest.places)


@pytest.mark.parametrize("losses", [1, 2])
def test_the_top_seeds_meet_as_late_as_possible_and_have_the_byes(losses):
    for players in range(2, 71):
        games, rounds = played_out(seeded(players, losses=losses), lambda a, b: a < b), (players - 1).bit_length()
        first_loss = {loser: number for number, _, loser in reversed(games)}
        assert first_loss == {seed: rounds + 1 - seed.bit_length() for seed in range(1, players)}
        starters = {seat for number, *pair in games if number == 1 for seat in pair}
        assert starters == set(range(2**rounds - players, players))
        assert games[-1][1:] == (0, 1)


@pytest.mark.parametrize("settings", [{}, {"losses": 2}, {"third_place": True}], ids=str)
def test_matches_played_in_any_order_end_in_a_sound_event(settings, tmp_path):
    luck = random.Random(1)
    for players in (2, 3, 5, 6, 11):
        event = tourney.create(None, "knockout", [f"P{number}" for number in range(players)], tables=2, **settings)
        event.pair()
        while not event.finished:
            event.record(luck.choice(open_matches(event)).id, luck.choice(["1-0", "0-1"]))
            if luck.random() < 0.2:
                done = [match for match in event.matches(all=True) if match.result]
                event.record(luck.choice(done).id, luck.choice(["1-0", "0-1"]), correct=True)
            assert event.check() == []
        table = event.standings()
        assert [player.place for player in table[:2]] == [1, 2] and table[0].name == event.winner
        event.export(tmp_path / "cup.json")
        assert tourney.import_event(None, tmp_path / "cup.json").standings() == table


def test_a_match_starts_as_soon_as_its_players_are_known(cup):
    event = cup(8)
    assert [(match.a, match.b) for match in event.pair()][:2] == [("Ada", "Hana"), ("Dara", "Eli")]
    wins(event, "Ada")
    wins(event, "Eli")
    assert live(event) == [
        ("Quarter-final", "Bram", "Gus"),
        ("Quarter-final", "Chen", "Femi"),
        ("Semi-final", "Ada", "Eli"),
    ]
    assert standing(event, "Dara").sent_home and standing(event, "Dara").reason == "Quarter-final: lost to Eli."


def test_places_are_shared_unless_they_are_played_for(cup):
    event = cup(8, third_place=True)
    play_out(event)
    assert [(player.name, player.place) for player in event.standings()] == [
        *zip(NAMES, [1, 2, 3, 4, 5, 5, 5, 5], strict=True)
    ]
    assert "estimated" in event.standings().summary and not event.certified


def test_the_grand_final_is_reset_only_if_the_unbeaten_player_loses(cup):
    event = cup(2, losses=2)
    event.pair()
    wins(event, "Ada")
    final = wins(event, "Bram")
    assert (final.label, live(event)) == ("Grand final", [("Grand final reset", "Ada", "Bram")])
    event.record(final.id, win_for("Ada", final), correct=True)
    assert (event.winner, event.round, event.check()) == ("Ada", 2, [])


def test_a_correction_says_which_later_matches_it_undoes_and_undo_brings_them_back(cup):
    event = cup(4)
    semi = event.pair()[0]
    play_out(event)
    with refused(event, r"would undo 1 later match: final \(Ada beat Bram"):
        event.record(semi.id, "0-1")
    assert "undo" not in str(event.record(semi.id, "2-1", correct=True)) and event.winner == "Ada"
    before = event.standings()
    change = event.record(semi.id, "0-1", correct=True)
    assert "That undoes 1 later match" in str(change) and live(event) == [("Final", "Dara", "Bram")]
    event.undo()
    assert (event.standings(), event.check()) == (before, [])


@pytest.mark.parametrize("result", ["draw", "1-1", "void"])
def test_a_match_without_a_winner_is_refused(cup, result):
    event = cup(4)
    match = event.pair()[0]
    with refused(event, "Someone has to go on"):
        event.record(match.id, result)


def test_whoever_has_withdrawn_forfeits_what_is_still_to_come(cup):
    event = cup(4, losses=2)
    event.pair()
    event.withdraw("Ada", open_match="forfeit")
    play_out(event)
    assert (event.winner, standing(event, "Ada").place, event.check()) == ("Bram", 4, [])


def test_the_bracket_takes_those_who_are_here_and_can_be_changed_until_they_play(cup):
    event = cup(5)
    event.check_out("Ada")
    event.pair()
    assert live(event) == [("Semi-final", "Bram", "Eli"), ("Semi-final", "Chen", "Dara")]
    with refused(event, "bracket is drawn"):
        event.add("Ivo")
    event.check_in("Ada")
    event.redraw()
    event.set_player("Eli", rating=3000)
    event.swap("Chen", "Eli")
    assert live(event) == [("Quarter-final", "Dara", "Chen"), ("Semi-final", "Bram", "Eli")]
    play_round(event, in_order)
    with refused(event, "already played"):
        event.swap("Chen", "Ada")
    with refused(event, "under way"):
        event.redraw()


def test_the_summary_names_the_finals_winner_while_third_place_is_played(cup):
    event = cup(4, third_place=True)
    event.pair()
    for name in ("Ada", "Bram", "Bram"):
        wins(event, name)
    assert event.standings().summary == "Bram has won the final, and third place is still to be played."


def test_the_loser_of_a_semi_final_is_not_sent_home_before_the_match_for_third_place(cup):
    event = cup(4, third_place=True)
    change = event.record(event.pair()[0].id, "1-0")
    assert "Dara can no longer win." in str(change) and not standing(event, "Dara").sent_home
