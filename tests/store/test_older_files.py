"""Files as each released version wrote them. The samples are never regenerated."""

import shutil
import sqlite3
from pathlib import Path

import tourney
from tests.playing import play_round
from tests.variants import refused
from tourney.event.office import Office

VERSION_1 = Path(__file__).parent / "version-1"


def opened(name, path):
    shutil.copy(VERSION_1 / f"{name}.sqlite", path)
    event = tourney.open(path)
    assert event.check() == []
    return event


def test_a_version_1_elimination_opens_whole_and_plays_on(path):
    with opened("elimination", path) as event:
        assert {player.name: (player.points, player.out_in_round) for player in event.standings()} == {
            "Ada": (11, None),
            "Bram": (8, None),
            "Chen": (10, None),
            "Dara": (2, 11),
            "Eli": (3, None),
            "Femi": (1, None),
        }
        assert (len(event.history()), len(event.postponed()), event.settings.tables) == (39, 1, 2)
        assert "Femi beat Ada 2-1" in event.undo().summary
        event.redo()
        play_round(event)
        assert "Chen" not in {name for match in event.matches() for name in (match.a, match.b)}


def test_a_version_1_tiers_event_keeps_its_tiers(path):
    with opened("tiers", path) as event:
        assert {player.name: player.tier for player in event.standings()} == {"Ada": 1, "Bram": 1, "Chen": 2, "Dara": 2}


def test_a_version_1_peer_event_takes_its_last_ranking(path):
    with opened("peer", path) as event:
        (bundle,) = (bundle for bundle in event.bundles() if not bundle.done)
        event.rank("Eli", sorted(entry.name for entry in bundle.entries))
        assert event.winner == "Ada"


def test_a_version_1_file_that_is_read_only_can_be_read_and_refuses_changes(path, monkeypatch):
    shutil.copy(VERSION_1 / "elimination.sqlite", path)
    # Permissions do not bind root, so SQLite is told what it would find.
    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda name, **options: connect(name.replace("=rw", "=ro"), **options))
    with tourney.open(path) as event:
        assert (event.check(), event.standings()[0].name, len(Office(event).dump()["players"])) == ([], "Ada", 6)
        with refused(event, r"Nothing was saved.*read-only"):
            event.undo()
