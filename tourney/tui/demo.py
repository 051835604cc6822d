"""A throwaway event whose invented players can play their own matches."""

from pathlib import Path

import numpy as np

import tourney
from tourney import api
from tourney.domain.change import Change
from tourney.domain.result import Outcome
from tourney.formats.rounds import Code
from tourney.simulation.fields import EloPlayers, play_matches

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
            sides = EloPlayers(np.array([(ratings[m.a_id], ratings[m.b_id or 0]) for m in matches]).ravel(), _DRAW_RATE)
            a = np.arange(len(matches)) * 2
            luck = np.random.default_rng([event.settings.seed, event.round, 1])
            for match, code in zip(matches, play_matches(sides, a, a + 1, luck), strict=True):
                changes.append(event.record(match.id, Outcome[Code(code).name]))
            if event.finished or changes[-1].went_out:
                break
    return Change(f"Simulated players played round {event.round}", changes[-1].consequences, changes[-1].went_out)
