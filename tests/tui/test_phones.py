"""The Hall tab."""

import asyncio
import socket
from pathlib import Path

import pytest

import tourney
from tests.organizer import organizing
from tests.playing import AWKWARD_NAMES, NAMES
from tests.web.hall import Phone
from tourney import web
from tourney.event.phones import Phones
from tourney.tui.panes import hall as pane
from tourney.web import network


@pytest.fixture(autouse=True)
def servers(monkeypatch):
    """Every server that the app starts. The network's address is made up, and loopback is bound in its place."""
    started, start, bind = [], web.start, network._bound
    monkeypatch.setattr(web, "start", lambda *arguments: started.append(start(*arguments)) or started[-1])
    monkeypatch.setattr(web, "lan_addresses", lambda: ["192.168.1.20"])
    monkeypatch.setattr(web, "DEFAULT_PORT", 0)
    monkeypatch.setattr(network, "_bound", lambda address, port: bind("127.0.0.1", port * (address == "127.0.0.1")))
    return started


def paired(names=NAMES):
    event = tourney.create(None, players=names, seed=1)
    event.pair()
    return event


async def test_reports_show_by_themselves_and_one_key_settles_each(servers, monkeypatch):
    event = paired(AWKWARD_NAMES)
    first, second, third, _ = event.matches()
    async with organizing(event, hosting=web) as organizer:
        await organizer.press("l", "y")
        assert "No report is waiting" in organizer.words and Phones(event).reports_in_brief() == ""
        await organizer.press("o", "1")
        assert servers[0].url in organizer.words
        phone = {name: Phone(servers[0].port, link) for name, link in event.links().items()}
        phone[first.a].report("drew")
        phone[second.a].report("won")
        phone[second.b].report("won", own=2, other=1)
        await organizer.sees(f"{second.b} won 2-1 {second.a}")
        assert Phones(event).reports_in_brief() == "1 dispute"
        await organizer.press("home", "down", "y", "x")
        assert [match.shown_result for match in event.matches()[:2]] == ["playing", "1-2"]
        assert "dismissed your report" in phone[first.a].look().words and Phones(event).reports_in_brief() == ""

        # The row under the cursor is settled by the players just before the key comes.
        monkeypatch.setattr(pane, "REACTION_SECONDS", 600)
        phone[first.a].report("won")
        phone[third.a].report("won")
        await organizer.sees("2 reports waiting")
        phone[first.b].report("lost")
        await organizer.sees("1 report waiting")
        await organizer.press("y")
        assert event.matches()[2].result is None
    assert not servers[0].running


async def test_a_dispute_shows_in_the_headline_of_another_tab(servers):
    event = paired()
    match = event.matches()[0]
    async with organizing(event, hosting=web) as organizer:
        await organizer.press("l", "o", "1", "r")
        for link in event.links(match.a, match.b).values():
            Phone(servers[0].port, link).report("won")
        await organizer.sees("1 dispute")


async def test_the_network_needs_the_warning_to_be_accepted_and_closing_the_event_stops_it(servers):
    async with organizing(paired(), hosting=web) as organizer:
        await organizer.press("l", "o", "2")
        assert "plain HTTP" in organizer.words
        await organizer.press("escape")
        assert servers == []
        await organizer.press("o", "2", "enter")
        assert "http://192.168.1.20:" in organizer.words
        await organizer.press("o", "enter")
        assert "Not serving" in organizer.words and not servers[0].running
        await organizer.press("o", "1", "m", "z")
        await asyncio.to_thread(servers[1]._thread.join, 60)
        assert not servers[1].running


async def test_cards_a_busy_port_and_a_lost_card(servers):
    event = paired()
    async with organizing(event, hosting=web) as organizer:
        await organizer.press("l", "c")
        assert "start serving first" in organizer.words
        with socket.create_server(("127.0.0.1", 0)) as busy:
            await organizer.press("o", "p", "end", "backspace", *str(busy.getsockname()[1]), "enter", "1")
            assert "is in use" in organizer.words and servers == []
        await organizer.press("1", "c", "1", "enter")
        old = event.links()
        assert all(link in Path("demo-cards.html").read_text("utf-8") for link in old.values())
        await organizer.press("k", *"chen", "enter", "enter", "enter")
        assert Phone(servers[0].port, old["Chen"]).look().status == 404
        assert event.links()["Chen"] in Path("demo-card.html").read_text("utf-8")


async def test_a_peer_event_can_be_served_anonymously(servers):
    event = tourney.create(None, "peer", NAMES, seed=1, bundle=3)
    entry = event.bundles()[0].entries[0]
    async with organizing(event, hosting=web) as organizer:
        await organizer.press("l", "o", "a", "1")
        words = Phone(servers[0].port, event.links()["Ada"]).look().words
        assert entry.code in words and entry.name not in words
        assert event.settings.anonymous


async def test_a_card_from_the_app_leads_to_another_programs_server(path):
    with (
        tourney.create(path, players=NAMES, seed=1) as served,
        web.start(served, 0) as server,
        tourney.open(path) as event,
    ):
        async with organizing(event, hosting=web) as organizer:
            await organizer.press("l", "k", *"chen", "enter", "enter", "enter")
            assert f"{server.url}p/{served.links()['Chen']}" in path.with_name("club-card.html").read_text("utf-8")


async def test_finishing_tells_of_a_report_that_waits():
    event = paired()
    match = event.matches()[0]
    with web.start(event, 0) as server:
        Phone(server.port, event.links()[match.a]).report("won")
    async with organizing(event, hosting=web) as organizer:
        await organizer.press("m", "f")
        assert "Left out, with a report from a phone" in organizer.words
        assert f"still waiting: {match.a} against {match.b}." in str(event.finish())
        event.reopen()
        event.accept_report(*event.reports())
        assert "waiting" not in str(event.finish())
