"""The private links of players and judges."""

import re
import secrets
from collections.abc import Sequence

from tourney.domain.errors import TourneyError
from tourney.domain.judging import Presence
from tourney.domain.names import printable
from tourney.domain.offers import Offer
from tourney.domain.player import Status
from tourney.event.ledger import Ledger
from tourney.stages.judging import panel
from tourney.store.judging import JudgeRow
from tourney.store.phone_backup import keep_links
from tourney.store.phones import LinkRow, PhoneRows

# Without 0, 1, l and o, because a link may have to be typed from a card. 26 of these 32 make 130 bits.
_LETTERS = "23456789abcdefghijkmnpqrstuvwxyz"
_LENGTH = 26
LINK = re.compile(f"[{_LETTERS}]{{{_LENGTH}}}")


class UnknownLinkError(TourneyError):
    """The same for a link that was revoked as for one that never was."""

    def __init__(self) -> None:
        super().__init__("This link does not work. Ask the organizer for a new card.")


def holder(ledger: Ledger, link: str) -> LinkRow:
    row = PhoneRows(ledger.file).link(link) if LINK.fullmatch(link) else None
    if row is None:
        raise UnknownLinkError
    return row


def judge(ledger: Ledger, link: str) -> JudgeRow:
    holder_id = holder(ledger, link).player_id
    for row in ledger.read.judging.judges():
        if row.id == -holder_id:
            return row._replace(name=printable(row.name))
    raise UnknownLinkError


def holders(ledger: Ledger, names: Sequence[str]) -> dict[int, str]:
    """Those who may hold a link, by the id that it goes under. Without names, all who have not left."""
    if ledger.offers(Offer.VOTES):
        active = [judge for judge in ledger.read.judging.judges() if judge.status == Presence.ACTIVE]
        return {
            -judge.id: printable(judge.name) for judge in [panel.find(ledger.judging(), n) for n in names] or active
        }
    staying = [row for row in ledger.roster.rows if row.status != Status.WITHDRAWN]
    return {row.id: ledger.roster.name_of(row.id) for row in [*map(ledger.roster.find, names)] or staying}


def issue(ledger: Ledger, player_ids: list[int]) -> dict[int, str]:
    """Their links, made now for those who have none."""
    phones = PhoneRows(ledger.file)
    links = {row.player_id: row.link for row in phones.links()}
    if missing := [player_id for player_id in player_ids if player_id not in links]:
        for player_id in missing:
            # Never from the event's seed, which is in every export.
            links[player_id] = "".join(_LETTERS[byte % len(_LETTERS)] for byte in secrets.token_bytes(_LENGTH))
            phones.put_link(LinkRow(player_id, links[player_id], 0))
        keep_links(ledger.file)
    return {player_id: links[player_id] for player_id in player_ids}


def revoke(ledger: Ledger, player_ids: list[int]) -> list[str]:
    """Their pending reports go too, since someone else may have sent them. Returns any warning."""
    for player_id in player_ids:
        PhoneRows(ledger.file).drop_link(player_id)
    if keep_links(ledger.file):
        return []
    return ["The backups' folder cannot be written, so revoke it again if you ever restore a backup."]
