"""A match as two games, with one seed and the sides reversed."""

import itertools
import subprocess

import pytest
from click.testing import CliRunner

import tourney
from tests.playing import NAMES
from tests.runner.waiting import eventually, python
from tourney.cli.main import tourney as command
from tourney.runner import MatchFailedError


def new(path=None, players=2, **settings):
    return tourney.create(path, players=NAMES[:players], seed=1, **{"paired": True} | settings)


def answering(*answers):
    queue, calls = iter(answers), []

    def play(a, b, match):
        assert (match.a, match.b, match.first_game) == (a, b, None)
        calls.append((a, b, match.seed, match.game))
        if isinstance(answer := next(queue), type):
            raise answer
        return answer

    return play, calls


@pytest.mark.parametrize(
    ("first", "second", "stored"),
    [
        ("1-0", "1-0", "draw"),
        ("1-0", "0-1", "1-0"),
        ("1-0", "draw", "0.75-0.25"),
        ("draw", "3-1", "0.25-0.75"),
        (0.9, 0.7, "0.6-0.4"),
        ("a-absent", "draw", "0.25-0.75"),
        ("a-absent", "b-absent", "a-absent"),
        ("1-0", "void", "void"),
    ],
)
def test_two_games_are_scored_as_one(first, second, stored):
    event, (play, calls) = new(rounds=1), answering(first, second)
    assert event.run(play).recorded == 1
    (match,), seed = event.matches(), calls[0][2]
    assert calls == [(match.a, match.b, seed, 1), (match.b, match.a, seed, 2)]
    assert (match.recorded.spelled, match.first_game, event.check()) == (stored, None, [])


def test_where_scores_are_the_evidence_the_margins_are_averaged():
    event = new(rounds=1, evidence="scores")
    event.run(answering("11-9", "3-1")[0])
    assert event.matches()[0].share == 0.3


@pytest.mark.parametrize("stop", [KeyboardInterrupt, KeyError])
def test_a_first_game_is_kept_counts_for_nothing_and_is_not_played_again(path, tmp_path, stop):
    play, calls = answering(
        {"result": "1-0", "note": "mate", "cost": 1}, stop, {"result": "=", "note": "dull", "cost": 2}
    )
    with new(path, rounds=1) as event, pytest.raises((KeyboardInterrupt, MatchFailedError)):
        event.run(play, retries=0)
    with tourney.open(path) as event:
        event.export(tmp_path / "event.json")
    with tourney.import_event(None, tmp_path / "event.json") as event:
        assert [(m.result, m.first_game, m.cost) for m in event.matches()] == [(None, "1-0", 1)]
        assert [(player.points, player.wins) for player in event.standings()] == [(0, 0)] * 2
        event.run(play)
        assert [(m.share, m.note, m.cost) for m in event.matches()] == [(0.75, "mate | dull", 3)]
    assert [game for *_, game in calls] == [1, 2, 2] and len({call[2] for call in calls}) == 1


def test_a_first_game_survives_a_kill(path):
    new(path, rounds=1, paired=None).close()
    script = "time.sleep(300 * (env['TOURNEY_GAME'] == '2')); print(env['TOURNEY_A'])"
    program = [python("")[0], "-m", "tourney", "run", str(path), "--paired", "--", *python(script)]
    with subprocess.Popen(program, stderr=subprocess.DEVNULL) as run, tourney.open(path) as event:
        try:
            eventually(lambda: any(match.first_game for match in event.matches()))
        finally:
            run.kill()
    again = CliRunner().invoke(
        command, ["run", str(path), "--", *python("print(['', '', 'draw'][int(env['TOURNEY_GAME'])])")]
    )
    with tourney.open(path) as event:
        assert (again.exit_code, event.matches()[0].share) == (0, 0.75)


def test_a_first_game_does_not_pass_to_players_who_are_swapped_in():
    event = new(players=4, rounds=1)
    with pytest.raises(KeyboardInterrupt):
        event.run(answering("1-0", KeyboardInterrupt)[0])
    event.swap(*(match.a for match in event.matches()))
    play, calls = answering(*["draw"] * 4)
    event.run(play)
    assert len(calls) == 4 and [match.result for match in event.matches()] == ["draw"] * 2


def test_a_level_pair_in_a_bracket_is_replayed_whole_with_a_new_seed_even_across_runs():
    event, (play, calls) = new(format="knockout"), answering("1-0", "1-0", "draw", KeyboardInterrupt, "1-0")
    with pytest.raises(KeyboardInterrupt):
        event.run(play)
    event.run(play)
    assert [len([*same]) for _, same in itertools.groupby(call[2] for call in calls)] == [2, 3]
    assert (event.winner, event.matches()[0].share) == (calls[0][1], 0.25)


def test_a_run_turns_pairing_on_but_only_before_the_start():
    event = new(paired=None)
    event.run(lambda a, b: a, paired=True, max_matches=1)
    event.run(lambda a, b: a, paired=True, max_matches=1)
    event.run(lambda a, b: a, max_matches=1)
    assert [match.result for match in event.matches(all=True)] == ["draw"] * 3
    with pytest.raises(tourney.TourneyError, match="paired is fixed once round 1 is drawn"):
        event.run(lambda a, b: a, paired=False)


@pytest.mark.parametrize(
    ("typed", "stored"), [("1-0-1", "0.75-0.25"), ("0-2", "0-1"), ("1-1", "draw"), ("3-1", "3-1-0")]
)
def test_two_games_entered_by_hand_count_the_same(typed, stored):
    event = new(schedule="free")
    event.played("Ada", "Bram", typed)
    assert event.matches(all=True)[0].recorded.spelled == stored
