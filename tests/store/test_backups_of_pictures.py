"""The backups of an event share one copy of its pictures."""

import random
import shutil
import sqlite3
from contextlib import closing

import pytest
from PIL import Image

import tourney
from tests.judging import ENTRIES, a_fair, vote_in_turn


def photo(path, seed):
    Image.frombytes("RGB", (500, 500), random.Random(seed).randbytes(750_000)).save(path)
    return path


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos")
    return [photo(folder / f"{name}.bmp", name) for name in ENTRIES]


@pytest.fixture(scope="module")
def original(tmp_path_factory, photos):
    """Its latest backup has all that it has."""
    with a_fair(tmp_path_factory.mktemp("fair") / "fair.tourney") as event:
        with event.batch():
            for name, file in zip(ENTRIES, photos, strict=True):
                event.attach(name, file)
        vote_in_turn(event, 5, ["Ada", "Bram"])
        return event.path


@pytest.fixture
def event(path, original):
    shutil.copy(original, path)
    shutil.copytree(folder_of(original), folder_of(path))
    with tourney.open(path) as event:
        yield event


def folder_of(path):
    return path.with_name(f"{path.name}.backups")


def latest_backup(path):
    return max(folder_of(path).glob("*-round-*.tourney"))


def everything(path):
    with closing(sqlite3.connect(path)) as connection:
        return sorted(connection.iterdump())


def test_ten_backups_hold_each_picture_once(event, path):
    for _ in range(10):
        event.finish()
        event.reopen()
    tourney.restore(path)
    assert len([*folder_of(path).glob("*.tourney")]) == 11
    holding = [file.name for file in folder_of(path).iterdir() if file.stat().st_size > path.stat().st_size / 2]
    assert holding == ["contents.sqlite"]


@pytest.mark.parametrize("left", ["sound", "missing", "cut off", "a backup"])
def test_a_restore_brings_back_the_whole_event(event, path, left):
    expected = everything(path)
    vote_in_turn(event, 1)
    event.close()
    if left == "missing":
        path.unlink()
    elif left == "cut off":
        path.write_bytes(path.read_bytes()[:9000])
    elif left == "a backup":
        shutil.copy(latest_backup(path), path)
    tourney.restore(path)
    assert everything(path) == expected
    shutil.rmtree(folder_of(path))
    with tourney.open(path) as restored:
        vote_in_turn(restored, 1)
        assert restored.check() == []


def test_a_restore_can_be_reversed_with_a_picture_that_only_the_replaced_file_had(event, path, tmp_path):
    before = latest_backup(path)
    event.attach("Acorn", photo(tmp_path / "new.bmp", 1))
    expected = everything(path)
    (folder_of(path) / "contents.sqlite").unlink()
    tourney.restore(path, before)
    assert everything(path) != expected
    tourney.restore(path, next(folder_of(path).glob("*-replaced.tourney")))
    assert everything(path) == expected


def test_a_backup_is_not_opened_without_its_pictures_and_can_be_restored_under_any_name(event, path, tmp_path):
    with pytest.raises(tourney.TourneyError, match="tourney restore FILE --from"):
        tourney.open(latest_backup(path))
    tourney.restore(tmp_path / "copy.tourney", latest_backup(path))
    assert everything(tmp_path / "copy.tourney") == everything(path)


def test_an_older_backup_that_holds_its_own_pictures_is_restored(event, path):
    expected = everything(path)
    event.close()
    shutil.rmtree(folder_of(path))
    folder_of(path).mkdir()
    path.rename(folder_of(path) / "000001-round-0.tourney")
    tourney.restore(path)
    assert everything(path) == expected


@pytest.mark.parametrize("kept_bytes", [0, 10, 9000])
def test_a_damaged_store_is_made_again_by_the_next_backup(event, path, kept_bytes):
    store = folder_of(path) / "contents.sqlite"
    store.write_bytes(store.read_bytes()[:kept_bytes])
    assert "no backup" not in str(event.finish())
    expected = everything(path)
    event.close()
    path.unlink()
    tourney.restore(path)
    assert everything(path) == expected


def test_a_picture_that_is_lost_everywhere_is_named_and_can_be_given_again(event, path, photos):
    expected = everything(path)
    event.close()
    with closing(sqlite3.connect(folder_of(path) / "contents.sqlite")) as store, store:
        store.execute("ATTACH ? AS event", [str(path)])
        store.execute("UPDATE contents SET content = x'00' WHERE digest = (SELECT digest FROM exhibits WHERE id = 1)")
    path.unlink()
    assert "Acorn.bmp" in str(tourney.restore(path))
    with tourney.open(path) as restored:
        assert len(restored.check()) == 1
        restored.attach("Acorn", photos[0])
    assert everything(path) == expected


def test_an_earlier_events_backups_are_set_aside_with_their_pictures(event, path):
    expected = everything(path)
    event.close()
    path.unlink()
    tourney.create(path, players=["Yan", "Zoe"]).close()
    tourney.restore(path, max(folder_of(path).glob("*-earlier-event/*.tourney")))
    assert everything(path) == expected and not (folder_of(path) / "contents.sqlite").exists()


def test_an_event_made_from_a_folder_copies_its_pictures_before_anyone_votes(path, photos):
    tourney.create(path, "judged", roster=photos[0].parent).close()
    assert (folder_of(path) / "contents.sqlite").stat().st_size > path.stat().st_size / 2
