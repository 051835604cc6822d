"""One registration brings a format, its setting and its player attribute to every part of the program."""

import asyncio
import csv
from pathlib import Path

import pytest

import tourney
from tests import toy_format
from tests.cli.conftest import Terminal
from tests.organizer import organizing
from tests.playing import NAMES, play_out
from tourney import formats


@pytest.fixture(autouse=True)
def terminal(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(formats.FORMATS, "post", None)  # so that it is gone afterwards
    formats.register(toy_format.FORMAT)
    return Terminal(tmp_path)


def rows_of(name):
    return [*csv.DictReader(Path(name).read_text("utf-8-sig").splitlines())]


def test_the_commands_offer_it_and_check_its_setting(terminal):
    help_ = " ".join(terminal.run("new --help").stdout.split())
    assert "|post" in help_ and "--target INTEGER Whoever reaches this first wins. For post. [default: 3]" in help_
    assert "target must be a whole number from 1 to 99" in terminal.refusal("new e.tourney --format post --target 100")
    assert "no setting target. Leave it out, or choose post." in terminal.refusal("new e.tourney --target 2")
    terminal.run("new e.tourney --format post --target 2")
    assert "target is fixed when an event is created" in terminal.refusal("set e.tourney target 5")


def test_the_commands_play_it_by_its_setting(terminal):
    terminal.run("new e.tourney --format post --target 2")
    terminal.run("players add e.tourney Ada Bram")
    for _ in range(2):
        (match,) = terminal.json("pair e.tourney")
        terminal.run(f"result e.tourney {match['id']} {'1-0' if match['a'] == 'Bram' else '0-1'}")
    table = terminal.json("standings e.tourney")
    assert (table["format"], table["finished"], table["winner"]) == ("post", True, "Bram")
    terminal.run("check e.tourney")


def test_its_sequential_test_fills_in_the_evidence_and_decides_nothing(terminal):
    terminal.run("new e.tourney --format post --target 12")
    terminal.run("players add e.tourney Ada Bram")
    for _ in range(10):
        terminal.run("pair e.tourney")
        terminal.run("played e.tourney Ada Bram 1-0")
    table = terminal.json("standings e.tourney")
    assert [(player["evidence_against"], player["contender"]) for player in table["players"]] == [(0, True), (1, True)]
    assert not table["finished"]


def test_the_simulator_and_the_planner_play_it(terminal):
    assert terminal.json("simulate --players 4 --format post --target 1 --runs 5 --jobs 1")["rounds_median"] == 1
    rows = terminal.json("plan --players 4 --rounds 9 --runs 5 --jobs 1")["rows"]
    (row,) = (row for row in rows if row["format"] == "post")
    assert (row["label"], row["runs"]) == ("Past the post", 5) and 3 <= row["rounds"] < 9


def test_the_apps_dialog_offers_it_and_asks_for_its_setting():
    async def create():
        async with organizing() as organizer:
            await organizer.press("n", "0", "enter", "end")
            assert "▸ Past the post Who gets there first?" in organizer.words
            await organizer.press("enter", "tab")
            assert "Points to reach 3" in organizer.words and "Whoever reaches this first wins." in organizer.words
            await organizer.press("end", "backspace", "7", "enter")

    asyncio.run(create())
    with tourney.open("tournament.tourney") as event:
        assert (event.settings.format, event.settings.target) == ("post", 7)


def test_the_exports_show_it_and_bring_it_back():
    event = tourney.create(None, "post", NAMES[:4], target=4, seed=1)
    event.set_player("Bram", shirt=23)
    play_out(event)
    for name in ("report.html", "standings.csv", "event.json"):
        event.export(name)
    assert "post · 4 players" in Path("report.html").read_text("utf-8")
    first, *_ = rows_of("standings.csv")
    assert (first["name"], float(first["points"])) == (event.winner, 4)
    again = tourney.import_event(None, "event.json")
    assert (again.settings.target, again.players()[1].attributes) == (4, {"shirt": 23})
    assert again.standings() == event.standings()


def test_the_commands_set_list_export_and_undo_its_attribute(terminal):
    tourney.create("e.tourney", "post", NAMES[:2]).close()
    assert "A shirt must be a whole number from 1 to 99" in terminal.refusal("players set e.tourney Bram shirt 100")
    terminal.run("players set e.tourney Bram shirt 23")
    heading, *_, bram = terminal.run("players list e.tourney").stdout.splitlines()
    assert "Shirt" in heading and "23" in bram.split()
    assert [player["attributes"] for player in terminal.json("players list e.tourney")] == [{}, {"shirt": 23}]
    terminal.run("export e.tourney players.csv --what players")
    assert [row["shirt"] for row in rows_of("players.csv")] == ["", "23"]
    terminal.run("undo e.tourney")
    assert terminal.json("players list e.tourney")[1]["attributes"] == {}


def test_a_roster_fills_its_attribute():
    Path("roster.csv").write_text("Name,Shirt\nAda,7\nBram,\n", "utf-8")
    assert [player.attributes for player in tourney.create(None, "post", roster="roster.csv").players()] == [
        {"shirt": 7},
        {},
    ]


def test_the_app_edits_and_lists_its_attribute():
    event = tourney.create(None, "post", NAMES[:2])

    async def edit():
        async with organizing(event) as organizer:
            await organizer.press("p", "e", "tab", "tab")
            assert "The number on their back." in organizer.words
            await organizer.press(*"23", "enter")
            assert "Shirt" in organizer.words and "Ada 23" in organizer.words
            assert event.players()[0].attributes == {"shirt": 23}

    asyncio.run(edit())


def test_another_format_keeps_its_attribute_as_text():
    event = tourney.create(None, players=NAMES[:2])
    event.set_player("Ada", shirt=123)
    assert event.players()[0].attributes == {"shirt": "123"}
