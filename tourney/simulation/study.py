"""Many runs of one method on one kind of field, each judged against the truth."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any

import numpy as np

from tourney import formats
from tourney.domain.arrays import Floats, Ints, Mask
from tourney.domain.errors import SettingError
from tourney.domain.kinds import whole
from tourney.domain.limits import MAX_STAGES
from tourney.domain.rounds import Field
from tourney.domain.settings import Settings
from tourney.domain.values import frozen
from tourney.evidence.tiers import BUDGET
from tourney.formats import judged
from tourney.formats.entries import EntryRanking
from tourney.formats.format import MatchFormat
from tourney.formats.peer import bundle_size
from tourney.simulation.fields import FieldSource, Graders, RandomField
from tourney.simulation.judging import SimulatedJudges, play_judging
from tourney.simulation.play import ByFormat, Method, match_lengths, play_grading
from tourney.simulation.referee import Referee
from tourney.simulation.workers import Progress, run_trials
from tourney.stats.logistic import ELO, blur, logistic

MAX_RUNS = 1_000_000
# Two players may be too close to separate in any number of rounds, and a run has to end.
_GIVE_UP_AFTER = {"published": 50_000}
_USUALLY_GIVE_UP_AFTER = 5_000
_SAME_MERIT = 1e-9
_FIELDS = 150  # imagined in hindsight
_MOST_PLAYERS = 128  # beyond, the true field takes nearly all the weight in hindsight


@frozen
class Estimate:
    value: float
    standard_error: float

    @classmethod
    def mean_of(cls, values: Floats) -> "Estimate":
        spread = float(values.std(ddof=1)) if len(values) > 1 else 0.0
        return cls(float(values.mean()), spread / len(values) ** 0.5)

    @classmethod
    def share_of(cls, values: Floats) -> "Estimate":
        """One imaginary run either way keeps the error above 0 when a few runs all agree."""
        padded = np.append(values, [0, 1])
        return cls(float(values.mean()), float(padded.std()) / len(values) ** 0.5)

    @classmethod
    def gap_between(cls, ours: Floats, theirs: Floats) -> "Estimate":
        """Of two shares. The runs that both have are on the same players, and what those have in common cancels."""
        shared, errors = min(len(ours), len(theirs)), [cls.share_of(each).standard_error for each in (ours, theirs)]
        together = np.cov(ours[:shared], theirs[:shared], bias=True)[0, 1] * shared / len(ours) / len(theirs)
        variance = max(errors[0] ** 2 + errors[1] ** 2 - 2 * float(together), (errors[0] - errors[1]) ** 2)
        return cls(float(ours.mean() - theirs.mean()), variance**0.5)

    def __format__(self, spec: str) -> str:
        error = f"{self.standard_error:{spec}}".removesuffix("%")
        return f"{self.value:{spec}} ± {error}"


@frozen
class Outcomes:
    """An entry for each run. A figure that the event does not have is NaN."""

    best_crowned: Floats
    merit_lost: Floats  # Elo, or Borda score on a recorded field
    # The first two with less noise, where the study asked for hindsight and the field allows it.
    crowned_in_hindsight: Floats
    lost_in_hindsight: Floats
    rounds: Floats
    matches: Floats
    certified: Floats
    gave_up: Floats  # a stage with a guarantee ran out of rounds
    misplaced: Floats  # players in a wrong tier
    bundle: Floats  # its size
    wrong_pairs: Floats  # the share of all pairs of entries that end in the wrong order
    coverage: Floats  # the share of entries whose range holds their true rank
    range_width: Floats  # in ranks
    claimed_best: Floats  # the chance that was shown for the first entry
    random_flagged: Floats  # the share of those who rank at random who are pointed out
    others_flagged: Floats

    def of_tiers(self, cap: int | None = None) -> dict[str, Any]:
        return {
            "runs": len(self.rounds),
            "wholly_right": Estimate.share_of(1.0 * (self.misplaced == 0)),
            "misplaced": Estimate.mean_of(self.misplaced),
            "certified": Estimate.share_of(self.certified),
            "wrongly_certified": Estimate.share_of(self.certified * (self.misplaced > 0)),
            "rounds_median": round(float(np.median(self.rounds))),
            "matches_median": round(float(np.median(self.matches))),
            "gave_up_after": cap if (self.rounds == cap).any() else None,
        }

    def of_grading(self) -> dict[str, Any]:
        """The published bounds give no ranges and point out nobody, so those figures are None."""
        found: dict[str, Any] = {
            "bundle": None if np.isnan(self.bundle[0]) else int(self.bundle[0]),
            "runs": len(self.bundle),
        }
        found |= {"wrong_pairs": Estimate.mean_of(self.wrong_pairs), "best_first": Estimate.share_of(self.best_crowned)}
        for name in ("coverage", "range_width", "claimed_best", "random_flagged", "others_flagged"):
            known = (values := getattr(self, name))[~np.isnan(values)]
            found[name] = Estimate.mean_of(known) if len(known) else None
        return found


def referee_for(source: FieldSource, seed: int, run: int) -> Referee:
    """A run's players depend on the seed and its number alone, so methods can be compared run by run."""
    return Referee(source.players(np.random.default_rng([seed, run, 0])), np.random.default_rng([seed, run, 1]))


@frozen
class Study:
    method: Method
    source: FieldSource | Graders | SimulatedJudges
    seed: int = 0
    hindsight: bool = False

    def __call__(self, run: int) -> list[float]:
        source = self.source
        if isinstance(source, SimulatedJudges):
            figures = self._judged(source, run)
        else:
            figures = self._graded(source, run) if isinstance(source, Graders) else self._played(source, run)
        return [figures.get(figure.name, math.nan) for figure in fields(Outcomes)]

    def run(self, runs: int, workers: int | None = None, progress: Progress | None = None) -> Outcomes:
        return run_studies([(self, runs)], workers, progress)[0]

    def _played(self, source: FieldSource, run: int) -> dict[str, float]:
        referee = referee_for(source, self.seed, run)
        finish, merit = self.method(referee), referee.players.merit
        figures: dict[str, float] = {"rounds": finish.rounds, "matches": referee.matches, "certified": finish.certified}
        figures["gave_up"] = finish.gave_up
        if finish.tiers is not None:
            return figures | {"misplaced": misplaced(finish.tiers, merit)}
        lost = float(merit.max() - merit[finish.winner])
        figures["best_crowned"], figures["merit_lost"] = sharper = float(lost < 1e-12), lost
        if self.hindsight and isinstance(source, RandomField) and source.is_plain and source.size <= _MOST_PLAYERS:
            sharper = in_hindsight(referee, finish.winner, source.spread)
        figures["crowned_in_hindsight"], figures["lost_in_hindsight"] = sharper
        return figures

    def _graded(self, graders: Graders, run: int) -> dict[str, float]:
        assert isinstance(self.method, ByFormat)
        outcome, rank, blind = play_grading(self.method.settings, graders, np.random.default_rng([self.seed, run]))
        return of_entries(outcome, rank, blind) | {"bundle": bundle_size(self.method.settings, graders.size)}

    def _judged(self, panel: SimulatedJudges, run: int) -> dict[str, float]:
        assert isinstance(self.method, ByFormat)
        votes, strength = play_judging(settings := self.method.settings.but(seed=run), panel, [self.seed, run])
        return of_votes(judged.rank(settings, votes, np.arange(panel.size)), strength, panel) | {"matches": len(votes)}


def of_votes(outcome: EntryRanking, strength: Floats, panel: SimulatedJudges) -> dict[str, float]:
    rank, blind = np.argsort(np.argsort(-strength)) + 1, np.arange(panel.judges) < panel.at_random
    return of_entries(outcome, rank, blind) | {"merit_lost": strength.max() - strength[outcome.order[0]]}


def of_entries(outcome: EntryRanking, rank: Ints, blind: Mask) -> dict[str, float]:
    """An outcome beside each entry's true rank. `blind` marks those who judged at random."""
    figures = {"wrong_pairs": wrong_pairs(rank[outcome.order]), "best_crowned": float(rank[outcome.order[0]] == 1)}
    if (told := outcome.estimates) is not None:
        best, worst = told.ranks.T
        figures["coverage"] = ((best <= rank) & (rank <= worst)).mean()
        figures["range_width"] = (worst - best + 1).mean()
        figures["claimed_best"] = told.chance[outcome.order[0]]
        groups = {"random_flagged": blind, "others_flagged": ~blind}
        figures |= {name: told.disagrees[who].mean() for name, who in groups.items() if who.any()}
    return figures


def run_studies(jobs: Sequence[tuple[Study, int]], workers: int | None, progress: Progress | None) -> list[Outcomes]:
    for _, runs in jobs:
        if not 1 <= runs <= MAX_RUNS:
            raise SettingError(f"The number of runs must be from 1 to {MAX_RUNS:,}, not {runs:,}.")
    return [Outcomes(*table.T) for table in run_trials(jobs, workers, progress)]


def method_named(
    name: str, given: Mapping[str, object], players: int, later: Sequence[Mapping[str, object]] = ()
) -> tuple[Method, int | None]:
    """A format, and the round at which a stage gives up if it has no end of its own.

    Each of `later` is a further stage, as the keywords of `add_stage`.
    """
    if not isinstance(formats.format_named(name), MatchFormat):
        if later:
            raise SettingError(f"The {name} format has no matches, so no stage can follow it.")
        settings = formats.settings_for(name, given)
        if settings.tiers or settings.top:
            raise SettingError(f"A simulation of {name} measures the winner and the order. Leave out tiers and top.")
        if judged.VOTES.name not in formats.FORMATS[name].settings:
            bundle_size(settings, players)
        elif settings[judged.VOTES] is None:
            raise SettingError("Say how many votes there will be: --votes N.")
        return ByFormat(settings), None
    if len(later) >= MAX_STAGES:
        raise SettingError(f"An event has at most {MAX_STAGES} stages.")
    first, cap = _stage(None, {**given, "format": name}, players)
    stages = [(players, first)]
    for stage in later:
        own, (before, settings) = dict(stage), stages[-1]
        take = whole(own.pop("take", None), "The number who go on", 2, before)
        following, own_cap = _stage(settings, own, take)
        stages.append((take, following))
        cap = cap or own_cap
    if later and not formats.start(stages[-1][1], Field.of(stages[-1][0])).crowns_a_winner:
        raise SettingError(f"Stages are judged by their winner, and {stages[-1][1].format} names none. End otherwise.")
    return ByFormat(first, tuple(stages[1:])), cap


def _stage(before: Settings | None, given: Mapping[str, object], players: int) -> tuple[Settings, int | None]:
    own = {name: value for name, value in given.items() if value is not None}
    format_ = formats.format_named(own.pop("format", formats.AFTER_A_CUT))
    own = {**format_.simulated, **own}
    spare = None if Settings.rounds.name in format_.settings else own.pop(Settings.rounds.name, None)
    if before is None:
        settings = formats.settings_for(format_.name, own)
    else:
        settings = formats.following(before, own | {"format": format_.name})
    if spare is not None:
        settings = settings.but(rounds=Settings.rounds.checked(spare))
    (contest := formats.start(settings, Field.of(players))).check_field()
    if contest.decisive:
        match_lengths(contest)
    if contest.last_round is not None or settings[BUDGET] is not None:
        return settings, None
    cap = _GIVE_UP_AFTER.get(settings.bounds or "", _USUALLY_GIVE_UP_AFTER)
    return settings.but(rounds=cap), cap


def misplaced(given: Ints, merit: Floats) -> int:
    """How many players are in a wrong tier. Equals on either side of a line may go either way."""
    deserved = np.zeros(len(merit))
    # Within each tier, hand the true scores that belong there to the players who were put there.
    deserved[np.lexsort((-merit, given))] = -np.sort(-merit)
    top, bottom = np.full(given.max() + 1, -np.inf), np.full(given.max() + 1, np.inf)
    np.maximum.at(top, given, deserved)
    np.minimum.at(bottom, given, deserved)
    return int(np.count_nonzero((merit > top[given] + _SAME_MERIT) | (merit < bottom[given] - _SAME_MERIT)))


def wrong_pairs(true_ranks: Ints) -> float:
    """The share of pairs that are out of order, given the true ranks from the top of a ranking down."""
    wrong = sum(int(np.count_nonzero(true_ranks[:place] > rank)) for place, rank in enumerate(true_ranks))
    return wrong / math.comb(len(true_ranks), 2)


def in_hindsight(referee: Referee, winner: int, spread: float) -> tuple[float, float]:
    """The chance that the winner is the best, and the Elo lost, for a normal field without draws.

    Many fields could have produced the same results. The share of them in which the winner is the best has the same
    average as the plain yes or no, and about a third of its noise. The true field is weighed among fields proposed
    from the results alone (conditional importance sampling), so poor proposals bring no bias.
    """
    truth, size = referee.players.merit * ELO, referee.size
    meetings = referee.meetings()
    a, b, wins, games = meetings.a, meetings.b, meetings.wins, meetings.games
    prior = (spread * ELO) ** -2

    mean, covariance, precision = np.zeros(size), np.zeros((size, size)), np.zeros((size, size))
    for _ in range(4):
        factor = blur(covariance[a, a] + covariance[b, b] - 2 * covariance[a, b])
        expected = logistic(factor * (mean[a] - mean[b]))
        weight, surplus = games * factor * expected * (1 - expected), wins - games * expected
        precision[a, b] = precision[b, a] = -weight
        np.fill_diagonal(precision, np.bincount(a, weight, size) + np.bincount(b, weight, size) + prior)
        covariance[:] = np.linalg.inv(precision)
        mean += covariance @ (np.bincount(a, surplus, size) - np.bincount(b, surplus, size) - prior * mean)

    offsets = referee.rng.standard_normal((_FIELDS, size)) @ np.linalg.cholesky(covariance).T
    offsets[0] = truth - mean
    fields = mean + offsets
    gaps = fields[:, a] - fields[:, b]
    softplus = np.maximum(gaps, 0) + np.log1p(np.exp(-np.abs(gaps)))
    logs = gaps @ wins - softplus @ games + (offsets @ precision * offsets - prior * fields**2).sum(axis=1) / 2
    weights = np.exp(logs - logs.max())
    weights /= weights.sum()
    lost = fields.max(axis=1) - fields[:, winner]
    return float(weights @ (lost == 0)), float(weights @ lost) / ELO
