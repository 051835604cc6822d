"""A score typed straight onto a match, where 1 and 2 are results of one key."""

import time

import pytest

import tourney
from tests.organizer import organizing
from tests.playing import NAMES
from tourney.event.office import Office
from tourney.event.phones import Phones
from tourney.event.reports import Claim

SCORES = {
    "11-7": (11, 7),
    "2-1": (2, 1),
    "1-0": (1, 0),
    "0-1": (0, 1),
    "21-19": (21, 19),
    "11 7": (11, 7),
    "1-1-1": (1, 1),
    "3:2": (3, 2),
    "12-10": (12, 10),
    "13-2": (13, 2),
    "10-12": (10, 12),
    "112-98": (112, 98),
    "101-99": (101, 99),
    "120-121": (120, 121),
}


@pytest.fixture
def wait(monkeypatch):
    """Lets seconds pass between two keys, and no others however slow the machine is."""
    now = [time.monotonic()]
    monkeypatch.setattr("tourney.tui.keystrokes.monotonic", lambda: now[0])
    return lambda seconds: now.append(now.pop() + seconds)


pytestmark = pytest.mark.usefixtures("wait")


def paired(players=8, format_="elimination", path=None, **settings):
    event = tourney.create(path, format_, NAMES[:players], seed=1, **settings)
    event.pair()
    return event


def results(event):
    return [match.games or match.result for match in event.matches(all=True) if match.b]


def report(event, match, name, said):
    link = event.links(name)[name]
    (own,) = (own for own in Phones(event).own_view(link).waiting if own.match.id == match.id)
    Phones(event).report_by_link(link, match.id, Claim(said), own.stamp)


async def test_a_score_goes_on_that_match_alone_and_one_undo_takes_it_back():
    event = paired()
    async with organizing(event) as organizer:
        for typed, games in SCORES.items():
            await organizer.press(*typed, "enter")
            assert results(event) == [games, None, None, None], typed
            await organizer.press("u")
            assert results(event) == [None] * 4, typed
        await organizer.press("u")
        assert event.round == 0 and event.check() == []


async def test_a_slow_typist_gets_the_same(wait):
    event = paired()
    async with organizing(event) as organizer:
        for typed, pause in (("11-7", 3), ("13-2", 1.5), ("2-1", 8)):
            for key in [*typed, "enter"]:
                wait(pause)
                await organizer.press(key)
        assert results(event) == [(11, 7), (13, 2), (2, 1), None]


async def test_wins_by_key_stay_wins_beside_scores(wait):
    event = paired()
    async with organizing(event) as organizer:
        await organizer.press(*"1211")
        assert results(event) == ["1-0", "0-1", "1-0", "1-0"]
        await organizer.press(*"n1211-7", "enter", "2")
        assert results(event)[4:] == ["1-0", "0-1", (11, 7), "0-1"]
        await organizer.press("n")
        for typed in ("2-1", "3-2"):
            await organizer.press("1")
            wait(2.5)
            await organizer.press(*typed, "enter")
        assert results(event)[8:] == ["1-0", (2, 1), "1-0", (3, 2)]


@pytest.mark.parametrize(("answer", "wanted"), [("a", [(12, 1), None]), ("b", ["1-0", (2, 1)])])
async def test_a_pause_that_could_mean_either_is_asked_about(wait, answer, wanted):
    event = paired(4)
    async with organizing(event) as organizer:
        await organizer.press("1")
        wait(1.5)
        await organizer.press(*"2-1", "enter", "1")
        assert "Which did you mean?" in organizer.words and results(event) == [None, None]
        first, second = event.matches()
        assert f"{first.a} beat {first.b}, then {second.a} 2-1 {second.b}" in organizer.dialog
        await organizer.press(answer)
        assert results(event) == wanted


async def test_a_score_that_is_given_up_or_refused_leaves_no_wins():
    event = paired(best_of=3)
    async with organizing(event) as organizer:
        await organizer.press(*"11-7", "enter")
        assert "cannot happen in a best of 3" in organizer.dialog
        await organizer.press("escape")
        assert results(event) == [None] * 4 and "Open again" in organizer.words
        await organizer.press("U", "U")
        assert results(event) == ["1-0", "1-0", None, None]


@pytest.mark.parametrize(
    "settings", [{"format_": "swiss", "rounds": 2}, {"format_": "swiss", "rounds": 1}, {"format_": "knockout"}]
)
async def test_the_last_matches_of_a_round_and_of_an_event(settings):
    event = paired(4, **settings)
    async with organizing(event) as organizer:
        await organizer.press("1")
        for key in [*"12-10", "enter"]:
            await organizer.press(key)
        assert results(event)[:2] == ["1-0", (12, 10)] and not any(results(event)[2:])
        if settings["format_"] == "knockout":
            await organizer.press(*"21-19", "enter")
            assert results(event) == ["1-0", (12, 10), (21, 19)]
        if settings.get("rounds") != 2:
            await organizer.sees(f"★ {event.winner}")
        assert event.check() == []


async def test_a_score_over_a_result_is_a_correction():
    event = paired(4)
    event.record(1, "1-0")
    async with organizing(event) as organizer:
        await organizer.press("home", *"21-23", "enter")
        assert "Correct this result?" in organizer.words and results(event) == ["1-0", None]
        await organizer.press("enter")
        assert results(event) == [(21, 23), None]


async def test_in_free_order_and_by_name():
    event = tourney.create(None, players=NAMES[:4], schedule="free", seed=1)
    async with organizing(event) as organizer:
        await organizer.press("r", *"12-10", "enter")  # on a suggestion
        await organizer.press("n", *"dara", "enter", *"chen", "enter", *"21-19", "enter")
        await organizer.press("n", *"dara", "enter", *"bram", "enter", *"3-11", "enter")
        Office(event).book_pair("Ada", "Dara")
        await organizer.press("p", "v", "enter", *"11 7", "enter")  # Ada's first match, from another tab
        assert results(event) == [(12, 10), (21, 19), (3, 11), (11, 7)] and event.check() == []
        assert [match.a for match in event.matches(all=True)[1:3]] == ["Dara", "Dara"]


async def test_a_report_on_the_next_table_still_waits():
    event = paired(4)
    second = event.matches()[1]
    report(event, second, second.a, "lost")
    async with organizing(event) as organizer:
        await organizer.press(*"11-7", "enter")
        assert results(event) == [(11, 7), None]
        report(event, second, second.b, "won")
        assert results(event) == [(11, 7), "0-1"]


@pytest.mark.parametrize(
    "settings",
    [
        {"format_": "swiss", "rounds": 3},
        {"format_": "race", "rounds": 1},
        {"format_": "knockout"},
        {"schedule": "free"},
    ],
)
async def test_what_others_enter_in_the_middle_of_a_score_stands(path, settings):
    event = paired(path=path, tables=4, **settings)
    first, second, *others = event.matches()
    async with organizing(event) as organizer:
        await organizer.press("home", "1", "1")
        with tourney.open(path) as other:
            for match in others:
                other.record(match.id, "0-1")
        await organizer.press(*"-7", "enter")
        recorded = {match.id: match.games or match.result for match in event.matches(all=True) if match.result}
        assert recorded == {first.id: (11, 7)} | {match.id: "0-1" for match in others}
        assert second.id in [match.id for match in event.matches() if match.is_open]
        assert not event.finished and event.check() == []
