"""What the front ends and the files read and do at the organizer's desk, beyond the Python API."""

from collections.abc import Sequence
from typing import Any

from tourney.domain.attributes import Attribute
from tourney.domain.bracket import Tie
from tourney.domain.bundle import HandIn
from tourney.domain.change import Change
from tourney.domain.match import Match
from tourney.domain.offers import Offer
from tourney.domain.prizes import Award
from tourney.domain.settings import Setting
from tourney.domain.standing import EndedBy, Standings
from tourney.event import keyed, players, prizes, settings, stages
from tourney.event.actions import Entrants, as_entrants
from tourney.event.creation import Tables
from tourney.event.keyed import Keyed
from tourney.event.ledger import Ledger
from tourney.event.open_event import OpenEvent, session_of
from tourney.formats.format import Format
from tourney.stages import logs
from tourney.stages.free import bookings
from tourney.stages.grading import bundles
from tourney.stages.rounds import results, rulings
from tourney.stages.rounds.progress import Progress, trace
from tourney.stages.rounds.rulings import Powers, Ruling
from tourney.stages.rounds.stored import as_match


class Office:
    """Holds nothing but the event, so one can be made wherever it is needed."""

    def __init__(self, event: OpenEvent) -> None:
        self._event, self._session = event, session_of(event)

    # The stage under way

    @property
    def format(self) -> Format:
        return self._session.look(lambda ledger: ledger.stage.format)

    def offers(self, offer: Offer) -> bool:
        """Whether the stage, or its format, lets the organizer do this."""
        return self._session.look(lambda ledger: ledger.offers(offer))

    def require(self, offer: Offer) -> None:
        """Refuse, in the stage's own words, unless it offers this."""
        self._session.look(lambda ledger: ledger.require(offer))

    @property
    def started(self) -> bool:
        return self._session.look(lambda ledger: ledger.stage.started)

    @property
    def closed(self) -> bool:
        """Finished, and taking nothing more. A ladder with a verdict is finished, and still takes games and players."""
        return self._session.look(lambda ledger: ledger.ending() is not None and ledger.stage.closed)

    def refuse_if_finished(self, attempt: str) -> None:
        self._session.look(lambda ledger: ledger.stage.refuse_if_finished(attempt))

    @property
    def between_stages(self) -> bool:
        return self._session.look(lambda ledger: ledger.between_stages)

    def stage_ended_by(self) -> EndedBy | None:
        """None while the stage is under way."""
        ending = self._session.look(lambda ledger: ledger.read.ending())
        return None if ending is None else EndedBy(ending.ended_by)

    def set_take(self, take: int) -> Change:
        """How many go on to the next stage."""
        return self._session.act(lambda ledger: stages.set_take(ledger, take))

    def changeable(self) -> list[Setting[Any]]:
        """The settings that `set` would change now."""
        return self._session.look(lambda ledger: [*settings.changeable(ledger).values()])

    def outlook(self) -> str | None:
        """A warning, if the settings are unlikely to give this field what the format promises."""
        return self._session.look(lambda ledger: ledger.stage.outlook())

    def one_more_round(self) -> str | None:
        """What another round would buy, in a sentence, where the format can tell."""
        with self._session.reading() as ledger:
            snapshot = ledger.rounds().snapshot() if Offer.ROUNDS in ledger.stage.offers else None
        return None if snapshot is None else snapshot.contest.one_more_round(snapshot.results)

    # Matches

    def current_round(self) -> int:
        return self._session.look(lambda ledger: ledger.current_round)

    def match(self, match_id: int) -> Match | None:
        with self._session.reading() as ledger:
            row = ledger.read.match(match_id)
            return None if row is None else as_match(row, ledger.roster)

    def unplayed(self) -> list[Match]:
        """Of any round, earliest first."""
        with self._session.reading() as ledger:
            return [as_match(row, ledger.roster) for row in results.unplayed(ledger.rounds(Offer.MATCHES))]

    def latest_results(self, count: int) -> list[Match]:
        """Newest first."""
        with self._session.reading() as ledger:
            return [as_match(row, ledger.roster) for row in reversed(ledger.read.latest_results(count))]

    def skipped(self) -> list[tuple[int, int]]:
        """Each skipped round, with the player's id."""
        return self._session.look(lambda ledger: [(skip.round, skip.player_id) for skip in ledger.read.skips()])

    def draws_ahead(self) -> bool:
        """Whether later rounds can be drawn before this one has its results."""
        with self._session.reading() as ledger:
            return Offer.ROUNDS in ledger.stage.offers and ledger.rounds().contest.draws_ahead

    def draw(self) -> Change:
        """As `pair`, but it says what it did."""
        return self._session.sharing(lambda: self._session.act(lambda ledger: stages.draw(ledger, 0)))

    def fixtures(self, most: int) -> tuple[list[Match], bool]:
        """The stage's matches, then in whole rounds those to come if nobody misses one; and whether that is all."""
        with self._session.writing(keep=False) as ledger:
            return stages.fixtures(ledger, most)

    def bracket(self, stage: int | None = None) -> list[Tie]:
        return self._session.look(lambda ledger: ledger.bracket(stage).ties())

    def brackets(self) -> dict[int, list[Tie]]:
        """By stage, of those that have one and have begun."""
        with self._session.reading() as ledger:
            return {each.number: self.bracket(each.number) for each in ledger.stages if Offer.BRACKET in each.offers}

    def key_in(self, match: Match, result: str) -> tuple[Change, Keyed]:
        """Give a match its first result, with what `take_back` needs."""
        noted = []

        def enter(ledger: Ledger) -> str:
            summary, entered = keyed.enter(ledger, match, result)
            noted.append(entered)
            return summary

        return self._session.act(enter), noted[0]

    def take_back(self, entered: Keyed) -> Change:
        """As `undo`, but the reports that it settled wait again, and whatever others have done since stands."""
        with self._session.writing() as ledger:
            if ledger.write.last().next_undo == entered.action_id:
                change = self._event.undo()
            else:
                change = self._session.act(lambda ledger: keyed.open_again(ledger, entered))
            keyed.restore_reports(ledger, entered)
            return change

    def keep_progress(self, so_far: Match) -> Change:
        """Store a run's unfinished match: its first game, its replays and its cost."""
        return self._session.act(lambda ledger: results.keep_progress(ledger.holding(so_far.id), so_far))

    # Free order

    def suggested_matches(self, count: int, player: str | None = None) -> list[Match]:
        """One player's suggestions, or some that can be played at the same time, as the matches they would be."""
        with self._session.reading() as ledger:
            stage, find = ledger.free(), ledger.roster.find
            found = bookings.suggest(stage, count, player) if player else bookings.suggest_for_the_room(stage, count)
            return [Match.between(find(each.a).id, each.a, find(each.b).id, each.b, each.reason) for each in found]

    def book(self, count: int) -> list[Match]:
        """As `pair` in free order, but so many matches, whoever is playing."""
        with self._session.writing():
            self._session.act(lambda ledger: bookings.book(ledger.free(), count))
            return self._event.matches()

    def book_pair(self, a: str, b: str, reason: str | None = None) -> Change:
        return self._session.act(lambda ledger: bookings.book_pair(ledger.free(), a, b, reason))

    def last_log(self) -> str | None:
        """The name of the log that was loaded last."""
        name = self._session.look(lambda ledger: ledger.read.last_log())
        return name and logs.file_of(name)

    # Players and rulings

    def attributes(self, spare: bool = False) -> list[Attribute]:
        """The format's own, and those that a player has. With `spare`, also the usual ones that nobody has yet."""
        return self._session.look(lambda ledger: players.attributes(ledger, spare))

    def add_new(self, *names: Entrants, absent: bool = False, keep_evidence: bool = False) -> Change:
        """Enter players. A name that is taken is reported and left out."""
        entrants = as_entrants(names)
        return self._session.act(
            lambda ledger: players.add(ledger, entrants, namesakes=False, absent=absent, keep_evidence=keep_evidence)
        )

    def powers(self) -> Powers:
        """Which rulings the stage allows."""
        with self._session.reading() as ledger:
            return rulings.powers(ledger.rounds(Offer.MATCHES)) if self.offers(Offer.MATCHES) else Powers()

    def rulings(self) -> list[Ruling]:
        with self._session.reading() as ledger:
            return rulings.listed(ledger.rounds(Offer.MATCHES)) if self.offers(Offer.MATCHES) else []

    def drop_ruling(self, ruling: Ruling) -> Change:
        return self._session.act(lambda ledger: rulings.drop(ledger.rounds(Offer.MATCHES), ruling))

    # Peer grading

    def assign(self) -> Change:
        """Assign the bundles, unless that has been done."""
        return self._session.act(lambda ledger: bundles.assign(ledger.grading()))

    def rank_all(self, given: Sequence[HandIn], *, correct: bool = False) -> Change:
        """Many rankings as one action."""
        return self._session.act(lambda ledger: bundles.rank_all(ledger.grading(), given, correct))

    # The whole event

    def awards(self, standings: Standings) -> list[Award]:
        """The prizes, by standings that are already at hand."""
        return self._session.look(lambda ledger: prizes.awards(ledger, standings))

    def progress(self, points: int = 60) -> Progress:
        """The standings at so many points of the event, for the chart."""
        return trace(self._session.look(stages.in_matches), self._session.reading, points)

    def dump(self) -> Tables:
        """Every table's rows, for the event's JSON."""
        return self._session.look(lambda ledger: ledger.read.everything())
