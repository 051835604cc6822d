"""A contest with its rounds kept, so that a test can disturb and replay it without an event file."""

from dataclasses import replace

import numpy as np

from tourney import formats
from tourney.domain.rounds import Code, Draw, Field, Round
from tourney.formats.contest import Results
from tourney.stats.strength import fit_strengths


def lower_seat_wins(a, b):
    return np.where(a < b, Code.A_WON.value, Code.B_WON.value)


def by_luck(seed, codes=(Code.A_WON, Code.DRAW, Code.B_WON)):
    rng = np.random.default_rng(seed)
    return lambda a, b: rng.choice(np.array(codes), len(a))


class Room:
    def __init__(self, format, players, **settings):
        self.settings = formats.settings_for(format, settings)
        self.field = Field.of(players)
        self.rounds = []
        self.replay()

    def replay(self, **settings):
        self.settings = self.settings.but(**settings)
        self.contest = formats.start(self.settings, self.field)
        for round_ in self.rounds:
            self.contest.take(round_)
            self.contest.decide()

    def draw(self, away=()):
        self.present = ~self.field.withdrawn
        self.present[list(away)] = False
        return self.contest.draw(self.present, np.random.default_rng([self.settings.seed, len(self.rounds)]))

    def play(self, results=lower_seat_wins, away=()):
        draw = self.draw(away)
        assert len(draw.a)
        assert all(self.contest.explain(draw))
        self._take(draw, results(draw.a, draw.b), self.present, self.contest.contenders)
        return draw

    def play_out(self, results=lower_seat_wins):
        draws = []
        while self.contest.ending() is None:
            draws.append(self.play(results))
        return draws

    def bring_in(self, *matches):
        """An imported round of (a, b, code)."""
        a, b, outcome = np.array(matches).T
        nobody = np.zeros(len(self.field), bool)
        self._take(Draw(a, b, a[:0]), outcome, nobody, nobody)

    def flip(self, number, seat):
        round_ = self.rounds[number - 1]
        theirs = (round_.a == seat) | (round_.b == seat)
        self.rounds[number - 1] = replace(round_, outcome=np.where(theirs, 2 - round_.outcome, round_.outcome))
        self.replay()

    def withdraw(self, *seats):
        leaving = np.isin(np.arange(len(self.field)), seats)
        struck = self.field.left_as_contender | (leaving & self.contest.contenders)
        self.field = replace(self.field, withdrawn=self.field.withdrawn | leaving, left_as_contender=struck)
        self.replay()

    def add_player(self):
        self.field = Field.of(len(self.field) + 1)
        self.rounds = [
            replace(r, present=np.append(r.present, False), contenders=np.append(r.contenders, False))
            for r in self.rounds
        ]
        self.replay()

    @property
    def results(self):
        meetings = self.contest.history.meetings()
        names = [f"P{seat}" for seat in range(len(self.field))]
        return Results(names, self.contest.tally, meetings, fit_strengths(meetings))

    @property
    def points(self):
        return self.contest.tally.points(self.settings)

    def assess(self):
        return self.contest.assess(self.results)

    def _take(self, draw, outcome, present, contenders):
        self.rounds.append(Round.as_drawn(len(self.rounds) + 1, draw, outcome, present, contenders))
        self.contest.take(self.rounds[-1])
        self.contest.decide()


def seated(draw):
    return sorted(np.concatenate([draw.a, draw.b, draw.byes]).tolist())


def pairs(draws):
    return [frozenset(pair) for draw in draws for pair in zip(draw.a.tolist(), draw.b.tolist(), strict=True)]
