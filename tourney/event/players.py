"""The roster in motion: who joins, leaves and comes back, and what is known of each."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from tourney.domain.attributes import (
    FIXED_TABLE,
    GROUP,
    LOCATION,
    RATING,
    Attribute,
    affiliation,
    attribute_named,
    attributes_of,
)
from tourney.domain.errors import TourneyError
from tourney.domain.judging import Work
from tourney.domain.limits import MAX_ATTRIBUTES, MAX_PLAYERS
from tourney.domain.names import clean_name, free_name, name_key, printable, unaccented
from tourney.domain.offers import Offer
from tourney.domain.only import Conditions, Only
from tourney.domain.player import Entrant, Player, Status
from tourney.domain.wording import count, listing
from tourney.event import settings
from tourney.event.ledger import Ledger
from tourney.stages.judging import exhibits
from tourney.stages.roster import names_of
from tourney.store.queries import PlayerRow

OPEN_MATCH_CHOICES = ("forfeit", "void")


def listed(ledger: Ledger, only: int | None = None) -> list[Player]:
    current = ledger.read.last_decided_round() + 1
    skips: dict[int, tuple[int, ...]] = {}
    for skip in ledger.read.skips(current):
        skips[skip.player_id] = (*skips.get(skip.player_id, ()), skip.round)
    players = []
    for row, name in zip(ledger.roster.rows, ledger.roster.names, strict=True):
        if only not in (None, row.id):
            continue
        sits_out = skips.get(row.id, ())
        status = Status.ABSENT if row.status == Status.ACTIVE and current in sits_out else Status(row.status)
        title, link = (text and printable(text) for text in (row.title, row.link))
        players.append(
            Player(row.id, name, row.rating, status, row.fixed_table, sits_out, title, link, _others(ledger, row))
        )
    return players


def add(ledger: Ledger, entrants: Iterable[Entrant], *, namesakes: bool, absent: bool, keep_evidence: bool) -> str:
    """With `namesakes`, a name that is taken gets a suffix. Without, it is reported and left out."""
    if absent:
        ledger.require(Offer.CHECK_IN)
    taken, own = set(ledger.roster.by_key), [*dict.fromkeys((RATING, *_own(ledger)))]
    added, repeated, renamed, described = [], [], [], {}
    status = (Status.ABSENT if absent else Status.ACTIVE).value
    for entrant in entrants:
        given = clean_name(entrant.name)
        name, key = given, name_key(given)
        if key in taken:
            if not namesakes:
                repeated.append(given)
                continue
            name = free_name(given, taken)
            key = name_key(name)
            renamed.append(name)
        if len(taken) >= MAX_PLAYERS:
            raise TourneyError(f"An event holds at most {MAX_PLAYERS:,} players. Split it into several.")
        taken.add(key)
        added.append(name)
        stated = {each.name: each.of(entrant) for each in own} | {**entrant.attributes}
        values = {each: value for each, value in _checked(stated, own).items() if value is not None}
        described[ledger.write.insert("players", name=name, status=status, **_as_columns(values))] = values
    if repeated:
        ledger.remarks.append(f"Already entered, so not added again: {listing(repeated)}.")
    if renamed:
        ledger.remarks.append(f"Someone already has that name, so the namesake is {listing(renamed)}.")
    if not added:
        return "Added nobody"
    ledger.stage.admit(added[0])
    ledger.stage.refuse_if_finished("add players")
    _field_changed(ledger, keep_evidence)
    _refuse_too_many_kinds(ledger)
    grouped = [player_id for player_id, values in described.items() if GROUP in values]
    for player_id in grouped[:-1]:  # The groups are checked all together, so once is enough.
        del described[player_id][GROUP]
    for row in ledger.roster.rows:
        if described.get(row.id):  # The stage may refuse a value, such as a table that the hall does not have.
            ledger.stage.player_changed(row, _by_name(described[row.id]))
    return f"Added {listing(added, 4)}"


def enter_works(ledger: Ledger, works: Sequence[Work]) -> str:
    """A work goes to the entry of its name or title, however a file's name spells that, or else becomes one."""
    stage, rows = ledger.judging(), ledger.roster.rows
    called = [(text, row.name) for row in rows for text in (row.title, row.name) if text]
    exact, loose = ({key(text): name for text, name in called} for key in (name_key, _letters))
    owners = [exact.get(name_key(work.name)) or loose.get(_letters(work.name)) for work in works]
    new = [work.name for work, owner in zip(works, owners, strict=True) if owner is None]
    if new and rows:
        ledger.remarks.append(f"No entry is called as these files are, so they become new entries: {listing(new, 12)}.")
    added = add(ledger, map(Entrant, new), namesakes=False, absent=False, keep_evidence=False)
    exhibits.attach_all(stage, (Work(owner or w.name, w.exhibits) for w, owner in zip(works, owners, strict=True)))
    kept = f"Kept {count(sum(len(work.exhibits) for work in works), 'file')}"
    return f"{added}, and {kept.lower()}" if new else f"{kept} for {count(len(works), 'entry', 'entries')}"


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, unaccented(name))) or name


def remove(ledger: Ledger, names: Sequence[str]) -> str:
    players = ledger.roster.find_all(names)
    for stage in ledger.stages:
        stage.forget_players(players)
    ledger.stage.refuse_if_finished("remove players")
    for player in players:
        ledger.write.delete("players", player.id)
    ledger.stage.field_changed(evidence_at_stake=False)
    return f"Removed {names_of(players)}"


def withdraw(ledger: Ledger, names: Sequence[str], open_match: str | None, keep_evidence: bool) -> str:
    if open_match not in (None, *OPEN_MATCH_CHOICES):
        raise TourneyError(f"An open match becomes a forfeit or void, not {open_match!r:.40}.")
    players, out = ledger.roster.find_all(names), ledger.read.eliminations()
    for player in players:
        if player.status == Status.WITHDRAWN:
            raise TourneyError(f"{player.name} has already withdrawn. To bring them back, use return.")
        ledger.write.update("players", player.id, status=Status.WITHDRAWN.value, struck=int(player.id not in out))
    ledger.stage.let_go({player.id for player in players}, open_match)
    _field_changed(ledger, keep_evidence)
    return f"Withdrew {names_of(players)}"


def bring_back(ledger: Ledger, names: Sequence[str], keep_evidence: bool) -> str:
    players = ledger.roster.find_all(names)
    for player in players:
        if player.status != Status.WITHDRAWN:
            raise TourneyError(
                f"{player.name} has not withdrawn. Check in someone who is absent; reinstate someone who is out."
            )
        ledger.stage.admit(player.name, player.id)
        ledger.write.update("players", player.id, status=Status.ACTIVE.value, struck=0)
    _field_changed(ledger, keep_evidence)
    return f"Brought back {names_of(players)}"


def rename(ledger: Ledger, old: str, new: str) -> str:
    player, name = ledger.roster.find(old), clean_name(new)
    if ledger.roster.by_key.get(name_key(name), player) != player:
        suggestion = free_name(name, ledger.roster.by_key)
        raise TourneyError(f"Another player is called {name}. Choose a different name, such as {suggestion}.")
    ledger.write.update("players", player.id, name=name)
    ledger.forget()
    ledger.stage.player_changed(player, {"name": name})
    return f"Renamed {player.name} to {name}"


def attributes(ledger: Ledger, spare: bool) -> list[Attribute]:
    return attributes_of(listed(ledger), _own(ledger), spare)


def only(ledger: Ledger, given: Conditions | None) -> Only:
    return Only.parse(given, _own(ledger))


def refuse_unknown_attributes(ledger: Ledger, chosen: Only) -> None:
    known = sorted({each.name for each in attributes(ledger, spare=True)})
    for condition in chosen.conditions:
        if condition.attribute.name not in known:
            raise TourneyError(f"Nobody has a {condition.attribute.words}. Choose {listing(known, 20, 'or')}.")


def affiliations(ledger: Ledger) -> dict[int, str]:
    texts = {row.id: affiliation(_others(ledger, row)) for row in ledger.roster.rows if row.attributes}
    return {player_id: text for player_id, text in texts.items() if text}


def set_attributes(ledger: Ledger, name: str, given: Mapping[str, object]) -> str:
    own = _own(ledger)
    if not given:
        offered = listing([f"a {attribute.words}" for attribute in own], conjunction="or")
        raise TourneyError(f"Give {offered}, or another attribute such as a club. An empty one removes it.")
    player, values = ledger.roster.find(name), _checked(given, own)
    for idle in {RATING, FIXED_TABLE} - {*own}:
        if idle.name in _by_name(values):
            instead = " Set its location instead." if idle is FIXED_TABLE and LOCATION in own else ""
            title = ledger.stage.format.title
            raise TourneyError(f"This event ({title}) has no matches, so it keeps no {idle.words}.{instead}")
    ledger.write.update("players", player.id, **_as_columns(_checked(_others(ledger, player), own) | values))
    ledger.forget()
    _refuse_too_many_kinds(ledger)
    ledger.stage.player_changed(player, _by_name(values))
    return ". ".join(attribute.tell(player.name, value) for attribute, value in values.items())


def _own(ledger: Ledger) -> Sequence[Attribute]:
    return ledger.stages[0].format.attributes


def _checked(given: Mapping[str, object], own: Sequence[Attribute]) -> dict[Attribute, Any]:
    named = ((attribute_named(key, own), value) for key, value in given.items())
    return {attribute: attribute.checked(value) for attribute, value in named}


def _by_name(values: Mapping[Attribute, Any]) -> dict[str, Any]:
    return {attribute.name: value for attribute, value in values.items()}


def _refuse_too_many_kinds(ledger: Ledger) -> None:
    keys = {key for row in ledger.roster.rows if row.attributes for key in json.loads(row.attributes)}
    if len(keys) > MAX_ATTRIBUTES:
        raise TourneyError(f"An event keeps at most {MAX_ATTRIBUTES} kinds of attribute. Leave some out.")


def _others(ledger: Ledger, row: PlayerRow) -> dict[str, Any]:
    """The attributes without a column, checked again because the file may have been edited by hand."""
    if not row.attributes:
        return {}
    try:
        return _by_name(_checked(json.loads(row.attributes), _own(ledger)))
    except (ValueError, AttributeError, TourneyError) as error:
        raise ledger.file.damaged(f"the attributes of player {row.id} are unreadable") from error


def _as_columns(values: Mapping[Attribute, object]) -> dict[str, object]:
    """An attribute that has no column of its own goes into the one that all such share."""
    others = {each.name: value for each, value in values.items() if not each.own_column and value is not None}
    shared = json.dumps(others, ensure_ascii=False, sort_keys=True) if others else None
    return {each.name: value for each, value in values.items() if each.own_column} | {"attributes": shared}


def _field_changed(ledger: Ledger, keep_evidence: bool) -> None:
    if keep_evidence:
        settings.store(ledger, keep_evidence=True)
    ledger.stage.field_changed()
