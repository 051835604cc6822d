"""Ranking by points or by strength, and the tie-breaks."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from tourney.domain.arrays import Floats, Ints, Mask
from tourney.domain.settings import Settings
from tourney.domain.tiebreaks import TIE_BREAKS
from tourney.domain.values import frozen
from tourney.scoring.tally import Tally
from tourney.scoring.tiebreaks import TiebreakFigures
from tourney.stats.logistic import ELO
from tourney.stats.meetings import Meetings
from tourney.stats.strength import Strengths

BY_LOT = "by lot"
_SAME_STRENGTH = 1e-4  # in log-odds; far above rounding error, far below anything results can show


class _Usual(NamedTuple):
    """One of the tie-breaks that apply unless the organizer chooses."""

    why: str
    won_by: str
    links_groups: bool = True  # It can compare players who were in different groups.


_FEWER_FORFEITS = _Usual("the matches forfeited", "on fewer forfeits")
_DIFFERENCE = _Usual("score difference, {:+,.0f} against {:+,.0f}", "on a score difference of {:+,.0f}")
_USUAL = (
    _FEWER_FORFEITS,
    _Usual(
        "the model's estimate of strength, which weighs whom each has played",
        "on the tie-break of estimated strength",
        links_groups=False,
    ),
    _Usual("the results between the tied players", "on the results between the tied players", links_groups=False),
    _Usual(
        "the points of the opponents each has beaten, a draw counting half (Sonneborn-Berger)",
        "on the Sonneborn-Berger tie-break",
    ),
    _FEWER_FORFEITS,
    _DIFFERENCE,
    _Usual("lot, as the results cannot separate them", BY_LOT),
)


def _exact_strength_order(meetings: Meetings, strengths: Strengths, in_groups: bool = False) -> Floats:
    """Once all have met equally often, equal scores are equal in the model; its fit only nearly says so."""
    a, b, games = meetings.a, meetings.b, meetings.games
    if in_groups and not meetings.has_scores:
        return np.zeros(meetings.players)  # Nothing links the groups, and within each the points say it all.
    players = np.count_nonzero(np.bincount(np.concatenate([a, b])))
    if not len(a) or meetings.has_scores or 2 * len(a) < players * (players - 1) or games.min() < games.max():
        return strengths.mean
    margin = meetings.margin
    total = np.bincount(a, margin, meetings.players) - np.bincount(b, margin, meetings.players)
    return total.astype(np.float64).round(9)


def _levels(points: Floats, meetings: Meetings, strengths: Strengths, in_groups: bool = False) -> Floats:
    """0 for the lowest by points and then by strength, and one more for each step up."""
    strength = _exact_strength_order(meetings, strengths, in_groups)
    by_model = np.lexsort((strength, points))
    step = (np.diff(points[by_model]) != 0) | (np.diff(strength[by_model]) > _SAME_STRENGTH)
    level = np.zeros(len(points))
    level[by_model[1:]] = np.cumsum(step)
    return level


def _elo(meetings: Meetings, strengths: Strengths) -> Floats:
    """Rounded as it is shown, so that the order can be checked."""
    equals = np.unique(_exact_strength_order(meetings, strengths), return_inverse=True)[1]
    elo: Floats = (1500 + (np.bincount(equals, strengths.mean) / np.bincount(equals))[equals] / ELO).round(1)
    return elo


def _lot(settings: Settings, players: int) -> Floats:
    return np.random.default_rng(settings.seed).random(players)


def _alike(*rows: Floats | Ints) -> Ints:
    """The same number for those who are equal in every row."""
    return np.unique(np.array(rows), axis=1, return_inverse=True)[1].ravel()


def _may_reward_a_forfeit(name: str, settings: Settings) -> bool:
    """Whether this tie-break reads the score that a forfeit lacks."""
    if name == "strength":
        return settings.evidence == "scores"
    if name == "gw" and settings.best_of is not None and settings.best_of <= 3:
        return False  # It counts a forfeit as 0-2, and no defeat is heavier.
    return TIE_BREAKS[name].by_scores


def _behind_those_who_came(values: Floats, tie: Ints, forfeits: Ints, step: float) -> Floats:
    """A forfeit may have dodged any defeat, so it costs what it takes to fall behind the tied who forfeited less."""
    values = values.copy()
    for each in np.unique(tie[forfeits > 0]):
        tied = np.flatnonzero(tie == each)
        for number in np.unique(forfeits[tied])[1:]:
            ahead, behind = tied[forfeits[tied] < number], tied[forfeits[tied] == number]
            if (lead := values[behind].max() - values[ahead].min()) >= 0:
                values[behind] = (values[behind] - lead - step).round(8)
    return values


def places_within(order: Ints, group: Ints, level: Floats | Ints | None = None) -> Ints:
    """By seat: the rank among those of the same group. Neighbours of the same level share the better one."""
    by_group = order[np.argsort(group[order], kind="stable")]
    places = np.zeros(len(order), np.int64)
    position = np.arange(len(order))
    if level is not None:
        position[1:] *= (np.diff(level[by_group]) != 0) | (np.diff(group[by_group]) != 0)
    places[by_group] = np.maximum.accumulate(position) - group[by_group].searchsorted(group[by_group]) + 1
    return places


@frozen
class Ranking:
    """Unless the organizer chooses the tie-breaks, the model comes first and no place is shared."""

    merit: Floats  # what ranks: the points, or a level of strength counted from 0
    tie_breaks: Floats  # a row for each tie-break; more is better
    order: Ints

    @classmethod
    def of(
        cls, points: Floats, tally: Tally, meetings: Meetings, strengths: Strengths, settings: Settings
    ) -> "Ranking":
        """`meetings` include the forfeits, and `strengths` must come from them alone."""
        size, by_strength = len(points), settings.rank_by == "strength"
        level = _levels(np.zeros(size) if by_strength else points, meetings, strengths, (settings.groups or 1) > 1)

        a, b = meetings.a, meetings.b
        margin = meetings.margin * (level[a] == level[b])
        direct = np.bincount(a, margin, size) - np.bincount(b, margin, size)
        a_took, b_took = meetings.taken, meetings.games - meetings.taken
        beaten = np.bincount(a, a_took * points[b], size) + np.bincount(b, b_took * points[a], size)
        # A forfeit has no score and may have dodged any defeat, so fewer forfeits come before whatever reads scores.
        came = -tally.forfeits
        before_the_model = came if settings.evidence == "scores" else np.zeros(size)
        rows = [before_the_model, level, direct.round(6), beaten.round(6), came, tally.score_difference]
        merit, tie_breaks = level if by_strength else points, np.array([*rows, _lot(settings, size)])
        return cls(merit, tie_breaks, np.lexsort(-np.vstack([tie_breaks[::-1], merit])))

    @property
    def shown(self) -> Mapping[str, Floats]:
        return {}

    @property
    def level(self) -> Ints:
        """The same for those whom nothing parts."""
        return np.arange(len(self.merit))

    @property
    def across_groups(self) -> Floats:
        """The tie-breaks, with 0 in the rows that cannot compare players of different groups."""
        return np.where([[each.links_groups] for each in _USUAL], self.tie_breaks, 0.0)

    @property
    def first_by_scores(self) -> int | None:
        """The first row of the tie-breaks that is read off the scores, if any is."""
        return _USUAL.index(_DIFFERENCE)

    def lead_by(self, order: Ints) -> str | None:
        """The tie-break that puts the first of these seats ahead of the second, if one does."""
        if len(order) < 2 or self.merit[order[0]] != self.merit[order[1]]:
            return None
        first, second = self.tie_breaks[:, order[:2]].T
        rule = int((first != second).argmax())
        return self._won_by(rule, first[rule])

    def explain_ties(self, order: Ints, names: Sequence[str], level: str, group: Ints) -> dict[int, str]:
        """A sentence for each of these seats that is level with the next or the one before."""
        ahead, behind = order[:-1], order[1:]
        tied = (self.merit[ahead] == self.merit[behind]) & (group[ahead] == group[behind])
        ahead, behind = ahead[tied], behind[tied]
        deciding = (self.tie_breaks[:, ahead] != self.tie_breaks[:, behind]).argmax(axis=0)
        ties = list(zip(ahead.tolist(), behind.tolist(), deciding.tolist(), strict=True))

        def sentence(seat: int, rival: int, side: str, rule: int) -> str:
            why = self._why(rule, seat, rival)
            return f"{level} with {names[rival]}, and {f'{side} by {why}' if why else 'no tie-break parts them'}."

        reasons = {upper: sentence(upper, lower, "ahead", rule) for upper, lower, rule in ties}
        return reasons | {lower: sentence(lower, upper, "behind", rule) for upper, lower, rule in ties}

    def _won_by(self, rule: int, value: float) -> str | None:
        return _USUAL[rule].won_by.format(value)

    def _why(self, rule: int, seat: int, rival: int) -> str | None:
        return _USUAL[rule].why.format(*self.tie_breaks[rule, [seat, rival]])


@frozen
class ChosenRanking(Ranking):
    """By the organizer's tie-breaks. A last row lists those who share a place by lot."""

    names: tuple[str, ...]
    held_back: Mask  # like the tie-breaks: where a value was lowered on account of a forfeit
    between_groups: Floats  # the tie-breaks as they compare players of different groups

    @classmethod
    def by(
        cls,
        settings: Settings,
        points: Floats,
        group: Ints,
        tally: Tally,
        cards: TiebreakFigures,
        model: Callable[[], tuple[Meetings, Strengths]],
    ) -> "ChosenRanking":
        """`model` fits the strengths from the results alone, so it is called only if needed."""
        merit = _levels(np.zeros(len(points)), *model()) if settings.rank_by == "strength" else points
        rows: list[Floats] = []
        lot, names = _lot(settings, len(points)), settings.tiebreaks or ()
        values: dict[str, Callable[[], Floats | Ints]] = {
            "direct": lambda: cards.direct(_alike(group, merit, *rows)),
            "wins": cards.wins,
            "buchholz": cards.buchholz,
            "buchholz-cut1": cards.buchholz_cut1,
            "sonneborn-berger": cards.sonneborn_berger,
            "omw": cards.omw,
            "gw": cards.gw,
            "ogw": cards.ogw,
            "difference": lambda: tally.score_difference,
            "scored": lambda: tally.scored,
            "strength": lambda: _elo(*model()),
            "lot": lambda: lot.argsort().argsort() + 1,
        }
        held_back, between_groups = np.zeros((len(names) + 1, len(points)), bool), []
        for number, name in enumerate(names):
            row = across = earned = values[name]().astype(np.float64).round(8) + 0.0
            if tally.forfeits.any() and _may_reward_a_forfeit(name, settings):
                step = TIE_BREAKS[name].step
                row = _behind_those_who_came(earned, _alike(group, merit, *rows), tally.forfeits, step)
                across = _behind_those_who_came(earned, np.zeros_like(group), tally.forfeits, step)
                held_back[number] = row != earned
            rows.append(row)
            between_groups.append(np.zeros(len(points)) if name == "direct" else across)
        tie_breaks = np.array([*rows, lot])
        order = np.lexsort(-np.vstack([tie_breaks[::-1], merit]))
        return cls(merit, tie_breaks, order, names, held_back, np.array([*between_groups, lot]))

    @property
    def shown(self) -> Mapping[str, Floats]:
        return dict(zip(self.names, self.tie_breaks, strict=False))

    @property
    def level(self) -> Ints:
        return _alike(self.merit, *self.tie_breaks[:-1])

    @property
    def across_groups(self) -> Floats:
        return self.between_groups

    @property
    def first_by_scores(self) -> int | None:
        return next((row for row, name in enumerate(self.names) if TIE_BREAKS[name].by_scores), None)

    def _won_by(self, rule: int, value: float) -> str | None:
        if rule == len(self.names):
            return None
        return BY_LOT if self.names[rule] == "lot" else f"on {TIE_BREAKS[self.names[rule]].called}"

    def _why(self, rule: int, seat: int, rival: int) -> str | None:
        if rule == len(self.names):
            return None
        deciding = TIE_BREAKS[self.names[rule]]
        if self.held_back[rule, seat] != self.held_back[rule, rival]:
            return f"{deciding.called}, in which a forfeit counts as the heaviest of defeats"
        if deciding.name in ("direct", "lot"):
            return deciding.called
        own, theirs = map(deciding.shown, self.tie_breaks[rule, [seat, rival]])
        return f"{deciding.called}, {own} against {theirs}"
