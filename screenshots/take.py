"""Take the screenshots from the real app: python -m screenshots.take"""

import asyncio
import contextlib
import random
import re
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

import tourney
from examples import pig
from tests.organizer import Organizer, organizing
from tourney.tui.demo import play_rounds

HERE = Path(__file__).resolve().parent
ROSTER = HERE.parent / "data" / "demo_players.csv"
SIZE = (100, 28)


def save(organizer: Organizer, name: str) -> None:
    svg = organizer.app.export_screenshot(simplify=True)
    # The exporter links to a web font and numbers its classes at random. Neither belongs in a repository.
    svg = re.sub(r"@font-face \{.*?\}", "", svg, flags=re.DOTALL)
    svg = re.sub(r"terminal-\d+", "terminal", svg).replace("<svg ", '<svg xml:space="preserve" ', 1)
    (HERE / f"{name}.svg").write_text(re.sub(r"\s*\n\s*", "\n", svg), encoding="utf-8")


def played(event: tourney.Event, rounds: int) -> tourney.Event:
    while (event.round < rounds or any(match.is_open for match in event.matches())) and not event.finished:
        play_rounds(event)
    return event


def evening() -> tourney.Event:
    """Twelve players of a club. Their ratings are their true strengths, so the estimates are not shown them."""
    event = tourney.create("blitz.tourney", roster=ROSTER, name="Club League", seed=3, use_ratings=False)
    event.add("Kit Alder", "Lena Moss")
    return event


def pig_match(a: str, b: str, match: tourney.Match) -> str:
    """What examples/pig.py would print last, without starting a process for it."""
    luck, wins = random.Random(str(match.seed)), [0, 0]
    for game in range(pig.GAMES):
        scores = pig.play_game([pig.BOTS[a], pig.BOTS[b]], game % 2, luck)
        wins[scores.index(max(scores))] += 1
    return f"{wins[0]}-{wins[1]}"


def bots_play(matches: int | None = None) -> tourney.Event:
    event = tourney.open("pig.tourney")
    event.run(pig_match, max_matches=matches)
    return event


def logos() -> Path:
    (folder := Path("logos")).mkdir()
    for number, name in enumerate(("acorn", "badger", "comet", "delta", "ember", "fjord")):
        draw = ImageDraw.Draw(logo := Image.new("RGB", (400, 400), "white"))
        draw.regular_polygon((200, 170, 140), 3 + number, fill=f"hsl({200 + 60 * number}, 55%, 40%)")
        draw.circle((200, 170), 45, fill="orange")
        draw.text((200, 355), name.upper(), "black", ImageFont.load_default(72), "mm")
        logo.save(folder / f"{name}.png")
    return folder


async def take_tutorial() -> None:
    """The steps of docs/tutorial.md, with a seed so that the pictures stay as its words describe them."""
    async with organizing(size=(80, 23)) as organizer:
        await organizer.press("n")
        save(organizer, "kinds")
    async with organizing(tourney.create("pig.tourney", name="Pig", seed=1), (100, 22)) as organizer:
        await organizer.press("a", *(key for bot in pig.BOTS for key in (*bot, "enter")), "escape", "n")
        await organizer.press(*"0-5", "enter")
        save(organizer, "first-round")
        await organizer.press(*"t5-0", "enter", *"t1-4", "enter")
    async with organizing(bots_play(12), (100, 17)) as organizer:
        await organizer.press("s")
        save(organizer, "standings")
    async with organizing(bots_play(45), (100, 18)) as organizer:
        await organizer.press("s", "b")
        save(organizer, "guarantee")
    async with organizing(bots_play(), (100, 22)) as organizer:
        await organizer.sees("Certified")
        save(organizer, "finish")


async def take_others() -> None:
    event = played(evening(), 28)
    event.pair()
    async with organizing(event, (100, 28)) as organizer:
        await organizer.press("b", "1")
        save(organizer, "round")
    async with organizing(tourney.open("blitz.tourney"), SIZE) as organizer:
        await organizer.press("g")
        await organizer.sees("Not ruled out")
        save(organizer, "progress")
    race = tourney.create("race.tourney", "race", roster=ROSTER, name="Club Night", rounds=7, seed=2)
    async with organizing(played(race, 5), (100, 20), light=True) as organizer:
        await organizer.press("s")
        save(organizer, "race")
    cup = tourney.create("cup.tourney", "knockout", roster=ROSTER, name="Spring Cup", third_place=True, seed=2)
    cup.remove(*(player.name for player in cup.players()[8:]))
    async with organizing(cup, (80, 21)) as organizer:
        await organizer.press(
            "n", *(key for score in ("2-0", "1-2", "2-1", "2-0", "2-1") for key in ("t", *score, "enter"))
        )
        await organizer.press("b")
        save(organizer, "bracket")
    picking = tourney.create(None, "judged", roster=logos(), name="logos", goal="favourite", seed=1)
    picking.add_judges("You")
    async with organizing(size=(90, 24), picking=picking) as organizer:
        await organizer.sees("Question 1")
        save(organizer, "pick")
    async with organizing(size=SIZE) as organizer:
        await organizer.press("n", "0", "tab", *"16", "tab", "tab", *"20", "tab", *"2.5", "enter")
        await organizer.sees("Choose race")
        save(organizer, "new-event")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        asyncio.run(take_tutorial())
        asyncio.run(take_others())
