"""What the holder of a private link sees and does, and where the event is served."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime

from tourney.domain.anonymity import without_names
from tourney.domain.change import Change
from tourney.domain.errors import TourneyError
from tourney.domain.judging import Judge, Pair, Presence, Showing, VoteChoice
from tourney.domain.match import Match, Suggestion
from tourney.domain.offers import Offer
from tourney.domain.player import Status
from tourney.domain.settings import Settings
from tourney.domain.values import frozen
from tourney.domain.wording import count
from tourney.event import actions, links, rankings, reports
from tourney.event.jury import Jury
from tourney.event.ledger import Ledger
from tourney.event.open_event import OpenEvent, session_of
from tourney.event.rankings import OwnBundle
from tourney.event.reports import Agreed, Claim, OutOfDateError, OwnMatch, Report
from tourney.formats.format import ANONYMOUS
from tourney.stages.grading import bundles
from tourney.stages.judging import voting
from tourney.stages.rounds.stored import as_match
from tourney.store import backups
from tourney.store.phones import LinkRow, PhoneRows, ServerRow

_LISTED = 3  # of a player's suggested opponents, and of their latest results


@frozen(slots=True)
class OwnGames:
    """What a player sees in free order."""

    suggested: list[Suggestion]
    latest: list[Match]
    stamp: str  # goes with the report of a new game, and is out of date once that is in


@frozen(slots=True)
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


@frozen(slots=True)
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


class Phones:
    """As `Office`, for the server. Whatever takes a `link` refuses one that does not work."""

    def __init__(self, event: OpenEvent) -> None:
        self._event, self._session, self._jury = event, session_of(event), Jury(event)

    # For the organizer and the server

    def report_from(self, sender: str, opponent: str | None = None, match_id: int | None = None) -> Report:
        """The one waiting report that fits."""
        return self._session.look(lambda ledger: reports.sent_by(ledger, sender, opponent, match_id))

    def reports_in_brief(self) -> str:
        """Such as "1 dispute"; empty if nothing waits."""
        with self._session.reading() as ledger:
            if not ledger.stage.closed:
                single, disputed = PhoneRows(ledger.file).pending_counts()
            else:
                late = reports.pending(ledger)
                single, disputed = len(late), sum(report.disputed for report in late) // 2
        if disputed:
            return count(disputed, "dispute")
        return count(single, "report") if single else ""

    def last_action(self) -> tuple[int, datetime]:
        """Differs after any change that could move the standings, and unlike `revision` not after a report."""
        with self._session.reading() as ledger:
            entry = ledger.write.last()
            return entry.id, entry.at

    def working_links(self) -> frozenset[str]:
        return self._session.look(lambda ledger: frozenset(row.link for row in PhoneRows(ledger.file).links()))

    def servers(self) -> list[ServerRow]:
        """Where any program has served this event, newest first."""
        return self._session.look(lambda ledger: PhoneRows(ledger.file).servers())

    def note_server(self, server: ServerRow) -> None:
        with self._session.writing() as ledger:
            PhoneRows(ledger.file).put_server(server)
        if server.running:  # The file may have come here without its backups.
            self._session.look(lambda ledger: backups.keep_contents(ledger.file))

    # For players and graders

    def own_view(self, link: str) -> OwnView:
        with self._session.reading() as ledger:
            holder, phones = links.find(ledger, link), PhoneRows(ledger.file)
            player_id = holder.player_id
            player = ledger.roster.rows[ledger.roster.seat_of[player_id]]
            round_, finished = ledger.current_round, self._event.finished
            settled = phones.settled_for(player_id, round_ - 1, round_)
            return OwnView(
                player_id=player_id,
                name=ledger.roster.name_of(player_id),
                status=Status(player.status),
                round=round_,
                finished=finished,
                open=not ledger.stage.closed,
                anonymous=bool(ledger.settings[ANONYMOUS]),
                waiting=reports.own_matches(ledger, player_id),
                latest=as_match(settled[0], ledger.roster) if settled else None,
                bundle=rankings.own_bundle(ledger, holder),
                games=self._own_games(ledger, holder) if Offer.FREE_ORDER in ledger.stage.offers else None,
            )

    def _own_games(self, ledger: Ledger, holder: LinkRow) -> OwnGames:
        player_id, roster = holder.player_id, ledger.roster
        suggested = self._event.suggest(_LISTED, roster.name_of(player_id)) if roster.staying(player_id) else []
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
            self._session.note_outside_write()

    def _count(self, agreed: Agreed | None) -> Change | None:
        if agreed is None:
            self._session.note_outside_write()
            return None
        match, result = agreed
        with self._session.acting_for(f"{match.a} and {match.b} (phones)"):
            return self._session.act(lambda ledger: actions.enter_report(ledger, match, result))

    def rank_by_link(self, link: str, ranked: Sequence[str], unjudged: Sequence[str], stamp: str) -> Change | None:
        """Hand in the holder's ranking, by the entries' codes. A repeat does nothing."""
        with self._writing_as_holder(link) as (ledger, holder):
            hand_in = rankings.take_ranking(ledger, holder, ranked, unjudged, stamp)
            if hand_in is None:
                return None
            with self._session.acting_for(f"{hand_in.grader} (phone)"):
                return self._session.act(lambda ledger: bundles.rank(ledger.grading(), hand_in, False))

    # For judges

    def judge_view(self, link: str) -> JudgeView:
        """Looking is what hands a judge their next pair."""
        with self._session.lock:
            name = self._session.look(lambda ledger: links.judge(ledger, link).name)
            pair = self._event.next_pair(name)
            with self._session.reading():
                judge = self._jury.judge_called(name)
                answered, alone = self._event.votes(name)[::-1], self._jury.is_one_persons
                just_seen = next((vote.b_id for vote in answered if vote.choice != VoteChoice.SKIP), None)
                latest = answered[0] if answered else None
                placed = self._jury.places_settled() if alone else []
                set_aside = latest is not None and bool({latest.a, latest.b} & {*judge.conflicts})
                return JudgeView(
                    settings=self._event.settings,
                    judge=judge,
                    finished=self._event.finished,
                    pair=pair,
                    sides=self._sides(pair),
                    latest=latest,
                    latest_sides=[] if set_aside else self._sides(latest),
                    just_seen=just_seen,
                    alone=alone,
                    favourite=placed[0] if placed else None,
                )

    def _sides(self, pair: Pair | None) -> list[Showing]:
        if pair is None:
            return []
        sides = []
        for letter, entry_id in zip("AB", (pair.a_id, pair.b_id), strict=True):
            showing = self._jury.showing(entry_id)
            if not self._session.look(lambda ledger: ledger.roster).staying(entry_id):
                showing = replace(showing, picture=None)  # It is no longer served.
            sides.append(without_names(showing, f"Entry {letter}") if self._event.settings[ANONYMOUS] else showing)
        return sides

    def picture_by_link(self, link: str, digest: str) -> bytes | None:
        """Only that of an entry in a pair that the holder has been given."""
        with self._session.reading() as ledger:
            judge_id = links.judge(ledger, link).id
            return self._jury.picture(digest) if ledger.read.judging.was_shown(judge_id, digest) else None

    def vote_by_link(self, link: str, pair_id: int, stamp: str, said: str, correct: bool) -> None:
        """`said` is a choice, or "not-a" or "not-b" for a conflict of interest. A repeat does nothing."""
        with self._writing_as_holder(link) as (ledger, _):
            judge = links.judge(ledger, link)
            answered = self._event.votes(judge.name)
            own = [*voting.held(ledger.judging(), judge), *answered]
            # The stamp tells apart two pairs of one number, as after a restore.
            pair = next((each for each in own if (each.id, each.stamp) == (pair_id, stamp)), None)
            if pair is None:
                cause = "Voting had just ended" if self._event.finished else "That pair has been taken back"
                raise OutOfDateError(f"{cause}, so your answer was not counted.")
            if pair.choice == said:
                return
            conflicts = {"not-a": pair.a, "not-b": pair.b}
            if said not in (*VoteChoice, *conflicts):
                raise TourneyError("That form could not be read. Try again from this page.")
            may_change = pair.choice is None or (correct and pair == answered[-1])
            if self._event.finished:
                raise OutOfDateError("Voting has ended, so your answer stands. To change it now, see the organizer.")
            if not may_change or judge.status != Presence.ACTIVE:
                raise OutOfDateError("You have already answered that pair. To change it now, see the organizer.")
            with self._session.acting_for(f"{judge.name} (phone)"):
                if said in conflicts:
                    self._event.conflict(judge.name, conflicts[said])
                else:
                    self._jury.choose(pair.id, VoteChoice(said), correct)

    @contextmanager
    def _writing_as_holder(self, link: str) -> Iterator[tuple[Ledger, LinkRow]]:
        with self._session.reading() as ledger:  # A stranger never gets as far as the write lock.
            links.find(ledger, link)
        with self._event.batch():
            yield ledger, links.find(ledger, link)
