"""The current links, kept beside the backups, so that a restore neither revives a revoked link nor loses a new one."""

import json
import os
from contextlib import closing
from pathlib import Path

from tourney.store import backups
from tourney.store.database import EventFile
from tourney.store.journal import Journal
from tourney.store.phones import LinkHolder, LinkRow, PhoneRows
from tourney.store.queries import Queries


def keep_links(file: EventFile) -> bool:
    """Call in the transaction that changes the links. Returns whether the list could be written."""
    if file.path is None:
        return True
    names = _names(file)
    links = [[row.player_id, names[row.player_id], row.link] for row in PhoneRows(file).links()]
    target = _list_for(file.path)
    partial = target.with_suffix(".partial")
    try:
        target.parent.mkdir(exist_ok=True)
        with os.fdopen(os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w", encoding="ascii") as out:
            json.dump({"event": _birth(file), "links": links}, out)
            out.flush()
            os.fsync(out.fileno())
        partial.replace(target)
    except OSError:
        return False
    return True


def mend_restored(path: Path) -> list[str]:
    """Void the backup's reports and bring its links up to date. Returns what the organizer should know."""
    with closing(EventFile.open(path)) as file:
        with file.reading():
            current = _kept_links(file, path)
            if not current and not PhoneRows(file).links():
                return []
        with file.writing():
            phones, names = PhoneRows(file), _names(file)
            restored = {row.link: row for row in phones.links()}
            phones.drop_everything()
            if current is None:
                for row in restored.values():
                    phones.put_link(row)
                return ["The phone links are as in that backup: revoke again any that were revoked since."]
            for player_id, name, link in current:
                # After a restore an id can come round again, for somebody else.
                if link in restored or names.get(player_id) == name:
                    phones.put_link(restored.get(link, LinkRow(player_id, link, 0)))
            keep_links(file)
    return []


def _kept_links(file: EventFile, path: Path) -> list[tuple[int, str, str]] | None:
    try:
        kept = json.loads(_list_for(path).read_bytes())
        links = [(int(player_id), str(name), str(link)) for player_id, name, link in kept["links"]]
        return links if kept["event"] == _birth(file) else None
    except (OSError, ValueError, TypeError, KeyError):
        return None


def _list_for(path: Path) -> Path:
    return backups.folder_for(path) / "links.json"


def _names(file: EventFile) -> dict[int, str]:
    read = Queries(file)
    judges = {LinkHolder(row.id, is_judge=True).stored_id: row.name for row in read.judging.judges()}
    return {row.id: row.name for row in read.players()} | judges


def _birth(file: EventFile) -> str:
    first = Journal(file).entry(1)
    return "" if first is None else first.at.isoformat()
