"""The kind of event and each player's fate are fields, and the words follow from them."""

import csv
import io
from dataclasses import replace

import numpy as np
import pytest

import tourney
from tests.playing import NAMES, a_league, play_out, play_round
from tourney.domain.standing import Competition, Fate
from tourney.files.write.export import as_csv
from tourney.stats.strength import Strengths
from tourney.views.fates import fate_in_words
from tourney.views.standings import standings_sheet


def header(standings):
    return " ".join(next(csv.reader(io.StringIO(as_csv(standings_sheet(standings))))))


@pytest.mark.parametrize(
    ("settings", "kind", "fate"),
    [
        ({"format": "race", "rounds": 3}, Competition.ROUNDS, Fate.IN),
        ({"format": "elimination", "schedule": "free"}, Competition.FREE_ORDER, Fate.SURVIVING),
        ({"format": "peer"}, Competition.GRADING, Fate.IN),
        ({"format": "judged"}, Competition.JUDGING, Fate.IN),
    ],
)
def test_the_standings_say_their_kind_and_who_has_left(settings, kind, fate):
    with tourney.create(None, players=NAMES[:5], seed=1, **settings) as event:
        event.withdraw("Eli")
        table = event.standings()
    assert table.kind is kind
    assert {player.name: player.fate for player in table} == dict.fromkeys(NAMES[:4], fate) | {"Eli": Fate.WITHDRAWN}


def test_evidence_rules_out_where_points_only_settle_who_wins():
    board = tourney.leaderboard([("Ada", "Bram", "1-0"), ("Bram", "Ada", "0-1")] * 20, as_evidence=True)
    assert (board.kind, [player.fate for player in board]) == (
        Competition.LEADERBOARD,
        [Fate.SURVIVING, Fate.RULED_OUT],
    )
    with tourney.create(None, players=NAMES[:4], seed=1, format="round-robin") as event:
        event.add_stage(2)
        for _ in range(3):
            play_round(event)
        table = event.standings()
        assert (table[-1].fate, fate_in_words(table[-1], table)) == (Fate.CANNOT_WIN, "cannot go on")
        play_out(event)
        assert [player.fate for player in event.standings()] == [Fate.IN, Fate.CANNOT_WIN, *[Fate.MISSED_CUT] * 2]


def test_evidence_that_a_format_does_not_act_on_changes_no_words():
    table = a_league(1, "race", rounds=3).standings()
    doubted = replace(table[-1], evidence_against=0.6)
    assert fate_in_words(doubted, table) == "in"
    assert fate_in_words(replace(doubted, fate=Fate.SURVIVING), table) == "60% of the way out"
    assert fate_in_words(replace(doubted, fate=Fate.CANNOT_WIN, out_in_round=1), table) == "cannot win"


def test_a_fit_that_did_not_converge_says_so(monkeypatch):
    def unsettled(meetings):
        return Strengths(np.zeros(meetings.players), np.ones(meetings.players), converged=False)

    event = a_league(1)
    assert not any("did not converge" in note for note in event.standings().notes)
    monkeypatch.setattr("tourney.formats.contest.fit_strengths", unsettled)
    assert any("did not converge" in note for note in event.standings().notes)


def test_the_spreadsheet_keeps_the_order_of_its_columns():
    assert header(a_league(0).standings()) == (
        "rank name status points wins draws losses contender out_in_round evidence_against score low high bounds "
        "chance tier id shortlisted elo elo_low elo_high best_rank worst_rank"
    )
    with tourney.create(None, players=NAMES[:3], format="judged") as event:
        assert header(event.standings()) == (
            "rank name title link status judged points score best_rank worst_rank chance agreement disagrees id "
            "shortlisted elo elo_low elo_high judges wins draws losses"
        )
