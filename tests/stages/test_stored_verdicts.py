"""The cache changes no answer, opening decides nothing, and `check` finds what does not add up."""

import pytest

import tourney
from tests.event.invariants import view
from tests.playing import NAMES, by_ladder, play_out, play_round, play_until
from tests.variants import edit_by_hand
from tourney import TourneyError
from tourney.event.office import Office
from tourney.evidence.tight import TightTest
from tourney.formats.contest import Contest
from tourney.formats.elimination import TightElimination

SPOILED_CACHES = [
    "DROP TABLE cache",
    "DELETE FROM cache WHERE round = 4",
    "UPDATE cache SET state = NULL",
    "UPDATE cache SET state = randomblob(length(state))",
    "UPDATE cache SET state = substr(state, 1, 500)",
    "UPDATE cache SET state = (SELECT state FROM cache WHERE round = 2)",
    "DELETE FROM cache WHERE round = 4; UPDATE cache SET round = 4",
    "DROP TABLE cache; CREATE TABLE cache (something)",
]


@pytest.fixture(autouse=True)
def frequent_checkpoints(monkeypatch):
    monkeypatch.setattr("tourney.stages.rounds.rounds.CHECKPOINT_EVERY", 2)


def test_a_dropped_or_spoiled_cache_changes_no_answer(start, path):
    with start(7) as event:
        play_until(event, lambda event: event.round == 5, by_ladder(NAMES))
    sound, answers = path.read_bytes(), []
    for spoiling in ["", *SPOILED_CACHES]:
        path.write_bytes(sound)
        edit_by_hand(path, spoiling)
        with tourney.open(path) as event, event.rehearsal():
            before = view(event)
            play_round(event)
            answers.append((before, view(event), event.check()))
    assert all(answer == answers[0] for answer in answers)


def test_opening_reads_only_the_rounds_since_the_last_checkpoint(create, reopen, monkeypatch):
    play_until(create(4), lambda event: event.round == 7)
    taken, take = [], Contest.take
    monkeypatch.setattr(Contest, "take", lambda contest, round_: (taken.append(round_.number), take(contest, round_)))
    reopen().standings()
    assert taken == [7]


def test_a_better_rule_leaves_announced_verdicts_alone_until_a_correction(create, reopen, path, monkeypatch):
    event = create(4, confidence=0.5)
    play_until(event, lambda event: len(event.standings().contenders) < 4)
    announced, on_disk = [player.out_in_round for player in event.standings()], path.read_bytes()
    monkeypatch.setattr(TightElimination, "rule", "elimination/tight/next")
    monkeypatch.setattr(TightTest, "log_threshold", 1000)
    event = reopen()
    assert [player.out_in_round for player in event.standings()] == announced
    assert (event.check(), path.read_bytes()) == ([], on_disk)
    play_round(event)
    assert [player.out_in_round for player in event.standings()] == announced
    assert event.record(1, "draw", correct=True).came_back


def test_progress_ends_at_the_standings(start):
    event = start(5)
    play_until(event, lambda event: event.round == 5, by_ladder(NAMES))
    progress, standings = Office(event).progress(points=3), event.standings()
    assert [moment.round for moment in progress.moments] == [2, 4, 5]
    assert progress.moments[-1].contenders == len(standings.contenders)
    assert dict(zip(progress.player_ids, progress.moments[-1].high, strict=True)) == {p.id: p.high for p in standings}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    path = tmp_path_factory.mktemp("finished") / "club.tourney"
    with tourney.create(path, players=NAMES[:4], seed=1, confidence=0.5) as event, event.batch():
        play_out(event)
        assert event.check() == []
    return path.read_bytes()


@pytest.mark.parametrize(
    ("edit", "saying"),
    [
        ("DELETE FROM eliminations WHERE player_id = 4", "verdict on Dara"),
        ("UPDATE matches SET result = 'draw' WHERE b_id IS NOT NULL", "verdict on Bram"),
        ("UPDATE ending SET winner_id = 2", "stored ending"),
        ("DELETE FROM ending", "stored ending"),
        ("UPDATE settings SET value = '0.999' WHERE name = 'confidence'", "verdict on"),
        ("UPDATE settings SET value = '7' WHERE name = 'confidence'", "settings are unreadable"),
        ("UPDATE matches SET a_id = (SELECT a_id FROM matches WHERE id = 2) WHERE id = 1", "more than once"),
        ("UPDATE matches SET state = 'playing', result = NULL WHERE id = 1", "open in a decided round"),
        ("UPDATE matches SET a_games = 1, b_games = 1 WHERE id = 1", "contradicts"),
        ("UPDATE rounds SET present = '1-3' WHERE number = 1", "someone who was away"),
        ("UPDATE rounds SET present = 'all' WHERE number = 1", "damaged"),
        ("UPDATE rounds SET decided_by = NULL WHERE number = 2", "out of order"),
        ("DELETE FROM matches WHERE round = 2; DELETE FROM rounds WHERE number = 2", "round is missing"),
        ("INSERT INTO skips (round, player_id) VALUES (1, 1)", "both skips"),
        ("UPDATE players SET name = 'ADA' WHERE id = 2", "same name"),
        ("UPDATE players SET struck = 1 WHERE id = 2", "has not withdrawn"),
        ("DELETE FROM players WHERE id = 2", "missing players"),
        ("UPDATE journal SET changes = '[' WHERE id = 2", "history is unreadable"),
        ("UPDATE journal SET at = 'noon' WHERE id = 2", "not a time"),
        ("DELETE FROM journal WHERE id = 2", "history is missing"),
    ],
)
def test_check_finds_an_edit_that_does_not_add_up(finished, path, edit, saying):
    path.write_bytes(finished)
    edit_by_hand(path, edit)
    try:
        with tourney.open(path) as event:
            faults = event.check()
    except TourneyError as refusal:
        faults = [str(refusal)]
    assert saying in " ".join(faults)


def test_check_finds_a_cache_left_behind_by_an_edited_result(create, path):
    event = create(4)
    play_until(event, lambda event: event.round == 2)
    edit_by_hand(path, "UPDATE matches SET result = 'draw' WHERE id = 1")
    assert "Drop the cache" in " ".join(event.check())
    edit_by_hand(path, "DROP TABLE cache")
    assert event.check() == []


def test_a_correction_agrees_with_a_whole_replay_where_players_drop_out_of_reach_and_come_back():
    event = tourney.create(None, "round-robin", ["Ada", "Bram", "Chen"], seed=132)
    while not event.finished:
        match = event.pair()[0]
        event.record(match.id, "1-0" if match.a < match.b else "0-1")
    event.withdraw("Ada")
    event.record(event.matches(2)[0].id, "draw", correct=True)
    assert event.check() == []
