"""An open event: all that the Python API reads and does, apart from the files that go in and out."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Self, Unpack

from tourney.domain.anonymity import Hidden
from tourney.domain.bundle import Bundle, HandIn
from tourney.domain.change import Action, Change
from tourney.domain.clock import Clock
from tourney.domain.errors import TourneyError
from tourney.domain.judging import Judge, Pair
from tourney.domain.kinds import is_whole
from tourney.domain.match import Match, State, Suggestion
from tourney.domain.offers import Offer
from tourney.domain.only import Conditions
from tourney.domain.player import Player
from tourney.domain.prizes import Award
from tourney.domain.settings import Settings
from tourney.domain.stage import StageInfo
from tourney.domain.standing import Standings
from tourney.domain.wording import count, quoted
from tourney.event import actions, clock, links, players, prizes, reports, settings, stages
from tourney.event.actions import Entrants, as_entrants
from tourney.event.keywords import NewSettings, SettingChanges
from tourney.event.ledger import Ledger
from tourney.event.reports import Report
from tourney.event.session import Session
from tourney.stages.free import bookings
from tourney.stages.grading import bundles
from tourney.stages.judging import exhibits, panel, voting
from tourney.stages.rounds import pairing, presence, results, rulings
from tourney.stages.rounds.stored import as_match
from tourney.stages.showing import hidden

_LATEST_LISTED = 20


class OpenEvent:
    """Each action is one transaction, on disk before it returns. A refusal changes nothing. Threads may share one."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # Attributes

    @property
    def round(self) -> int:
        """The number of the last round drawn, and 0 before the first."""
        return self._session.look(lambda ledger: ledger.read.last_round())

    @property
    def finished(self) -> bool:
        """Whether the last stage has ended."""
        return self._session.look(lambda ledger: ledger.ending() is not None)

    @property
    def winners(self) -> list[str]:
        """All who finished first."""
        return self.standings().winners if self.finished else []

    @property
    def winner(self) -> str | None:
        """Who finished first, certified or not. Of several who share first place it is one: see `winners`."""
        with self._session.reading() as ledger:
            ending = ledger.ending()
            return None if ending is None or ending.winner_id is None else ledger.roster.name_of(ending.winner_id)

    @property
    def certified(self) -> bool:
        """Whether the event has ended with a winner whom the guarantee stands behind."""
        ending = self._session.look(Ledger.ending)
        return ending is not None and bool(ending.certified)

    @property
    def settings(self) -> Settings:
        """The settings of the stage under way."""
        return self._session.look(lambda ledger: ledger.stage.settings)

    @property
    def path(self) -> Path | None:
        """The event's file, or None if it is in memory."""
        return self._session.file.path

    # Looking

    def standings(self, stage: int | None = None, only: Conditions | None = None) -> Standings:
        """One stage's, or by default everyone, with those who got further first.

        `only` chooses some by their attributes: "club=Oslo", "rating<1600", several of these, or a mapping.
        """
        with self._session.reading() as ledger:
            work_out = stages.standings(ledger, stage)
            affiliations = players.affiliations(ledger)
            chosen = players.only(ledger, only)
            everyone = []
            if chosen:
                everyone = players.listed(ledger)
                players.refuse_unknown_attributes(ledger, chosen)
        table = work_out()
        if affiliations:
            table = replace(table, players=[replace(each, affiliation=affiliations.get(each.id)) for each in table])
        return chosen.narrow(table, everyone)

    def players(self) -> list[Player]:
        """Every player, in order of entry."""
        return self._session.look(players.listed)

    def matches(self, round: int | None = None, *, all: bool = False) -> list[Match]:
        """One round's matches, or every round's. By default, those being played or else the last round's.

        In free order the default is the matches that are booked, or else the latest results.
        """
        with self._session.reading() as ledger:
            if Offer.FREE_ORDER in ledger.stage.offers and (round is not None or not all):
                if round is not None:
                    ledger.require(Offer.ROUNDS)
                rows = bookings.open_matches(ledger.free()) or ledger.read.latest_results(_LATEST_LISTED)
                return [as_match(row, ledger.roster) for row in rows]
            last = ledger.read.last_round()
            if round is not None and not (is_whole(round) and 1 <= round <= last):
                raise TourneyError(f"There is no round {quoted(round)}. The event has {count(last, 'round')} so far.")
            if round is None:
                rows = ledger.read.matches(1 if all else ledger.current_round, last)
            else:
                rows = ledger.read.matches(int(round), int(round))
            return [as_match(row, ledger.roster) for row in rows]

    def matches_of(self, name: str) -> list[Match]:
        """One player's matches and byes, in every round."""
        with self._session.reading() as ledger:
            return [as_match(row, ledger.roster) for row in ledger.read.matches_of(ledger.roster.find(name).id)]

    def postponed(self) -> list[Match]:
        """The matches that were postponed and still have no result."""
        with self._session.reading() as ledger:
            return [as_match(row, ledger.roster) for row in ledger.read.waiting(State.POSTPONED)]

    def history(self, limit: int | None = None) -> list[Action]:
        """Who did what and when, newest first."""
        return self._session.history(limit)

    def check(self) -> list[str]:
        """What is wrong with the file, if anything, after replaying every result."""
        return self._session.look(Ledger.faults)

    # Rounds

    def pair(self, ahead: int = 0) -> list[Match]:
        """Draw the next round, or while matches are still to be played return those. Byes are included.

        In free order, book the suggested matches for those who are not playing, and return all that are open.
        """
        return self._session.sharing(lambda: self._pair(ahead))

    def _pair(self, ahead: int) -> list[Match]:
        with self._session.writing() as ledger:
            if Offer.FREE_ORDER in ledger.stage.offers and not (ahead or ledger.between_stages):
                self._session.act(lambda ledger: bookings.book_for_the_idle(ledger.free()))
                return self.matches()
            self._session.act(lambda ledger: stages.draw(ledger, ahead))
            return [as_match(row, ledger.roster) for row in pairing.still_to_play(ledger.rounds())]

    def record(
        self,
        match_id: int,
        result: str,
        correct: bool = False,
        *,
        seen: Match | None = None,
        note: str | None = None,
        cost: float | None = None,
    ) -> Change:
        """Enter a result. With `seen`, refuse if the match is no longer as the caller last saw it."""
        more = results.details(note, cost)
        return self._session.act(lambda ledger: actions.record(ledger, match_id, result, correct, seen, more))

    def postpone(self, match_id: int, *, seen: Match | None = None) -> Change:
        """Let the round close without this match. Its result can be recorded at any time."""
        return self._session.act(lambda ledger: results.postpone(ledger.rounds(Offer.MATCHES), match_id, seen))

    def swap(self, first: str, second: str) -> Change:
        """Exchange the places of two players on open tables or the bye."""
        return self._session.act(lambda ledger: ledger.rounds().swap(first, second))

    def seat(self, name: str) -> Change:
        """Give a latecomer the seat opposite whoever has the bye."""
        return self._session.act(lambda ledger: pairing.seat(ledger.rounds(), name))

    def redraw(self) -> Change:
        """Pair a round that has no results again, from today's standings."""
        return self._session.sharing(lambda: self._session.act(stages.redraw))

    # Stages

    def add_stage(self, take: int, format: str = "knockout", **settings: Unpack[NewSettings]) -> Change:
        """The best `take` go on to another stage. Tables, points and the like carry over unless they are given."""
        return self._session.act(lambda ledger: stages.add(ledger, take, {"format": format, **settings}))

    def stages(self) -> list[StageInfo]:
        """Every stage, whether it is over, under way or planned."""
        return self._session.look(stages.listed)

    def remove_stage(self) -> Change:
        """Drop the last stage, if it has no results."""
        return self._session.act(stages.remove)

    # Prizes

    def add_prize(self, title: str, only: Conditions | None = None, places: int = 1) -> Change:
        """Add a prize after the others, for the best who have none yet. `only` is as in `standings`."""
        return self._session.act(lambda ledger: prizes.add(ledger, title, only, places))

    def remove_prize(self, title: str) -> Change:
        """Remove the prize with this title."""
        return self._session.act(lambda ledger: prizes.remove(ledger, title))

    def prizes(self) -> list[Award]:
        """Who gets each place of each prize; before the end, as things stand."""
        standings = self.standings()
        return self._session.look(lambda ledger: prizes.awards(ledger, standings))

    # The clock

    def clock(self) -> Clock | None:
        """The clock of the round being played, if it is timed."""
        return self._session.look(clock.read)

    def start_clock(self, minutes: float | None = None) -> Change:
        """Start a clock that waits or is paused. With `minutes`, start afresh, and give every round so long."""
        return self._session.act(lambda ledger: clock.start(ledger, minutes))

    def pause_clock(self) -> Change:
        """Stop the round's clock until `start_clock`."""
        return self._session.act(clock.pause)

    def extend_clock(self, minutes: float) -> Change:
        """Give this round more time, or with negative minutes less."""
        return self._session.act(lambda ledger: clock.extend(ledger, minutes))

    def restart_clock(self) -> Change:
        """Start the round's clock again from its full time."""
        return self._session.act(clock.restart)

    # Rulings

    def adjust(self, name: str, points: float, reason: str) -> Change:
        """Give a bonus, or with negative points a penalty."""
        return self._session.act(lambda ledger: rulings.adjust(ledger.rounds(Offer.MATCHES), name, points, reason))

    def keep_apart(
        self, *names: str, by: str | None = None, through: int | None = None, cancel: bool = False
    ) -> Change:
        """These players, or all who share an attribute, are not paired in this stage, or `through` a round."""
        return self._session.act(lambda ledger: rulings.keep_apart(ledger.rounds(), names, by, through, cancel))

    # By name

    def played(self, a: str, b: str, result: str) -> Change:
        """These two just played, with `result` from a's side. It fills their earliest open match, if they have one."""
        return self._session.act(lambda ledger: actions.played(ledger, a, b, result))

    def suggest(self, count: int = 1, player: str | None = None, *, batch: bool = False) -> list[Suggestion]:
        """In free order, the most useful matches, or one player's, with repeats in a `batch`. Nothing is stored."""
        with self._session.reading() as ledger:
            return bookings.suggest(ledger.free(), count, player, batch)

    # Entering

    def add(self, *names: Entrants, absent: bool = False, keep_evidence: bool = False) -> Change:
        """Enter players. A name that is taken gets a suffix."""
        entrants = as_entrants(names)
        return self._session.act(
            lambda ledger: players.add(ledger, entrants, namesakes=True, absent=absent, keep_evidence=keep_evidence)
        )

    def remove(self, *names: str) -> Change:
        """Delete players who were entered by mistake and have not been in a draw."""
        return self._session.act(lambda ledger: actions.remove(ledger, names))

    def rename(self, old: str, new: str) -> Change:
        """Change a player's name everywhere."""
        return self._session.act(lambda ledger: players.rename(ledger, old, new))

    def set_player(self, name: str, /, **attributes: object) -> Change:
        """Give a player a rating, a club, or any other attribute. None removes one."""
        return self._session.act(lambda ledger: players.set_attributes(ledger, name, attributes))

    # Presence

    def check_in(self, *names: str) -> Change:
        """Mark players as here, so that they are paired."""
        return self._session.act(lambda ledger: presence.mark(ledger.rounds(Offer.CHECK_IN), names, here=True))

    def check_out(self, *names: str) -> Change:
        """Leave players out of every draw until they check in."""
        return self._session.act(lambda ledger: presence.mark(ledger.rounds(Offer.CHECK_IN), names, here=False))

    def skip(
        self,
        name: str,
        round: int | None = None,
        *,
        through: int | None = None,
        points: float | None = None,
        cancel: bool = False,
    ) -> Change:
        """Leave a player out of a round, by default the next, or of all from that one `through` a later one.

        With `points`, each is a bye that they asked for, even in a round that was drawn without them.
        """
        return self._session.act(lambda ledger: actions.skip(ledger, name, round, through, points, cancel))

    def withdraw(self, *names: str, open_match: str | None = None, keep_evidence: bool = False) -> Change:
        """Take players out. Their unplayed matches stay open, unless `open_match` is "forfeit" or "void"."""
        return self._session.act(lambda ledger: actions.withdraw(ledger, names, open_match, keep_evidence))

    def return_(self, *names: str, keep_evidence: bool = False) -> Change:
        """Undo a withdrawal."""
        return self._session.act(lambda ledger: players.bring_back(ledger, names, keep_evidence))

    def reinstate(self, *names: str) -> Change:
        """Overrule an elimination."""
        return self._session.act(lambda ledger: presence.reinstate(ledger.rounds(Offer.REINSTATING), names))

    # Phones

    def links(self, *names: str) -> dict[str, str]:
        """Private links by name, made on first use. By default, of every player, or judge, who has not left."""
        with self._session.writing() as ledger:
            return links.issue(ledger, names)

    def revoke_link(self, name: str, *more: str) -> Change:
        """Stop these players' links from working, for good. The next card for each carries a new one."""
        with self._session.writing() as ledger:
            return links.revoke(ledger, (name, *more))

    def reports(self) -> list[Report]:
        """The reports that wait for the opponent or the organizer, disputes first."""
        return self._session.look(reports.pending)

    def accept_report(self, report: Report) -> Change:
        """Record a report as the result, unless it has changed since `reports` gave it."""
        return self._session.act(lambda ledger: actions.accept_report(ledger, report))

    def dismiss_report(self, report: Report) -> Change:
        """Throw a report away, as when it names the wrong opponent. The player is told, and may report again."""
        with self._session.writing() as ledger:
            reports.dismiss(ledger, report)
        return Change(f"Dismissed {report.by}'s report that {report.describe()}")

    # Peer grading

    def bundles(self) -> list[Bundle]:
        """Every grader's bundle. The first call assigns them, which closes the list of entries."""
        with self._session.reading() as ledger:
            if ledger.grading().started:
                return bundles.listed(ledger.stage)
        self._session.act(lambda ledger: bundles.assign(ledger.grading()))
        return self.assigned_bundles()

    def assigned_bundles(self) -> list[Bundle]:
        """As `bundles`, but it never writes, and is empty until they are assigned."""
        return self._session.look(lambda ledger: bundles.listed(ledger.stage))

    def rank(self, grader: str, names: Sequence[str], *, unjudged: Sequence[str] = (), correct: bool = False) -> Change:
        """Enter a grader's ranking, best first. Entries go by name or code, and the grader by name or sheet."""
        return self._session.act(
            lambda ledger: bundles.rank(ledger.grading(), HandIn(grader, names, unjudged), correct)
        )

    def unrank(self, grader: str) -> Change:
        """Remove a grader's ranking, as if it had not been handed in."""
        return self._session.act(lambda ledger: bundles.take_back(ledger.grading(), grader))

    # Judges

    def add_judges(self, *names: str | Iterable[str]) -> Change:
        """Enter judges. One who was removed comes back, with their votes."""
        return self._session.act(lambda ledger: panel.add(ledger.judging(), [each.name for each in as_entrants(names)]))

    def remove_judges(self, *names: str, discard_votes: bool = False) -> Change:
        """Give these judges no more pairs. Their votes count, unless they are discarded."""
        return self._session.act(lambda ledger: panel.remove(ledger.judging(), names, discard_votes))

    def judges(self) -> list[Judge]:
        """Every judge, with their votes so far and how they agree with the others."""
        return self._session.look(actions.votes_so_far).assessed_panel()

    def conflict(self, judge: str, *entries: str, cancel: bool = False) -> Change:
        """The judge is not shown these entries, and their votes on them do not count."""
        return self._session.act(lambda ledger: panel.conflict(ledger.judging(), judge, entries, cancel))

    def next_pair(self, judge: str) -> Pair | None:
        """A judge's pair: the same until they have voted on it, and None when they have nothing to do."""
        with self._session.reading() as ledger:
            stage = ledger.judging()
            held = voting.held(stage, panel.find(stage, judge))
            if held or self.finished:
                return held[0] if held else None
        with self._session.writing() as ledger:
            stage = ledger.judging()
            pair = voting.hand_out(stage, panel.find(stage, judge))
            if pair is not None:
                self._session.note_outside_write()
            return pair

    def vote(self, pair_id: int, winner: str | None, *, correct: bool = False) -> Change:
        """Enter a vote. `winner` is an entry's name, or else "tie" or "skip". None is a tie too."""
        with self._session.lock:
            pair = self._session.look(lambda ledger: voting.pair_numbered(ledger.judging(), pair_id))
            choice = voting.choice_of(pair, winner)
            return self._session.act(lambda ledger: voting.vote(ledger.judging(), pair_id, choice, correct))

    def votes(self, judge: str | None = None) -> list[Pair]:
        """The votes and skips of one judge or of all, in the order in which the pairs were handed out."""
        snapshot = self._session.look(lambda ledger: actions.votes_so_far(ledger, judge))
        return [snapshot.pair(row) for row in snapshot.rows]

    def detach(self, name: str) -> Change:
        """Remove an entry's picture and text."""
        return self._session.act(lambda ledger: exhibits.detach(ledger.judging(), name))

    def hidden_names(self) -> list[Hidden]:
        """Where an entry holds its entrant's name, which anonymous judges and graders are not shown."""
        with self._session.reading() as ledger:
            if not ledger.offers(Offer.ENTRIES):
                raise TourneyError("Only the entries of peer grading or of judging can be anonymous.")
            return hidden(ledger.stage)

    # The event

    def set(self, /, **changes: Unpack[SettingChanges]) -> Change:
        """Change settings, as in `set(rounds=9, tables=4)`. None removes a limit."""
        return self._session.act(lambda ledger: settings.change(ledger, changes))

    def finish(self) -> Change:
        """End the event now and name its leader. Reports that still wait do not count, and the change says so."""
        return self._session.act(actions.finish)

    def reopen(self) -> Change:
        """Play on after `finish`."""
        return self._session.act(actions.reopen)

    def undo(self, *, own_only: bool = False) -> Change:
        """Take back the last action. With `own_only`, refuse if someone else has written since."""
        return self._session.reverse("undo", own_only)

    def redo(self, *, own_only: bool = False) -> Change:
        """Put back what was last undone."""
        return self._session.reverse("redo", own_only)

    def close(self) -> None:
        """Let go of the file. Everything is already saved."""
        self._session.close()

    # Grouping

    def batch(self) -> AbstractContextManager[list[str]]:
        """Save the actions inside all together, or none of them. Nothing is on disk until it ends.

        Afterwards, the list that it gives holds a warning if the backup failed.
        """
        return self._session.batch()

    @contextmanager
    def rehearsal(self) -> Iterator[None]:
        """Let the actions inside report what they would change, then take them all back."""
        with self._session.writing(keep=False):
            yield


def session_of(event: OpenEvent) -> Session:
    """For the front ends, whose further needs are met by `Office`, `Jury` and `Phones`."""
    return event._session
