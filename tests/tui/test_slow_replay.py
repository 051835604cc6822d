"""A key that has to wait says so, and a replay can be called off."""

import sqlite3
import threading
import time
from contextlib import closing

import pytest

import tourney
from tests.organizer import organizing
from tests.playing import play_round
from tourney.event.office import Office
from tourney.stages.rounds.rounds import Rounds
from tourney.tui.keys import in_turn


@pytest.fixture
def event(path):
    with tourney.create(path, players=["Ada", "Bram", "Cleo", "Dev"], seed=1) as event:
        with event.batch():
            for _ in range(20):
                play_round(event, lambda a, b: "draw")
        yield event


async def test_a_replay_shows_its_progress_and_escape_calls_it_off(event, monkeypatch):
    take, before = Rounds.take, Office(event).dump()
    async with organizing(event) as organizer:
        monkeypatch.setattr(Rounds, "take", lambda *arguments: (time.sleep(0.3), take(*arguments)))
        desk = organizer.app.event_screen.desk
        in_turn(organizer.app, lambda: desk.act(lambda event: event.record(1, "1-0", correct=True)))
        await organizer.sees("Esc cancels")
        assert "Going through the results" in organizer.words
        organizer.send("escape")
        await organizer.sees("Cancelled. Nothing has changed.")
        monkeypatch.setattr(Rounds, "take", take)
        assert Office(event).dump() == before


async def test_waiting_for_another_program_counts_the_seconds(event, path):
    async with organizing(event) as organizer:
        with closing(sqlite3.connect(path)) as other:
            other.execute("BEGIN IMMEDIATE")
            organizer.send("n")
            await organizer.sees("Working, ")
        await organizer.settle()
        assert "Working" not in organizer.words and event.round == 21


async def test_the_plots_say_that_they_are_being_worked_out(event, monkeypatch):
    progress, may_finish = Office.progress, threading.Event()
    monkeypatch.setattr(Office, "progress", lambda office: may_finish.wait(30) and progress(office))
    async with organizing(event) as organizer:
        organizer.send("g")
        await organizer.sees("Going through the results for the plots")
        may_finish.set()
        await organizer.sees("The field")


async def test_a_key_that_waits_for_the_standings_counts_the_seconds(event, monkeypatch):
    standings, may_finish = tourney.Event.standings, threading.Event()
    async with organizing(event) as organizer:
        monkeypatch.setattr(tourney.Event, "standings", lambda event: may_finish.wait(30) and standings(event))
        desk = organizer.app.event_screen.desk
        desk.standings = desk.standings_revision = None
        in_turn(organizer.app, desk.fresh_standings)
        await organizer.sees("Working, ")
        may_finish.set()
        await organizer.settle()
        assert "Working" not in organizer.words and len(desk.standings) == 4
