"""What everyone may see, worked out once for all viewers."""

import asyncio
import time
from dataclasses import replace
from functools import cached_property

from markupsafe import Markup

from tourney.api import Event
from tourney.domain.audience import for_the_hall
from tourney.domain.bracket import Tie
from tourney.domain.clock import Clock
from tourney.domain.offers import Offer
from tourney.domain.prizes import Award
from tourney.domain.settings import Settings
from tourney.domain.standing import Competition, Standing, Standings
from tourney.domain.values import frozen
from tourney.domain.wording import count
from tourney.event.office import Office
from tourney.event.phones import OwnView, Phones
from tourney.formats.format import ANONYMOUS
from tourney.views.bracket import waiting_words
from tourney.views.bracket_figure import PROJECTOR, Figure
from tourney.views.games import GameLists
from tourney.views.honours import prizes_sheet
from tourney.views.html import isolated
from tourney.views.leads import with_proved_ranks
from tourney.views.pairings import NO_PAIRINGS, Pairings, alphabetical, pairings_for
from tourney.views.places import Places
from tourney.views.sheet import Basis, Sheet
from tourney.views.stages import Stages
from tourney.views.standings import one_side, standings_sheet
from tourney.web import pages, status

MOST_RANKED = 500  # on the projector. Each phone shows its own player's standing, whatever the rank.
_SHORT_NAME = 20
_SUGGESTED, _LATEST = 5, 10
_FEW_FIGURES, _MOST_FIGURES = 4, 16
_PATIENCE_SECONDS = 0.5


@frozen
class Board:
    last_action: object
    settings: Settings
    standings: Standings
    pairings: Pairings | None  # None for a format without matches
    clock: Clock | None
    games: GameLists | None  # in free order
    prizes: Sheet[Award]  # empty until the end
    stages: Stages
    ties: list[Tie]  # of the stage under way
    closed: bool  # It is finished, and unlike a ladder with a certified winner takes no new games.

    @classmethod
    def read(cls, event: Event) -> "Board":
        last_action = Phones(event).last_action()  # First, so that a write in between shows as a change.
        settings, standings = event.settings, event.standings()
        games = GameLists.read(event, _SUGGESTED, _LATEST) if Office(event).offers(Offer.FREE_ORDER) else None
        pairings = NO_PAIRINGS if games else pairings_for(event, None) if Office(event).offers(Offer.MATCHES) else None
        ties = Office(event).brackets().get(standings.stage, []) if Office(event).started else []
        clock = event.clock() if pairings and pairings.slips else None
        prizes = prizes_sheet(Office(event).awards(standings) if standings.finished else [], standings, public=True)
        stages, closed = Stages(event.stages()), standings.finished and Office(event).closed
        board = cls(last_action, settings, standings, pairings, clock, games, prizes, stages, ties, closed)
        board.page  # noqa: B018 - filled here, off the server's loop
        return board

    @cached_property
    def page(self) -> bytes:
        short_names = all(len(player.name) <= _SHORT_NAME for player in self.standings)
        # Even without its numbers, a list in rank order would give the standings away.
        players = self.standings.players if self.shows_standings else sorted(self.standings, key=lambda p: p.id)
        listed = players[:MOST_RANKED]
        return pages.render("projector.html", board=self, listed=listed, short_names=short_names).encode()

    @cached_property
    def figures(self) -> list[Figure]:
        """Of a large bracket, where it is being played, and its end."""
        drawn = PROJECTOR.figures(self.ties)
        if len(drawn) <= _FEW_FIGURES:
            return drawn
        return [*[figure for figure in drawn[:-1] if figure.is_open][:_MOST_FIGURES], drawn[-1]]

    @cached_property
    def waiting(self) -> dict[str, str]:
        return waiting_words(self.ties)

    @cached_property
    def places(self) -> Places:
        return Places(self.standings)

    @property
    def moment(self) -> str:
        """Where the event stands, for a headline."""
        stages, pairings = self.stages, self.pairings
        if self.closed:
            return "Finished" if self.standings.final else "Postponed matches to come"
        if stages.between:
            return f"Stage {stages.current.number} is over"
        if self.games:
            return "Any two may play"
        if self.standings.votes:
            return "Judging"
        if pairings is None and (self.standings.awaited or self.standings.has_places):
            return "Grading"
        if pairings is None or not pairings.round:
            return "Starting soon"
        return pairings.title if self.ties else stages.round_of(pairings.round).capitalize()

    @cached_property
    def sealed(self) -> bool:
        """Watching the standings move would sway judges, and tell anonymous graders whose entries they hold."""
        secret = self.standings.kind is Competition.JUDGING or bool(self.settings[ANONYMOUS])
        return secret and not self.standings.finished

    @cached_property
    def shows_standings(self) -> bool:
        return self.standings.has_places and not self.sealed

    @cached_property
    def sheet(self) -> Sheet[Standing]:
        return self._for_the_hall(standings_sheet(self.standings, self._fate))

    @cached_property
    def sheets(self) -> list[Sheet[Standing]]:
        """The guarantee has pages of its own once it has proved something."""
        if not with_proved_ranks(self.standings):
            return [self.sheet]
        return [self.sheet, self._for_the_hall(one_side(self.standings, Basis.GUARANTEE, self._fate))]

    def _for_the_hall(self, sheet: Sheet[Standing]) -> Sheet[Standing]:
        """The standings, less what the hall must not know."""
        standings = self.standings
        verdict, warnings = for_the_hall(sheet.verdict), [*filter(None, map(for_the_hall, sheet.warnings))]
        if self.sealed and standings.kind is Competition.JUDGING:
            verdict = f"{count(standings.votes or 0, 'vote is', 'votes are')} in. The standings show when judging ends."
        elif self.sealed and standings.awaited:
            awaited = count(len(standings.awaited), "ranking is", "rankings are")
            verdict = f"{awaited} still to come. The standings show when grading ends."
        elif self.sealed and standings.has_places:
            verdict = "The standings show when grading ends."
        if not self.shows_standings:  # Before there are standings to warn of, a note is advice for the organizer.
            warnings = []
        # Until the end, a title beside a name would tell anonymous graders whose entry they hold.
        columns = [
            column for column in sheet.columns if standings.finished or not standings.of_entries or not column.link
        ]
        return replace(sheet, columns=columns, rows=sheet.rows[:MOST_RANKED], verdict=verdict, warnings=warnings)

    @cached_property
    def sentences(self) -> list[Markup]:
        return [*map(self.with_names, self.sheet.sentences)]

    def _fate(self, player: Standing) -> str:
        return status.fate_of(player, self.places, self.stages.between)

    def idle(self, view: OwnView) -> status.Idle | None:
        return status.idle_card(
            view,
            self.standing_of.get(view.player_id),
            self.places,
            moment=self.moment,
            between_stages=self.stages.between,
            ties=self.ties,
            in_the_bracket=self.waiting.get(view.name),
        )

    def with_names(self, sentence: str) -> Markup:
        return isolated(sentence, self.names)

    @cached_property
    def names(self) -> list[str]:
        return [player.name for player in self.standings]

    @cached_property
    def standing_of(self) -> dict[int, Standing]:
        return {player.id: player for player in self.standings}

    @cached_property
    def by_name(self) -> list[Standing]:
        return sorted(self.standings, key=lambda player: alphabetical(player.name))


class Boards:
    """One computation at a time, however many ask, with a rest after each that leaves time for results."""

    def __init__(self, event: Event) -> None:
        self._event = event
        self._latest: Board | None = None
        self.reading: asyncio.Task[Board] | None = None
        self._rested_at = 0.0

    async def as_of(self, last_action: object) -> Board:
        """If working it out takes long, the one before: a page asks again in a moment."""
        if self._latest is not None and self._latest.last_action == last_action:
            return self._latest
        if self.reading is None or self.reading.done():
            self.reading = asyncio.create_task(self._read())
            # Whoever waits is told of a failure; the others find out when they ask again.
            self.reading.add_done_callback(lambda task: task.cancelled() or task.exception())
        reading = self.reading
        await asyncio.wait([reading], timeout=None if self._latest is None else _PATIENCE_SECONDS)
        return reading.result() if reading.done() or self._latest is None else self._latest

    async def _read(self) -> Board:
        await asyncio.sleep(self._rested_at - time.monotonic())
        started = time.monotonic()
        self._latest = await asyncio.to_thread(Board.read, self._event)
        self._rested_at = time.monotonic() + min(3 * (time.monotonic() - started), 5)
        return self._latest
