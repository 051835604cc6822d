"""Fractional results, and the note and cost that come with a result."""

import csv
import random

import numpy as np
import pytest

import tourney
from tests.playing import NAMES, play_out, play_round, play_until
from tourney.domain.result import parse_result
from tourney.event.office import Office
from tourney.stats.meetings import Meetings
from tourney.views.records import match_record


@pytest.mark.parametrize(
    ("text", "outcome", "share"),
    [
        *((text, "1-0", 0.7) for text in ("0.7", ".7", 0.7, "0.7-0.3", "0.70 : 0.30", np.float32(0.7), 0.1 * 7)),
        ("0.333333-0.666667", "0-1", 0.333333),
        (2e-05, "0-1", 0.00002),
        *((1.0, "1-0", None), ("0.0", "0-1", None), (0.5, "draw", None), (1e-09, "0-1", None)),
    ],
)
def test_a_share_is_read_and_spelled(text, outcome, share):
    result = parse_result(text, best_of=3)
    assert (result.outcome, result.share) == (outcome, share)
    assert parse_result(result.spelled) == result == result.turned.turned


@pytest.mark.parametrize("text", ["1.01", "-0.2", "0.7-0.7", "nan", "inf", "70%", 0, True])
def test_what_is_no_share_is_refused(text):
    with pytest.raises(tourney.TourneyError, match="not a result"):
        parse_result(text)


def test_points_lie_between_a_draw_and_a_win(create):
    event = create(2)
    event.set(points="3,1,0")
    (match,) = event.pair()
    assert event.record(match.id, "0.25").summary.endswith(f"{match.b} beat {match.a} 0.75-0.25")
    assert [(p.name, p.points, p.record, p.score) for p in event.standings()] == [
        (match.b, 2, "1-0-0", 0.75),
        (match.a, 0.5, "0-0-1", 0.25),
    ]


def test_a_share_is_corrected_and_undone_with_its_note_and_cost_kept(create):
    event = create(2)
    (match,) = event.pair()
    event.record(match.id, "0.7", note="close\n\x1b[2Jcall", cost=0.25)
    with pytest.raises(tourney.TourneyError, match="already has a result"):
        event.record(match.id, "1-0")
    event.record(match.id, "1-0", correct=True)
    shown = lambda: [match_record(Office(event).match(match.id))[name] for name in ("share", "note", "cost")]  # noqa: E731
    assert (shown(), event.standings()[0].points) == ([None, "close [2Jcall", 0.25], 1)
    event.undo()
    assert (shown()[0], event.standings()[0].points, event.check()) == (0.7, 0.7, [])


@pytest.mark.parametrize("cost", [-1, float("nan"), float("inf"), "3", True])
def test_a_bad_cost_records_nothing(create, cost):
    event = create(2)
    with pytest.raises(tourney.TourneyError, match="The cost must be"):
        event.record(event.pair()[0].id, "1-0", cost=cost)
    assert event.matches()[0].result is None


def test_exports_hold_the_share_the_note_and_the_cost(create, tmp_path):
    event = create(2)
    event.record(event.pair()[0].id, "0.123456", note="=1+1 <b>", cost=0.002)
    for name, what in (("event.json", None), ("matches.csv", "matches"), ("event.xlsx", None)):
        event.export(tmp_path / name, what)
        with tourney.import_event(None, tmp_path / name) as again:
            assert again.matches()[0].share == 0.123456
            assert "json" not in name or again.matches() == event.matches()
    (row,) = csv.DictReader((tmp_path / "matches.csv").read_text("utf-8-sig").splitlines())
    assert (row["note"], row["cost"]) == ("'=1+1 <b>", "0.002")
    assert "fractional result is written as a whole win" in " ".join(event.export(tmp_path / "e.trf").consequences)


def test_a_log_may_give_shares(tmp_path):
    (tmp_path / "log.csv").write_text("a;b;result\nAda;Bram;0,7\nAda;Bram;0,2-0,8\nBram;Ada;1\nAda;Bram;0.5\n")
    with tourney.import_event(None, tmp_path / "log.csv", schedule="free") as event:
        assert {player.name: player.points for player in event.standings()} == {"Ada": 1.4, "Bram": 2.6}


def often_narrowly(a, b, luck=random.Random(0)):  # noqa: B008
    """Ada wins two matches in three by a hair, and loses the third badly."""
    adas = luck.choice([0.51, 0.52, 0.05])
    return str(adas if a == "Ada" else 1 - adas)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"format": "borda"},
        {"schedule": "free"},
        {"format": "borda", "schedule": "free"},
        {"format": "race", "rounds": 30},
        {"format": "race", "rounds": 30, "rank_by": "strength"},
        {"format": "round-robin", "cycles": 30},
    ],
    ids=str,
)
def test_shares_decide_and_not_the_count_of_wins(settings):
    event = tourney.create(None, players=NAMES[:2], seed=1, **settings)
    play_out(event, often_narrowly)
    bram, ada = event.standings()
    assert (event.winner, event.check()) == ("Bram", [])
    assert bram.wins < ada.wins and bram.points > ada.points and bram.elo > ada.elo
    assert not any("varied" in note for note in event.standings().notes)


def test_the_estimate_fits_the_mean_share_and_narrows_with_its_steadiness():
    def fitted(*shares):
        event, turns = tourney.create(None, players=NAMES[:2], seed=1, schedule="free", confidence=1 - 1e-15), 40
        for turn in range(turns):
            event.played("Ada", "Bram", str(shares[turn % len(shares)]))
        ada, bram = event.standings()
        return ada.elo - bram.elo, ada.elo_high - ada.elo_low

    (steady, narrow), (_, wide) = fitted(0.5, 0.7), fitted(1.0, 1.0, 1.0, 0.0, 0.0)
    assert steady == pytest.approx(400 * np.log10(0.6 / 0.4), abs=10) and narrow < 0.6 * wide


def test_sums_of_fractions_add_up_in_parts():
    a, b, score = np.array([0, 1, 0, 2]), np.array([1, 0, 1, 0]), np.array([1, 0.5, 0.7, 0.4])
    parts = Meetings.of(3, a[:2], b[:2], score[:2]).plus(Meetings.of(3, a[2:], b[2:], score[2:]))
    assert (parts.taken, parts.swing) == (pytest.approx([2.2, 0.6]), pytest.approx([1.16, 0.04]))


def by_a_little(a, b):
    return str(0.5 + (NAMES.index(b) - NAMES.index(a)) / 20)


@pytest.mark.parametrize("settings", [{"pairing": "dutch"}, {"pairing": "groups"}], ids=str)
def test_a_swiss_and_its_bracket_run_on_shares(settings):
    event = tourney.create(None, "swiss", NAMES, seed=1, rounds=4, tiebreaks="buchholz", **settings)
    event.add_stage(4)
    play_round(event, by_a_little)
    play_until(event, lambda event: Office(event).between_stages, by_a_little)
    table = event.standings()
    points = {player.id: player.points for player in table}
    assert sum(points.values()) == pytest.approx(16)
    met = [match.b_id if match.a_id == table[0].id else match.a_id for match in event.matches_of(table[0].name)]
    assert table[0].tiebreaks["buchholz"] == pytest.approx(sum(points[id_] for id_ in met))
    play_out(event, by_a_little)
    assert (event.winner, event.check()) == ("Ada", [])
