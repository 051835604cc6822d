"""Bringing in a file of results: as more games of an event, or as a new event."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from tourney.domain.archive import Archive
from tourney.domain.change import Change
from tourney.domain.errors import SettingError, TourneyError
from tourney.domain.look_alikes import like_those_entered
from tourney.domain.names import name_key
from tourney.domain.offers import Offer
from tourney.domain.settings import spelled
from tourney.domain.wording import listing
from tourney.event import creation, players
from tourney.event.ledger import Ledger
from tourney.event.reports import minding_games
from tourney.event.session import Session
from tourney.files.read.import_settings import choose_settings
from tourney.files.read.source import PathLike
from tourney.files.write import event_json
from tourney.stages import logs

Imported = tuple[Session, Sequence[str]]  # and what was left out or assumed


def load_games(
    session: Session, archive: Archive, name: str, *, as_evidence: bool, grown: bool | None, add_players: bool
) -> Change:
    def load(ledger: Ledger) -> str:
        stage = ledger.rounds(Offer.MATCHES)
        if add_players:
            _add_newcomers(ledger, archive)
        return minding_games(ledger, lambda: logs.load(stage, archive, name, as_evidence, grown))

    return session.act(load).with_remarks(*archive.remarks_on_games)


def _add_newcomers(ledger: Ledger, archive: Archive) -> None:
    newcomers = [player for player in archive.players if name_key(player.name) not in ledger.roster.by_key]
    if not newcomers:
        return
    in_log = {name_key(player.name) for player in archive.players}
    others = [name for name in ledger.roster.names if name_key(name) not in in_log]
    ledger.remarks += like_those_entered([player.name for player in newcomers], others)
    added = players.add(ledger, newcomers, namesakes=False, absent=False, keep_evidence=False)
    ledger.remarks.append(f"{added}.")


def from_results(
    file: Path | None,
    archive: Archive,
    name: str,
    format_name: str | None,
    settings: Mapping[str, object],
    *,
    as_evidence: bool,
    via: str,
) -> Imported:
    """A new event from another program's results, which were read from the file called `name`."""
    chosen, on_settings = choose_settings(archive, format_name, settings, creation.name_for(file))
    remarks: list[str] = []

    def fill(ledger: Ledger) -> str:
        summary = creation.from_archive(ledger, chosen, archive, name, as_evidence)
        remarks.extend(archive.remarks if ledger.offers(Offer.ROUNDS) else archive.remarks_on_games)
        remarks.extend([*ledger.remarks, *on_settings])
        return summary

    return Session.create(file, fill, via), remarks


def from_json(file: Path | None, path: PathLike, encoding: str | None, given: Sequence[str], via: str) -> Imported:
    """A new event from our own export. It has its settings, so any options that were `given` are refused."""
    source, tables = event_json.read_event(path, encoding)
    if given:
        raise SettingError(
            f"{source.name} is a whole event, with its own settings. Leave out {listing([*map(spelled, given)])}; "
            "the name, rounds and tables can be set after the import."
        )
    remarks: list[str] = []

    def fill(ledger: Ledger) -> str:
        try:
            summary = creation.from_tables(ledger, tables)
        except TourneyError as fault:
            raise event_json.altered(source, str(fault)) from fault
        remarks.extend(ledger.remarks)
        return summary

    return Session.create(file, fill, via), remarks
