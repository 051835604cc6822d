"""Situations that tempt a wrong certificate, through the public API. benchmarks/certificates.py has them at length."""

import random
from collections import Counter
from itertools import permutations

import numpy as np
import pytest

import tourney
from tests import temptations as tempted
from tests.playing import by_ladder, play_out
from tests.temptations import PAIR, RING, as_event, evenings, game, ring
from tourney.event.office import Office


def by_name(standings, *fields):
    return {player.name: tuple(getattr(player, field) for field in fields) for player in standings}


def ladder(*players, format_="elimination", **settings):
    return tourney.create(None, format_, players, schedule="free", seed=1, **settings)


def win_until(event, done, winner, loser):
    for _ in range(60):
        change = event.played(winner, loser, "1-0")
        if done():
            return change
    raise AssertionError(f"{winner} has beaten {loser} 60 times")


@pytest.mark.parametrize(
    ("trial", "runs"),
    [
        (tempted.Circle(3), 10),
        (tempted.ParallelJobs(32), 16),
        (tempted.MostlySecond("leaderboard", 3000), 16),
        (tempted.MostlySecond("elimination", 300, 0.8, 0.75), 6),
        (tempted.MostlySecond("borda", 300, 0.8, 0.75), 6),
        (tempted.MostlySecond("typed", 60, 0.8, 0.75), 8),
        (tempted.SharedPrompts("leaderboard", 10, 100), 20),
        (tempted.SharedPrompts("elimination", 5, 100, 3), 8),
        (tempted.SharedPrompts("borda", 5, 100, 3), 8),
    ],
    ids=str,
)
def test_the_best_is_seldom_wronged(trial, runs):
    assert sum(trial(run)[0] for run in range(runs)) <= 1


def test_the_last_one_left_of_a_circle_is_not_certified_and_not_first():
    with as_event(ring(random.Random(1), 150, wins=0.75), players=["New"]) as event:
        table = event.standings()
        assert [player.name for player in table.contenders] == ["New"]
        assert (event.certified, event.winner, table[0].name in RING) == (False, None, True)
        assert "no single best" in table.summary and "borda" in table.summary
        assert {player.proved_ranks for player in table} == {None}
        assert {name for match in event.suggest(3) for name in (match.a, match.b)} == {"New", *RING}
        event.run(lambda a, b: b if a == "New" else a, max_matches=60)
        assert (event.finished, event.certified, event.winner, event.check()) == (True, False, None, [])


def test_a_circle_that_is_out_keeps_its_chances_however_many_newcomers_are_left():
    rows = [*ring(random.Random(1), 150, wins=0.75), (RING[0], "New", "1-0"), ("Zed", RING[1], "0-1")]
    with as_event(rows) as event:
        for table in (event.standings(), tourney.leaderboard(rows, as_evidence=True)):
            assert {player.name for player in table.contenders} == {"New", "Zed"}
            assert {player.name for player in table if player.shortlisted} >= set(RING)
            assert {(player.proved_ranks, player.behind) for player in table} == {(None, None)}
            assert table[0].name in RING and table[0].rank_range[0] == 1
            assert not any("proved ranks assume" in note for note in table.notes)


@pytest.mark.parametrize("start", range(3))
def test_a_level_circle_shares_first_place_in_any_order_of_typing(start):
    with ladder(*RING) as event:
        for winner in range(start, start + 3):
            for _ in range(30):
                event.played(RING[winner % 3], RING[(winner + 1) % 3], "1-0")
        table = event.standings()
        assert (table.contenders, table.winner, {player.behind for player in table}) == ([], None, {None})
        event.finish()
        assert (sorted(event.winners), event.certified, event.check()) == (sorted(RING), False, [])


def test_whoever_beats_the_whole_circle_is_certified():
    rows = ring(random.Random(1), 150, wins=0.75) + [("New", name, "1-0") for name in RING] * 8
    rows += [(name, "New", "0-1") for name in RING] * 8
    assert tourney.leaderboard(rows, as_evidence=True).winner == "New"


def test_the_last_one_left_must_have_beaten_somebody():
    with evenings() as next_day, ladder("Ada", "Bram", "Chen") as event:
        for winner, loser in (("Ada", "Bram"), ("Bram", "Ada")):  # Strengths change.
            win_until(event, lambda: loser not in [p.name for p in event.standings().contenders], winner, loser)  # noqa: B023
            next_day()
        for _ in range(3):  # Now a chain of wins can lead through Bram to Ada.
            event.played("Bram", "Ada", "1-0")
        assert not event.finished and "Nobody is certified" in event.standings().summary
        win_until(event, lambda: event.finished, "Chen", "Bram")
        assert (event.winner, event.certified, event.check()) == ("Chen", True, [])


def test_in_rounds_nobody_is_certified_whom_a_rival_clearly_beats():
    beats = {("Ada", "Bram"), ("Bram", "Chen"), ("Chen", "Ada"), ("Ada", "Dara"), ("Dara", "Bram"), ("Dara", "Chen")}
    with tourney.create(None, players=["Ada", "Bram", "Chen", "Dara"], seed=1) as event:
        play_out(event, lambda a, b: "1-0" if (a, b) in beats else "0-1")
        table = event.standings()
        assert (table.certified, table.ended_by, event.check()) == (False, "verdict", [])
        assert "no single best" in table.summary


def test_each_of_many_jobs_has_its_own_lot_for_the_sides():
    with ladder(*PAIR) as event:
        assert 85 < Counter(match.a for match in Office(event).book(200))["Best"] < 115


@pytest.mark.parametrize("by", ["leaderboard", "elimination", "borda"])
def test_a_side_is_allowed_five_points_and_no_more(by):
    def out(first_wins, *more):
        rows = [("Rival", "Best", "1-0")] * first_wins + [("Rival", "Best", "0-1")] * (1000 - first_wins)
        return tempted.wronged(tempted.judged([*rows, *more], by, 0))

    assert (out(580), out(650)) == (False, True)
    assert out(580, *[("Best", "Rival", "1-0")] * 420, *[("Best", "Rival", "0-1")] * 580)


def test_naming_the_winner_first_is_no_side(tmp_path):
    pairs = [("Ada", "Bram")] * 130 + [("Bram", "Ada")] * 70
    even = [row for a, b in pairs[::2] for row in ((a, b, "1-0"), (b, a, "0-1"))]
    logs = [even, [(a, b, "1-0") for a, b in pairs], [{"winner": a, "loser": b} for a, b in pairs]]
    boards = [tourney.leaderboard(rows, as_evidence=True) for rows in logs]
    assert {(board.winner, board[1].behind) for board in boards} == {("Ada", boards[0][1].behind)}
    with ladder("Ada", "Bram") as event:
        for a, b in pairs:
            event.played(a, b, "1-0")
        assert (event.winner, event.standings()[1].behind) == ("Ada", boards[0][1].behind)
        assert not [note for note in event.standings().notes if "varied" in note]


def test_uneven_sides_are_named_with_what_is_allowed_for_them():
    with as_event([("Ada", "Bram", "1-0")] * 56 + [("Ada", "Bram", "0-1")] * 44) as event:
        assert "Ada is named first in 100% of their games" in event.standings().notes[0]
    with as_event([("Ada", "Bram", "1-0")] * 90 + [("Ada", "Bram", "0-1")] * 10) as event:
        assert event.certified and "confidence, if neither side wins more than 55%" in event.standings().summary


def votes(prompts, times):
    luck = random.Random(3)
    rows = [(*game(luck, *luck.sample(PAIR, 2), lead=150), prompt) for prompt in prompts]
    return [dict(zip(("a", "b", "result", "prompt"), row, strict=True)) for row in rows] * times


FIGURES = "evidence_against", "elo", "elo_low", "low", "high", "behind"


@pytest.mark.parametrize("by", ["leaderboard", "elimination"])
def test_votes_on_one_prompt_count_as_one(by):
    prompts = [f"p{number}" for number in range(30)]
    once, often = (tempted.judged(votes(prompts, times), by, 0) for times in (1, 20))
    assert often[0].wins == 20 * once[0].wins
    for name, figures in by_name(once, *FIGURES).items():
        assert by_name(often, *FIGURES)[name] == pytest.approx(figures)
    assert tourney.leaderboard(votes(prompts, 20), as_evidence=True, cluster="none").certified


def test_more_votes_on_an_old_prompt_join_it(tmp_path):
    rows = votes(["p1", "p2", "p3", "p4"], 1)
    with as_event(rows) as event:
        before = by_name(event.standings(), *FIGURES)
        text = "".join(",".join(row.values()) + "\n" for row in rows * 30)
        (tmp_path / "more.csv").write_text(f"a,b,result,prompt\n{text}")
        event.import_results(tmp_path / "more.csv", as_evidence=True, grown=False)
        assert (event.standings().games, event.check()) == (124, [])
        assert by_name(event.standings(), *FIGURES) == before
        event.undo()
        assert (event.standings().games, event.check()) == (4, [])


@pytest.mark.parametrize("format_", ["elimination", "borda"])
def test_the_order_of_typing_changes_nothing(format_):
    names, play = ["Ada", "Bram", "Chen"], by_ladder(["Ada", "Bram", "Chen"], step=200)
    sheets = [[(a, b, play(a, b)) for a, b in permutations(names, 2) for _ in range(3)] for _ in range(4)]

    def typed(order):
        seen = []
        with evenings() as next_day, ladder(*names, format_=format_) as event:
            for sheet in sheets:
                for row in order(sheet):
                    event.played(*row)
                seen.append(by_name(event.standings(), "rank", "contender", "proved_ranks", *FIGURES))
                next_day()
            assert event.check() == []
        return seen

    wins_first = typed(lambda sheet: sorted(sheet, key=lambda row: row[row[2] == "0-1"]))
    assert wins_first == typed(lambda sheet: random.Random(1).sample(sheet, len(sheet)))
    assert any(evening["Chen"][3] > 0.2 for evening in wins_first)


@pytest.mark.parametrize("format_", ["elimination", "borda"])
def test_the_rest_of_a_sitting_takes_a_verdict_back_and_another_day_does_not(format_):
    with evenings() as next_day, ladder("Ada", "Bram", format_=format_) as event:
        win_until(event, lambda: event.certified, "Ada", "Bram")
        with event.rehearsal():
            change = win_until(event, lambda: not event.finished, "Bram", "Ada")
            assert (change.came_back, event.standings()[1].behind, event.check()) == (("Bram",), 0, [])
        next_day()
        for _ in range(4):
            event.played("Bram", "Ada", "1-0")
        assert (event.winner, event.certified, event.check()) == ("Ada", True, [])


def test_a_correction_within_a_sitting_leaves_what_typing_it_right_would_have():
    results = ["1-0"] * 9 + ["0-1"] * 3 + ["1-0"] * 2
    with ladder("Ada", "Bram") as corrected, ladder("Ada", "Bram") as right:
        for number, result in enumerate(results, 1):
            corrected.played("Ada", "Bram", result)
            right.played("Ada", "Bram", "1-0" if number in (10, 11) else result)
        for match_id in (11, 10):
            corrected.record(match_id, "1-0", correct=True)
        assert (corrected.standings(), corrected.check(), corrected.certified) == (right.standings(), [], True)


def test_a_game_that_was_asked_for_counts_as_a_booked_one_does():
    evidence = []
    for booked in (False, True):
        with ladder("Ada", "Bram", "Chen") as event:
            for _ in range(12):
                (match,) = Office(event).book(1) if booked else event.suggest()
                event.played(match.a, match.b, "1-0" if match.a < match.b else "0-1")
            evidence.append(max(player.evidence_against for player in event.standings()))
            assert {match.origin for match in event.matches(all=True)} == {"drawn"}
    assert min(evidence) > 0.4


def test_a_certified_ladder_goes_on_and_a_newcomer_reopens_it():
    with evenings() as next_day, ladder("Ada", "Bram") as event:
        win_until(event, lambda: event.certified, "Ada", "Bram")
        next_day()
        event.played("Bram", "Ada", "11-9")
        assert (event.finished, event.winner, event.certified) == (True, "Ada", True)
        assert "The event is open again." in event.add("Chen").consequences
        assert (event.finished, len(event.suggest(9))) == (False, 1)
        win_until(event, lambda: event.finished, "Chen", "Ada")
        assert (event.winner, event.certified, event.check()) == ("Chen", True, [])
        event.finish()
        assert (event.winner, event.certified, event.check()) == ("Chen", True, [])
        with pytest.raises(tourney.TourneyError, match="reopen"):
            event.played("Ada", "Bram", "1-0")
        event.reopen()
        event.played("Ada", "Bram", "1-0")


def test_a_certificate_claims_only_that_no_rival_is_stronger():
    with tourney.create(None, players=["Ada", "Bram"], seed=1) as event:
        play_out(event)
        assert event.standings().summary.startswith("Ada wins: no rival is stronger, certified at 95% confidence.")


@pytest.mark.parametrize("schedule", ["rounds", "free"])
def test_one_fixed_game_for_each_side_is_warned_of_with_the_certificate(schedule):
    def notes(play):
        with tourney.create(None, players=["Ada", "Bram"], schedule=schedule, seed=1) as event:
            event.run(play)
            assert event.certified
            return [note for note in event.standings().notes if "deterministic" in note]

    luck = random.Random(1)
    assert notes(lambda a, b: "Ada" if a == "Ada" else "draw")
    assert not notes(lambda a, b: luck.choice(["Ada", "draw"]))


@pytest.fixture
def no_pauses(monkeypatch):
    monkeypatch.setattr("tourney.runner.limits._jitter", lambda *_: 0)


@pytest.mark.parametrize(
    "settings", [{}, {"schedule": "free"}, {"format": "borda"}, {"format": "tiers", "top": 1}], ids=str
)
@pytest.mark.parametrize("bots", [2, 4])
def test_a_bot_that_crashes_when_behind_is_not_certified(no_pauses, bots, settings):
    luck = random.Random(bots)

    def play(a, b):
        winner, loser = luck.sample([a, b], 2)
        if loser == "Crasher":
            raise RuntimeError("Out of memory")
        return winner

    with tourney.create(None, players=["Crasher", *RING][:bots], seed=1, **settings) as event:
        event.run(play, retries=50)
        table = event.standings()
        assert (table.finished, table.certified, event.check()) == (True, False, [])
        assert not table.guaranteed_bounds and "Nothing is certified, since" in " ".join([table.summary, *table.notes])


@pytest.mark.parametrize("bots", [2, 4])
def test_calls_that_fail_at_random_are_counted_in_the_verdict(no_pauses, bots):
    names, luck = ["Ada", *RING][:bots], random.Random(1)
    by_strength = by_ladder(names, step=250)

    def play(a, b):
        if luck.random() < 0.25:
            raise RuntimeError("The network is down")
        return by_strength(a, b)

    with tourney.create(None, players=names, seed=1) as event:
        event.run(play)
        retries = sum(match.failed_calls for match in event.matches(all=True))
        assert (event.winner, event.certified) == ("Ada", True)
        assert f"It took {retries} retries" in event.standings().summary


def test_one_pairs_long_log_holds_nothing_up_in_borda():
    names = ["Ada", "Bram", "Chen", "Dara"]

    def games_needed(logged):
        play = by_ladder(names, step=200)
        rows = [(*pair, play(*pair)) for _ in range(logged // 2) for pair in permutations(names[:2])]
        with as_event(rows, "borda", names) as event:
            report = event.run(play, max_matches=1500)
            assert (event.winner, event.certified) == ("Ada", True)
            return report.recorded

    assert games_needed(200) < 400


def test_being_out_costs_no_place_below_the_first():
    names = [f"P{number:02}" for number in range(12)]
    luck, play = random.Random(4), by_ladder(names, step=50, seed=4)
    rows = [(a, b, play(a, b)) for a, b in (luck.sample(names[:-1], 2) for _ in range(300))]
    rows += [("P00", "P02", "1-0"), ("P02", "P00", "0-1")] * 12
    with as_event(rows, players=names) as event:
        table = event.standings()
        assert not by_name(table, "contender")["P02"][0] and by_name(table, "contender")["P11"][0]
        assert table[0].contender and (np.diff([player.elo for player in table[1:]]) <= 0).all()


def test_in_rounds_a_latecomer_is_not_placed_above_those_who_are_out():
    names = ["Ada", "Bram", "Chen", "Dara", "Eli", "Femi"]
    with tourney.create(None, players=names, seed=1) as event:
        while len(event.standings().contenders) > 2:
            for match in event.pair():
                if match.b:
                    event.record(match.id, "1-0" if match.a < match.b else "0-1")
        event.add("Late")
        event.finish()
        assert [player.name for player in event.standings()[:3]] == names[:3]


def test_a_log_of_ties_shares_first_place():
    rows = [(a, b, "tie") for a, b in permutations(RING, 2)]
    assert [player.place for player in tourney.leaderboard(rows)] == [1, 1, 1]
    with as_event(rows) as event:
        assert [player.place for player in event.standings()] == [1, 1, 1]
