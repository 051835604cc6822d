"""Matches that are won by one game to none, or that hold drawn games."""

import asyncio
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import pytest

import tourney
from tests.organizer import organizing
from tourney import web


@pytest.mark.parametrize(
    ("text", "stored", "told"),
    [
        ("1-0", ("1-0", None, None), "beat {b}"),
        ("1-0-0", ("1-0", (1, 0), None), "beat {b} 1-0"),
        ("1-1-1", ("draw", (1, 1), 1), "drew 1-1-1"),
        ("0-1-2", ("0-1", (0, 1), 2), "beat {a} 1-0-2"),
        ("2-1-1", ("1-0", (2, 1), 1), "beat {b} 2-1-1"),
    ],
)
def test_a_score_keeps_its_games(create, tmp_path, text, stored, told):
    event = create(2, best_of=3)
    (match,) = event.pair()
    assert event.record(match.id, text).summary.endswith(told.format(a=match.a, b=match.b))
    for name, what in (("event.json", None), ("matches.csv", "matches")):
        event.export(tmp_path / name, what)
        with tourney.import_event(None, tmp_path / name) as again:
            assert [(m.result, m.games, m.drawn_games) for m in event.matches() + again.matches()] == [stored] * 2


def test_a_correction_can_take_the_drawn_games_away(create):
    event = create(2)
    (match,) = event.pair()
    event.record(match.id, "1-1-1")
    event.record(match.id, "1-1", correct=True)
    assert event.matches()[0].drawn_games is None


def test_in_the_app_a_typed_1_0_is_a_score(create):
    event = create(4, best_of=3)
    event.pair()

    async def type_scores():
        async with organizing(event) as organizer:
            await organizer.press("t", *"1-0", "enter", "t", *"1 1 1", "enter")
            assert "1-1-1" in organizer.screen
            return event.matches()

    assert [(match.games, match.drawn_games) for match in asyncio.run(type_scores())] == [((1, 0), None), ((1, 1), 1)]


@pytest.mark.parametrize(
    ("said", "own", "other", "drawn"), [(("won", "lost"), 1, 0, None), (("drew", "drew"), 1, 1, 1)]
)
def test_phones_report_the_same_scores(create, said, own, other, drawn):
    event = create(2, best_of=3)
    (match,), links = event.pair(), event.links()
    with web.start(event, port=0) as server:
        for name, word, score in zip((match.a, match.b), said, ((own, other), (other, own)), strict=True):
            form = {"match": match.id, "stamp": f"{match.a_id}-{match.b_id}-0", "said": word, "drawn": drawn or ""}
            form["own"], form["other"] = score
            address = f"{server.url.rstrip('/')}/p/{links[name]}"
            build_opener(ProxyHandler({})).open(address, urlencode(form).encode()).close()
    assert [(match.games, match.drawn_games) for match in event.matches()] == [((own, other), drawn)]


def test_a_date_in_a_log_is_no_score(tmp_path):
    (tmp_path / "log.csv").write_text("a,b,result\nAda,Bram,1-2-24\n")
    with pytest.raises(tourney.TourneyError, match="1-2-24"):
        tourney.import_event(None, tmp_path / "log.csv")
