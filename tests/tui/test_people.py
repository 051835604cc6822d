"""Attributes, filters, rulings, the clock, prizes and seasons, by keys."""

from pathlib import Path

import tourney
from tests.organizer import organizing
from tests.playing import play_out
from tourney.event.office import Office

ROSTER = """Name,Rating,Club,Category,E-Mail
Ada,2100,Oslo SK,,ada@example.org
Bram,1900,[/],,
Chen,1500,Oslo SK,U18,
Dara,1700,[/],U18,
"""


def club(format_="round-robin", path=None, **settings):
    Path("roster.csv").write_text(ROSTER, "utf-8")
    return tourney.create(path, format_, roster="roster.csv", seed=1, **settings)


async def test_a_roster_brings_contact_details_only_when_asked_and_all_can_be_edited():
    event = tourney.create(None)
    async with organizing(event) as organizer:
        await organizer.paste(ROSTER)
        assert "left out unless you ask" in organizer.words and "ada@" not in organizer.words
        await organizer.press("k", "enter", "home", "e", "tab", "tab", "tab", *"Bergen")
        await organizer.press(*["shift+tab"] * 4, *"School", "enter")
        assert "an = and its value" in organizer.words
        await organizer.press(*"=Riverside", "enter")
        assert event.players()[0].attributes == {"club": "Bergen", "e_mail": "ada@example.org", "school": "Riverside"}
        await organizer.press("u")
        assert event.players()[0].attributes == {"club": "Oslo SK", "e_mail": "ada@example.org"}


async def test_the_standings_show_only_some_and_follow_their_changes():
    play_out(event := club())
    async with organizing(event) as organizer:
        await organizer.press("enter", "s", "f", *"u18", "enter")
        assert "Only category=U18: 2 of 4" in organizer.words and "Oslo SK 1 " not in organizer.words
        await organizer.press("e", *["tab"] * 4, *"U20", "enter")
        assert "Only category=U18: 1 of 4" in organizer.words
        await organizer.press("f", *"rating<1600", "enter")
        assert "Chen" in organizer.words and "Dara" not in organizer.words
        await organizer.press("f", *"club=Rome", "enter")
        assert "Nobody has club=Rome" in organizer.words
        await organizer.press("f", "enter")
        assert "Bram" in organizer.words and "Only" not in organizer.words


async def test_rulings_are_made_seen_and_cancelled():
    event = club("swiss", rounds=2, pairing="groups")
    async with organizing(event) as organizer:
        await organizer.press("n", "m", "y", "c", "enter")
        assert "Keep apart: each club" in organizer.words
        await organizer.press("escape", "m", "e", "enter")
        assert "Drew round 1 again" in organizer.words
        assert not [m for m in event.matches() if {m.a, m.b} in ({"Ada", "Chen"}, {"Bram", "Dara"})]
        await organizer.press("m", "y", "x", "a", *"ada", "enter", *"chen", "enter", "2", "enter")
        await organizer.press("p", *"chen", "enter", *"-0.5", "tab", *"late", "enter")
        assert [ruling.words for ruling in Office(event).rulings()] == [
            "Keep apart: Ada from Chen through round 2",
            "Points: Chen -0.5 (late)",
        ]
        await organizer.press("escape", "p", "end", "o", "y", "enter")
        assert "Dara skips round 2, with a bye worth 0.5" in organizer.words


async def test_a_bye_on_request_is_not_taken_for_a_missing_check_in():
    event = club("swiss", rounds=2, pairing="groups")
    event.skip("Dara", points=0.5)
    async with organizing(event) as organizer:
        await organizer.press("n")
        assert event.round == 1 and "Not here" not in organizer.words


async def test_a_guarantee_offers_no_rulings():
    async with organizing(club("elimination")) as organizer:
        await organizer.press("n", "m")
        assert "Prizes" in organizer.words and not any(word in organizer.words for word in ("again", "penalt"))


async def test_the_clock_does_as_it_is_told():
    event = club()
    async with organizing(event) as organizer:
        await organizer.press("n", "m", "c", *"50", "enter", "m", "c", "p")
        assert "paused" in organizer.screen.splitlines()[0]
        before = event.clock().seconds_left
        await organizer.press("m", "c", "e", "enter")
        assert event.clock().seconds_left == before + 300
        await organizer.press("m", "c", "w", "m", "c", "s", "1", "1", "n")
        assert "50:00 not started" in organizer.screen.splitlines()[0]


async def test_prizes_are_added_removed_and_printed():
    play_out(event := club())
    async with organizing(event) as organizer:
        await organizer.press("p", "a", *"Open", "tab", "tab", "2", "enter")
        await organizer.press("a", *"[b]Junior", "tab", *"category=U18 and rating>1600", "enter")
        assert "Open 2 Bram" in organizer.words and "[b]Junior Dara" in organizer.words
        await organizer.press("x")
        assert [award.name for award in event.prizes()] == ["Dara"]
        await organizer.press("u", "p", "enter")
    assert "Bram" in Path("demo-prizes.html").read_text("utf-8")


async def test_a_season_is_added_up_and_exported():
    for name in ("march", "april"):
        with club(path=f"{name}.tourney") as event:
            play_out(event)
    async with organizing() as organizer:
        await organizer.press("s", "tab", "tab", *"10,7", "enter")
        assert "1 Ada 20 2 10 10" in organizer.words
        await organizer.press("x", *"s.csv", "enter")
    assert Path("s.csv").read_text("utf-8-sig").splitlines()[2] == "2,2,Bram,,14,2,7,7"
