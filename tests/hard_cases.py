"""Events in which a guarantee is hardest to keep. Each trial says whether the error happened.

The tests play these briefly at a low confidence; benchmarks/guarantee.py plays them at length at 95%.
"""

from dataclasses import dataclass, field, replace

import numpy as np

import tourney
from tourney import formats
from tourney.domain.result import Outcome
from tourney.domain.rounds import Code, Field, Round
from tourney.simulation.fields import EloPlayers, TablePlayers, play_matches


@dataclass(frozen=True)
class Undisturbed:
    """Player 0 is the best, or with `epsilon` the only one who may be certified."""

    players: object
    rounds: int
    format: str = "elimination"
    settings: dict = field(default_factory=dict)
    wins_late: bool = False  # Player 0's wins are postponed, and then entered before the next verdict.

    def __call__(self, run):
        rng, size = np.random.default_rng([7, run]), len(self.players.merit)
        settings = formats.settings_for(self.format, {"rounds": self.rounds, **self.settings})
        contest, present = formats.start(settings, Field.of(size)), np.ones(size, bool)
        while (ending := contest.ending()) is None and not contest.out_in[0]:
            draw = contest.draw(present, rng)
            outcome = play_matches(self.players, draw.a, draw.b, rng)
            round_ = Round.as_drawn(contest.round + 1, draw, outcome, present, contest.contenders)
            if self.wins_late:
                round_ = replace(round_, late=np.where(outcome == Code.A_WON, draw.a, draw.b) == 0)
            contest.take(with_scores(round_, rng) if settings.evidence == "scores" else round_)
            contest.decide()
        return (bool(contest.out_in[0] or (ending.certified and ending.winner != 0)),)


def with_scores(round_, rng):
    """The winner has 11, and the loser anything up to 9."""
    losing, a_won = rng.integers(10, size=len(round_.a)), round_.outcome == Code.A_WON
    return replace(round_, games=np.where([a_won, ~a_won], 11.0, losing))


def equals(size, draw_rate=0.0):
    return EloPlayers(np.zeros(size), draw_rate)


def just_over(epsilon, size):
    """Everyone is a hair more than epsilon behind player 0, against every opponent."""
    return TablePlayers.linear(np.r_[0.5 + 2.02 * epsilon, np.full(size - 1, 0.5)])


def borda_just_over(epsilon, size):
    return just_over(epsilon * (size - 1) / size, size)


def rock_paper_scissors(size, edge=0.0):
    """An odd ring of equal Borda scores, in which player 0 does `edge` better against everyone."""
    steps = (np.arange(size) - np.arange(size)[:, None]) % size
    win = np.where(steps == 0, 0.5, np.where(steps <= size // 2, 0.8, 0.2))
    win[0, 1:] += edge
    win[1:, 0] -= edge
    return TablePlayers(win, np.zeros_like(win))


@dataclass(frozen=True)
class Disturbed:
    """A real event. The players are named by their place in `ratings`, and "0" is the best of those who stay."""

    meddle: object  # called with each round's open matches, before they are played
    ratings: tuple
    rounds: int
    format: str = "elimination"
    settings: dict = field(default_factory=dict)
    late: tuple = ()
    late_after: int | None = None  # rounds; by default an eighth of them

    def __call__(self, run):
        rng, players = np.random.default_rng([8, run]), EloPlayers(np.array(self.ratings, float), 0.1)
        names = [str(seat) for seat in range(len(self.ratings)) if seat not in self.late]
        with tourney.create(None, self.format, names, seed=run, **self.settings) as event:
            while event.round < self.rounds:
                if event.round == (self.late_after or self.rounds // 8) and self.late:
                    if event.finished:
                        break
                    event.add(*map(str, self.late))
                if self.meddle is leader_withdraws and (event.finished or event.round == self.rounds // 2):
                    leader_withdraws(event, [], rng)
                if event.finished:
                    break
                if self.meddle is not leader_withdraws:
                    self.meddle(event, [match for match in event.pair() if match.b], rng)
                else:
                    event.pair()
                matches = [match for match in event.matches() if match.is_open]
                a, b = (np.array([int(getattr(match, side)) for match in matches], int) for side in "ab")
                for match, code in zip(matches, play_matches(players, a, b, rng), strict=True):
                    event.record(match.id, Outcome[Code(code).name])
            return (any(player.name == "0" and player.out_in_round for player in event.standings()),)


def _easy(matches):
    """The best player's match against anyone but their equal, player 1."""
    return next((m for m in matches if "0" in (m.a, m.b) and "1" not in (m.a, m.b)), None)


def nothing(event, matches, rng):
    pass


def voids_easy_matches(event, matches, rng):
    if easy := _easy(matches):
        event.record(easy.id, "void")


def swaps_easy_matches(event, matches, rng):
    if (easy := _easy(matches)) and any("1" in (m.a, m.b) for m in matches):
        event.swap(easy.b if easy.a == "0" else easy.a, "1")


def now_and_then(meddle):
    """A disturbed match counts at its worst, so to disturb every round would leave the best too safe to test."""
    return lambda event, matches, rng: meddle(event, matches, rng) if event.round % 4 == 0 else None


def no_shows(event, matches, rng):
    for match in matches:
        absent = tuple(rng.random(2) < 0.1)
        if any(absent):
            event.record(match.id, "both-absent" if all(absent) else "a-absent" if absent[0] else "b-absent")


def leader_withdraws(event, matches, rng):
    """The last player, who is far stronger than the rest, leaves once they have won or at half time."""
    star = event.players()[-1]
    if star.status != "withdrawn":
        event.withdraw(star.name)


@dataclass(frozen=True)
class Overclaims:
    """Whether a proved rank is ever wrong, and whether player 1 is ever proved further behind than they are.

    The players are in order of strength, in Lin and Lu's model.
    """

    strengths: tuple
    rounds: int
    format: str = "elimination"
    settings: dict = field(default_factory=dict)

    def __call__(self, run):
        rng, players = np.random.default_rng([9, run]), TablePlayers.linear(np.array(self.strengths))
        size, gap = len(self.strengths), (self.strengths[0] - self.strengths[1]) / 2
        contest = formats.start(formats.settings_for(self.format, self.settings), Field.of(size))
        everyone = np.ones(size, bool)
        while contest.round < self.rounds and contest.ending() is None:
            draw = contest.draw(everyone, rng)
            outcome = play_matches(players, draw.a, draw.b, rng)
            contest.take(Round.as_drawn(contest.round + 1, draw, outcome, everyone, contest.contenders))
            contest.decide()
        # What is proved stays proved, so the end shows every error.
        wrong_rank = np.tril(contest.test.rivalries.order.above).any() or contest.out_in[0]
        return bool(wrong_rank), bool(
            contest.test.behind()[1] > gap * (size / (size - 1) if self.format == "borda" else 1)
        )
