import os
import random
import shutil
import sqlite3
from contextlib import closing, contextmanager, suppress
from types import SimpleNamespace

import pytest

import tourney
from benchmarks import kills
from tests.playing import NAMES, play_round
from tests.systems import not_on_windows
from tests.variants import edit_by_hand, refused
from tourney import TourneyError
from tourney.event.office import Office
from tourney.event.open_event import session_of
from tourney.store import database, schema


@pytest.fixture
def event(path):
    with tourney.create(path, players=NAMES[:4], seed=1) as event:
        event.pair()
        yield event


@contextmanager
def disk_full_at(size):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_the_one_file_holds_a_result_as_soon_as_it_is_acknowledged(event, path):
    event.record(1, "2-1")
    assert [*path.parent.iterdir()] == [path]
    with tourney.open(shutil.copy(path, path.with_name("stick"))) as copy:
        assert copy.matches()[0].games == (2, 1)


def results_in_a_copy(path):
    with tourney.open(shutil.copy(path, path.with_name("stick"))) as copy:
        return [match.result for match in copy.matches()]


def test_a_file_that_another_program_left_in_wal_mode_is_switched_back(event, path):
    event.close()
    edit_by_hand(path, "PRAGMA journal_mode = WAL")
    with tourney.open(path) as reopened:
        reopened.record(1, "1-0")
        assert [*path.parent.iterdir()] == [path]
        assert results_in_a_copy(path) == ["1-0", None]


def test_a_copy_is_whole_even_while_another_program_keeps_the_file_in_wal_mode(event, path):
    with closing(sqlite3.connect(path)) as other:
        other.executescript("PRAGMA journal_mode = WAL; SELECT * FROM players")
        event.record(1, "1-0")
        assert results_in_a_copy(path) == ["1-0", None]
        with tourney.open(path) as second:
            second.record(2, "0-1")
            assert results_in_a_copy(path) == ["1-0", "0-1"]


def test_another_programs_database_is_left_in_wal_mode(path):
    edit_by_hand(path, "PRAGMA journal_mode = WAL; CREATE TABLE notes (text)")
    before = path.read_bytes()
    with pytest.raises(TourneyError, match="not a tourney event"):
        tourney.open(path)
    assert path.read_bytes() == before


def test_a_commit_asks_the_drive_to_empty_its_cache(event):
    # Only a power cut on a Mac could show this from outside.
    assert [session_of(event).file.value(f"PRAGMA {name}") for name in ("fullfsync", "synchronous")] == [1, 3]


def test_an_old_sqlite_is_named_and_no_file_is_called_damaged_or_replaced(event, path, monkeypatch):
    play_round(event)
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 36, 0))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.36.0")
    for attempt, file in ((tourney.open, path), (tourney.restore, path), (tourney.create, path.with_name("new"))):
        with refused(event, r"^This Python has SQLite 3\.36\.0, and tourney needs 3\.37"):
            attempt(file)


def test_kills_during_result_entry_lose_nothing(tmp_path):
    outcome = kills.kill_repeatedly(tmp_path, 3)
    assert (outcome.lost, outcome.unsound) == (0, 0)
    assert outcome.acknowledged >= 3


@pytest.mark.parametrize("room", [0, 5000, 40_000])
def test_a_full_disk_refuses_the_result_and_the_event_goes_on_once_there_is_room(event, path, room):
    before = path.read_bytes()
    with pytest.raises(TourneyError, match=r"Nothing was saved.*full"), disk_full_at(room):
        event.record(1, "1-0")
    assert (event.matches()[0].result, path.read_bytes()) == (None, before)
    play_round(event)
    assert event.check() == []


def test_a_full_disk_inside_a_batch_saves_no_part_of_it(event):
    with refused(event, "full"), event.batch():
        with suppress(TourneyError), disk_full_at(0):
            event.record(1, "1-0")
        session_of(event).file._connection.rollback()  # As SQLite may do by itself after that error.
        event.record(2, "1-0")


def test_a_full_disk_leaves_no_half_made_event(path):
    with pytest.raises(TourneyError, match="full"), disk_full_at(5000):
        tourney.create(path)
    assert [*path.parent.iterdir()] == []


def test_a_read_only_file_can_be_read_and_refuses_results(event, path):
    path.chmod(0o444)
    with suppress(PermissionError), path.open("r+b") as file:
        # Permissions do not bind root, but this byte of the header tells SQLite the same.
        file.seek(18)
        file.write(b"\x03")
    with tourney.open(path) as event:
        with refused(event, r"Nothing was saved.*read-only"):
            event.record(1, "1-0")
        assert (event.matches()[0].result, len(event.standings()), len(event.pair())) == (None, 4, 2)


@pytest.mark.parametrize("holding", ["BEGIN EXCLUSIVE", "BEGIN IMMEDIATE", "BEGIN; SELECT * FROM players"])
def test_a_locked_file_refuses_the_result(event, path, monkeypatch, holding):
    monkeypatch.setattr("tourney.store.database._BUSY_SECONDS", 0.05)
    with tourney.open(path) as event:
        with refused(event, "locked by another program"), closing(sqlite3.connect(path)) as other:
            other.executescript(holding)
            event.record(1, "1-0")
        assert event.matches()[0].result is None


@not_on_windows("Windows does not let go of an open file")
def test_a_file_deleted_while_open_refuses_the_result(event, path):
    path.unlink()
    with pytest.raises(TourneyError, match="moved, replaced or deleted"):
        event.record(1, "1-0")


def test_an_older_file_is_migrated_whole_or_not_at_all(event, path, monkeypatch):
    add_club, step = "ALTER TABLE players ADD COLUMN club TEXT;", path.with_name("step.sql")
    monkeypatch.setattr(schema, "VERSION", schema.VERSION + 1)
    monkeypatch.setattr(schema, "STEPS", (*schema.STEPS, step))
    step.write_text(f"{add_club} DROP TABLE unknown;")
    with refused(event, "no such table"):
        tourney.open(path)
    step.write_text(add_club)
    for _ in range(2):
        with tourney.open(path) as migrated:
            assert "club" in Office(migrated).dump()["players"][0]


def test_a_history_entry_cannot_reach_beyond_the_events_tables(event, path):
    edit_by_hand(path, """UPDATE journal SET changes = '[["journal", 1, null, {}]]' WHERE id = 2""")
    with refused(event, "history is unreadable"):
        event.undo()


def test_damage_anywhere_is_refused_or_harmless_and_never_a_crash(event, path):
    play_round(event)
    event.skip("Ada", 3)
    event.pair()
    event.close()
    sound, luck, refusals = path.read_bytes(), random.Random(0), 0
    in_use = [place for place, byte in enumerate(sound) if byte]
    for _ in range(int(os.environ.get("TOURNEY_DAMAGES", "150"))):
        damaged = bytearray(sound)
        damaged[luck.choice(in_use)] ^= 1 << luck.randrange(8)
        path.write_bytes(damaged)
        try:
            with tourney.open(path) as opened, opened.rehearsal():
                opened.standings(), opened.history(), opened.players(), opened.clock()
                for match in opened.pair():
                    opened.record(match.id, "1-0")
                opened.undo(), opened.undo(), opened.undo(), opened.check()
        except TourneyError:
            refusals += 1
    assert refusals > 30


def test_the_server_of_a_network_path_is_not_given_to_sqlite_as_a_host():
    share = SimpleNamespace(absolute=lambda: SimpleNamespace(as_uri=lambda: "file://office/events/club.tourney"))
    assert database._uri(share) == "file:////office/events/club.tourney"
