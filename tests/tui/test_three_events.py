"""A chess night, a card night and a cup, by keys alone at 80 × 24, from a messy roster to the prize list."""

import csv
from pathlib import Path

import tourney
from tests.organizer import organizing
from tests.playing import NAMES, play_out

CHESS_PLAYERS = """\
Club championship 2026;;;;
;;;;
No.;Name;Elo;Club;Category
1;  Halvorsen, Ingrid ;2140;Oslo;
2;Émile Roux;2055;Lyon;
3;Chen Wei;1990;Oslo;U18
4;O'Brien, Sam;1875;Cork;
;;;;
5;Dara Okafor;1810;Lyon;
6;Femi Adeyemi;1720;Cork;U18
7;Gus Lindqvist;1655;Bergen;
8;Hana Sato;1530;Bergen;U18
9;Ivo Marek;;Brno;
"""
CARD_PLAYERS = """\
1. Ada
2) Bram

3. [TSM] Chen
4. Dara
5. Eli
6. Femi
7. Gus
8. Hana
9. Ivo
10. Jo
11. Kit
"""
TEAMS = """\
Timestamp,Team name,E-mail,Rating
2026-03-01 10:02,Athletic Ants,ants@example.org,1900
2026-03-01 10:40,"Bees, United",bees@example.org,1850
2026-03-01 11:15,Crows FC,crows@example.org,1800
,,,
2026-03-02 09:00,Dynamo Ducks,ducks@example.org,1750
2026-03-02 09:30,Eagles,eagles@example.org,1700
2026-03-02 12:10,=Foxes,foxes@example.org,1650
2026-03-03 08:05,Geese 1899,geese@example.org,1600
"""


async def play(organizer, keys_for):
    """The matches that are open now, as the cursor reaches them."""
    screen = organizer.app.event_screen
    for _ in [*screen.desk.room.open_matches]:
        await organizer.press(*keys_for(screen.results.table.selected))


async def add_prize(organizer, title, only="", places="1"):
    await organizer.press("a", *title, "tab", *only, "tab", *places, "enter")


async def export(organizer, label):
    """From the menu of exports, under the name that is offered."""
    key = next(line for line in organizer.screen.splitlines() if label in line).split(label)[0].split()[-1]
    await organizer.press(key, "enter")
    assert "Exported" in organizer.words


def winners(event):
    return [(prize.title, prize.place, prize.name) for prize in event.prizes()]


async def test_a_rated_chess_night():
    Path("entries.csv").write_text(CHESS_PLAYERS, "cp1252")
    async with organizing() as organizer:
        await organizer.press("n", "2", *"Blitz", "tab", "4", "enter", "i", *"entries.csv", "enter")
        assert "9 new players" in organizer.dialog
        await organizer.press("enter")
        event = organizer.app.event
        rating = {player.name: player.rating or 0 for player in event.players()}

        def by_rating(match):
            gap = rating[match.a] - rating[match.b]
            return "=" if abs(gap) < 100 else "1" if gap > 0 else "2"

        await organizer.press("m", "y", "c", "tab", "1", "enter", "escape", "n")
        assert "round 1 of 4" in organizer.words and "White Result Black" in organizer.words
        await organizer.press("f", "1")
        await play(organizer, by_rating)
        await organizer.press("p", "/", *"dara", "enter", "o", "y", "enter")
        for _ in range(3):
            await organizer.press("n")
            await play(organizer, by_rating)
        await organizer.sees("add a round")
        assert "Pts W-D-L BH-1 BH SB" in organizer.dialog
        await organizer.press("p")
        await add_prize(organizer, "Open", places="3")
        await add_prize(organizer, "Best junior", "category=U18")
        table = event.standings()
        juniors = [player.name for player in table[3:] if player.name in ("Chen Wei", "Femi Adeyemi", "Hana Sato")]
        expected = [*(("Open", player.rank, player.name) for player in table[:3]), ("Best junior", 1, juniors[0])]
        assert winners(event) == expected and all(name in organizer.dialog for _, _, name in expected)
        assert [(m.round, m.bye_points) for m in event.matches_of("Dara Okafor") if m.b is None] == [(2, 0.5)]
        await organizer.press("p", "enter", "m", "x")
        await export(organizer, "Report for the rating officer")
        assert event.check() == []
    assert juniors[0] in Path("blitz-prizes.html").read_text("utf-8")
    assert next(Path().glob("*.trf")).read_text("utf-8").count("\n001 ") == 9


async def test_a_card_night_with_a_top_8():
    def two_games_to_one(match):
        return ["t", *("2-1" if match.a.strip("[") < match.b.strip("[") else "0-2"), "enter"]

    async with organizing() as organizer:
        await organizer.press("n", "3", *"Draft", "tab", "3", "enter")
        await organizer.paste(CARD_PLAYERS)
        await organizer.press("enter", "n", "t", *"1-1-1", "enter")
        event = organizer.app.event
        assert len(event.players()) == 11 and "top 8 go on" in organizer.words
        await play(organizer, two_games_to_one)
        await organizer.press("p", "/", *"kit", "enter", "w", "enter", "n")
        await play(organizer, two_games_to_one)
        await organizer.press("s")
        assert "OMW GW OGW Top 8" in organizer.words and "The cut: the top 8 go on" in organizer.words
        await organizer.press("n")
        await play(organizer, two_games_to_one)
        await organizer.sees("n start the top 8")
        swiss = [player.name for player in event.standings() if player.name != "Kit"]
        await organizer.press("n")
        assert f"Quarter-final {swiss[0]} · {swiss[7]}" in organizer.words
        await organizer.press("t", *"1-1", "enter")
        assert "Someone has to go on" in organizer.dialog
        await organizer.press("escape")
        for _ in range(3):
            await play(organizer, two_games_to_one)
        await organizer.sees("★ Ada ★")
        await organizer.press("p")
        await add_prize(organizer, "Boosters", places="2")
        final = event.matches()[-1]
        assert winners(event) == [("Boosters", 1, "Ada"), ("Boosters", 2, ({final.a, final.b} - {"Ada"}).pop())]
        assert "Boosters 1 Ada" in organizer.dialog
        await organizer.press("escape", "m", "x")
        await export(organizer, "Standings for a spreadsheet")
        assert event.check() == []
    rows = [*csv.DictReader(Path("draft-standings.csv").read_text("utf-8-sig").splitlines())]
    assert [(row["place"], row["stage"]) for row in rows[:9]] == [*zip("123355559", "222222221", strict=True)]
    assert [*rows[0]][-3:] == ["tiebreak_omw", "tiebreak_gw", "tiebreak_ogw"]


async def test_a_cup_with_groups_and_a_playoff():
    Path("teams.csv").write_text(TEAMS, "utf-8-sig")
    async with organizing() as organizer:
        await organizer.press("n", "5", *"Spring Cup", "enter", "i", *"teams.csv", "enter", "enter")
        event = organizer.app.event
        goals = {player.name: (player.rating - 1600) // 50 for player in event.players()}

        def score(match):
            return ["t", *f"{goals[match.a]}-{goals[match.b]}", "enter"]

        await organizer.press("l")
        assert "Round 3, not drawn yet" in organizer.dialog
        await organizer.press("escape", "m", "x")
        await export(organizer, "Fixture list to print")
        for number in (1, 2, 3):
            await organizer.press("n")
            assert f"round {number} of 3" in organizer.words and "Group" in organizer.words
            await play(organizer, score)
        await organizer.sees("n start the top 4")
        assert "Group A" in organizer.dialog and "Group B" in organizer.dialog and organizer.dialog.count("↑") == 4
        await organizer.press("n")
        assert "Semi-final Athletic Ants · Crows FC" in organizer.words
        await organizer.press("1", "2")
        assert "Final Bees, United · Crows FC" in organizer.words
        await organizer.press("left", "down", "1")
        assert "That undoes 2 later matches" in organizer.dialog
        await organizer.press("enter", "right")
        await play(organizer, score)
        await organizer.sees("★ Athletic Ants ★")
        await organizer.press("p")
        await add_prize(organizer, "Medals", places="3")
        assert [name for _, _, name in winners(event)] == ["Athletic Ants", "Bees, United", "Crows FC"]
        assert "Medals 3 Crows FC" in organizer.dialog
        await organizer.press("escape", "m", "x")
        await export(organizer, "Everything on one web page")
        assert event.check() == []
    report = Path("spring-cup-report.html").read_text("utf-8")
    assert (
        all(part in report for part in ("Stage 2: the bracket", "Third place", "Group B")) and "@example" not in report
    )
    assert Path("spring-cup-fixtures.html").read_text("utf-8").count('class="blank"') == 9


async def test_a_players_detail_has_what_a_tie_break_is_summed_from():
    event = tourney.create(None, "swiss", NAMES[:4], rounds=3, pairing="groups", tiebreaks=["buchholz"], seed=1)
    play_out(event)
    assert event.standings()[0].tiebreaks == {"buchholz": 3}
    async with organizing(event) as organizer:
        await organizer.press("escape", "s", "enter")
        await organizer.sees("Their points")
        assert all(theirs in organizer.screen for theirs in ("2 (2-0-1)", "1 (1-0-2)", "0 (0-0-3)"))
