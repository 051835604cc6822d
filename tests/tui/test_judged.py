import asyncio

from tests.judging import a_fair, picture, vote, vote_in_turn
from tests.organizer import organizing
from tourney import api
from tourney.tui.widgets.picture import Picture

COLOURS = {f"{level:03}.png": (level, 40, 200) for level in range(10, 250, 20)}


def logos(folder):
    for name, colour in COLOURS.items():
        picture(folder / name, colour)
    return folder


def colours_shown(organizer):
    middles = [each.render_line(each.size.height // 2) for each in organizer.app.screen.query(Picture) if each.size]
    return [tuple(line.crop(line.cell_length // 2)._segments[0].style.bgcolor.triplet) for line in middles]


def test_a_jury_from_the_start_screen_to_its_winner(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("Acorn", "Badger", "[bold]Comet"):
        picture(tmp_path / "works" / f"{name}.png")

    async def play():
        async with organizing() as organizer:
            await organizer.press("n", "j", "tab", "tab", "3", "enter", "i", *"works", "enter", "enter")
            assert "[bold]Comet.png" in organizer.words
            await organizer.press("n", *"Ada", "enter", *"Bram", "enter", "escape", "enter", "left", "s", "u")
            event = organizer.app.event
            assert [each.choice for each in event.votes()] == ["a"] and "Ada: which is better?" in organizer.words
            await organizer.press("t", "escape", "v", "c", "2", "enter")
            assert [each.choice for each in event.votes("Ada")] == ["a", "b"]
            await organizer.press("down", "c", *"badg", "enter", "enter", "enter")
            assert "Badger" not in organizer.dialog and "[bold]Comet" in organizer.dialog
            await organizer.press("right")
            await organizer.sees("for all entries together: 3 of 3 votes from 2 judges")

    asyncio.run(play())


def test_the_judges_tab_shows_coverage_and_who_is_at_odds_and_removes_them():
    event = a_fair(judges=["Ada", "Bram", "Chen", "Dara"], goal="ranking")
    for _ in range(14):
        vote_in_turn(event, 1)
        vote(event, "Dara", max)

    async def play():
        async with organizing(event) as organizer:
            await organizer.sees("at odds")
            assert "56 votes in. Each entry has" in organizer.words and "More votes" in organizer.words
            await organizer.press("end", "w", "d")
            assert "14 votes count no longer" in organizer.dialog
            await organizer.press("enter")
            assert "votes discarded" in organizer.words
            await organizer.press("s", "enter")
            assert "Acorn" in organizer.dialog and "not counted" in organizer.dialog

    asyncio.run(play())


def test_pick_shows_the_pictures_and_finds_the_reddest_of_twelve_with_two_keys(tmp_path):
    event = api.picking([logos(tmp_path / "logos")], None, None, "test")

    async def answer(organizer):
        left, right = colours_shown(organizer)
        assert {left, right} <= {*COLOURS.values()}
        await organizer.press("left" if left > right else "right")

    async def play():
        async with organizing(picking=event) as organizer:
            await organizer.sees("Question 1 of 11")
            await organizer.press("enter", "left", "u")
            for _ in range(11):
                await answer(organizer)
            assert "Your favourite of 12 is 230.png, after 11 questions." in organizer.words
            assert colours_shown(organizer) == [COLOURS["230.png"]]
            await organizer.press("left", "g")
            while "For place 2" in organizer.words:
                await answer(organizer)
            assert "Then: 210.png" in organizer.words and len(event.votes()) <= 14

    asyncio.run(play())


def test_pick_from_the_start_screen(tmp_path, monkeypatch):
    monkeypatch.chdir(logos(tmp_path / "logos").parent)

    async def play():
        async with organizing() as organizer:
            await organizer.press("p", *"logos", "enter")
            await organizer.sees("Question 1 of 11")
            await organizer.press("q")
            assert "New event" in organizer.words

    asyncio.run(play())


def test_the_result_gives_way_when_another_program_reopens_the_event(path):
    vote_in_turn(event := a_fair(path, votes=6), 2)

    async def play():
        async with organizing(event) as organizer:
            await organizer.sees("★")
            with api.open(path) as other:
                other.set(votes=9)
            await organizer.sees("6 votes in. Each entry")
            await organizer.settle()
            assert "★" not in organizer.words

    asyncio.run(play())
