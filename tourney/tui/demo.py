"""A throwaway event whose invented players can play their own matches."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from textual.app import ComposeResult
from textual.content import Content

import tourney
from tourney import api
from tourney.api import Event
from tourney.domain.change import Change
from tourney.domain.offers import Offer
from tourney.domain.result import Outcome
from tourney.domain.rounds import Code
from tourney.event.office import Office
from tourney.simulation.fields import EloPlayers, play_matches
from tourney.tui.event_screen import EventScreen
from tourney.tui.keys import Key, bind, in_turn
from tourney.tui.widgets.bars import KeyBar

_DRAW_RATE = 0.15
_UNRATED = 1500


def create_demo(seed: int | None = None) -> api.Event:
    package = Path(tourney.__file__).parent
    # The wheel carries the roster inside the package; a checkout keeps it beside.
    roster = next(path for folder in (package, package.parent) if (path := folder / "data/demo_players.csv").exists())
    event = api.create(None, roster=roster, name="Demo Cup", seed=seed, via="app")
    event.pair()
    return event


def play_rounds(event: api.Event, rounds: int = 1) -> Change:
    """Play the open matches, drawing a round first if there are none. Ratings are the true strengths."""
    ratings = {player.id: player.rating or _UNRATED for player in event.players()}
    changes = []
    with event.batch():
        for _ in range(rounds):
            matches = [match for match in event.pair() if match.b_id is not None]
            draws = 0 if Office(event).offers(Offer.BRACKET) else _DRAW_RATE
            sides = EloPlayers(np.array([(ratings[m.a_id], ratings[m.b_id or 0]) for m in matches]).ravel(), draws)
            a = np.arange(len(matches)) * 2
            luck = np.random.default_rng([event.settings.seed, event.round, 1])
            for match, code in zip(matches, play_matches(sides, a, a + 1, luck), strict=True):
                changes.append(event.record(match.id, Outcome[Code(code).name]))
                if changes[-1].consequences and (event.finished or Office(event).between_stages):
                    break  # Rounds that were drawn ahead are no longer wanted.
            if event.finished or Office(event).between_stages or changes[-1].went_out:
                break
    return replace(changes[-1], summary=f"Simulated players played round {event.round}")


KEYS = (
    Key("space", "play_round", "simulate a round", help="Simulated players play a round"),
    Key("z", "play_on", "play to the end, or pause", help="They play on to the end; again to pause"),
)
_SECONDS_A_STEP = 0.12
_PAUSE_AT_ELIMINATION = 0.7
_SPEED_UP_EVERY = 50  # rounds, so that a close finish does not keep a newcomer waiting


class DemoScreen(EventScreen):
    BINDINGS = bind(KEYS)
    SPACE_IN_SCORES = False  # It plays a round.

    def __init__(self, event: Event) -> None:
        super().__init__(event, "These players are invented. Key in their results, or let them play.")
        self._playing = False

    def compose(self) -> ComposeResult:
        yield from super().compose()
        yield KeyBar(KEYS).add_class("demo")

    def saved_label(self) -> Content:
        return Content.styled("demo", "$accent")

    def help_sections(self) -> dict[str, Sequence[Key]]:
        return {"This demo": KEYS, **super().help_sections()}

    async def action_play_round(self) -> None:
        self._playing = False
        self.desk.follow_play()
        await self.desk.act(play_rounds)

    async def action_play_on(self) -> None:
        self._playing = not self._playing
        self.workers.cancel_group(self, "demo")
        await self._play_on()

    async def _play_on(self) -> None:
        if not self._playing:
            return
        self._playing = False  # It stays so if the step is refused.
        self.desk.follow_play()
        rounds = 1 + self.desk.room.last_round // _SPEED_UP_EVERY
        change = await self.desk.act(partial(play_rounds, rounds=rounds))
        if not self.desk.room.has_verdict and self.is_active:
            self._playing = True
            self.run_worker(self._after(_PAUSE_AT_ELIMINATION if change.went_out else _SECONDS_A_STEP), group="demo")

    async def _after(self, seconds: float) -> None:
        await asyncio.sleep(seconds)
        in_turn(self.app, self._play_on)
