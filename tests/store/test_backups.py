import os
import shutil
import sqlite3
from contextlib import closing

import pytest

import tourney
from tests.playing import NAMES, play_round, play_until
from tests.variants import edit_by_hand, refused
from tourney import TourneyError
from tourney.event.office import Office
from tourney.store import backups


@pytest.fixture
def event(path):
    with tourney.create(path, players=NAMES[:4], seed=1) as event:
        yield event


def play_to(event, round_):
    play_until(event, lambda event: event.round == round_, lambda a, b: "draw")


def backed_up_rounds(path):
    return [int(backup.stem.split("-")[-1]) for backup in backups.backups_of(path)]


def test_each_round_that_closes_leaves_a_whole_backup(event, path):
    event.record(event.pair()[0].id, "1-0")
    assert backed_up_rounds(path) == []
    play_round(event)
    with tourney.open(backups.backups_of(path)[0]) as backup:
        assert (Office(backup).dump(), backup.history()) == (Office(event).dump(), event.history())


def test_a_round_closed_in_a_batch_is_backed_up_at_its_end(event, path):
    with event.batch():
        play_to(event, 2)
    assert backed_up_rounds(path) == [2]


def test_backups_are_bounded_and_in_a_long_event_wait_their_turn(event, path, monkeypatch):
    monkeypatch.setattr(backups, "_LEAST_WAIT_SECONDS", 3600)
    play_to(event, 33)
    assert backed_up_rounds(path) == [*range(21, 31)]
    assert len([*backups.folder_for(path).iterdir()]) == backups.KEPT
    os.utime(backups.backups_of(path)[-1], (0, 0))
    play_to(event, 35)
    assert backed_up_rounds(path)[-2:] == [30, 34]
    event.finish()
    assert backed_up_rounds(path)[-1] == 35


def test_backups_stay_beside_the_event_when_the_program_changes_directory(event, path, monkeypatch):
    monkeypatch.chdir(path.parent)
    with tourney.open(path.name) as relative:
        monkeypatch.chdir(path.parent.parent)
        play_round(relative)
    assert backed_up_rounds(path) == [1]


def test_a_failed_backup_is_reported_and_the_result_stays(event, path):
    backups.folder_for(path).write_text("in the way")
    assert "saved, but no backup" in str(play_round(event))
    assert not any(match.is_open for match in event.matches())


@pytest.mark.parametrize("left", [None, b"", b"not an event", "half"])
def test_a_missing_or_damaged_file_is_restored_and_what_was_there_is_kept(event, path, left):
    play_to(event, 2)
    expected = Office(event).dump()
    event.close()
    left = path.read_bytes()[:9000] if left == "half" else left
    path.unlink() if left is None else path.write_bytes(left)
    assert "was: Round 2" in str(tourney.restore(path))
    with tourney.open(path) as restored:
        assert Office(restored).dump() == expected
    assert [kept.read_bytes() for kept in backups.folder_for(path).glob("*replaced*")] == [left] * (left is not None)


def test_a_restore_reaches_an_open_event_and_can_itself_be_reversed(event, path):
    play_to(event, 1)
    event.add("Zoe")
    replaced = backups.restore(path).replaced
    assert len(event.standings()) == 4
    tourney.restore(path, replaced)
    assert len(event.standings()) == 5


def test_replaced_files_are_bounded_too(event, path):
    play_to(event, 1)
    for _ in range(backups.KEPT + 2):
        tourney.restore(path)
    assert len([*backups.folder_for(path).iterdir()]) == backups.KEPT + 1


def test_a_damaged_backup_is_passed_over_and_refused_by_name(event, path):
    play_to(event, 2)
    latest = backups.backups_of(path)[-1]
    latest.write_bytes(latest.read_bytes()[:9000])
    for source, saying in ((latest, "damaged"), (path, "the event file itself"), (path.parent, "folder")):
        with refused(event, saying):
            tourney.restore(path, source)
    assert backups.restore(path).last.summary.startswith("Round 1")


def test_a_file_that_lost_its_history_is_restored(event, path):
    play_to(event, 1)
    edit_by_hand(path, "DELETE FROM journal")
    tourney.restore(path)
    assert event.check() == []


def test_the_backups_of_an_earlier_event_are_kept_and_never_restored(event, path):
    play_to(event, 2)
    event.close()
    path.unlink()
    tourney.create(path, players=["Yan", "Zoe"]).close()
    path.write_bytes(b"damaged")
    with pytest.raises(TourneyError, match="no usable backup"):
        tourney.restore(path)
    assert len([*backups.folder_for(path).glob("*-earlier-event/*.tourney")]) == 2


def test_an_event_moved_onto_the_name_of_another_is_not_restored_from_its_backups(event, path):
    play_to(event, 1)
    tourney.create(path.with_name("other"), players=["Yan", "Zoe"]).close()
    shutil.move(path.with_name("other"), path)
    with refused(event, "no usable backup"):
        tourney.restore(path)


def test_a_restore_gives_up_on_a_file_that_someone_keeps_reading(event, path, monkeypatch):
    monkeypatch.setattr("tourney.store.database._BUSY_SECONDS", 0.05)
    play_to(event, 1)
    event.add("Zoe")
    before = path.read_bytes()
    with closing(sqlite3.connect(path)) as reader:
        reader.executescript("BEGIN; SELECT * FROM players")
        with pytest.raises(TourneyError, match="locked"):
            tourney.restore(path)
    assert (path.read_bytes(), len([*backups.folder_for(path).iterdir()])) == (before, 1)


def test_restoring_a_sound_file_names_the_actions_that_it_drops(path):
    with tourney.create(path, players=["Ada", "Bram"]) as event:
        event.record(event.pair()[0].id, "draw")
        event.rename("Ada", "Adele")
        event.pair()
    assert "drops 2 later actions, ending with: Renamed Ada to Adele. Drew round 2." in str(tourney.restore(path))


def test_a_log_left_in_wal_mode_is_not_played_into_the_restored_file(event, path):
    play_to(event, 1)
    expected, log = Office(event).dump(), path.with_name(path.name + "-wal")
    event.close()
    with closing(sqlite3.connect(path)) as other:
        other.executescript("PRAGMA journal_mode = WAL; UPDATE players SET rating = 1")
        left = log.read_bytes()
    path.unlink()
    log.write_bytes(left)
    tourney.restore(path)
    with tourney.open(path) as restored:
        assert Office(restored).dump() == expected


def test_a_run_from_python_reports_a_failed_backup(event, path):
    event.set(rounds=2)
    backups.folder_for(path).write_text("in the way")
    (warning,) = event.run(lambda a, b: "draw").warnings
    assert "no backup could be made" in warning
