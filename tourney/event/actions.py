"""Everything that an organizer can do to an open event."""

from collections.abc import Iterable, Sequence

from tourney.domain.attributes import TITLE
from tourney.domain.bundle import Bundle, HandIn
from tourney.domain.change import Change
from tourney.domain.errors import TourneyError
from tourney.domain.match import Match
from tourney.domain.offers import Offer
from tourney.domain.only import Conditions
from tourney.domain.player import Entrant
from tourney.domain.standing import EndedBy
from tourney.event import clock, keyed, players, prizes, reports, settings, stages
from tourney.event.keyed import Keyed
from tourney.event.ledger import Ledger
from tourney.event.readings import Readings
from tourney.stages.free import bookings
from tourney.stages.grading import bundles
from tourney.stages.played import played
from tourney.stages.rounds import pairing, presence, results, rulings, skips
from tourney.stages.rounds.rulings import Ruling
from tourney.stages.rounds.stage import RoundStage
from tourney.stages.rounds.stored import as_match

Entrants = str | Entrant | Iterable[str | Entrant]


class Actions(Readings):
    """Each action is one transaction, on disk before it returns. A refusal changes nothing."""

    def add_prize(self, title: str, only: Conditions | None = None, places: int = 1) -> Change:
        """It comes after the others, and goes to the best who have none yet. `only` is as in `standings`."""
        return self.act(lambda ledger: prizes.add(ledger, title, only, places))

    def remove_prize(self, title: str) -> Change:
        return self.act(lambda ledger: prizes.remove(ledger, title))

    def start_clock(self, minutes: float | None = None) -> Change:
        """Start a clock that waits or is paused. With `minutes`, start afresh, and give every round so long."""
        return self.act(lambda ledger: clock.start(ledger, minutes))

    def pause_clock(self) -> Change:
        return self.act(clock.pause)

    def extend_clock(self, minutes: float) -> Change:
        """For this round alone. Negative minutes shorten it."""
        return self.act(lambda ledger: clock.extend(ledger, minutes))

    def restart_clock(self) -> Change:
        return self.act(clock.restart)

    def add_stage(self, take: int, format: str = "knockout", **settings: object) -> Change:
        """The best `take` go on to another stage. Tables, points and the like carry over unless they are given."""
        return self.act(lambda ledger: stages.add(ledger, take, {"format": format, **settings}))

    def remove_stage(self) -> Change:
        """Drop the last stage, if it has no results."""
        return self.act(stages.remove)

    def redraw(self) -> Change:
        """Pair a round that has no results again, from today's standings."""
        return self.sharing(lambda: self.act(stages.redraw))

    def adjust(self, name: str, points: float, reason: str) -> Change:
        """A bonus, or with negative points a penalty."""
        return self.act(lambda ledger: rulings.adjust(ledger.rounds(Offer.MATCHES), name, points, reason))

    def keep_apart(
        self, *names: str, by: str | None = None, through: int | None = None, cancel: bool = False
    ) -> Change:
        """These players, or all who share an attribute, are not paired in this stage, or `through` a round."""
        return self.act(lambda ledger: rulings.keep_apart(ledger.rounds(), names, by, through, cancel))

    def add(self, *names: Entrants, absent: bool = False, keep_evidence: bool = False) -> Change:
        """Enter players. A name that is taken gets a suffix."""
        entrants = as_entrants(names)
        return self.act(
            lambda ledger: players.add(ledger, entrants, namesakes=True, absent=absent, keep_evidence=keep_evidence)
        )

    def remove(self, *names: str) -> Change:
        """Delete players who were entered by mistake and have not been in a draw."""
        return self.act(lambda ledger: reports.minding_leavers(ledger, lambda: players.remove(ledger, names)))

    def withdraw(self, *names: str, open_match: str | None = None, keep_evidence: bool = False) -> Change:
        """`open_match` is "forfeit" or "void". Without it, their unplayed matches stay open."""
        return self.act(
            lambda ledger: reports.minding_leavers(
                ledger, lambda: players.withdraw(ledger, names, open_match, keep_evidence)
            )
        )

    def return_(self, *names: str, keep_evidence: bool = False) -> Change:
        """Undo a withdrawal."""
        return self.act(lambda ledger: players.bring_back(ledger, names, keep_evidence))

    def check_in(self, *names: str) -> Change:
        return self.act(lambda ledger: presence.mark(ledger.rounds(Offer.CHECK_IN), names, here=True))

    def check_out(self, *names: str) -> Change:
        """Leave players out of every draw until they check in."""
        return self.act(lambda ledger: presence.mark(ledger.rounds(Offer.CHECK_IN), names, here=False))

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

        return self.act(skip)

    def reinstate(self, *names: str) -> Change:
        """Overrule an elimination."""
        return self.act(lambda ledger: presence.reinstate(ledger.rounds(Offer.REINSTATING), names))

    def rename(self, old: str, new: str) -> Change:
        return self.act(lambda ledger: players.rename(ledger, old, new))

    def set_player(self, name: str, /, **attributes: object) -> Change:
        """Give a player a rating, a club, or any other attribute. None removes one."""
        return self.act(lambda ledger: players.set_attributes(ledger, name, attributes))

    def rate(self, name: str, rating: int | None) -> Change:
        return self.set_player(name, rating=rating)

    def fix_table(self, name: str, table: int | None) -> Change:
        """Have a player always play at one table; None frees them again."""
        return self.set_player(name, fixed_table=table)

    def describe(self, name: str, *, title: str | None = None, link: str | None = None) -> Change:
        """Give an entry a title or a link. An empty one removes it."""
        if TITLE not in self.format.attributes:
            raise TourneyError(
                "Only the entries of peer grading (--format peer) or of judging have a title and a link to describe."
            )
        given = {"title": title, "link": link}
        return self.set_player(name, **{key: text for key, text in given.items() if text is not None})

    def seat(self, name: str) -> Change:
        """Give a latecomer the seat opposite whoever has the bye."""
        return self.act(lambda ledger: pairing.seat(ledger.rounds(), name))

    def pair(self, ahead: int = 0) -> list[Match]:
        """Draw the next round, or while matches are still to be played return those. Byes are included.

        In free order, book the suggested matches for those who are not playing, and return all that are open.
        """
        return self.sharing(lambda: self._pair(ahead))

    def _pair(self, ahead: int) -> list[Match]:
        with self.writing() as ledger:
            if Offer.FREE_ORDER in ledger.stage.offers and not (ahead or ledger.between_stages):
                self.act(lambda ledger: bookings.book_for_the_idle(ledger.free()))
                return self.matches()
            self.act(lambda ledger: stages.draw(ledger, ahead))
            return [as_match(row, ledger.roster) for row in pairing.still_to_play(ledger.rounds())]

    def swap(self, first: str, second: str) -> Change:
        """Exchange the places of two players on open tables or the bye."""
        return self.act(lambda ledger: ledger.rounds().swap(first, second))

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
        return self.act(lambda ledger: _record(ledger, match_id, result, correct, seen, more))

    def played(self, a: str, b: str, result: str) -> Change:
        """These two just played, with `result` from a's side. It fills their earliest open match, if they have one."""
        return self.act(lambda ledger: _played(ledger, a, b, result))

    def postpone(self, match_id: int, *, seen: Match | None = None) -> Change:
        """Let the round close without this match. Its result can be recorded at any time."""
        return self.act(lambda ledger: results.postpone(ledger.rounds(Offer.MATCHES), match_id, seen))

    def bundles(self) -> list[Bundle]:
        """Every grader's bundle. The first call assigns them, which closes the list of entries."""
        with self.reading() as ledger:
            if ledger.grading().started:
                return bundles.listed(ledger.stage)
        self.assign()
        return self.assigned_bundles()

    def rank(self, grader: str, names: Sequence[str], *, unjudged: Sequence[str] = (), correct: bool = False) -> Change:
        """Enter a grader's ranking, best first. Entries go by name or code, and the grader by name or sheet."""
        return self.act(lambda ledger: bundles.rank(ledger.grading(), HandIn(grader, names, unjudged), correct))

    def unrank(self, grader: str) -> Change:
        """Remove a grader's ranking, as if it had not been handed in."""
        return self.act(lambda ledger: bundles.take_back(ledger.grading(), grader))

    def finish(self) -> Change:
        """End the event now and name its leader. Reports that still wait do not count, and the change says so."""
        return self.act(_finish)

    def reopen(self) -> Change:
        """Play on after `finish`."""
        return self.act(_reopen)

    def set(self, setting: str | None = None, value: object = None, /, **changes: object) -> Change:
        """Change settings, as `set("rounds", 9)` or `set(rounds=9, tables=4)`. None removes a limit."""
        if setting is not None:
            changes[str(setting).replace("-", "_")] = value
        return self.act(lambda ledger: settings.change(ledger, changes))

    # What follows serves the front ends and the files, and is not public.

    def draw(self) -> Change:
        """As `pair`, but it says what it did."""
        return self.sharing(lambda: self.act(lambda ledger: stages.draw(ledger, 0)))

    def key_in(self, match: Match, result: str) -> tuple[Change, Keyed]:
        """Give a match its first result, with what `take_back` needs."""
        noted = []

        def enter(ledger: Ledger) -> str:
            if match.suggested:
                return _played(ledger, match.a, match.b or "", result)
            return _record(ledger, match.id, result, False, match, {})

        def enter_and_note(ledger: Ledger) -> str:
            summary, entered = keyed.noting(ledger, lambda: enter(ledger))
            noted.append(entered)
            return summary

        return self.act(enter_and_note), noted[0]

    def take_back(self, entered: Keyed) -> Change:
        """As `undo`, but the reports that it settled wait again, and whatever others have done since stands."""
        with self.writing() as ledger:
            if ledger.write.last().next_undo == entered.action_id:
                change = self.undo()
            else:
                change = self.act(lambda ledger: keyed.open_again(ledger, entered))
            keyed.restore_reports(ledger, entered)
            return change

    def fixtures(self, most: int) -> tuple[list[Match], bool]:
        """The stage's matches, then in whole rounds those to come if nobody misses one; and whether that is all."""
        with self.rehearsal():
            return stages.fixtures(self._ledger, most)

    def keep_progress(self, so_far: Match) -> Change:
        return self.act(lambda ledger: results.keep_progress(ledger.holding(so_far.id), so_far))

    def set_take(self, take: int) -> Change:
        """How many go on to the next stage."""
        return self.act(lambda ledger: stages.set_take(ledger, take))

    def add_new(self, *names: Entrants, absent: bool = False, keep_evidence: bool = False) -> Change:
        """Enter players. A name that is taken is reported and left out."""
        entrants = as_entrants(names)
        return self.act(
            lambda ledger: players.add(ledger, entrants, namesakes=False, absent=absent, keep_evidence=keep_evidence)
        )

    def assign(self) -> Change:
        """Assign the bundles, unless that has been done."""
        return self.act(lambda ledger: bundles.assign(ledger.grading()))

    def drop_ruling(self, ruling: Ruling) -> Change:
        return self.act(lambda ledger: rulings.drop(ledger.rounds(Offer.MATCHES), ruling))

    def rank_all(self, given: Sequence[HandIn], *, correct: bool = False) -> Change:
        """Many rankings as one action."""
        return self.act(lambda ledger: bundles.rank_all(ledger.grading(), given, correct))

    def book(self, count: int) -> list[Match]:
        """As `pair` in free order, but so many matches, whoever is playing."""
        with self.writing():
            self.act(lambda ledger: bookings.book(ledger.free(), count))
            return self.matches()

    def book_pair(self, a: str, b: str, reason: str | None = None) -> Change:
        return self.act(lambda ledger: bookings.book_pair(ledger.free(), a, b, reason))


def _played(ledger: Ledger, a: str, b: str, result: str) -> str:
    return reports.minding_games(ledger, lambda: played(ledger.rounds(Offer.MATCHES), a, b, result))


def _record(
    ledger: Ledger, match_id: int, result: str, correct: bool, seen: Match | None, more: dict[str, object]
) -> str:
    stage = ledger.holding(match_id)
    announced = stages.going_on(ledger) if not stage.is_past else None
    before = stage.as_match(stage.match_row(match_id))
    summary = reports.minding_games(ledger, lambda: results.record(stage, match_id, result, correct, seen, more))
    if stage.is_past and ledger.write.edits:
        stages.mind_the_cut(ledger, stage)
    elif announced is not None:
        stages.tell_who_goes_on(ledger, announced)
    elif before.result is not None and _changes_the_points(before, stage):
        stages.mind_the_draw(ledger, before.round)
    return summary


def _changes_the_points(before: Match, stage: RoundStage) -> bool:
    after = stage.as_match(stage.match_row(before.id))
    if stage.settings.evidence == "scores":
        return after.recorded != before.recorded
    return (after.result, after.share, after.split_score) != (before.result, before.share, before.split_score)


def _finish(ledger: Ledger) -> str:
    if ledger.between_stages:
        raise TourneyError(f"Stage {ledger.stage.number} is over. Pair to start the next, or remove it to end here.")
    if ledger.stage.closed:
        raise TourneyError("The event is already finished. The standings show how it ended.")
    reports.minding_the_end(ledger, ledger.stage.call_off)
    return f"Finished stage {ledger.stage.number}" if ledger.between_stages else "Finished the event"


def _reopen(ledger: Ledger) -> str:
    if (ending := ledger.read.ending()) is None:
        raise TourneyError(f"The event is not finished, so there is nothing to reopen. {ledger.stage.next_step}")
    if not ledger.stage.closed:
        raise TourneyError("The event takes games as it is, so there is nothing to reopen. Its verdict follows them.")
    if ending.ended_by != EndedBy.ORGANIZER:
        ledger.stage.refuse_if_finished("play on")
    ledger.write.delete("ending", 1)
    ledger.stage.settle()
    return "Reopened the event"


def as_entrants(given: Iterable[object]) -> list[Entrant]:
    entrants = []
    for item in given:
        if isinstance(item, Iterable) and not isinstance(item, str | bytes):
            entrants += as_entrants(item)
        else:
            entrants.append(item if isinstance(item, Entrant) else Entrant(item))  # type: ignore[arg-type]
    return entrants
