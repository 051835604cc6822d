"""Everything that can be read off an open event."""

from dataclasses import replace
from typing import Any

from tourney.domain.attributes import Attribute
from tourney.domain.bracket import Tie
from tourney.domain.bundle import Bundle
from tourney.domain.clock import Clock
from tourney.domain.errors import TourneyError
from tourney.domain.kinds import is_whole
from tourney.domain.match import Match, State, Suggestion
from tourney.domain.offers import Offer
from tourney.domain.only import Conditions
from tourney.domain.player import Player
from tourney.domain.prizes import Award, award
from tourney.domain.result import Outcome
from tourney.domain.settings import Setting, Settings
from tourney.domain.stage import StageInfo
from tourney.domain.standing import EndedBy, Standings
from tourney.domain.wording import count, listing, quoted
from tourney.event import clock, players, prizes, settings, stages
from tourney.event.creation import Tables
from tourney.event.ledger import Ledger
from tourney.event.session import Session
from tourney.formats.format import Format
from tourney.stages import logs
from tourney.stages.free import bookings
from tourney.stages.grading import bundles
from tourney.stages.rounds import results, rulings
from tourney.stages.rounds.progress import Progress, trace
from tourney.stages.rounds.rulings import Powers, Ruling
from tourney.stages.rounds.stored import as_match

_LATEST_LISTED = 20


class Readings(Session):
    @property
    def settings(self) -> Settings:
        """Those of the stage under way."""
        return self.look(lambda ledger: ledger.stage.settings)

    @property
    def round(self) -> int:
        """The last round drawn."""
        return self.look(lambda ledger: ledger.read.last_round())

    @property
    def finished(self) -> bool:
        return self.look(lambda ledger: ledger.ending() is not None)

    @property
    def winner(self) -> str | None:
        """Who finished first, certified or not. Of several who share first place it is one: see `winners`."""
        with self.reading() as ledger:
            ending = ledger.ending()
            return None if ending is None or ending.winner_id is None else ledger.roster.name_of(ending.winner_id)

    @property
    def winners(self) -> list[str]:
        """All who finished first."""
        return self.standings().winners if self.finished else []

    @property
    def certified(self) -> bool:
        ending = self.look(Ledger.ending)
        return ending is not None and bool(ending.certified)

    def players(self) -> list[Player]:
        """In order of entry."""
        return self.look(players.listed)

    def matches(self, round: int | None = None, *, all: bool = False) -> list[Match]:
        """One round's matches, or every round's. By default, those being played or else the last round's.

        In free order the default is the matches that are booked, or else the latest results.
        """
        with self.reading() as ledger:
            if Offer.FREE_ORDER in ledger.stage.offers and (round is not None or not all):
                if round is not None:
                    ledger.require(Offer.ROUNDS)
                rows = bookings.open_matches(ledger.free()) or ledger.read.latest_results(_LATEST_LISTED)
                return [as_match(row, ledger.roster) for row in rows]
            last = ledger.read.last_round()
            if round is not None and not (is_whole(round) and 1 <= round <= last):
                raise TourneyError(f"There is no round {quoted(round)}. The event has {count(last, 'round')} so far.")
            first = 1 if all else self.current_round()
            return [
                as_match(row, ledger.roster) for row in ledger.read.matches(int(round or first), int(round or last))
            ]

    def matches_of(self, name: str) -> list[Match]:
        with self.reading() as ledger:
            return [as_match(row, ledger.roster) for row in ledger.read.matches_of(ledger.roster.find(name).id)]

    def postponed(self) -> list[Match]:
        return self.look(lambda ledger: [as_match(row, ledger.roster) for row in ledger.read.waiting(State.POSTPONED)])

    def standings(self, stage: int | None = None, only: Conditions | None = None) -> Standings:
        """One stage's, or by default everyone, with those who got further first.

        `only` chooses some by their attributes: "club=Oslo", "rating<1600", several of these, or a mapping.
        """
        with self.reading() as ledger:
            work_out, about = stages.standings(ledger, stage), players.affiliations(ledger)
            everyone = players.listed(ledger) if (chosen := players.only(ledger, only)) else []
            known = {each.name for each in (self.attributes(spare=True) if chosen else ())}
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
        return self.awards(self.standings())

    def clock(self) -> Clock | None:
        """That of the round being played, if it is timed."""
        return self.look(clock.read)

    def stages(self) -> list[StageInfo]:
        return self.look(stages.listed)

    def check(self) -> list[str]:
        """What is wrong with the file, if anything, after replaying every result."""
        return self.look(Ledger.faults)

    def suggest(self, count: int = 1, player: str | None = None, *, batch: bool = False) -> list[Suggestion]:
        """In free order, the most useful matches, or one player's, with repeats in a `batch`. Nothing is stored."""
        with self.reading() as ledger:
            return bookings.suggest(ledger.free(), count, player, batch)

    def assigned_bundles(self) -> list[Bundle]:
        """As `bundles`, but it never writes, and is empty until they are assigned."""
        return self.look(lambda ledger: bundles.listed(ledger.stage))

    # What follows serves the front ends and the files, and is not public.

    def attributes(self, spare: bool = False) -> list[Attribute]:
        """The format's own, and those that a player has. With `spare`, also the usual ones that nobody has yet."""
        return self.look(lambda ledger: players.attributes(ledger, spare))

    def bracket(self, stage: int | None = None) -> list[Tie]:
        return self.look(lambda ledger: ledger.bracket(stage).ties())

    def brackets(self) -> dict[int, list[Tie]]:
        """By stage, of those that have one and have begun."""
        with self.reading() as ledger:
            return {each.number: self.bracket(each.number) for each in ledger.stages if Offer.BRACKET in each.offers}

    @property
    def between_stages(self) -> bool:
        return self.look(lambda ledger: ledger.between_stages)

    def stage_ended_by(self) -> EndedBy | None:
        return self.look(lambda ledger: (ending := ledger.read.ending()) and EndedBy(ending.ended_by))

    def awards(self, standings: Standings) -> list[Award]:
        """The prizes, by standings that are already at hand."""
        with self.reading() as ledger:
            if not (offered := prizes.listed(ledger)):
                return []
            everyone = self.players()
            has_bracket = any(Offer.BRACKET in stage.offers for stage in ledger.stages)
            rows = ledger.read.matches(1, ledger.read.last_round()) if has_bracket else []
        stayed_away = [{row.a_id, row.b_id or 0} for row in rows if row.label and row.result == Outcome.BOTH_ABSENT]
        return award(offered, standings, everyone, stayed_away)

    @property
    def closed(self) -> bool:
        """Finished, and taking nothing more. A ladder with a verdict is finished, and still takes games and players."""
        return self.look(lambda ledger: ledger.ending() is not None and ledger.stage.closed)

    def powers(self) -> Powers:
        with self.reading() as ledger:
            return rulings.powers(ledger.rounds(Offer.MATCHES)) if self.offers(Offer.MATCHES) else Powers()

    def rulings(self) -> list[Ruling]:
        with self.reading() as ledger:
            return rulings.listed(ledger.rounds(Offer.MATCHES)) if self.offers(Offer.MATCHES) else []

    def one_more_round(self) -> str | None:
        """What another round would buy, in a sentence, where the format can tell."""
        with self.reading() as ledger:
            snapshot = ledger.rounds().snapshot() if Offer.ROUNDS in ledger.stage.offers else None
        return None if snapshot is None else snapshot.contest.one_more_round(snapshot.results)

    @property
    def format(self) -> Format:
        return self.look(lambda ledger: ledger.stage.format)

    @property
    def started(self) -> bool:
        return self.look(lambda ledger: ledger.stage.started)

    def offers(self, offer: Offer) -> bool:
        return self.look(lambda ledger: ledger.offers(offer))

    def require(self, offer: Offer) -> None:
        self.look(lambda ledger: ledger.require(offer))

    def refuse_if_finished(self, attempt: str) -> None:
        self.look(lambda ledger: ledger.stage.refuse_if_finished(attempt))

    def changeable(self) -> list[Setting[Any]]:
        return self.look(lambda ledger: [*settings.changeable(ledger).values()])

    def suggested_matches(self, count: int, player: str | None = None) -> list[Match]:
        """One player's suggestions, or some that can be played at the same time, as the matches they would be."""
        with self.reading() as ledger:
            find = ledger.roster.find
            found = self.suggest(count, player) if player else bookings.suggest_for_the_room(ledger.free(), count)
            return [Match.between(find(s.a).id, s.a, find(s.b).id, s.b, s.reason) for s in found]

    def match(self, match_id: int) -> Match | None:
        return self.look(lambda ledger: (row := ledger.read.match(match_id)) and as_match(row, ledger.roster))

    def unplayed(self) -> list[Match]:
        """Of any round, earliest first."""
        with self.reading() as ledger:
            return [as_match(row, ledger.roster) for row in results.unplayed(ledger.rounds(Offer.MATCHES))]

    def latest_results(self, count: int) -> list[Match]:
        """Newest first."""
        return self.look(lambda ledger: [as_match(r, ledger.roster) for r in ledger.read.latest_results(count)[::-1]])

    def last_log(self) -> str | None:
        """The name of the log that was loaded last."""
        return self.look(lambda ledger: (name := ledger.read.last_log()) and logs.file_of(name))

    def draws_ahead(self) -> bool:
        return self.look(lambda ledger: Offer.ROUNDS in ledger.stage.offers and ledger.rounds().contest.draws_ahead)

    def outlook(self) -> str | None:
        return self.look(lambda ledger: ledger.stage.outlook())

    def current_round(self) -> int:
        """The earliest round that is still being played, or else the last."""
        return self.look(lambda ledger: min(ledger.read.last_decided_round() + 1, ledger.read.last_round()))

    def skipped(self) -> list[tuple[int, int]]:
        """Each skipped round, with the player's id."""
        return self.look(lambda ledger: [(skip.round, skip.player_id) for skip in ledger.read.skips()])

    def progress(self, points: int = 60) -> Progress:
        return trace(self.look(stages.in_matches), self.reading, points)

    def dump(self) -> Tables:
        return self.look(lambda ledger: ledger.read.everything())
