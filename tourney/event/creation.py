"""Filling a new event: from settings and players, from another program's results, or from our own tables."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from tourney import formats
from tourney.domain.archive import Archive
from tourney.domain.errors import SettingError, TourneyError
from tourney.domain.match import Origin, State
from tourney.domain.player import Entrant
from tourney.domain.settings import Settings
from tourney.domain.wording import count
from tourney.event import audit, players, settings, tables, verdicts
from tourney.event.ledger import Ledger
from tourney.store.schema import KEYS

Tables = Mapping[str, Sequence[Mapping[str, Any]]]


def new_settings(format_name: str, default_name: str, given: Mapping[str, object]) -> Settings:
    chosen = {setting: value for setting, value in given.items() if value is not None}
    defaults = {"name": default_name, "seed": secrets.randbelow(10**9)}
    return formats.settings_for(formats.format_named(format_name), {**defaults, **chosen})


def begin(ledger: Ledger, chosen: Settings, entrants: Iterable[Entrant]) -> str:
    settings.write(ledger, chosen)
    players.add(ledger, entrants, namesakes=True, absent=False, keep_evidence=False)
    return f"Created the event ({chosen.format}) with {count(len(ledger.roster), 'player')}"


def from_archive(ledger: Ledger, chosen: Settings, archive: Archive) -> str:
    begin(ledger, chosen, archive.players)
    ids, imported = ledger.roster.ids.tolist(), Origin.IMPORTED.value
    last = max([*(match.round for match in archive.matches), *(bye.round for bye in archive.byes)], default=0)
    if chosen.rounds is not None and chosen.rounds < last:
        raise SettingError(f"The results already cover {count(last, 'round')}. Set rounds to {last} or more.")
    for number in range(1, last + 1):
        ledger.write.insert("rounds", number=number, present="", contenders="")
    # An unplayed match holds up only the last round; in an earlier one it is postponed.
    rows: list[dict[str, Any]] = []
    for match in archive.matches:
        waiting = State.QUEUED if match.round == last else State.POSTPONED
        row = {"round": match.round, "a_id": ids[match.a], "b_id": ids[match.b], "state": waiting.value}
        if match.result is not None:
            a_games, b_games = match.result.games or (None, None)
            row |= {"state": State.DONE.value, "result": match.result.outcome.value}
            row |= {"a_games": a_games, "b_games": b_games}
        rows.append(row)
    rows += [
        {"round": bye.round, "a_id": ids[bye.player], "state": State.BYE.value, "bye_points": bye.points}
        for bye in archive.byes
    ]
    for row in sorted(rows, key=lambda row: row["round"]):
        ledger.write.insert("matches", origin=imported, **row)
    for skip in archive.skips:
        ledger.write.insert("skips", round=skip.round, player_id=ids[skip.player])
    verdicts.settle(ledger)
    tables.call_next(ledger)
    return (
        f"Imported {count(len(ids), 'player')} and {count(len(archive.matches), 'match', 'matches')} "
        f"in {count(last, 'round')}"
    )


def from_tables(ledger: Ledger, stored: Tables) -> str:
    for table in KEYS:
        for row in stored[table]:
            ledger.write.insert(table, **row)
    ledger.forget()
    if faults := audit.faults(ledger):
        raise TourneyError(faults[0])
    return f"Imported {count(len(ledger.roster), 'player')} and {count(ledger.read.last_round(), 'round')}"
