"""The actions behind the phones: the organizer's, and those of whoever holds a player's private link."""

import re
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime

from tourney.domain.anonymity import without_names
from tourney.domain.change import Change
from tourney.domain.errors import TourneyError
from tourney.domain.judging import Choice, Judge, Pair, Presence, Showing
from tourney.domain.match import Match, Suggestion
from tourney.domain.names import printable
from tourney.domain.offers import Offer
from tourney.domain.player import Status
from tourney.domain.result import Result
from tourney.domain.settings import Settings
from tourney.domain.wording import count, listing
from tourney.event import rankings, reports, stages
from tourney.event.judging import Judging
from tourney.event.ledger import Ledger
from tourney.event.rankings import OwnBundle
from tourney.event.reports import Agreed, Claim, OutOfDateError, OwnMatch, Report
from tourney.formats.format import ANONYMOUS
from tourney.stages.judging import panel, voting
from tourney.stages.rounds.stored import as_match
from tourney.store import backups
from tourney.store.judging import JudgeRow
from tourney.store.phone_backup import keep_links
from tourney.store.phones import LinkRow, PhoneRows, ServerRow

_LISTED = 3  # of a player's suggested opponents, and of their latest results
# Without 0, 1, l and o, because a link may have to be typed from a card. 26 of these 32 make 130 bits.
_LETTERS = "23456789abcdefghijkmnpqrstuvwxyz"
_LENGTH = 26
LINK = re.compile(f"[{_LETTERS}]{{{_LENGTH}}}")


@dataclass(frozen=True, slots=True)
class OwnGames:
    """What a player sees in free order."""

    suggested: list[Suggestion]
    latest: list[Match]
    stamp: str  # goes with the report of a new game, and is out of date once that is in


@dataclass(frozen=True, slots=True)
class OwnView:
    """What the holder of a link sees, apart from the standings."""

    player_id: int
    name: str
    status: Status
    round: int
    finished: bool
    open: bool  # The stage takes new results.
    anonymous: bool
    waiting: list[OwnMatch]
    latest: Match | None  # their result or bye in this round or the one before
    bundle: OwnBundle | None
    games: OwnGames | None


@dataclass(frozen=True, slots=True)
class JudgeView:
    """What a judge's link shows. It has no standings, which would sway them."""

    settings: Settings
    judge: Judge
    finished: bool
    pair: Pair | None
    sides: Sequence[Showing]  # without names, if the event is anonymous
    latest: Pair | None  # their last vote or skip
    latest_sides: Sequence[Showing]  # empty if a conflict of interest has set it aside
    just_seen: int | None  # the id of the new entry in their last vote
    alone: bool  # It is their own favourite that is looked for,
    favourite: str | None  # and this is it.


class Hall(Judging):
    def links(self, *names: str) -> dict[str, str]:
        """Private links by name, made on first use. By default, of every player, or judge, who has not left."""
        with self.writing() as ledger:
            holders = _named(ledger, names)
            return {holders[holder_id]: link for holder_id, link in _issue(ledger, [*holders]).items()}

    def revoke_link(self, name: str, *more: str) -> Change:
        """The link stops working for good. The next card for that player carries a new one."""
        with self.writing() as ledger:
            holders = _named(ledger, (name, *more))
            warnings = _revoke(ledger, [*holders])
            return Change.of(f"Revoked the link{'s' * (len(holders) > 1)} of {listing([*holders.values()])}", *warnings)

    def reports(self) -> list[Report]:
        """The reports that wait for the opponent or the organizer, disputes first."""
        return self.look(reports.pending)

    def accept_report(self, report: Report) -> Change:
        """Record a report as the result, unless it has changed since `reports` gave it."""

        def accept(ledger: Ledger) -> str:
            reports.still_pending(ledger, report)
            return f"{_enter(ledger, report.match, report.result)}, as reported by {report.by}"

        return self.act(accept)

    def dismiss_report(self, report: Report) -> Change:
        """Throw a report away, as when it names the wrong opponent. The player is told, and may report again."""
        with self.writing() as ledger:
            PhoneRows(ledger.file).put_report(reports.still_pending(ledger, report)._replace(state="dismissed"))
        return Change(f"Dismissed {report.by}'s report that {report.describe()}")

    # What follows serves the front ends, and is not public.

    def report_from(self, sender: str, opponent: str | None = None, match_id: int | None = None) -> Report:
        return self.look(lambda ledger: reports.sent_by(ledger, sender, opponent, match_id))

    def reports_in_brief(self) -> str:
        """Such as "1 dispute"; empty if nothing waits."""
        with self.reading() as ledger:
            if not ledger.stage.closed:
                single, disputed = PhoneRows(ledger.file).pending_counts()
            else:
                late = reports.pending(ledger)
                single, disputed = len(late), sum(report.disputed for report in late) // 2
        return count(disputed, "dispute") if disputed else count(single, "report") if single else ""

    def last_action(self) -> tuple[int, datetime]:
        """Differs after any change that could move the standings, and unlike `revision` not after a report."""
        with self.reading() as ledger:
            entry = ledger.write.last()
            return entry.id, entry.at

    def working_links(self) -> frozenset[str]:
        return self.look(lambda ledger: frozenset(row.link for row in PhoneRows(ledger.file).links()))

    def servers(self) -> list[ServerRow]:
        """Where any program has served this event, newest first."""
        return self.look(lambda ledger: PhoneRows(ledger.file).servers())

    def note_server(self, server: ServerRow) -> None:
        with self.writing() as ledger:
            PhoneRows(ledger.file).put_server(server)
        if server.running:  # The file may have come here without its backups.
            self.look(lambda ledger: backups.keep_contents(ledger.file))

    def own_view(self, link: str) -> OwnView:
        with self.reading() as ledger:
            holder, phones = _holder(ledger, link), PhoneRows(ledger.file)
            player_id = holder.player_id
            player = ledger.roster.rows[ledger.roster.seat_of[player_id]]
            round_, finished = self.current_round(), self.finished
            return OwnView(
                player_id=player_id,
                name=ledger.roster.name_of(player_id),
                status=Status(player.status),
                round=round_,
                finished=finished,
                open=not ledger.stage.closed,
                anonymous=bool(ledger.settings[ANONYMOUS]),
                waiting=reports.own_matches(ledger, player_id),
                latest=next(
                    (as_match(row, ledger.roster) for row in phones.settled_for(player_id, round_ - 1, round_)), None
                ),
                bundle=rankings.own_bundle(ledger, holder),
                games=self._own_games(ledger, holder) if Offer.FREE_ORDER in ledger.stage.offers else None,
            )

    def _own_games(self, ledger: Ledger, holder: LinkRow) -> OwnGames:
        player_id, roster = holder.player_id, ledger.roster
        suggested = self.suggest(_LISTED, roster.name_of(player_id)) if roster.staying(player_id) else []
        latest = PhoneRows(ledger.file).settled_for(player_id, 1, ledger.read.last_round(), _LISTED)
        return OwnGames(suggested, [as_match(row, roster) for row in latest], str(holder.sent))

    def report_by_link(self, link: str, match_id: int, claim: Claim, stamp: str) -> Change | None:
        """Returns the change if this report made the result count. A repeat does nothing."""
        with self._writing_as_holder(link) as (ledger, holder):
            return self._count(reports.take(ledger, holder.player_id, match_id, claim, stamp))

    def report_game_by_link(self, link: str, opponent_id: int, claim: Claim, stamp: str) -> Change | None:
        """In free order, report a game by naming the opponent."""
        with self._writing_as_holder(link) as (ledger, holder):
            if Offer.FREE_ORDER not in ledger.stage.offers:
                raise TourneyError("This event takes only the matches that were drawn. Look at your pairing again.")
            return self._count(reports.take_game(ledger, holder, opponent_id, claim, stamp))

    def take_back_by_link(self, link: str, match_id: int, stamp: str, theirs: bool = False) -> None:
        """Drop the holder's own report, or with `theirs` deny the opponent's."""
        with self._writing_as_holder(link) as (ledger, holder):
            reports.take_back(ledger, holder.player_id, match_id, stamp, theirs)
            self.note_outside_write()

    def _count(self, agreed: Agreed | None) -> Change | None:
        if agreed is None:
            self.note_outside_write()
            return None
        match, result = agreed
        with self.acting_for(f"{match.a} and {match.b} (phones)"):
            return self.act(lambda ledger: _enter(ledger, match, result))

    def rank_by_link(self, link: str, ranked: Sequence[str], unjudged: Sequence[str], stamp: str) -> Change | None:
        """Hand in the holder's ranking, by the entries' codes. A repeat does nothing."""
        with self._writing_as_holder(link) as (ledger, holder):
            if (names := rankings.take_ranking(ledger, holder, ranked, unjudged, stamp)) is None:
                return None
            grader = ledger.roster.name_of(holder.player_id)
            with self.acting_for(f"{grader} (phone)"):
                return self.rank(grader, names[0], unjudged=names[1])

    def judge_view(self, link: str) -> JudgeView:
        """Looking is what hands a judge their next pair."""
        with self._lock:
            name = self.look(lambda ledger: _judge(ledger, link).name)
            pair = self.next_pair(name)
            with self.reading():
                judge = self.judge_called(name)
                answered, alone = self.votes(name)[::-1], self.is_one_persons
                just_seen = next((vote.b_id for vote in answered if vote.choice != Choice.SKIP), None)
                latest, favourite = next(iter(answered), None), next(iter(self.places_settled() if alone else ()), None)
                set_aside = latest is not None and bool({latest.a, latest.b} & {*judge.conflicts})
                return JudgeView(
                    settings=self.settings,
                    judge=judge,
                    finished=self.finished,
                    pair=pair,
                    sides=self._sides(pair),
                    latest=latest,
                    latest_sides=[] if set_aside else self._sides(latest),
                    just_seen=just_seen,
                    alone=alone,
                    favourite=favourite,
                )

    def _sides(self, pair: Pair | None) -> list[Showing]:
        if pair is None:
            return []
        sides = []
        for letter, entry_id in zip("AB", (pair.a_id, pair.b_id), strict=True):
            showing = self.showing(entry_id)
            if not self.look(lambda ledger: ledger.roster).staying(entry_id):
                showing = replace(showing, picture=None)  # It is no longer served.
            sides.append(without_names(showing, f"Entry {letter}") if self.settings[ANONYMOUS] else showing)
        return sides

    def picture_by_link(self, link: str, digest: str) -> bytes | None:
        """Only that of an entry in a pair that the holder has been given."""
        with self.reading() as ledger:
            judge_id = _judge(ledger, link).id
            return self.picture(digest) if ledger.read.judging.was_shown(judge_id, digest) else None

    def vote_by_link(self, link: str, pair_id: int, stamp: str, said: str, correct: bool) -> None:
        """`said` is a choice, or "not-a" or "not-b" for a conflict of interest. A repeat does nothing."""
        with self._writing_as_holder(link) as (ledger, _):
            judge = _judge(ledger, link)
            answered = self.votes(judge.name)
            own = [*voting.held(ledger.judging(), judge), *answered]
            # The stamp tells apart two pairs of one number, as after a restore.
            if (pair := next((each for each in own if (each.id, each.stamp) == (pair_id, stamp)), None)) is None:
                cause = "Voting had just ended" if self.finished else "That pair has been taken back"
                raise OutOfDateError(f"{cause}, so your answer was not counted.")
            if pair.choice == said:
                return
            conflicts = {"not-a": pair.a, "not-b": pair.b}
            if said not in (*Choice, *conflicts):
                raise TourneyError("That form could not be read. Try again from this page.")
            may_change = pair.choice is None or (correct and pair == answered[-1])
            if self.finished:
                raise OutOfDateError("Voting has ended, so your answer stands. To change it now, see the organizer.")
            if not may_change or judge.status != Presence.ACTIVE:
                raise OutOfDateError("You have already answered that pair. To change it now, see the organizer.")
            with self.acting_for(f"{judge.name} (phone)"):
                if said in conflicts:
                    self.conflict(judge.name, conflicts[said])
                else:
                    self.choose(pair.id, Choice(said), correct)

    @contextmanager
    def _writing_as_holder(self, link: str) -> Iterator[tuple[Ledger, LinkRow]]:
        with self.reading() as ledger:  # A stranger never gets as far as the write lock.
            _holder(ledger, link)
        with self.batch():
            yield ledger, _holder(ledger, link)


class UnknownLinkError(TourneyError):
    """The same for a link that was revoked as for one that never was."""

    def __init__(self) -> None:
        super().__init__("This link does not work. Ask the organizer for a new card.")


def _enter(ledger: Ledger, match: Match, result: Result) -> str:
    announced = stages.going_on(ledger)
    summary = reports.enter(ledger, match, result)
    if announced is not None:  # Between two stages, a postponed match can move the cut.
        stages.tell_who_goes_on(ledger, announced)
    return summary


def _holder(ledger: Ledger, link: str) -> LinkRow:
    row = PhoneRows(ledger.file).link(link) if LINK.fullmatch(link) else None
    if row is None:
        raise UnknownLinkError
    return row


def _judge(ledger: Ledger, link: str) -> JudgeRow:
    holder_id = _holder(ledger, link).player_id
    for judge in ledger.read.judging.judges():
        if judge.id == -holder_id:
            return judge._replace(name=printable(judge.name))
    raise UnknownLinkError


def _named(ledger: Ledger, names: Sequence[str]) -> dict[int, str]:
    """Those who may hold a link, by the id that it goes under. Without names, all who have not left."""
    if ledger.offers(Offer.VOTES):
        active = [judge for judge in ledger.read.judging.judges() if judge.status == Presence.ACTIVE]
        return {
            -judge.id: printable(judge.name) for judge in [panel.find(ledger.judging(), n) for n in names] or active
        }
    staying = [row for row in ledger.roster.rows if row.status != Status.WITHDRAWN]
    return {row.id: ledger.roster.name_of(row.id) for row in [*map(ledger.roster.find, names)] or staying}


def _issue(ledger: Ledger, player_ids: list[int]) -> dict[int, str]:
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


def _revoke(ledger: Ledger, player_ids: list[int]) -> list[str]:
    """Their pending reports go too, since someone else may have sent them. Returns any warning."""
    for player_id in player_ids:
        PhoneRows(ledger.file).drop_link(player_id)
    if keep_links(ledger.file):
        return []
    return ["The backups' folder cannot be written, so revoke it again if you ever restore a backup."]
