"""A league in rounds, with holidays and late matches; and what each match is made to tell."""

from pathlib import Path

import tourney
from tests.organizer import organizing
from tests.playing import NAMES, play_round
from tourney.event.office import Office


async def test_a_holiday_is_entered_before_drawing_ahead_and_can_be_cut_short():
    event = tourney.create(None, players=NAMES[:5], seed=1)
    async with organizing(event) as organizer:
        await organizer.press("o", "h", "2", "tab", "1", "enter")
        assert "Round 1 comes before round 2" in organizer.words
        await organizer.press("backspace", "6", "enter", "m", "d", "enter")
        assert "Rounds 1 to 4 are drawn" in organizer.words
        assert [match.round for match in event.matches_of("Ada")] == [1] and "skips rounds 2 to 6" in organizer.words
        await organizer.press("o", "b", "m", "d", "3", "enter")
        assert "from 5 to" in organizer.words
        await organizer.press("backspace", "5", "enter")
        assert [match.round for match in event.matches_of("Ada")] == [1, 5]


async def test_a_race_offers_no_drawing_ahead():
    async with organizing(tourney.create(None, "race", NAMES, rounds=5)) as organizer:
        await organizer.press("m")
        assert "Settings" in organizer.words and "ahead" not in organizer.words


async def test_a_late_match_and_an_early_one_are_found_by_their_names():
    event = tourney.create(None, players=NAMES[:6], seed=1, best_of=3)
    late = event.pair()[0]
    event.postpone(late.id)
    for _ in range(2):
        play_round(event)
    event.pair(ahead=2)
    early = next(match for match in event.matches(5) if late.a in (match.a, match.b))
    async with organizing(event) as organizer:
        await organizer.press("v", *late.b, "enter")
        assert f"1 postponed {late.a}" in organizer.words
        await organizer.press(*late.a, "enter", "1", "v", *late.a, "enter", "down", "down", "enter")
        assert Office(event).match(late.id).result == "1-0" and f"Round 5, match {early.id}" in organizer.words
        await organizer.press("t", *"3-0", "enter")
        assert "cannot happen in a best of 3" in organizer.words and "Type a score" in organizer.words
        await organizer.press("home", "delete", "2", "enter")
        assert Office(event).match(early.id).games == (2, 0)


async def test_those_who_are_out_can_be_let_play_on():
    event = tourney.create(None, players=NAMES, seed=1)
    while len(event.standings().contenders) > 6:
        play_round(event)
    async with organizing(event) as organizer:
        await organizer.press("m", "k", "n")
        assert sum(match.b is not None for match in event.matches()) == 4


async def test_a_race_is_set_up_with_scores_ranked_by_strength_and_without_ratings():
    async with organizing() as organizer:

        async def turn(label):
            while not organizer.app.screen.query_one(".current Label").content.plain.startswith(label):
                await organizer.press("tab")
            await organizer.press("right")

        await organizer.press("n", "0", "up", "5", "enter", "enter")
        await turn("Evidence")
        await turn("Rank by")
        await organizer.press("enter", "a", *"Ada", "enter", *"Bram", "enter", "escape", "m", "s")
        await turn("Use ratings")
        await organizer.press("enter", "n")
        assert "0-9 score" in organizer.words.replace("type the ", "")
        await organizer.press(*"21 15", "enter")
    with tourney.open("tournament.tourney") as event:
        settings = event.settings
        assert (settings.evidence, settings.rank_by, settings.use_ratings) == ("scores", "strength", False)
        assert event.matches()[0].games == (21, 15)


async def test_an_exported_event_is_imported_with_its_own_settings():
    tourney.create(None, "borda", NAMES).export(Path("spring.json"))
    async with organizing() as organizer:
        await organizer.press("i", *"spring.json", "enter")
        assert "Imported into spring.tourney" in organizer.words and "borda" in organizer.words
