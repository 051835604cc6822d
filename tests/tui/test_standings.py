"""What the standings and the plots say, and that an estimate never passes for a guarantee."""

import re

import pytest

import tourney
from tests.organizer import organizing
from tests.playing import NAMES, a_league, by_ladder, play_round


def row_of(organizer, name):
    return next(line for line in organizer.screen.splitlines() if re.match(rf"│. +\d+[= ] +. {name} ", line))


async def test_an_evening_leads_with_the_shortlist_and_the_guarantee_claims_nothing():
    event = a_league(7)
    standings = event.standings()
    listed = [player.name for player in standings if player.shortlisted]
    assert 1 < len(listed) < 8 == len(standings.contenders)
    async with organizing(event) as organizer:
        claim = f"The strongest is very likely one of these {len(listed)} (◆)"
        assert f"Estimate: {claim}" in organizer.words
        await organizer.press("s")
        assert f"Estimate {claim}" in organizer.words and "Guarantee Nobody is ruled out yet" in organizer.words
        for player in standings:
            row = row_of(organizer, player.name)
            assert ("◆" in row) == player.shortlisted
            assert f" {player.elo:.0f} " in row and f" {player.shown_ranks} " in row
        assert re.search(r"an estimated [\d,]+ to [\d,]+ more rounds", organizer.words)


async def test_one_key_switches_the_bars_and_no_colour_is_needed_to_tell(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    event = a_league(30)
    standings = event.standings()
    last = standings[-1]
    async with organizing(event) as organizer:
        await organizer.press("s")
        assert f"{8 - len(standings.contenders)} of 8 are ruled out" in organizer.words
        estimates = organizer.screen
        assert "dashed bars are estimates" in estimates and "○" in estimates and "●" not in estimates
        await organizer.press("b")
        assert "Guarantee at 95%" in organizer.words and "solid bars are guaranteed" in organizer.words
        assert "●" in organizer.screen and not {"○", "╌"} & {*row_of(organizer, last.name)}
        assert re.search(rf" {last.proved_ranks[0]}–8 +(≥0\.\d\d|>0) +round", row_of(organizer, last.name))
        await organizer.press("g")
        await organizer.sees("Guarantee: score a match")
        await organizer.press("b")
        assert "Estimate: strength in Elo" in organizer.words
        await organizer.press("s")
        assert organizer.screen == estimates
        await organizer.press("end", "enter")
        assert "Estimate Off the shortlist" in organizer.words and "Guarantee Ruled out" in organizer.words


async def test_the_plot_ends_at_the_numbers_of_the_standings():
    event = a_league(30)
    standings = event.standings()
    async with organizing(event) as organizer:
        await organizer.press("g")
        await organizer.sees(f"Not ruled out: {len(standings.contenders)}")
        assert f"Shortlist (est.): {sum(player.shortlisted for player in standings)}" in organizer.words
        assert re.search(r"round 0 .* 30 ", organizer.screen) and len(re.findall("[⠁-⣿]", organizer.screen)) > 100


@pytest.mark.parametrize(
    ("format_", "settings"),
    [("race", {"rounds": 7}), ("race", {"rounds": 7, "rank_by": "strength"}), ("round-robin", {})],
)
async def test_a_format_without_a_guarantee_shows_none(format_, settings):
    async with organizing(a_league(6, format_, **settings)) as organizer:
        await organizer.press("s", "b")
        assert "The strongest is very likely" in organizer.words and "○" in organizer.screen
        assert "Guarantee" not in organizer.words and "b switch" not in organizer.words and "●" not in organizer.screen


async def test_ratings_are_named_where_they_shape_the_shortlist():
    event = tourney.create(None, players=NAMES, seed=1)
    async with organizing(event, (120, 30)) as organizer:
        await organizer.press("s")
        assert "very likely" not in organizer.words and "◆" not in organizer.screen
        for place, name in enumerate(NAMES):
            event.set_player(name, rating=2400 - 250 * place)
        for _ in range(2):
            play_round(event)
        await organizer.sees("round 2 · 4 of 4")
        await organizer.settle()
        assert "With the ratings, the strongest is very likely" in organizer.words
        assert "◆" in row_of(organizer, "Ada") and "◆" not in row_of(organizer, "Hana")


async def test_one_round_names_no_favourites():
    event = tourney.create(None, players=NAMES, seed=1)
    play_round(event, by_ladder(NAMES))
    async with organizing(event) as organizer:
        await organizer.press("s")
        assert "Any of the 8 could still be the strongest." in organizer.words and "◆" not in organizer.screen


async def test_free_order_counts_games_and_never_rounds():
    event = a_league(200, schedule="free")
    assert len(event.standings().contenders) < 8
    async with organizing(event) as organizer:
        for keys in ("s", "b", ["end", "enter"]):
            await organizer.press(*keys)
            assert "ruled out" in organizer.words.lower() and "round" not in organizer.words.lower()
        await organizer.press("escape", "g")
        await organizer.sees("Not ruled out")
        assert re.search(r"game +0 .* 200 ", organizer.screen)


async def test_a_shared_first_place_honours_everyone_in_it():
    event = tourney.create(None, "swiss", ["Ada", "Bram"], rounds=1, seed=1)
    event.pair()
    async with organizing(event) as organizer:
        await organizer.press("=")
        await organizer.sees("★ {} and {} ★".format(*(player.name for player in event.standings())))
        assert "share first place" in organizer.words
