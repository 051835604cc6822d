"""Filling a new event: from settings and players, from another program's results, or from our own tables."""

import base64
import json
import re
import secrets
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tourney import formats
from tourney.domain.attributes import LINK, TITLE
from tourney.domain.errors import DamagedFileError, SettingError, TourneyError
from tourney.domain.judging import Work
from tourney.domain.limits import MAX_GAMES, MAX_NAME_LENGTH, MAX_PLAYERS, MAX_RATING, MAX_ROUNDS
from tourney.domain.names import clean_name, printable
from tourney.domain.offers import Offer
from tourney.domain.player import Entrant
from tourney.domain.settings import Settings
from tourney.domain.wording import count
from tourney.event import players, prizes, settings
from tourney.event.ledger import Ledger
from tourney.stages import logs
from tourney.stages.rounds import imported
from tourney.store.schema import CONTENTS, KEYS

if TYPE_CHECKING:
    from tourney.domain.archive import Archive

Tables = Mapping[str, Sequence[Mapping[str, Any]]]

_LARGEST = 2**53  # exact in any JSON reader, and leaves room for the ids that follow
_RANGES = {
    "id": (1, _LARGEST),
    "rating": (0, MAX_RATING),
    **dict.fromkeys(("number", "round"), (1, MAX_ROUNDS)),
    **dict.fromkeys(("table_number", "fixed_table"), (1, MAX_PLAYERS)),
    **dict.fromkeys(("a_games", "b_games", "drawn_games"), (0, MAX_GAMES)),
}
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")
_CONSTRAINTS = {
    r"UNIQUE constraint failed: (.*)": r"an earlier row has the same \1",
    r"NOT NULL constraint failed: (.*)": r"its \1 is missing",
    r"CHECK constraint failed: (.*)": r"it breaks the rule \1",
    r"FOREIGN KEY constraint failed": "it refers to a player or round that is not there",
}


def name_for(path: Path | None) -> str:
    """An event's name, where none is given."""
    return printable(path.stem if path else "")[:MAX_NAME_LENGTH] or "Tournament"


def new_settings(format_name: str, default_name: str, given: Mapping[str, object]) -> Settings:
    chosen = {setting: value for setting, value in given.items() if value is not None}
    defaults = {"name": default_name, "seed": secrets.randbelow(10**9)}
    checked = formats.settings_for(format_name, {**defaults, **chosen})
    formats.check_chosen(checked)
    return checked


def begin(ledger: Ledger, chosen: Settings, entrants: Iterable[Entrant], works: Sequence[Work] = ()) -> str:
    settings.write(ledger, chosen)
    players.add(ledger, entrants, namesakes=True, absent=False, keep_evidence=False)
    if works:
        players.enter_works(ledger, works)
    if len(ledger.roster):
        ledger.stage.check_field()
    return f"Created the event ({chosen.format}) with {count(len(ledger.roster), 'player')}"


def from_archive(ledger: Ledger, chosen: Settings, archive: "Archive", name: str, as_evidence: bool) -> str:
    begin(ledger, chosen, archive.players)
    if Offer.MATCHES not in ledger.stage.offers:
        raise SettingError(
            f"These are the results of matches, and a {chosen.format} event has none. Choose another format, or "
            "create the event with this file as its roster."
        )
    if Offer.FREE_ORDER in ledger.stage.offers:
        logs.load(ledger.free(), archive, name, as_evidence, grown=False)
        summary = f"Imported {count(len(ledger.roster), 'player')} and {ledger.stage.progress()}"
        return f"{summary} as evidence" if as_evidence else summary
    if as_evidence:
        raise SettingError(logs.NEEDS_FREE_ORDER)
    return imported.fill(ledger.rounds(), archive)


def from_tables(ledger: Ledger, stored: Tables) -> str:
    """Anyone may have edited these rows, so they must pass all that an event's own actions would hold to."""
    try:
        _keep_contents(ledger, stored.get(CONTENTS, ()))
        for table in KEYS:
            _insert_all(ledger, table, stored.get(table, ()))
        ledger.forget()
        _adopt_settings(ledger)
        players.listed(ledger)
        prizes.listed(ledger)
        ledger.settings_by_stage  # noqa: B018 - refused here if they are unreadable
        _check_rounds(ledger)
        replayable = _check_rules(ledger)
        if faults := ledger.faults():
            raise TourneyError(faults[0])
        _check_leader(ledger, replayable)
    except DamagedFileError as error:
        # The store's own message points to backups, and a new event has none.
        raise TourneyError(f"Its rows do not fit together ({error.cause}).") from error
    return f"Imported {count(len(ledger.roster), *ledger.stage.format.entrant)} and {ledger.stage.progress()}"


def _keep_contents(ledger: Ledger, rows: Sequence[Mapping[str, Any]]) -> None:
    for number, row in enumerate(rows, 1):
        try:
            whole = ledger.read.judging.keep(base64.b64decode(row["content"])) == row["digest"]
        except (KeyError, TypeError, ValueError):
            whole = False
        if not whole:
            raise TourneyError(f"Row {number:,} of {CONTENTS} is wrong: its content does not match its digest.")


def _insert_all(ledger: Ledger, table: str, rows: Sequence[Mapping[str, Any]]) -> None:
    if table == "players" and len(rows) > MAX_PLAYERS:
        raise TourneyError(f"It has {len(rows):,} players, and an event holds at most {MAX_PLAYERS:,}.")
    kinds = {column.name: column.type for column in ledger.file.db.table(table).columns}
    number = 0
    try:
        with ledger.file.writing():  # which turns a broken constraint into a refusal
            for number, row in enumerate(rows, 1):  # noqa: B007 - the refusal names it
                if row.get(KEYS[table]) is None:
                    raise TourneyError(f"its {KEYS[table]} is missing")
                for column, value in row.items():
                    _check_value(column, value, kinds.get(column))
                cleaned = _cleaned_player(row) if table == "players" else {}
                ledger.write.insert(table, **{**row, **cleaned})
                ledger.write.edits.clear()  # A creation is never undone.
    except TourneyError as error:
        cause = str(error.__cause__ or error).rstrip(".")
        for pattern, plain in _CONSTRAINTS.items():
            cause = re.sub(pattern, plain, cause.replace(f"{table}.", ""))
        raise TourneyError(f"Row {number:,} of {table} is wrong: {cause[0].lower()}{cause[1:]}.") from error


def _cleaned_player(row: Mapping[str, Any]) -> dict[str, str | None]:
    name, title, link = map(row.get, ("name", "title", "link"))
    return {"name": clean_name(name), "title": TITLE.checked(title), "link": LINK.checked(link)}


def _check_value(column: str, value: object, kind: str | None) -> None:
    if kind is None:
        raise TourneyError(f"there is no column {column!r:.40}")
    if value is None:
        return
    if kind == "TEXT":
        if not isinstance(value, str) or _HALF_A_CHARACTER.search(value):
            raise TourneyError(f"its {column} must be text, not {value!r:.40}")
    elif isinstance(value, bool) or not isinstance(value, int if kind == "INTEGER" else int | float):
        wanted = "a whole number" if kind == "INTEGER" else "a number"
        raise TourneyError(f"its {column} must be {wanted}, not {value!r:.40}")
    else:
        least, most = _RANGES.get(column, (-_LARGEST, _LARGEST))
        if not least <= value <= most:
            raise TourneyError(f"its {column} must be from {least:,} to {most:,}, not {value!r:.40}")


def _adopt_settings(ledger: Ledger) -> None:
    stored = {name: json.loads(value) for name, value in ledger.read.settings().items()}
    chosen = formats.stored_settings(stored)
    if stored.get("seed") is None:
        raise TourneyError("The setting seed is missing, and every draw rests on it.")
    settings.write(ledger, chosen)


def _check_rounds(ledger: Ledger) -> None:
    chosen, last = ledger.stage.settings, ledger.read.last_round()
    taken = last - ledger.stage.after
    if chosen.rounds is not None and chosen.rounds < taken:
        raise TourneyError(f"It has {count(taken, 'round')}, but the setting rounds is {chosen.rounds}.")
    paired = {row.round for row in ledger.read.matches(1, last)}
    may_be_empty = Offer.BRACKET in ledger.stage.offers  # after double forfeits. Its own check knows what belongs.
    for row in ledger.read.rounds(1, last):
        if row.present and row.number not in paired and row.number > ledger.stage.after and not may_be_empty:
            raise TourneyError(f"Round {row.number} was drawn but has no matches.")
        if row.clock_started is not None:
            ledger.file.moment(row.clock_started)


def _check_rules(ledger: Ledger) -> bool:
    """Whether the verdicts can be replayed. The audit takes any other rule on trust, so it must be a real one."""
    rule = ledger.stage.rule
    ending = ledger.read.ending()
    family, _, current = rule.rpartition("/")
    rounds = ledger.read.rounds(ledger.stage.after + 1, ledger.read.last_round())
    named = {row.decided_by for row in rounds if row.decided_by is not None}
    others = sorted((named | ({ending.rule} if ending else set())) - {rule})
    for other in others:
        version = re.fullmatch(rf"{re.escape(family)}/([1-9][0-9]{{0,8}})", other)
        if version is None:
            raise TourneyError(f"Its verdicts are said to follow {other!r:.40}, but its settings call for {rule}.")
        if int(version[1]) > int(current):
            raise TourneyError(f"Its verdicts follow {other}, and checking them takes a newer tourney.")
    if others:
        ledger.remarks.append("An earlier version of the rule gave some verdicts. They stand as announced, unchecked.")
    return not others


def _check_leader(ledger: Ledger, replayable: bool) -> None:
    ending = ledger.read.ending()
    if replayable and ledger.stage.called_off and ending and ending.winner_id != ledger.stage.snapshot().leader_id():
        raise TourneyError("The stored winner does not follow from the results.")
