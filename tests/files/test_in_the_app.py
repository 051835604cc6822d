"""Chess reports and doubtful rosters, from the app."""

import asyncio
import shutil
from pathlib import Path

import pytest

import tourney
from tests.files.test_chess_files import SAMPLES
from tests.organizer import organizing


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def in_a_loop(test):
    return lambda: asyncio.run(test())


@in_a_loop
async def test_a_swiss_is_imported_as_one_and_its_report_gets_a_place():
    shutil.copy(SAMPLES / "swiss-with-leaver.trf", "a.trf")
    async with organizing() as organizer:
        await organizer.press("i", *"a.trf", "enter")
        await organizer.sees("Goran wins")
        await organizer.press("enter")
        event = organizer.app.event
        assert (event.settings.format, event.standings().winner) == ("swiss", "Goran")
        await organizer.press("m", "R", *"Oslo", "tab", *"nor", "enter")
        event.export("out.trf")
    assert "022 Oslo\n032 NOR\n" in Path("out.trf").read_text("utf-8")


@in_a_loop
async def test_the_preview_marks_the_names_that_rest_on_a_guess_and_can_read_them_another_way():
    Path("r.csv").write_bytes("Name\nNiccolò Rè\nAda\n".encode("cp1252"))
    event = tourney.create("a.tourney")
    async with organizing(event) as organizer:
        await organizer.press("i", *"r.csv", "enter")
        assert organizer.words.count("check the accents") == 1
        await organizer.press("e", "enter")
        assert [player.name for player in event.players()] == ["Niccolò Rè", "Ada"]
