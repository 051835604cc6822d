"""The list of prizes."""

import json

from tourney.domain.attributes import GROUP, attributes_of, line_of_text
from tourney.domain.errors import TourneyError
from tourney.domain.kinds import whole
from tourney.domain.limits import MAX_PLAYERS, MAX_PRIZES
from tourney.domain.names import name_key
from tourney.domain.offers import Offer
from tourney.domain.only import Conditions
from tourney.domain.prizes import Award, Prize, award
from tourney.domain.result import Outcome
from tourney.domain.standing import Standings
from tourney.domain.wording import count, listing
from tourney.event import players
from tourney.event.ledger import Ledger

_TITLE = line_of_text("prize's title")


def listed(ledger: Ledger) -> list[Prize]:
    try:
        return [
            Prize(_title(row.title), players.only(ledger, json.loads(row.only_for or "[]")), row.places)
            for row in ledger.read.prizes()
        ]
    except (ValueError, TourneyError) as error:
        raise ledger.file.damaged("a prize is unreadable") from error


def add(ledger: Ledger, title: object, given: Conditions | None, places: object) -> str:
    title, only, others = _title(title), players.only(ledger, given), listed(ledger)
    places = whole(places, "The number of places", 1, MAX_PLAYERS)
    if name_key(title) in (name_key(other.title) for other in others):
        raise TourneyError(f"There is already a prize called {title}. Remove it, or choose another title.")
    if len(others) >= MAX_PRIZES:
        raise TourneyError(f"An event has at most {MAX_PRIZES} prizes. Give one of them several places.")
    known = {each.name for each in attributes_of(players.listed(ledger), ledger.stages[0].format.attributes)}
    if ledger.settings.groups:  # The draw will give everyone one.
        known.add(GROUP.name)
    for condition in only.conditions:
        if condition.attribute.name not in known:
            ledger.remarks.append(f"Nobody has a {condition.attribute.words} yet.")
    stored = json.dumps([*map(str, only.conditions)], ensure_ascii=False) if only else None
    ledger.write.insert("prizes", title=title, only_for=stored, places=places)
    return f"Added the prize {title}, with {count(places, 'place')}" if places > 1 else f"Added the prize {title}"


def remove(ledger: Ledger, title: object) -> str:
    rows, wanted = ledger.read.prizes(), _title(title)
    for row in rows:
        if name_key(row.title) == name_key(wanted):
            ledger.write.delete("prizes", row.id)
            return f"Removed the prize {_title(row.title)}"
    there = f"The prizes are {listing([_title(row.title) for row in rows], 12)}." if rows else "There are none yet."
    raise TourneyError(f"There is no prize called “{wanted}”. {there}")


def _title(given: object) -> str:
    title = _TITLE.check(given, "The title")
    if not title:
        raise TourneyError("Give the prize a title, such as Champion.")
    return title


def awards(ledger: Ledger, standings: Standings) -> list[Award]:
    offered = listed(ledger)
    if not offered:
        return []
    has_bracket = any(Offer.BRACKET in stage.offers for stage in ledger.stages)
    rows = ledger.read.matches(1, ledger.read.last_round()) if has_bracket else []
    stayed_away = [{row.a_id, row.b_id or 0} for row in rows if row.label and row.result == Outcome.BOTH_ABSENT]
    return award(offered, standings, players.listed(ledger), stayed_away)
