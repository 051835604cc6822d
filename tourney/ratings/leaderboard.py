"""Standings from a log's totals, with no event. The guarantee is that of a log in free order."""

from collections.abc import Mapping, Sequence
from dataclasses import field
from difflib import get_close_matches
from functools import cached_property
from statistics import NormalDist
from typing import Any, NamedTuple, cast

import numpy as np

from tourney.domain.arrays import Ints, Mask
from tourney.domain.errors import TourneyError
from tourney.domain.kinds import number, typed_number
from tourney.domain.limits import MAX_RATING
from tourney.domain.match import Suggestion
from tourney.domain.names import name_key, printable
from tourney.domain.placing import placed
from tourney.domain.player import Status
from tourney.domain.rounds import NO_CLUSTER, Counted, Field
from tourney.domain.standing import Competition, Standing, Standings
from tourney.domain.values import frozen
from tourney.domain.wording import count, listing, quoted
from tourney.evidence.objections.circles import find_cycle
from tourney.evidence.parts.orderings import shared_places
from tourney.formats import settings_for
from tourney.formats.contest import suggested
from tourney.formats.elimination.free_order import FreeElimination
from tourney.scoring.standings import StandingsBuilder, notes_on_the_fit
from tourney.stats.clusters import as_one
from tourney.stats.estimates import Estimates, estimate
from tourney.stats.groups import groups
from tourney.stats.meetings import Meetings, fraction_sums
from tourney.stats.strength import Strengths, fit_strengths

Anchor = str | tuple[str, float] | Mapping[str, float]
_SETTINGS = settings_for("elimination", {"name": "Leaderboard", "seed": 0, "schedule": "free"})
_ELO = number(lambda elo: abs(elo) <= MAX_RATING, f"a number from −{MAX_RATING:,} to {MAX_RATING:,}")
_GROUPS_NAMED = 4
_BEYOND_LUCK = 2.58  # standard errors, at the 1% level
_LEAST_EDGE_TOLD = 0.005  # in score a game. A large log can show a smaller one, which is not worth a warning.
ASSUMPTIONS = (
    "The guarantee assumes that no game was left out because of its result, and that games are independent unless "
    "they share a prompt. If one judge gave many votes, it is about that judge."
)


@frozen
class LogTotals:
    """What was read of one or more logs."""

    title: str
    names: list[str]
    games: Counted
    sided: Mask | bool = True  # by entry. In a log of winners and losers, the order of the names is no side.
    left_out: int = 0  # rows, besides those that were not chosen
    remarks: Sequence[str] = ()

    @cached_property
    def meetings(self) -> Meetings:
        a, b, outcome, times, fractions, _ = self.games.played
        return Meetings.counted(len(self.names), a, b, 1 - outcome, times, fractions)

    @cached_property
    def strengths(self) -> Strengths:
        """A pair's games in one cluster count as one, with their mean score."""
        games = self.games.played
        if (games.cluster == NO_CLUSTER).all():
            return fit_strengths(self.meetings)
        a, b, score = np.minimum(games.a, games.b), np.maximum(games.a, games.b), games.scores
        lower_score = np.where(games.a < games.b, score[0], score[1])[None]
        entries, times, (mean,) = as_one(games.cluster, a, b, games.times.astype(np.float64), lower_score)
        lead, fractions = np.sign(mean.round(9) - 0.5).astype(np.int64), fraction_sums(mean.round(9)) * times[:, None]
        merged = Meetings.counted(len(self.names), a[entries], b[entries], lead, times.astype(np.int64), fractions)
        return fit_strengths(merged)

    @cached_property
    def contest(self) -> FreeElimination:
        """With the games noted, and no bet placed."""
        contest = FreeElimination(_SETTINGS, Field.of(len(self.names)))
        contest.note_counted(self.games, self.strengths, self.sided)
        return contest

    @cached_property
    def weighed(self) -> FreeElimination:
        """The same contest, once it has taken the games as evidence."""
        self.contest.bet_on_counted(self.games, self.sided)
        self.contest.decide()
        return self.contest

    def seat_of(self, name: str) -> int:
        keys = [*map(name_key, self.names)]
        if name_key(name) in keys:
            return keys.index(name_key(name))
        close = [self.names[keys.index(key)] for key in get_close_matches(name_key(name)[:200], keys, 3)]
        guess = f" Did you mean {listing(close, conjunction='or')}?" if close else ""
        raise TourneyError(f"Nobody called “{printable(name)[:60]}” has a game in this log.{guess}")


class Record(NamedTuple):
    """Of a, who is ranked higher, against b."""

    a: str
    b: str
    wins: int
    draws: int
    losses: int


@frozen(kw_only=True)
class Leaderboard(Standings):
    """The players in order of Elo."""

    anchor: str | None  # whose Elo was given. The intervals are then those of the differences from it.
    rows_left_out: int
    remarks: list[str]  # on the reading: what was left out or assumed
    totals: LogTotals = field(repr=False, compare=False)

    def head_to_head(self, top: int | None = None) -> list[Record]:
        """Each pair that has met, in order of rank. With `top`, only among the first so many."""
        met, place = self.totals.meetings, np.argsort([player.id for player in self])
        upper, lower = np.minimum(place[met.a], place[met.b]), np.maximum(place[met.a], place[met.b])
        wins, losses = np.where(place[met.a] == upper, (met.wins, met.losses), (met.losses, met.wins))
        rows = np.column_stack([upper, lower, wins, met.draws, losses])[np.lexsort((lower, upper))]
        rows = rows if top is None else rows[rows[:, 1] < top]
        return [Record(self[a].name, self[b].name, *record) for a, b, *record in rows.tolist()]

    def suggest(self, count: int = 1, player: str | None = None, *, batch: bool = False) -> list[Suggestion]:
        """As an event's. There are none once the log leaves only one who could be the best."""
        totals, everyone = self.totals, np.ones(len(self), bool)
        seat = None if player is None else totals.seat_of(str(player))
        found = suggested(totals.weighed, everyone, np.random.default_rng(self.games), count, seat, batch)
        settled = totals.weighed.ending() is not None
        return [] if settled else [Suggestion(totals.names[m.a], totals.names[m.b], m.reason) for m in found]


def rank(totals: LogTotals, anchor: Anchor | None = None, as_evidence: bool = False) -> Leaderboard:
    names, strengths = totals.names, totals.strengths
    everyone, order = np.ones(len(names), bool), np.argsort(-strengths.mean.round(9), kind="stable")
    anchored = None if anchor is None else _anchored(totals, anchor)
    contest = totals.weighed if as_evidence else None
    ending = contest.ending() if contest else None
    winner = names[ending.winner] if ending and ending.certified else None
    proved, possible = None, None
    if contest and contest.fits_one_order():
        proved, possible = contest.proved_ranks(), contest.contenders
    estimates = estimate(strengths, everyone, order=order, possible=possible, proved_ranks=proved, anchor=anchored)
    players = _players(totals, order, estimates, contest, proved)
    notes = [*_never_met(totals, order), *_favoured_side(totals, as_evidence), *_circle(totals, proved is not None)]
    notes += [*totals.contest.repetition_warning(), *notes_on_the_fit(estimates)]
    if as_evidence:
        notes.append(ASSUMPTIONS)
    board = Leaderboard(
        name=totals.title,
        format="leaderboard",
        kind=Competition.LEADERBOARD,
        round=0,
        confidence=_SETTINGS.confidence if contest else None,
        epsilon=None,
        finished=False,
        ended_by=None,
        winner=winner,
        certified=winner is not None,
        summary=_summary(players, winner, contest, names),
        notes=notes,
        guaranteed_bounds=as_evidence,
        players=players,
        games=int(totals.meetings.games.sum()),
        anchor=None if anchored is None else names[anchored[0]],
        rows_left_out=totals.left_out,
        remarks=[*totals.remarks],
        totals=totals,
    )
    return cast(Leaderboard, placed(board))


def _anchored(totals: LogTotals, anchor: Anchor) -> tuple[int, float]:
    given: Any = next(iter(anchor.items())) if isinstance(anchor, Mapping) and len(anchor) == 1 else anchor
    if isinstance(given, str) and "=" in given:
        name, _, elo = given.rpartition("=")
        given = name, typed_number(elo)
    if not isinstance(given, tuple | list) or len(given) != 2:
        raise TourneyError(f"Give the anchor as NAME=ELO, such as Ada=1500, not {quoted(anchor)}.")
    return totals.seat_of(str(given[0])), _ELO.check(given[1], "The anchor's Elo")


def _players(
    totals: LogTotals, order: Ints, estimates: Estimates, contest: FreeElimination | None, proved_ranks: Ints | None
) -> list[Standing]:
    """With a `contest`, the log is evidence."""
    met, strengths, players = totals.meetings, totals.strengths, len(totals.names)
    everyone = np.ones(players, bool)
    table = StandingsBuilder(range(1, players + 1), totals.names, [Status.ACTIVE] * players)
    if contest is None:
        score, low, high = strengths.scores(everyone)
        table.add_fates(everyone, ~everyone, np.zeros(players, np.int64))
    else:
        score, low, high = contest.test.bounds()
        table.add_fates(contest.contenders, ~everyone, contest.out_in, by_evidence=True)
        table.add_evidence(contest.case_against(), contest.behind(), proved_ranks)
    table.add(score=score, low=low, high=high, place=shared_places(order, strengths.mean.round(9)))
    table.add_estimates(estimates)

    def total(for_a: Ints, for_b: Ints) -> Ints:
        return (np.bincount(met.a, for_a, players) + np.bincount(met.b, for_b, players)).astype(np.int64)

    table.add(wins=total(met.wins, met.losses), draws=total(met.draws, met.draws), losses=total(met.losses, met.wins))
    return table.players(order.tolist())


def _summary(players: Sequence[Standing], winner: str | None, contest: FreeElimination | None, names: list[str]) -> str:
    first = [player.name for player in players if player.place == 1]
    lead = f"{listing(first, 4)} are level at the top" if len(first) > 1 else f"{first[0]} leads"
    if contest is None:
        return f"{lead}. These are estimates, with no guarantee."
    if winner:
        summary = contest.certified(f"No rival is stronger than {winner}")
        if winner not in first:
            return f"{summary} {first[0]} has the higher Elo, but loses too often to someone."
        return summary
    if objection := contest.objection():
        return f"{lead}. {objection.in_words(names)}"
    return f"{lead}. The best is not certified: {sum(player.contender for player in players):,} are not ruled out."


def _never_met(totals: LogTotals, order: Ints) -> list[str]:
    group = groups(totals.meetings)[order]
    _, firsts, sizes = np.unique(group, return_index=True, return_counts=True)
    if len(firsts) == 1:
        return []
    named = [
        f"that of {totals.names[order[first]]} ({count(size, 'player')})"
        for first, size in sorted(zip(firsts.tolist(), sizes.tolist(), strict=True))
    ]
    return [
        f"There are {len(named):,} groups that never met, even through others: {listing(named, _GROUPS_NAMED)}. "
        "The log says nothing of how they compare, so each is taken to be about average. Add games between them."
    ]


def _favoured_side(totals: LogTotals, as_evidence: bool) -> list[str]:
    sides = totals.contest.test.logged_sides
    (edge, error), (lean, games) = sides.measured(), sides.leans()
    uneven = np.abs(lean) / np.sqrt(np.maximum(games, 1))
    most = int(uneven.argmax())
    lopsided = uneven[most] > NormalDist().inv_cdf(1 - 0.01 / 2 / len(games))
    if abs(edge) < max(_BEYOND_LUCK * error, _LEAST_EDGE_TOLD):
        return totals.contest.sides_warning(totals.names) if as_evidence else []
    side = "first" if edge > 0 else "second"
    if sides.tell_the_winner:
        unless = f"Unless the log always lists the winner {side}, the judging is broken."
        return [f"The {side} side hardly ever loses. {unless}"]
    effect = "The sides were shared evenly, so it narrows the gaps and hardly affects the order."
    if lopsided:
        share = (1 - np.sign(edge) * lean[most] / games[most]) / 2
        effect = (
            f"{totals.names[most]} had that side in {share:.0%} of their games. The guarantee allows for this, but the "
            "ratings do not, so draw the sides by lot."
        )
    score = min(0.5 + abs(edge), 1)
    return [f"The {side} side is favoured, beyond chance: between equals it scores about {score:.0%}. {effect}"]


def _circle(totals: LogTotals, ranks_are_proved: bool) -> list[str]:
    cycle = [totals.names[seat] for seat in find_cycle(totals.contest.head_to_head.margins(), len(totals.names))]
    if not cycle:
        return []
    warning = (
        f"Results run in a circle, beyond chance: {' beats '.join([*cycle, cycle[0]])}. No one order fits these, "
        "so their Elo depends on whom each has met."
    )
    return [f"{warning} The proved ranks assume that there is no circle." if ranks_are_proved else warning]
