"""One simulated event, through the same format code as a live one."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from tourney import formats
from tourney.domain.arrays import Ints, Mask
from tourney.domain.errors import SettingError, TourneyError
from tourney.domain.rounds import NOBODY, Field, Round
from tourney.domain.settings import Settings
from tourney.domain.standing import EndedBy
from tourney.domain.values import frozen
from tourney.formats import peer
from tourney.formats import prospects as cut
from tourney.formats.contest import Contest, Ending, Results
from tourney.formats.entries import EntryRanking
from tourney.formats.peer import assign, bundle_size
from tourney.scoring.tier_sizes import tier_sizes, tiers_by_seat
from tourney.simulation.fields import Graders, Players
from tourney.simulation.referee import Referee


@frozen
class SimulatedEvent:
    ending: Ending
    matches: int
    contest: Contest


@frozen
class SimulatedFinish:
    winner: int
    rounds: int
    certified: bool = False
    tiers: Ints | None = None  # by seat, where the event has tiers
    gave_up: bool = False  # a stage ran out of rounds before its verdict


# A way to play an event. It must pickle, to reach other processes.
Method = Callable[[Referee], SimulatedFinish]


@frozen
class ByFormat:
    """A bracket has no rounds to set, so here `rounds` is the time that it may fill with longer matches."""

    settings: Settings
    later: Sequence[tuple[int, Settings]] = ()  # each further stage, and how many go on to it

    def __call__(self, referee: Referee) -> SimulatedFinish:
        seed, rounds, gave_up = int(referee.rng.integers(2**62)), 0, False
        table, field = SimulatedStage(referee, np.arange(referee.size)), Field.of(referee.size)
        settings = self.settings
        for take, following in (*self.later, (0, None)):
            contest = table.start(settings.but(seed=seed), replace(field, cut=take))
            ending = table.play_out(contest)
            rounds += table.rounds
            gave_up |= contest.guaranteed and ending.by is EndedBy.LIMIT
            if following is not None:
                going = cut.going_on(cut.winner_first(table.order(contest), ending.winner), contest.field)
                by_seed = cut.seeded(going, contest, following)
                table, settings = SimulatedStage(referee, table.players[np.sort(by_seed)]), following
                field = replace(Field.of(take), seeds=by_seed.argsort() + 1, after=contest.round)
        tiers = None if self.later else _final_tiers(contest, table)
        winner = NOBODY if ending.winner == NOBODY else int(table.players[ending.winner])
        return SimulatedFinish(winner, rounds, ending.certified, tiers, gave_up)


class SimulatedStage:
    """One stage. `players` says who sits in each of its seats."""

    def __init__(self, referee: Referee, players: Ints) -> None:
        self.referee, self.players = referee, players
        self.rounds = 0  # as time goes: a best of three takes up to three
        self._first_round, self._steps_a_round = referee.rounds, 1

    def start(self, settings: Settings, field: Field) -> Contest:
        """Free order goes one match at a time, and is counted in rounds' worth of them."""
        self._steps_a_round = len(field) // 2 if settings.schedule == "free" else 1
        return formats.start(settings.but(rounds=settings.rounds and settings.rounds * self._steps_a_round), field)

    def rounds_of(self, contest: Contest) -> Iterator[Round]:
        """Each is yielded before the contest takes it. They stop early if no legal round is left."""
        present, rng = np.ones(len(self.players), bool), self.referee.rng
        lengths = match_lengths(contest) if contest.decisive else []
        while contest.ending() is None:
            draw = (contest.draw_one if contest.settings.schedule == "free" else contest.draw)(present, rng)
            if not len(draw.a) and contest.rounds_taken:
                return
            if not len(draw.a):
                raise TourneyError(contest.obstacle(present))
            a, b = self.players[draw.a], self.players[draw.b]
            if contest.decisive:
                outcome, games = self.referee.decide(a, b, lengths[contest.rounds_taken])
            else:
                outcome, games = self.referee.play(a, b), int(contest.rounds_taken % self._steps_a_round == 0)
            self.rounds += games
            yield (round_ := Round.as_drawn(contest.round + 1, draw, outcome, present, contest.in_question))
            contest.take(round_)
            contest.decide()

    def play_out(self, contest: Contest) -> Ending:
        for _ in self.rounds_of(contest):
            pass
        return contest.ending() or Ending(EndedBy.ORGANIZER, int(self.order(contest)[0]))

    def order(self, contest: Contest) -> Ints:
        def results() -> Results:
            meetings = self.referee.meetings(self.players, self._first_round)
            return contest.results([""] * len(self.players), contest.tally, meetings)

        return contest.ranked(results)


def match_lengths(contest: Contest) -> list[int]:
    """For each round of a bracket. Spare rounds lengthen the last to best of three, five and so on."""
    needed = (contest.last_round or 0) - contest.field.after
    if (spare := (contest.settings.rounds or needed) - needed) < 0:
        raise SettingError(
            f"A {contest.settings.format} of {len(contest.field):,} players needs {needed} rounds. Allow that many."
        )
    each, extra = divmod(spare // 2, needed)
    return [1 + 2 * (each + (number >= needed - extra)) for number in range(needed)]


def play_event(settings: Settings, players: Players, rng: np.random.Generator) -> SimulatedEvent:
    """Play to the end. Give a format with a guarantee a cap on its rounds, or a tie will never end."""
    table = SimulatedStage(referee := Referee(players, rng), np.arange(referee.size))
    contest = table.start(settings, Field.of(referee.size))
    return SimulatedEvent(table.play_out(contest), referee.matches, contest)


def _final_tiers(contest: Contest, table: SimulatedStage) -> Ints | None:
    if (sizes := tier_sizes(contest.settings, len(contest.field))) is None:
        return None
    if contest.placed_in.all():
        return contest.tier
    return tiers_by_seat(table.order(contest), np.ones(len(contest.field), bool), sizes)


def play_grading(settings: Settings, graders: Graders, rng: np.random.Generator) -> tuple[EntryRanking, Ints, Mask]:
    """The outcome, each entry's true rank, and which rankings were made at random. The bounds change no draw."""
    quality = rng.standard_normal(entries := graders.size)
    bundles = assign(entries, bundle_size(settings, entries), rng)
    blind, handed_in = rng.random(entries) < graders.at_random, rng.random(entries) >= graders.missing
    luck = rng.standard_normal(bundles.shape)
    seen = np.where(blind[:, None], luck, quality[bundles] + graders.noise * luck)
    rankings = np.take_along_axis(bundles, np.argsort(-seen), axis=1)[handed_in]
    return peer.rank(settings, entries, rankings.tolist()), np.argsort(np.argsort(-quality)) + 1, blind[handed_in]
