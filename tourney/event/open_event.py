"""An open event: all that the Python API reads and does, apart from the files that go in and out."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Self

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
from tourney.domain.wording import count, listing, quoted
from tourney.event import actions, clock, links, players, prizes, reports, settings, stages
from tourney.event.actions import Entrants, as_entrants
from tourney.event.ledger import Ledger
from tourney.event.reports import Report
from tourney.event.session import Session
from tourney.stages.free import bookings
from tourney.stages.grading import bundles
from tourney.stages.judging import exhibits, panel, voting
from tourney.stages.rounds import pairing, presence, results, rulings, skips
from tourney.stages.rounds.stored import as_match
from tourney.stages.showing import hidden
from tourney.store.phones import PhoneRows

_LATEST_LISTED = 20


class OpenEvent:
    """Each action is one transaction, on disk before it returns. A refusal changes nothing. Threads may share one."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Everything is already saved; this only lets go of the file."""
        self._session.close()

    @property
    def path(self) -> Path | None:
        return self._session.file.path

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

    def history(self, limit: int | None = None) -> list[Action]:
        """Who did what and when, newest first."""
        return self._session.history(limit)

    def undo(self, *, own_only: bool = False) -> Change:
        """Take back the last action. With `own_only`, refuse if someone else has written since."""
        return self._session.reverse("undo", own_only)

    def redo(self, *, own_only: bool = False) -> Change:
        """Put back what was last undone."""
        return self._session.reverse("redo", own_only)

    @property
    def settings(self) -> Settings:
        """Those of the stage under way."""
        return self._session.look(lambda ledger: ledger.stage.settings)

    @property
    def round(self) -> int:
        """The last round drawn."""
        return self._session.look(lambda ledger: ledger.read.last_round())

    @property
    def finished(self) -> bool:
        return self._session.look(lambda ledger: ledger.ending() is not None)

    @property
    def winner(self) -> str | None:
        """Who finished first, certified or not. Of several who share first place it is one: see `winners`."""
        with self._session.reading() as ledger:
            ending = ledger.ending()
            return None if ending is None or ending.winner_id is None else ledger.roster.name_of(ending.winner_id)

    @property
    def winners(self) -> list[str]:
        """All who finished first."""
        return self.standings().winners if self.finished else []

    @property
    def certified(self) -> bool:
        ending = self._session.look(Ledger.ending)
        return ending is not None and bool(ending.certified)

    def players(self) -> list[Player]:
        """In order of entry."""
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
            first = 1 if all else ledger.current_round
            return [
                as_match(row, ledger.roster) for row in ledger.read.matches(int(round or first), int(round or last))
            ]

    def matches_of(self, name: str) -> list[Match]:
        with self._session.reading() as ledger:
            return [as_match(row, ledger.roster) for row in ledger.read.matches_of(ledger.roster.find(name).id)]

    def postponed(self) -> list[Match]:
        return self._session.look(
            lambda ledger: [as_match(row, ledger.roster) for row in ledger.read.waiting(State.POSTPONED)]
        )

    def standings(self, stage: int | None = None, only: Conditions | None = None) -> Standings:
        """One stage's, or by default everyone, with those who got further first.

        `only` chooses some by their attributes: "club=Oslo", "rating<1600", several of these, or a mapping.
        """
        with self._session.reading() as ledger:
            work_out, about = stages.standings(ledger, stage), players.affiliations(ledger)
            everyone = players.listed(ledger) if (chosen := players.only(ledger, only)) else []
            known = {each.name for each in (players.attributes(ledger, spare=True) if chosen else ())}
        for condition in chosen.conditions:
            if condition.attribute.name not in known:
                raise TourneyError(
                    f"Nobody has a {condition.attribute.words}. Choose {listing(sorted(known), 20, 'or')}."
                )
        table = work_out()
        if about:
            table = replace(table, players=[replace(each, affiliation=about.get(each.id)) for each in table])
        return chosen.narrow(table, everyone)

    def prizes(self) -> list[Award]:
        """Who gets each place of each prize; before the end, as things stand."""
        standings = self.standings()
        return self._session.look(lambda ledger: prizes.awards(ledger, standings))

    def clock(self) -> Clock | None:
        """That of the round being played, if it is timed."""
        return self._session.look(clock.read)

    def stages(self) -> list[StageInfo]:
        return self._session.look(stages.listed)

    def check(self) -> list[str]:
        """What is wrong with the file, if anything, after replaying every result."""
        return self._session.look(Ledger.faults)

    def suggest(self, count: int = 1, player: str | None = None, *, batch: bool = False) -> list[Suggestion]:
        """In free order, the most useful matches, or one player's, with repeats in a `batch`. Nothing is stored."""
        with self._session.reading() as ledger:
            return bookings.suggest(ledger.free(), count, player, batch)

    def assigned_bundles(self) -> list[Bundle]:
        """As `bundles`, but it never writes, and is empty until they are assigned."""
        return self._session.look(lambda ledger: bundles.listed(ledger.stage))

    def add_prize(self, title: str, only: Conditions | None = None, places: int = 1) -> Change:
        """It comes after the others, and goes to the best who have none yet. `only` is as in `standings`."""
        return self._session.act(lambda ledger: prizes.add(ledger, title, only, places))

    def remove_prize(self, title: str) -> Change:
        return self._session.act(lambda ledger: prizes.remove(ledger, title))

    def start_clock(self, minutes: float | None = None) -> Change:
        """Start a clock that waits or is paused. With `minutes`, start afresh, and give every round so long."""
        return self._session.act(lambda ledger: clock.start(ledger, minutes))

    def pause_clock(self) -> Change:
        return self._session.act(clock.pause)

    def extend_clock(self, minutes: float) -> Change:
        """For this round alone. Negative minutes shorten it."""
        return self._session.act(lambda ledger: clock.extend(ledger, minutes))

    def restart_clock(self) -> Change:
        return self._session.act(clock.restart)

    def add_stage(self, take: int, format: str = "knockout", **settings: object) -> Change:
        """The best `take` go on to another stage. Tables, points and the like carry over unless they are given."""
        return self._session.act(lambda ledger: stages.add(ledger, take, {"format": format, **settings}))

    def remove_stage(self) -> Change:
        """Drop the last stage, if it has no results."""
        return self._session.act(stages.remove)

    def redraw(self) -> Change:
        """Pair a round that has no results again, from today's standings."""
        return self._session.sharing(lambda: self._session.act(stages.redraw))

    def adjust(self, name: str, points: float, reason: str) -> Change:
        """A bonus, or with negative points a penalty."""
        return self._session.act(lambda ledger: rulings.adjust(ledger.rounds(Offer.MATCHES), name, points, reason))

    def keep_apart(
        self, *names: str, by: str | None = None, through: int | None = None, cancel: bool = False
    ) -> Change:
        """These players, or all who share an attribute, are not paired in this stage, or `through` a round."""
        return self._session.act(lambda ledger: rulings.keep_apart(ledger.rounds(), names, by, through, cancel))

    def add(self, *names: Entrants, absent: bool = False, keep_evidence: bool = False) -> Change:
        """Enter players. A name that is taken gets a suffix."""
        entrants = as_entrants(names)
        return self._session.act(
            lambda ledger: players.add(ledger, entrants, namesakes=True, absent=absent, keep_evidence=keep_evidence)
        )

    def remove(self, *names: str) -> Change:
        """Delete players who were entered by mistake and have not been in a draw."""
        return self._session.act(lambda ledger: reports.minding_leavers(ledger, lambda: players.remove(ledger, names)))

    def withdraw(self, *names: str, open_match: str | None = None, keep_evidence: bool = False) -> Change:
        """`open_match` is "forfeit" or "void". Without it, their unplayed matches stay open."""
        return self._session.act(
            lambda ledger: reports.minding_leavers(
                ledger, lambda: players.withdraw(ledger, names, open_match, keep_evidence)
            )
        )

    def return_(self, *names: str, keep_evidence: bool = False) -> Change:
        """Undo a withdrawal."""
        return self._session.act(lambda ledger: players.bring_back(ledger, names, keep_evidence))

    def check_in(self, *names: str) -> Change:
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

        def skip(ledger: Ledger) -> str:
            summary = skips.skip(ledger.rounds(Offer.SKIPPING), name, round, through, cancel, points)
            if round is not None and any(edit.table == "matches" for edit in ledger.write.edits):
                stages.mind_the_draw(ledger, round)
            return summary

        return self._session.act(skip)

    def reinstate(self, *names: str) -> Change:
        """Overrule an elimination."""
        return self._session.act(lambda ledger: presence.reinstate(ledger.rounds(Offer.REINSTATING), names))

    def rename(self, old: str, new: str) -> Change:
        return self._session.act(lambda ledger: players.rename(ledger, old, new))

    def set_player(self, name: str, /, **attributes: object) -> Change:
        """Give a player a rating, a club, or any other attribute. None removes one."""
        return self._session.act(lambda ledger: players.set_attributes(ledger, name, attributes))

    def seat(self, name: str) -> Change:
        """Give a latecomer the seat opposite whoever has the bye."""
        return self._session.act(lambda ledger: pairing.seat(ledger.rounds(), name))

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

    def swap(self, first: str, second: str) -> Change:
        """Exchange the places of two players on open tables or the bye."""
        return self._session.act(lambda ledger: ledger.rounds().swap(first, second))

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

    def played(self, a: str, b: str, result: str) -> Change:
        """These two just played, with `result` from a's side. It fills their earliest open match, if they have one."""
        return self._session.act(lambda ledger: actions.played(ledger, a, b, result))

    def postpone(self, match_id: int, *, seen: Match | None = None) -> Change:
        """Let the round close without this match. Its result can be recorded at any time."""
        return self._session.act(lambda ledger: results.postpone(ledger.rounds(Offer.MATCHES), match_id, seen))

    def bundles(self) -> list[Bundle]:
        """Every grader's bundle. The first call assigns them, which closes the list of entries."""
        with self._session.reading() as ledger:
            if ledger.grading().started:
                return bundles.listed(ledger.stage)
        self._session.act(lambda ledger: bundles.assign(ledger.grading()))
        return self.assigned_bundles()

    def rank(self, grader: str, names: Sequence[str], *, unjudged: Sequence[str] = (), correct: bool = False) -> Change:
        """Enter a grader's ranking, best first. Entries go by name or code, and the grader by name or sheet."""
        return self._session.act(
            lambda ledger: bundles.rank(ledger.grading(), HandIn(grader, names, unjudged), correct)
        )

    def unrank(self, grader: str) -> Change:
        """Remove a grader's ranking, as if it had not been handed in."""
        return self._session.act(lambda ledger: bundles.take_back(ledger.grading(), grader))

    def finish(self) -> Change:
        """End the event now and name its leader. Reports that still wait do not count, and the change says so."""
        return self._session.act(actions.finish)

    def reopen(self) -> Change:
        """Play on after `finish`."""
        return self._session.act(actions.reopen)

    def set(self, /, **changes: object) -> Change:
        """Change settings, as in `set(rounds=9, tables=4)`. None removes a limit."""
        return self._session.act(lambda ledger: settings.change(ledger, changes))

    def add_judges(self, *names: str | Iterable[str]) -> Change:
        """A judge who was removed comes back, with their votes."""
        return self._session.act(lambda ledger: panel.add(ledger.judging(), [each.name for each in as_entrants(names)]))

    def remove_judges(self, *names: str, discard_votes: bool = False) -> Change:
        """They get no more pairs. Their votes count, unless they are discarded."""
        return self._session.act(lambda ledger: panel.remove(ledger.judging(), names, discard_votes))

    def conflict(self, judge: str, *entries: str, cancel: bool = False) -> Change:
        """The judge is not shown these entries, and their votes on them do not count."""
        return self._session.act(lambda ledger: panel.conflict(ledger.judging(), judge, entries, cancel))

    def judges(self) -> list[Judge]:
        return self._session.look(actions.votes_so_far).assessed_panel()

    def next_pair(self, judge: str) -> Pair | None:
        """The same until they have voted on it, and None when they have nothing to do."""
        with self._session.reading() as ledger:
            stage = ledger.judging()
            if (held := voting.held(stage, panel.find(stage, judge))) or self.finished:
                return next(iter(held), None)
        with self._session.writing() as ledger:
            stage = ledger.judging()
            if (pair := voting.hand_out(stage, panel.find(stage, judge))) is not None:
                self._session.note_outside_write()
            return pair

    def vote(self, pair_id: int, winner: str | None, *, correct: bool = False) -> Change:
        """`winner` is an entry's name, or else "tie" or "skip". None is a tie too."""
        with self._session.lock:
            pair = self._session.look(lambda ledger: voting.pair_numbered(ledger.judging(), pair_id))
            choice = voting.choice_of(pair, winner)
            return self._session.act(lambda ledger: voting.vote(ledger.judging(), pair_id, choice, correct))

    def votes(self, judge: str | None = None) -> list[Pair]:
        """Skips too, in the order in which the pairs were handed out."""
        now = self._session.look(lambda ledger: actions.votes_so_far(ledger, judge))
        return [*map(now.pair, now.rows)]

    def detach(self, name: str) -> Change:
        """Remove an entry's picture and text."""
        return self._session.act(lambda ledger: exhibits.detach(ledger.judging(), name))

    def hidden_names(self) -> list[Hidden]:
        """Where an entry holds its entrant's name, which anonymous judges and graders are not shown."""
        with self._session.reading() as ledger:
            if not ledger.offers(Offer.ENTRIES):
                raise TourneyError("Only the entries of peer grading or of judging can be anonymous.")
            return hidden(ledger.stage)

    def links(self, *names: str) -> dict[str, str]:
        """Private links by name, made on first use. By default, of every player, or judge, who has not left."""
        with self._session.writing() as ledger:
            holders = links.holders(ledger, names)
            return {holders[holder_id]: link for holder_id, link in links.issue(ledger, [*holders]).items()}

    def revoke_link(self, name: str, *more: str) -> Change:
        """The link stops working for good. The next card for that player carries a new one."""
        with self._session.writing() as ledger:
            holders = links.holders(ledger, (name, *more))
            warnings = links.revoke(ledger, [*holders])
            return Change.of(f"Revoked the link{'s' * (len(holders) > 1)} of {listing([*holders.values()])}", *warnings)

    def reports(self) -> list[Report]:
        """The reports that wait for the opponent or the organizer, disputes first."""
        return self._session.look(reports.pending)

    def accept_report(self, report: Report) -> Change:
        """Record a report as the result, unless it has changed since `reports` gave it."""

        def accept(ledger: Ledger) -> str:
            reports.still_pending(ledger, report)
            return f"{actions.enter_report(ledger, report.match, report.result)}, as reported by {report.by}"

        return self._session.act(accept)

    def dismiss_report(self, report: Report) -> Change:
        """Throw a report away, as when it names the wrong opponent. The player is told, and may report again."""
        with self._session.writing() as ledger:
            PhoneRows(ledger.file).put_report(reports.still_pending(ledger, report)._replace(state="dismissed"))
        return Change(f"Dismissed {report.by}'s report that {report.describe()}")


def session_of(event: OpenEvent) -> Session:
    """For the front ends, whose further needs are met by `Office`, `Jury` and `Phones`."""
    return event._session
