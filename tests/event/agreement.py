"""That all who show a winner or a place show those of the standings, and that a forfeit gains nothing."""

import asyncio
import csv
import io
import json
import re
from collections import Counter

import pytest

import tourney
from tests.event.invariants import run_command
from tests.organizer import organizing
from tests.web.hall import Phone, ask
from tourney import web
from tourney.domain.change import About
from tourney.domain.offers import Offer
from tourney.event.office import Office

GOLD, THE_REST = "Gold", "The rest"
_HEAVIEST = {"1-0": "11-0", "0-1": "0-11"}
_FORFEIT = {"1-0": "b-absent", "0-1": "a-absent"}


def _group(player, table):
    return player.group if table.in_groups and player.stage == table.stage else None


def places_shown(table):
    """By name, such as "3=", for those who have a place."""
    sharing = Counter((_group(player, table), player.place) for player in table)
    return {
        player.name: f"{player.place}=" if sharing[_group(player, table), player.place] > 1 else str(player.place)
        for player in table
        if player.place
    }


def place_in_the_field(player, table):
    """The groups' winners share first place, their seconds the next, and so on."""
    if not table.in_groups:
        return player.place
    return 1 + sum(other.place < player.place for other in table)


def assert_places_are_sound(event, table):
    assert (table.finished, table.winner, table.winners) == (event.finished, event.winner, event.winners)
    assert table.final == (table.finished and not (Office(event).offers(Offer.MATCHES) and event.postponed()))
    assert [player.rank for player in table] == [*range(1, len(table) + 1)]
    placed = [player for player in table if player.place]
    if not table.of_entries:
        assert len(placed) in (0, len(table))
    elif not any(player.judged for player in table if player.status != "withdrawn"):
        assert not placed
    with_a_bracket = any(stage.format == "knockout" for stage in event.stages())
    for group in {_group(player, table) for player in placed if player.stage == table.stage}:
        places = [player.place for player in placed if _group(player, table) == group]
        assert places == sorted(places)
        # In a bracket a place stays vacant if nobody turns up to play for it.
        assert with_a_bracket or all(place == 1 + places.index(place) for place in places)
    first = [p.name for p in table if p.place == 1 and (p.status != "withdrawn" or p.name == table.winner)]
    assert table.leaders == first
    if table.winner is None:
        assert (table.winners, table.honour) == ([], None)
        return
    assert table.winners == first and table[0].name == table.winner
    if table.honour == "first for now":
        assert not table.final
    else:
        assert (table.honour == "joint first") == (len(first) > 1)
    assert not table.certified or table.honour == "winner"
    if not (table.tiers and (table.of_entries or table.confidence)):
        assert _named(table.summary, first)
        assert ("share" in table.summary) == (len(first) > 1)
        assert table.honour != "winner by lot" or "by lot" in table.summary


def _named(sentence, names):
    return all(name in sentence for name in names[:3])


def assert_the_notice_agrees(change, table):
    for notice in getattr(change, "consequences", ()):
        if notice.kind is About.ENDING and table.winners:
            assert _named(notice, table.winners)
            assert ("share" in notice) == (len(table.winners) > 1)
            assert ("by lot" in notice) == (table.honour == "winner by lot")


def assert_prizes_agree(event, table):
    awards = [award for award in event.prizes() if award.name]
    assert all(award.final == table.final for award in awards)
    if table.winners:
        assert [award.name for award in awards if award.title == GOLD] == table.winners
    place = {player.name: player.place for player in table}
    places = [place[award.name] for award in awards]
    assert None not in places and places == sorted(places)
    assert [award.shared for award in awards] == [places.count(each) > 1 for each in places]


def assert_a_forfeit_does_no_better(event, luck):
    """One match that somebody lost, played and not."""
    lost = {"1-0": "1-0", "b-absent": "1-0", "0-1": "0-1", "a-absent": "0-1"}
    if not (matches := [match for match in event.matches(all=True) if match.result in lost]):
        return
    match = luck.choice(matches)
    loss = lost[match.result]
    loser = match.b if loss == "1-0" else match.a

    def places_after(result):
        with event.rehearsal():
            event.record(match.id, result, correct=True)
            table = event.standings(match.stage)
            player = next(player for player in table if player.name == loser)
            return player.place, player.rank if table.in_groups else player.place

    try:
        played, forfeited = places_after(luck.choice([loss, _HEAVIEST[loss]])), places_after(_FORFEIT[loss])
    except tourney.TourneyError:
        return  # It can no longer be corrected.
    if forfeited[0] is None:
        return  # Without that game nobody has a place yet.
    assert forfeited[0] >= played[0] and forfeited[1] >= played[1], (match, played, forfeited)


def assert_everyone_agrees(event, table, folder):
    _assert_commands_agree(event, table)
    _assert_exports_agree(event, table, folder)
    _assert_the_season_agrees(event, table)
    _assert_the_hall_agrees(event, table)


def _assert_listed(text, table):
    """In a table of text, each name follows its place."""
    for name, place in places_shown(table).items():
        assert re.search(rf"(?m)^\W*{place}[ ↑◆*]+(?:\w +[◆* ]*)?{re.escape(name[:6])}", text), (name, place, text)


def _assert_commands_agree(event, table):
    told = json.loads(run_command("standings", event.path, "--json"))
    assert (told["winner"], told["winners"], told["honour"]) == (table.winner, table.winners, table.honour)
    assert [(each["name"], each["place"]) for each in told["players"]] == [(p.name, p.place) for p in table]
    _assert_listed(run_command("standings", event.path), table)
    awards = json.loads(run_command("prizes", "list", event.path, "--json"))
    assert [each["name"] for each in awards] == [award.name for award in event.prizes()]


def _assert_exports_agree(event, table, folder):
    def exported(name, what=None):
        event.export(folder / name, what=what)
        return (folder / name).read_text("utf-8-sig")

    places = {player.name: player.place for player in table if player.place}
    rows = csv.DictReader(io.StringIO(exported("standings.csv", "standings")))
    assert {row["name"]: int(row.get("place", row["rank"])) for row in rows if row["name"] in places} == places
    section = exported("standings.html", "standings").partition('id="standings"')[2].partition("</section>")[0]
    printed = re.findall(r'<td class="n rank">(.*?)</td>\s*<th scope="row".*?<bdi>(.*?)</bdi>', section, re.DOTALL)
    assert {name: place.strip(" ↑") for place, name in printed if name in places} == places_shown(table)
    if (
        Office(event).offers(Offer.MATCHES)
        and table.games is None
        and places
        and event.stages()[0].settings.schedule != "free"
    ):
        cards = [line for line in exported("report.trf").splitlines() if line.startswith("001")]
        ranks = {card[14:47].strip(): int(card[85:89]) for card in cards}
        assert ranks == {player.name: place_in_the_field(player, table) for player in table}


def _assert_the_season_agrees(event, table):
    if not any(player.place for player in table):
        with pytest.raises(tourney.TourneyError, match="no results"):
            tourney.season(event.path, place_points=[1])
        return
    season = tourney.season(event.path, place_points=[840])  # It divides among any number up to eight.
    assert season.finished == table.final
    if table.winners:
        earned = {player.name: player.points for player in season if player.points}
        assert earned == pytest.approx(dict.fromkeys(table.winners, 840 / len(table.winners)))


def _assert_headline_agrees(page, table):
    headline = re.search(r'<p class="winner"><span>(.*?)</span>(.*?)</p>', page)
    if table.honour is None or table.tiers:
        assert headline is None
    else:
        assert headline[1].lower() == table.honour
        assert re.findall("<bdi>(.*?)</bdi>", headline[2]) == table.winners[:4]


def _assert_the_hall_agrees(event, table):
    judged = table.votes is not None
    shown = {} if judged and not table.finished else places_shown(table)  # Judges must not be swayed.
    with web.start(event, 0) as server:
        projector = ask(server.port).page
        phones = {name: Phone(server.port, link).look().page for name, link in event.links().items()}
    _assert_headline_agrees(projector, table)
    section = projector.partition('<section id="standings"')[2].partition("</section>")[0]
    rows = re.findall(r'class="n rank soft">(.*?)</span>.*?class="name"><bdi>(.*?)</bdi>', section, re.DOTALL)
    assert {name: place.strip(" ↑") for place, name in rows if place.strip() != "–"} == shown
    for name, page in phones.items():
        _assert_headline_agrees(page, table)
        if not judged:
            own = re.search(r'id="standing".*?<b>(.*?)</b>', page, re.DOTALL)
            assert (own and own[1]) == shown.get(name)
            assert not table.winners or (f"<bdi>{GOLD}</bdi>" in page) == (name in table.winners)


def assert_the_app_agrees(event, table):
    async def look():
        async with organizing(event, size=(150, 50)) as organizer:
            if table.finished:
                await organizer.sees("prizes")
                crowned = re.search("[★☆] (.*?) [★☆]", organizer.dialog)
                assert _named(crowned[1], table.winners) if table.winners else crowned is None
                for honour in ("joint first", "winner by lot", "first for now"):
                    assert (honour.capitalize() in organizer.dialog) == (table.honour == honour)
                await organizer.press("enter")
            elif Office(event).between_stages:
                await organizer.sees("is over")
                await organizer.press("enter")
            await organizer.press("s")
            _assert_listed(organizer.screen, table)

    asyncio.run(look())
