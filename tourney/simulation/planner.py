"""What a given number of rounds can buy, way by way. Every figure is an estimate by simulation."""

import math
from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum

import numpy as np

from tourney import formats
from tourney.domain.errors import SettingError
from tourney.domain.kinds import whole
from tourney.domain.limits import MAX_PLAYERS, MAX_ROUNDS
from tourney.domain.rounds import Field
from tourney.domain.settings import Settings
from tourney.domain.values import frozen
from tourney.domain.wording import count, listing, odds
from tourney.formats import peer
from tourney.formats.format import MatchFormat
from tourney.formats.peer import default_bundle
from tourney.simulation.designs import designs, knockout_rounds
from tourney.simulation.fields import Graders, RandomField
from tourney.simulation.study import Estimate, Outcomes, Study, method_named, run_studies
from tourney.simulation.workers import Progress
from tourney.stats.posterior import IN_FULL_UP_TO

# The work is budgeted in rough milliseconds and never by the clock, so a plan is the same everywhere.
_PLAN_BUDGET, _TIER_ROW_BUDGET = 2_400, 2_250
_ROW_LIMIT, _QUICK_ROW_LIMIT = 4_000, 1_200
_BEYOND_ERROR = 2.5  # standard errors; more than the usual 2, since a plan makes about ten comparisons
_FEWEST_RUNS, _MOST_RUNS = 10, 200
_CUT_WORK = 5  # rounds' worth, for ranking a stage and seeding the next
_ALWAYS_SIMULATED = 20  # rounds
_SPARE_ROUNDS = 3  # beyond a knockout's, when the organizer names no limit
_BUNDLE_SIZES = (3, 4, 6, 8, 12)
_WORTH_ANOTHER_ENTRY = 0.01  # of all pairs, put right by each further entry in a bundle
_ENTRIES_IN_ALL = 1000  # graded for each size


class Compared(StrEnum):
    """With the recommended way."""

    AHEAD = "ahead"
    LEVEL = "level"
    BEHIND = "behind"


@frozen
class _Option:
    label: str
    name: str  # of the format, or of the first stage's
    settings: dict[str, object]  # as keywords of `tourney.create`
    length: int  # in rounds, at most
    work: float  # of simulating it, in rounds of a race
    guaranteed: bool = False
    stages: Sequence[dict[str, object]] = ()  # the later ones, as keywords of `add_stage`


@frozen(eq=False)
class PlanRow:
    label: str
    format: str
    settings: dict[str, object]
    outcomes: Outcomes
    fits: bool  # in the rounds available
    stages: Sequence[dict[str, object]] = ()

    def gap_to(self, other: "PlanRow") -> Estimate:
        """In the chance of crowning the best."""
        if other is self:
            return Estimate(0.0, 0.0)
        return Estimate.gap_between(self.outcomes.crowned_in_hindsight, other.outcomes.crowned_in_hindsight)

    def compared_to(self, other: "PlanRow") -> Compared:
        gap = self.gap_to(other)
        if abs(gap.value) <= _BEYOND_ERROR * gap.standard_error:
            return Compared.LEVEL
        return Compared.AHEAD if gap.value > 0 else Compared.BEHIND

    @property
    def crowned(self) -> Estimate:
        return Estimate.share_of(self.outcomes.crowned_in_hindsight)

    @property
    def rounds(self) -> int:
        return round(float(np.median(self.outcomes.rounds)))

    @property
    def matches(self) -> int:
        return round(float(np.median(self.outcomes.matches)))


@frozen
class Plan:
    rounds: int
    rows: list[PlanRow]
    recommended: PlanRow
    advice: str
    notes: list[str]


def rounds_that_fit(players: int, tables: int | None, minutes: float, hours: float) -> int:
    """With too few tables a round takes several sittings. None means a table for every match."""
    for name, value in (("minutes a match", minutes), ("hours", hours)):
        if not 0.0001 <= value <= 1e6:
            raise SettingError(f"The {name} must be from 0.0001 to 1,000,000, not {value:g}.")
    matches = RandomField(players).size // 2
    sittings = 1 if tables is None else -(-matches // Settings.tables.checked(tables))
    return math.floor(hours * 60 / (sittings * minutes) + 1e-9)


def _rounds_available(
    players: int, rounds: int | None, tables: int | None, minutes: float | None, hours: float | None
) -> tuple[int, list[str]]:
    if rounds is not None:
        rounds = Settings.rounds.checked(rounds)
    if minutes is None or hours is None:
        if (tables, minutes, hours) != (None, None, None):
            raise SettingError("To work out the rounds, give both the minutes a match takes and the hours.")
        if rounds is not None:
            return rounds, []
        usual = knockout_rounds(players) + _SPARE_ROUNDS
        return usual, [f"No rounds or time were given, so this is for a usual {usual} rounds."]
    fit = rounds_that_fit(players, tables, minutes, hours)
    if not fit:
        raise SettingError("Not even one round fits in that time. Add tables or hours, or shorten the matches.")
    if rounds is not None and rounds <= fit:
        return rounds, []
    return min(fit, MAX_ROUNDS), [f"There is time for {count(fit, 'round')}."]


def plan(
    players: int,
    rounds: int | None = None,
    *,
    tiers: Mapping[str, object] | None = None,
    spread: float = 200,
    tables: int | None = None,
    minutes: float | None = None,
    hours: float | None = None,
    workers: int | None = None,
    runs: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Plan:
    """For one winner, or for the tiers that these settings give. `workers=1` starts no process."""
    source = RandomField(players, spread)
    rounds, notes = _rounds_available(players, rounds, tables, minutes, hours)
    round_cost = 0.3 + players / 200
    simulated = rounds if runs else min(rounds, max(_ALWAYS_SIMULATED, int(_ROW_LIMIT / _FEWEST_RUNS / round_cost)))
    if simulated < rounds:
        notes.append(f"Only the first {simulated:,} rounds were simulated; the rest can only help.")

    options = [*_options(players, simulated, tiers)]
    # The choice is between the first way without a guarantee and the first with one, so these get more runs.
    rivals = [next(option for option in options if option.guaranteed is wanted) for wanted in (False, True)]
    judging = 8 + players / 4 if tiers else min(players, IN_FULL_UP_TO) ** 2 / 1500 + 0.7
    cost = {option.label: judging + option.work * round_cost for option in options}
    # One slow way must not hold up a plan that is otherwise quick.
    limit = _ROW_LIMIT if runs else np.clip(4 * _FEWEST_RUNS * cost[rivals[0].label], _QUICK_ROW_LIMIT, _ROW_LIMIT)
    kept = [option for option in options if option in rivals or cost[option.label] * _FEWEST_RUNS <= limit]
    jobs = []
    for option in kept:
        budget = _TIER_ROW_BUDGET if tiers else _PLAN_BUDGET * (1 + (option in rivals)) / (len(kept) + len(rivals))
        method = method_named(option.name, option.settings, players, option.stages)[0]
        affordable = int(np.clip(budget / cost[option.label], _FEWEST_RUNS, _MOST_RUNS))
        jobs.append((Study(method, source, seed, hindsight=True), affordable if runs is None else runs))
    if slow := [option.label for option in options if option not in kept]:
        notes.append(f"Too slow to simulate at this size: {listing(slow, most=20)}.")
    fewest, most = min(number for _, number in jobs), max(number for _, number in jobs)
    notes.append(
        f"Estimates from {f'{fewest:,} to ' if fewest < most else ''}{count(most, 'simulated event')} a "
        f"format, with ratings spread by {spread:g} Elo and no draws."
    )

    rows = []
    for option, outcomes in zip(kept, run_studies(jobs, workers, progress), strict=True):
        in_full = "rounds" in option.settings and not option.stages and option.length == simulated
        settings = option.settings | ({"rounds": rounds} if in_full else {})
        rows.append(PlanRow(option.label, option.name, settings, outcomes, option.length <= rounds, option.stages))
    quick, sure = (rows[kept.index(option)] for option in rivals)
    within = count(simulated, "round")
    best, advice = _for_tiers(quick, sure, within, players) if tiers else _for_a_winner(quick, sure, within, rows)
    notes += [] if tiers else [_those_level_with(best, rows)]
    # Not by the estimates, whose noise would shuffle formats that are about as good.
    verdicts = [*Compared]
    rows.sort(key=lambda row: (not row.fits, row is not best, 0 if tiers else verdicts.index(row.compared_to(best))))
    return Plan(rounds, rows, best, advice, notes)


def plan_bundles(entries: int, seed: int = 0, progress: Progress | None = None) -> Plan:
    """A few seconds' worth of peer grading, by rising size of bundle."""
    graders, name = Graders(whole(entries, "The number of entries", 3, MAX_PLAYERS)), peer.FORMAT.name
    sizes = sorted({min(size, entries - 1) for size in _BUNDLE_SIZES} | {default_bundle(entries, "tight")})
    runs = min(max(_ENTRIES_IN_ALL // entries, 1), 25)
    jobs = [(Study(method_named(name, {"bundle": size}, entries)[0], graders, seed), runs) for size in sizes]
    found = dict(zip(sizes, run_studies(jobs, 1, progress), strict=True))
    rows = [PlanRow(str(size), name, {"bundle": size}, outcomes, True) for size, outcomes in found.items()]
    right = {size: 1 - outcomes.wrong_pairs.mean() for size, outcomes in found.items()}
    best, most = max(sizes, key=lambda size: right[size] - _WORTH_ANOTHER_ENTRY * size), sizes[-1]
    advice = (
        f"Have everyone rank {best} entries (--bundle {best}): an estimated {right[best]:.0%} of pairs end in the "
        f"right order{f', against {right[most]:.0%} with {most}' * (best != most)}."
    )
    notes = ["Estimates from simulated graders who misjudge 15% of pairs."]
    return Plan(0, rows, rows[sizes.index(best)], advice, notes)


def _options(players: int, rounds: int, tiers: Mapping[str, object] | None) -> Iterator[_Option]:
    """Each preset that answers the question, the variants last, and then the designs in stages that fit."""
    efforts: dict[str, float] = {}
    for format_, preset in sorted(formats.presets(), key=lambda way: bool(way[1].settings)):
        answers = Settings.tiers.name in format_.settings if tiers else preset.crowns
        efforts[format_.name] = min(efforts.get(format_.name, math.inf), preset.effort(players))
        # A variant changes who plays on, which tells only on the winner, and not in the smallest events.
        is_idle = preset is not format_.presets[0] and (tiers or players <= 4 or rounds <= 2)
        if not isinstance(format_, MatchFormat) or not answers or is_idle:
            continue
        given = {name: value for name, value in (tiers or {}).items() if value is not None and name in format_.settings}
        given |= {"rounds": rounds} if Settings.rounds in format_.needs else {}
        given |= preset.settings
        contest = format_.start(formats.settings_for(format_.name, given), Field.of(players))
        if contest.last_round is None:  # Otherwise it has a length of its own, which may not fit.
            given["rounds"] = rounds
        elif "rounds" in given and (most := format_.most_rounds(players)) < rounds:
            given["rounds"] = most
        length = min(contest.last_round or rounds, format_.most_rounds(players))
        yield _Option(preset.label, format_.name, given, length, length * preset.effort(players), contest.guaranteed)
    for design in () if tiers else designs(players, rounds):
        work = design.rounds * efforts[design.format] + design.later_rounds + _CUT_WORK
        length = design.rounds + design.later_rounds
        yield _Option(design.label, design.format, {**design.settings}, length, work, stages=[{**design.then}])


def _for_a_winner(quick: PlanRow, sure: PlanRow, within: str, rows: list[PlanRow]) -> tuple[PlanRow, str]:
    if (certified := sure.outcomes.certified.mean()) >= 0.5:
        return sure, (
            f"Choose {sure.format}. Within {within} it certifies a winner in an estimated "
            f"{odds(certified)} of events, and otherwise names the leader."
        )
    reach = "out of reach" if certified < 0.05 else f"unlikely ({odds(certified)} of events)"
    fitting = [row for row in rows if row.fits]
    # Only a lead beyond its error takes the recommendation from the format that is made for set rounds.
    ahead = [row for row in fitting if row.compared_to(quick) is Compared.AHEAD]
    best = max(ahead, key=lambda row: (gap := row.gap_to(quick)).value - gap.standard_error, default=quick)
    name = quick.format if best is quick else f"“{best.label}”"
    return best, (
        f"Choose {name}: a guarantee is {reach} in {within}. It crowns the strongest player in an estimated "
        f"{odds(best.crowned.value)} of events."
    )


def _those_level_with(best: PlanRow, rows: list[PlanRow]) -> str:
    others = [row for row in rows if row.fits and row is not best]
    if not (level := [row.label for row in others if row.compared_to(best) is Compared.LEVEL]):
        return f"No other way that fits is level with {best.label}."
    which = "all that fit" if len(level) == len(others) else "; ".join(level)
    return f"Level with {best.label}, within the error: {which}."


def _for_tiers(quick: PlanRow, sure: PlanRow, within: str, players: int) -> tuple[PlanRow, str]:
    certified, shared = sure.outcomes.certified.mean(), min(len(row.outcomes.rounds) for row in (quick, sure))
    # Both played the same fields, so the difference is sharper than the two errors suggest.
    lead = Estimate.mean_of(sure.outcomes.misplaced[:shared] - quick.outcomes.misplaced[:shared])
    best, other = (quick, sure) if lead.value > 2 * lead.standard_error and certified < 0.5 else (sure, quick)
    ours, theirs = best.outcomes.misplaced.mean(), other.outcomes.misplaced.mean()
    guarantee = f"{sure.format} certifies the result in an estimated {odds(certified)} of events"
    level = " The two are about level, and its rounds can be drawn ahead." if ours >= theirs and certified < 0.5 else ""
    return best, (
        f"Choose {best.format}: in {within} it misplaces an estimated {ours:.1f} of {players:,} players "
        f"({other.format} {theirs:.1f}), and {'a guarantee is out of reach' if certified < 0.05 else guarantee}.{level}"
    )
