"""One simulated event, through the same format code as a live one."""

from dataclasses import dataclass

import numpy as np

from tourney import formats
from tourney.domain.settings import Settings
from tourney.formats.contest import Contest, Ending
from tourney.formats.rounds import Field, Round
from tourney.simulation.fields import Players, play_matches


@dataclass(frozen=True)
class Run:
    ending: Ending
    matches: int
    contest: Contest


def play_event(settings: Settings, players: Players, rng: np.random.Generator) -> Run:
    """Play to the end. Give a format with a guarantee a cap on its rounds, or a tie will never end."""
    size = len(players.merit)
    contest = formats.start(settings, Field.of(size))
    present = np.ones(size, bool)
    matches = 0
    while (ending := contest.ending()) is None:
        draw = contest.draw(present, rng)
        outcome = play_matches(players, draw.a, draw.b, rng)
        contest.take(Round.as_drawn(contest.round + 1, draw, outcome, present, contest.contenders))
        contest.decide()
        matches += len(draw.a)
    return Run(ending, matches, contest)
