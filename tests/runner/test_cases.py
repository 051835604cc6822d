"""A fixed test set, of which no player meets a case twice."""

import itertools
import random
from collections import Counter, defaultdict

import pytest

import tourney
from tests.playing import NAMES, in_order
from tests.runner.test_answers import done, new
from tests.runner.waiting import python
from tourney.runner import MatchFailedError, run_command


class Referee:
    """It keeps each call that it answered. A third of its games are draws."""

    def __init__(self, failing=0):
        self.games, self.failing, self.luck = [], failing, random.Random(0)

    def __call__(self, a, b, match):
        if self.luck.random() < self.failing:
            raise ConnectionError("busy")
        self.games.append(match)
        luck = random.Random(f"{match.seed} {match.game}")
        return luck.choice(["draw", in_order(a, b), in_order(a, b)])

    def met_twice(self, matches):
        """A game that a stopping run cut short may be played again, and is still one game.

        A booking that was still open when its stage was decided never counts, so its case may be dealt again.
        """
        on_record = {(match.id, match.stage) for match in matches}
        counted = [game for game in self.games if (game.id, game.stage) in on_record]
        assert {game.id for game in counted} >= {match.id for match in matches if match.result != "void"}
        games = {(game.id, game.replay, game.case, frozenset((game.a, game.b))) for game in counted}
        met = Counter((name, case) for _, _, case, names in games for name in names)
        return [meeting for meeting, times in met.items() if times > 1]


DESIGNS = [
    [{"rounds": 12}],
    [{"format": "borda", "rounds": 8}],
    [{"format": "knockout", "losses": 2}, {"format": "round-robin"}],
    [{"format": "round-robin", "groups": 2}, {"format": "knockout", "paired": True}],
    [{"schedule": "free", "confidence": 0.5}, {"format": "race", "rounds": 3}],
]


@pytest.mark.parametrize("jobs", [1, 8])
@pytest.mark.parametrize("design", DESIGNS, ids=lambda design: " ".join(map(str, design[0].values())))
def test_no_player_meets_a_case_twice_however_often_the_run_is_resumed(design, jobs):
    event, referee = new(7, **design[0]), Referee()
    for settings in design[1:]:
        event.add_stage(4, **settings)
    while event.run(referee, jobs=jobs, cases=500, max_matches=5).stopped_by == "matches":
        pass
    assert event.finished
    assert referee.met_twice(done(event)) == [] and event.check() == []
    last_case = {game.id: game.case for game in referee.games}
    assert all(match.case == last_case[match.id] for match in done(event) if match.result != "void")


def test_each_round_has_one_case_of_its_own_and_the_run_ends_when_they_are_used_up():
    event = new(4)
    report = event.run(Referee(), jobs=8, cases=10)
    assert (report.stopped_by, report.recorded, event.round, event.finished) == ("cases", 20, 10, False)
    dealt = [case for _, case in sorted({(match.round, match.case) for match in done(event)})]
    assert sorted(dealt) == [*range(10)] != dealt
    assert event.run(Referee(), cases=10).recorded == 0


def test_the_order_comes_from_the_events_seed():
    def order(seed, jobs):
        event = tourney.create(None, players=NAMES[:2], seed=seed)
        event.run(lambda a, b: "draw", jobs=jobs, cases=12)
        return [match.case for match in done(event)]

    assert order(1, jobs=1) == order(1, jobs=4) != order(2, jobs=1)


@pytest.mark.parametrize("settings", [{}, {"schedule": "free"}])
def test_new_cases_let_an_event_play_on(settings):
    event, referee = new(**settings), Referee()
    assert [event.run(referee, jobs=3, cases=cases).recorded for cases in (5, 12)] == [5, 7]
    assert sorted(match.case for match in done(event)) == [*range(12)]


def test_in_free_order_no_two_matches_share_a_case():
    event = new(6, schedule="free")
    assert event.run(Referee(), jobs=4, cases=15).stopped_by == "cases"
    assert sorted(match.case for match in event.matches(all=True)) == [*range(15)]


def test_both_games_of_a_paired_match_and_its_retries_share_a_case(monkeypatch):
    monkeypatch.setattr("tourney.runner.limits._jitter", lambda *_: 0)
    event, referee = new(4, paired=True), Referee(failing=0.3)
    for _ in range(100):
        calls = itertools.count()
        if event.run(referee, cases=6, stop=lambda calls=calls: next(calls) > 2).stopped_by == "cases":
            break
    games = defaultdict(list)
    for game in referee.games:
        games[game.id].append((game.game, game.case))
    assert games == {match.id: [(1, match.case), (2, match.case)] for match in done(event)} and len(games) == 12


def test_a_replay_takes_a_new_case_and_waits_if_there_is_none(path):
    seen = []

    def play(a, b, match):
        seen.append(match.case)
        return "1-0" if len(seen) == 5 else "draw"

    with tourney.create(path, "knockout", NAMES[:2], seed=1) as event:
        assert event.run(play, cases=3).stopped_by == "cases"
    with tourney.open(path) as event:
        assert event.run(play, cases=5).stopped_by == "finish"
        assert sorted(seen) == [*range(5)] and done(event)[0].case == seen[-1]


def test_a_match_that_found_no_winner_starts_again_on_other_cases():
    event, seen = new(format="knockout"), []
    for _ in range(2):
        with pytest.raises(MatchFailedError, match="needs a winner"):
            event.run(lambda a, b, match: seen.append(match.case) or "draw", cases=100)
    assert len(set(seen)) == len(seen) == 42


@pytest.mark.parametrize("settings", [{}, {"schedule": "free"}, {"format": "knockout"}])
@pytest.mark.parametrize("undone", [1, 2, 5])
def test_undo_neither_repeats_a_case_on_record_nor_loses_one(settings, undone):
    event = new(8, **settings)
    event.run(lambda a, b: "1-0", cases=6, max_matches=6)
    before = {(match.round, match.a, match.case) for match in done(event)}
    for _ in range(undone):
        event.undo()
    event.run(lambda a, b: "1-0", cases=6)
    met = Counter((name, match.case) for match in done(event) for name in (match.a, match.b))
    assert set(met.values()) == {1}
    assert {case for _, _, case in before} <= {case for _, case in met}
    assert len({case for _, case in met}) == (3 if "format" in settings else 6)


def test_an_event_on_cases_is_not_played_on_without_them(tmp_path):
    event = new()
    event.run(Referee(), cases=9, max_matches=3)
    event.export(tmp_path / "event.json")
    with tourney.import_event(tmp_path / "moved.tourney", tmp_path / "event.json") as moved:
        with pytest.raises(tourney.TourneyError, match="fixed set of cases"):
            moved.run(Referee())
        assert moved.run(Referee(), cases=9).recorded == 6


def test_too_large_a_number_of_cases_can_be_corrected():
    event, questions = new(), ["Why?", "How?"]
    with pytest.raises(MatchFailedError, match="IndexError"):
        event.run(lambda a, b, match: questions[match.case] and "draw", cases=2000, retries=0)
    assert event.run(lambda a, b, match: questions[match.case] and "draw", cases=2).recorded == 2


def test_a_first_game_is_never_paired_with_a_second_on_another_case():
    event, referee = new(paired=True), Referee()
    event.run(referee, cases=2000, stop=lambda: bool(referee.games))
    with pytest.raises(tourney.TourneyError, match="has played its first game on case"):
        event.run(referee, cases=2)


@pytest.mark.parametrize("cases", [0, -1, 2.5, "many", 10**9, ["Why?"]])
def test_cases_are_given_by_their_number(cases):
    with pytest.raises(tourney.TourneyError, match="number of cases"):
        new().run(Referee(), cases=cases)


def test_a_command_is_told_the_case_twice_over():
    event = new()
    script = """print('{"result": "draw", "note": "%s %s"}' % (sys.argv[1], env["TOURNEY_CASE"]))"""
    with pytest.raises(tourney.TourneyError, match="--cases N"):
        run_command(event, [*python(script), "{case}"])
    run_command(event, [*python(script), "{case}"], cases=3)
    assert [match.note for match in done(event)] == [f"{match.case} {match.case}" for match in done(event)]
    assert len(done(event)) == 3
