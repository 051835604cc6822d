"""The private links of players and judges."""

import re
import secrets
from collections.abc import Sequence

from tourney.domain.change import Change
from tourney.domain.errors import TourneyError
from tourney.domain.judging import Presence
from tourney.domain.names import printable
from tourney.domain.offers import Offer
from tourney.domain.player import Status
from tourney.domain.wording import listing
from tourney.event.ledger import Ledger
from tourney.stages.judging import panel
from tourney.store.judging import JudgeRow
from tourney.store.phone_backup import keep_links
from tourney.store.phones import LinkHolder, LinkRow, PhoneRows

# Without 0, 1, l and o, because a link may have to be typed from a card. 26 of these 32 make 130 bits.
_LETTERS = "23456789abcdefghijkmnpqrstuvwxyz"
_LENGTH = 26
LINK = re.compile(f"[{_LETTERS}]{{{_LENGTH}}}")


class UnknownLinkError(TourneyError):
    """The same for a link that was revoked as for one that never was."""

    def __init__(self) -> None:
        super().__init__("This link does not work. Ask the organizer for a new card.")


def find(ledger: Ledger, link: str) -> LinkRow:
    row = PhoneRows(ledger.file).link(link) if LINK.fullmatch(link) else None
    if row is None:
        raise UnknownLinkError
    return row


def judge(ledger: Ledger, link: str) -> JudgeRow:
    wanted = find(ledger, link).holder
    for row in ledger.read.judging.judges():
        if wanted == LinkHolder(row.id, is_judge=True):
            return row._replace(name=printable(row.name))
    raise UnknownLinkError


def issue(ledger: Ledger, names: Sequence[str]) -> dict[str, str]:
    """The links by name, made now for those who have none."""
    holders, phones = _holders(ledger, names), PhoneRows(ledger.file)
    links = {row.holder: row.link for row in phones.links()}
    missing = [holder for holder in holders if holder not in links]
    for holder in missing:
        # Never from the event's seed, which is in every export.
        links[holder] = "".join(_LETTERS[byte % len(_LETTERS)] for byte in secrets.token_bytes(_LENGTH))
        phones.put_link(LinkRow(holder.stored_id, links[holder], 0))
    if missing:
        keep_links(ledger.file)
    return {name: links[holder] for holder, name in holders.items()}


def revoke(ledger: Ledger, names: Sequence[str]) -> Change:
    """Their pending reports go too, since someone else may have sent them."""
    holders = _holders(ledger, names)
    for holder in holders:
        PhoneRows(ledger.file).drop_link(holder.stored_id)
    whose = listing([*holders.values()])
    summary = f"Revoked the links of {whose}" if len(holders) > 1 else f"Revoked the link of {whose}"
    if keep_links(ledger.file):
        return Change(summary)
    return Change.of(summary, "The backups' folder cannot be written, so revoke it again if you ever restore a backup.")


def _holders(ledger: Ledger, names: Sequence[str]) -> dict[LinkHolder, str]:
    """With their names. Without any given, all who have not left."""
    if ledger.offers(Offer.VOTES):
        active = [judge for judge in ledger.read.judging.judges() if judge.status == Presence.ACTIVE]
        judges = [panel.find(ledger.judging(), name) for name in names] or active
        return {LinkHolder(judge.id, is_judge=True): printable(judge.name) for judge in judges}
    staying = [row for row in ledger.roster.rows if row.status != Status.WITHDRAWN]
    players = [ledger.roster.find(name) for name in names] or staying
    return {LinkHolder(row.id): ledger.roster.name_of(row.id) for row in players}
