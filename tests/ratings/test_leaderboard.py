"""What a leaderboard estimates, proves, warns of and suggests."""

from collections import Counter

import numpy as np
import pytest

import tourney
from tests.arena import Arena, looked_at_as_it_grows

LADDER = Arena(np.linspace(1750, 1250, 6))


def rows_of(**records):
    """Such as Ada_Bram=(wins, draws, losses), with Ada on the first side."""
    return [
        (*pair.split("_"), result)
        for pair, record in records.items()
        for result, times in zip(("1-0", "draw", "0-1"), record, strict=True)
        for _ in range(times)
    ]


def notes_on(rows):
    return " ".join(tourney.leaderboard(rows).notes)


def test_three_in_four_is_191_elo_and_an_anchor_fixes_the_scale():
    rows = rows_of(Ada_Bram=(3000, 0, 1000), Chen_Bram=(2000, 0, 2000))
    free, anchored = tourney.leaderboard(rows), tourney.leaderboard(rows, anchor="bram=1000")
    assert np.mean([player.elo for player in free]) == pytest.approx(1500, abs=0.1)
    ada, bram = anchored[0], next(player for player in anchored if player.name == "Bram")
    assert (bram.elo_low, bram.elo, bram.elo_high, anchored.anchor) == (1000, 1000, 1000, "Bram")
    # 1.96 / sqrt(4000 × ¾ × ¼) in log-odds
    assert (ada.elo, ada.elo_high - ada.elo) == pytest.approx((1190.8, 12.4), abs=0.6)
    assert (ada.record, ada.rank_range, ada.shortlisted, ada.proved_ranks) == ("3000-0-1000", (1, 1), True, None)
    assert not free.certified and len(free.contenders) == 3
    assert ("Ada", "Bram", 3000, 0, 1000) in free.head_to_head()


@pytest.mark.parametrize(
    ("anchor", "cause"),
    [("Adda=1", "Did you mean Ada"), ("Ada", "NAME=ELO"), ("Ada=nan", "a number"), ({}, "NAME=ELO")],
)
def test_a_bad_anchor_is_named(anchor, cause):
    with pytest.raises(tourney.TourneyError, match=cause):
        tourney.leaderboard(rows_of(Ada_Bram=(1, 0, 0)), anchor=anchor)


def test_it_says_what_an_event_made_from_the_log_says_in_any_order_of_the_rows(tmp_path):
    rows = LADDER.rows(LADDER.log(np.random.default_rng(1), 400))
    rows += [(*LADDER.names[:2], result) for result in ("0.8", "0.3", "0.6", "a-absent", "void") * 4]
    (tmp_path / "log.csv").write_text("\n".join(map(",".join, [("a", "b", "result"), *rows])))
    board = tourney.leaderboard(sorted(rows), as_evidence=True)
    with tourney.import_event(None, tmp_path / "log.csv", schedule="free", as_evidence=True) as event:
        theirs = {player.name: player for player in event.standings()}
    assert 1 < len(board.contenders) < 6
    for player in board:
        for field in (
            "record",
            "elo",
            "elo_low",
            "contender",
            "evidence_against",
            "behind",
            "low",
            "high",
            "proved_ranks",
        ):
            assert getattr(player, field) == pytest.approx(getattr(theirs[player.name], field)), field


def test_the_best_is_certified_only_as_evidence_and_never_in_a_circle():
    clear = rows_of(Ada_Bram=(40, 5, 5), Ada_Chen=(40, 5, 5))
    assert (tourney.leaderboard(clear).winner, tourney.leaderboard(clear, as_evidence=True).winner) == (None, "Ada")
    circle = tourney.leaderboard(rows_of(A_B=(40, 0, 5), B_C=(40, 0, 5), C_A=(40, 0, 5)), as_evidence=True)
    assert not circle.certified and "no single best" in circle.summary
    assert "A beats B beats C beats A" in circle.notes[0]


def test_whoever_beats_everyone_is_certified_even_with_the_lower_elo():
    rows = rows_of(Ada_Bram=(300, 0, 200), Ada_Chen=(300, 0, 200), Bram_Chen=(990, 0, 10))
    rows += rows_of(Bram_Ada=(200, 0, 300), Chen_Ada=(200, 0, 300))
    board = tourney.leaderboard(rows, as_evidence=True)
    assert (board.winner, board[1].name) == ("Ada", "Bram") and board[1].elo > board[0].elo
    assert "Bram has the higher Elo" in board.summary


def test_the_best_is_seldom_ruled_out_at_a_near_tie_unless_votes_are_repeated():
    arena, looks = Arena(np.array([1502.0, 1500]), ties=0), (30, 120, 480)
    honest, repeated = (
        sum(looked_at_as_it_grows(arena, np.random.default_rng(run), looks, times)[0] for run in range(40))
        for times in (1, 20)
    )
    assert honest <= 2 < 8 <= repeated


def test_the_intervals_cover_at_about_their_rate():
    hits = []
    for rng in map(np.random.default_rng, range(40)):
        arena = Arena.drawn(rng, 12, uneven=True)
        hits += [p.elo_low <= arena.elo[p.id - 1] <= p.elo_high for p in arena.board(arena.log(rng, 1500))]
    assert 0.92 < np.mean(hits) < 0.985


def test_a_favoured_side_is_told_from_a_strong_player_who_comes_first():
    assert notes_on(rows_of(Ada_Bram=(720, 0, 180), Bram_Ada=(20, 0, 80))) == ""
    assert "first side is favoured, beyond chance: between equals it scores about 60%. The sides were" in notes_on(
        rows_of(Ada_Bram=(300, 0, 200), Bram_Ada=(300, 0, 200))
    )
    lopsided = notes_on(rows_of(Ada_Bram=(360, 0, 540), Bram_Ada=(40, 0, 60)))
    assert "second side is favoured" in lopsided and "Ada had that side in 10%" in lopsided
    assert "always lists the winner first" in notes_on(rows_of(Ada_Bram=(30, 0, 0), Bram_Ada=(20, 0, 0)))
    assert notes_on([{"winner": "Ada", "loser": "Bram"}, {"winner": "Bram", "loser": "Ada"}] * 30) == ""


def test_groups_that_never_met_are_named_and_brought_together():
    rows = rows_of(Ada_Bram=(60, 0, 20), Chen_Dara=(70, 0, 10), Dara_Eli=(60, 0, 20))
    board = tourney.leaderboard(rows, as_evidence=True)
    assert "2 groups that never met, even through others: that of Chen (3 players) and that of Ada (2" in board.notes[0]
    assert {frozenset((each.a, each.b)) for each in board.suggest(9, batch=True)} == {frozenset(("Ada", "Chen"))}
    assert notes_on([*rows, ("Eli", "Bram", "draw")]) == ""


def test_a_batch_spends_most_on_the_closest_rival_and_nothing_on_those_who_are_out():
    board = tourney.leaderboard(rows_of(Ada_Bram=(52, 0, 48), Ada_Chen=(20, 0, 10), Ada_Dara=(60, 0, 5)))
    batch = board.suggest(400, batch=True)
    met = Counter(name for each in batch for name in (each.a, each.b))
    assert met["Ada"] == len(batch) == 400 and met["Bram"] > 2 * met["Chen"] > met["Dara"] == 0
    assert "not played" not in board.suggest()[0].reason
    assert 160 < sum(each.a == "Ada" for each in batch) < 240
