"""A leaderboard in the app, and batches of comparisons."""

import random
import re
from pathlib import Path

import tourney
from tests.organizer import organizing
from tests.views.test_model_names import MODELS, assert_each_can_be_identified
from tourney.event.office import Office

VOTES = "model_a,model_b,winner\n" + "[/],Bram,a\nBram,Chen,a\nChen,[/],b\nBram,[/],tie\n" * 4 + "Chen,Chen,tie\n"


async def test_a_log_is_ranked_looked_through_and_exported():
    Path("votes.csv").write_text(VOTES)
    async with organizing() as organizer:
        await organizer.press("l", *"votes.csv", "tab", "tab", *"Bran=1000", "tab", "right", "enter")
        assert "Did you mean Bram?" in organizer.dialog
        await organizer.press("up", *"Bram=1000", "enter")
        for text in ("3 players, 16 games", "[/] leads", "Guarantee", "8-4-0", "1000", "1 row was left out"):
            assert text in organizer.dialog
        await organizer.press("h")
        assert "1 [/] · 75% 100%" in organizer.dialog
        await organizer.press("i")
        assert "Row 18: Left out, as both sides are the same." in organizer.dialog
        await organizer.press("escape", "x", "enter")
        assert "Wrote the leaderboard to votes.html" in organizer.dialog
        await organizer.press("n", *"40", "enter")
        assert "Wrote 40 comparisons to votes-next.csv" in organizer.dialog
        await organizer.press("n", "enter")
        assert "may hold results" in organizer.dialog
    assert len(Path("votes-next.csv").read_text("utf-8").splitlines()) == 41


async def test_an_event_in_free_order_writes_a_batch_and_offers_its_file_again():
    Path("votes.csv").write_text(VOTES)
    event = tourney.import_event("arena.tourney", "votes.csv", schedule="free")
    async with organizing(event) as organizer:
        await organizer.press("m", "n", *"5", "enter")
        form = Path("arena-next.csv")
        form.write_text(form.read_text("utf-8").replace(",,16", ",tie,16"), "utf-8")
        event.import_results(form)
        assert (event.standings().games, Office(event).last_log()) == (21, "arena-next.csv")


async def test_long_names_that_differ_in_the_middle_can_be_told_apart():
    big, small = (f"an-invented-lab/Invented-Model-3.1-{size}-Instruct-Turbo" for size in ("70B", "8B"))
    Path("long.csv").write_text(f"a,b,result\n{big},{small},1-0\n")
    async with organizing() as organizer:
        await organizer.press("l", *"long.csv", "enter")
        assert "…70B-" in organizer.dialog and "…8B-" in organizer.dialog


async def test_the_column_of_clusters_is_chosen_and_named():
    Path("votes.csv").write_text("model_a,model_b,winner,prompt,judge\nAda,Bram,a,Rain,Kim\nAda,Bram,b,Rain,Kim\n")
    async with organizing() as organizer:
        await organizer.press("l", *"votes.csv", *["tab"] * 4, *"judge", "enter")
        assert "Rows with the same “judge”" in organizer.dialog
    async with organizing(tourney.create(None, players=["Ada", "Bram"], schedule="free")) as organizer:
        await organizer.press("i", "g", *"votes.csv", *["tab"] * 4, *"judge", "enter")
        assert "Rows with the same “judge”" in organizer.words


async def test_names_that_differ_in_several_places_can_be_told_apart_in_the_table_and_the_grid():
    luck = random.Random(1)
    games = [",".join([*luck.sample(MODELS, 2), "1-0"]) for _ in range(300)]
    Path("a.csv").write_text("\n".join(["a,b,result", *games]))
    async with organizing(size=(80, 50)) as organizer:
        await organizer.press("l", *"a.csv", "enter")
        for key in ("down", "h"):
            await organizer.press(key)
            assert_each_can_be_identified(re.findall(r"\d+  (?:◆ |  )?(\S*(?:…|lab/)\S*)", organizer.screen))
