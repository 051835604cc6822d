"""What the formats without a guarantee share: points or strength rank, and the model says how sure that is."""

from abc import abstractmethod
from collections.abc import Callable
from typing import ClassVar

import numpy as np

from tourney.domain.arrays import Floats, Ints, Mask
from tourney.domain.rounds import Field, Round
from tourney.domain.settings import Settings
from tourney.domain.standing import EndedBy
from tourney.domain.wording import count
from tourney.evidence.parts.narrowing import possible_tiers
from tourney.formats.contest import Assessment, Contest, Ending, Results
from tourney.formats.pairing import apart
from tourney.formats.pairing.history import History
from tourney.scoring.ranking import ChosenRanking, Ranking, places_within
from tourney.scoring.tally import UNEVEN_NOTE, Tally
from tourney.scoring.tiebreaks import TiebreakFigures
from tourney.scoring.tier_sizes import tier_sizes
from tourney.stats.meetings import Meetings
from tourney.stats.strength import Strengths, fit_strengths

_BY_STRENGTH = "Places go by estimated strength, from the results alone, and not by points."


class PointsContest(Contest):
    may_cut_anyone: ClassVar[bool] = False  # whatever their points
    sends_home: ClassVar[bool] = False
    home_ranks_last: ClassVar[bool] = False  # Going home is a matter of place, and not only of who can be first.
    all_play_all: ClassVar[bool] = False

    def __init__(self, settings: Settings, field: Field) -> None:
        super().__init__(settings, field)
        self.history = History(len(field), with_scores=settings.evidence == "scores")
        self._fitted: tuple[int, Strengths] | None = None

    @abstractmethod
    def points_to_come(self) -> Floats:
        """The most that each player can still earn in the rounds not yet taken."""

    @abstractmethod
    def played_out(self) -> bool:
        """Whether the last round has been taken."""

    def sent_home_in(self) -> Ints:
        """The round after which each player stopped playing, or 0."""
        return np.zeros_like(self.out_in)

    def likely_to_play_on(self, number: int, points: Floats, playing: Mask, rng: np.random.Generator) -> Mask:
        """For a forecast, with a row for each trial: about who would stay after that round."""
        return playing

    def pairing_reach(self, number: int) -> float:
        """For a forecast: about how many wins apart opponents can be in that round. It grows as new ones run out."""
        return 0.4 + 4 * min((number - 1 - self.field.after) / max(int(self.playing.sum()), 1), 0.5)

    def why_home(self, seat: int) -> str:
        return f"Went home after round {self.out_in[seat]}."

    def caveats(self, results: Results) -> list[str]:
        return []

    @property
    def at_home(self) -> Mask:
        home: Mask = (self.sent_home_in() > 0) & (self.out_in > 0)
        return home

    @property
    def ranked_last(self) -> Mask:
        return self.at_home & self.home_ranks_last

    @property
    def playing(self) -> Mask:
        return ~self.at_home & ~self.field.withdrawn

    @property
    def protected(self) -> Mask:
        reinstated: Mask = self.field.reinstated_after >= max(self.round, 1)
        return reinstated

    @property
    def match_points(self) -> float:
        """The most that one match can bring."""
        return max(self.settings.win_points, self.settings.forfeit_points)

    def strengths(self) -> Strengths:
        """For deciding, so with the forfeits. It is fitted again once the history has more matches."""
        if self._fitted is None or self._fitted[0] != self.history.matches:
            self._fitted = self.history.matches, fit_strengths(self._meetings())
        return self._fitted[1]

    def _meetings(self) -> Meetings:
        return self.tally.with_walkovers(self.history.meetings())

    @property
    def only_points(self) -> bool:
        """Whether points rank, however unevenly imported games were spread."""
        return False

    def uneven(self, tally: Tally) -> bool:
        """Whether points are no fair measure."""
        return tally.uneven and not self.only_points

    @property
    def may_be_uneven(self) -> bool:
        return self.tally.may_be_uneven and not self.only_points

    def merit(self, tally: Tally) -> Floats:
        return tally.merit(self.settings) if self.uneven(tally) else tally.points(self.settings)

    @property
    def by_strength(self) -> bool:
        return self.settings.rank_by == "strength"

    def ranking(self) -> Ranking:
        return self._ranking(self.tally, lambda: (self._meetings(), self.strengths()))

    def ranking_of(self, results: Results) -> Ranking:
        """With the rounds that are still open."""
        return self._ranking(results.tally, lambda: results.for_places)

    def _ranking(self, tally: Tally, model: Callable[[], tuple[Meetings, Strengths]]) -> Ranking:
        points, settings = self.merit(tally), self.settings
        if settings.tiebreaks is None:
            return Ranking.of(points, tally, *model(), settings)
        cards = TiebreakFigures(tally.cards.turns(settings), self.field.bonus, settings, self.all_play_all)
        return ChosenRanking.by(settings, points, self.group, tally, cards, model)

    def merit_so_far(self) -> Floats:
        """What ranks the players after the rounds taken."""
        return self.ranking().merit if self.by_strength else self.merit(self.tally)

    def merit_a_match(self, ranking: Ranking) -> Floats:
        """What compares players of different groups. Without groups, all have had the same chances."""
        return ranking.merit

    def merit_at_most(self) -> Floats:
        if self.by_strength:  # Any result still to come moves everyone's estimate.
            final = self.played_out() and not self.history.postponed.any()
            return self.merit_so_far() if final else np.full(len(self.field), np.inf)
        if self.uneven(self.tally) and not self.played_out():
            return np.full(len(self.field), np.inf)  # A share can fall, so no lead is out of reach.
        to_come = self.points_to_come() + self.history.postponed * self.match_points
        return self.merit(self.tally) + to_come

    def take(self, round_: Round) -> None:
        super().take(round_)
        self.history.add(round_)

    def decide(self) -> None:
        """Decided afresh each round, so that more rounds or other points bring a player back."""
        home_in = self.sent_home_in()
        leads, wanted = (
            np.sort(self.merit_so_far()[(home_in == 0) & ~self.field.left_as_contender]),
            self.field.cut or 1,
        )
        lead = leads[-wanted] if len(leads) >= wanted else -np.inf
        beyond_reach = (self.merit_at_most() < lead - 1e-9) & ~self.field.left_as_contender
        out = (beyond_reach | (home_in > 0)) & ~self.protected
        since = np.where(home_in > 0, home_in, self.round)
        # Whoever is sent home is out from then on, unless the lead was out of their reach before.
        earlier = (self.out_in > 0) & beyond_reach & (self.out_in < since)
        self.out_in[:] = np.where(earlier, self.out_in, since) * out

    def ending(self) -> Ending | None:
        if not self.rounds_taken or not self.played_out() or not (playing := self.playing).any():
            return None
        points = np.where(playing, self.merit_so_far(), -np.inf)
        leaders = np.flatnonzero(points == points.max())
        winner = leaders[0] if len(leaders) == 1 and not self.group.any() else self.order(self.ranking())[0]
        return Ending(EndedBy.LIMIT, int(winner))

    def lead_by(self, ranking: Ranking, order: Ints) -> str | None:
        return ranking.lead_by(order)

    def assess(self, results: Results) -> Assessment:
        points, uneven = self.merit(results.tally), self.uneven(results.tally) and not self.by_strength
        ranking = self.ranking_of(results)
        level = "Level on points" if (ranking.merit == results.tally.points(self.settings)).all() else "Level"
        level = "Level in strength" if self.by_strength else level
        order, home, over = self.order(ranking), self.at_home, self.played_out()
        score, low, high = results.scores(~self.field.withdrawn)
        reasons = dict.fromkeys(
            np.flatnonzero(self.field.left_as_contender).tolist(), "Withdrew. Their results stand, but they cannot win."
        )
        by_group = order[np.argsort(self.group[order], kind="stable")]
        staying, last = ~self.field.withdrawn, self.ranked_last
        for among in (staying & ~last, staying & last) if points.any() else ():
            reasons |= ranking.explain_ties(by_group[among[by_group]], results.names, level, self.group)
        for seat in np.flatnonzero(self.out_in).tolist():
            why = self.why_home(seat) if home[seat] else self._why_beyond_reach(seat, over)
            reasons[seat] = f"{why} {reasons.get(seat, '')}".strip()
        notes = [note for note, applies in ((UNEVEN_NOTE, uneven), (_BY_STRENGTH, self.by_strength)) if applies]
        return Assessment(
            order=order,
            score=score,
            low=low,
            high=high,
            reasons=reasons,
            notes=(*notes, *self.caveats(results)),
            lead_by=self.lead_by(ranking, order[self.playing[order]]) if points.any() or over else None,
            places=self._places(order, ranking),
            tiebreaks=ranking.shown,
            tier_ranges=self._tier_ranges(
                ranking.merit, uneven or (self.by_strength and np.isinf(self.merit_at_most()).any().item())
            ),
        )

    def ranked(self, results: Callable[[], Results]) -> Ints:
        return self.order(self.ranking())

    def _places(self, order: Ints, ranking: Ranking) -> Ints:
        """Whoever cannot win does not share first place, and whoever is ranked last shares none with the others."""
        level = 2 * ranking.level + self.ranked_last
        places = places_within(order, self.group, level)
        if (barred := (places == 1) & ~self.playing).any():
            return places_within(order, self.group, np.where(barred, -1, level))
        return places

    def _tier_ranges(self, points: Floats, can_fall: bool) -> Ints | None:
        staying = ~self.field.withdrawn
        if (sizes := tier_sizes(self.settings, int(staying.sum()))) is None:
            return None
        # Points are no floor for whoever may end up at home, below everyone who is still playing.
        low = np.where(self.at_home | self.may_cut_anyone | can_fall, -1, points)
        high = np.where(self.at_home, points, np.maximum(self.merit_at_most().round(6), points))
        ranges = np.zeros((len(points), 2), np.int64)
        ranges[staying] = np.column_stack(possible_tiers(low[staying], high[staying], np.array(sizes)))
        return ranges

    def order(self, ranking: Ranking) -> Ints:
        """By points, but first someone who can win, and last those whom a shrinking field has left behind."""
        last = self.ranked_last
        lowest = ranking.merit[~last & ~self.field.withdrawn].min(initial=np.inf)
        group = 1 + np.where(self.field.withdrawn & ~last, ranking.merit < lowest, last)
        able = ranking.order[self.playing[ranking.order]]
        level = ranking.level[able]
        group[able[level == level[:1]]] = 0
        return ranking.order[np.argsort(group[ranking.order], kind="stable")]

    def _why_beyond_reach(self, seat: int, over: bool) -> str:
        if over and self.out_in[seat] == self.round:
            return "In the running until the last round."
        plays_on = "" if over or self.field.withdrawn[seat] else " They play on for their place."
        aim = f"The top {self.field.cut:,}" if self.field.cut else "First place"
        return f"{aim} has been out of reach on points since round {self.out_in[seat]}.{plays_on}"


class SetRounds(PointsContest):
    """So many rounds, each paired from the standings."""

    grants_byes = True
    fide_type = "CUSTOM_SWISS"

    @property
    @abstractmethod
    def most_meetings(self) -> int | None:
        """Of any one pair."""

    @property
    def rounds_left(self) -> int:
        return max((self.settings.rounds or 0) - self.rounds_taken, 0)

    def points_to_come(self) -> Floats:
        return np.full(len(self.field), self.rounds_left * max(self.match_points, self.settings.bye_points))

    def played_out(self) -> bool:
        return not self.rounds_left

    def check_field(self) -> None:
        super().check_field()
        self.check_apart()

    def check_apart(self) -> None:
        rounds = range(self.round + 1, self.round + self.rounds_left + 1)
        apart.check(self.field, np.flatnonzero(self.playing), self.history, self.most_meetings, rounds)

    def kept_from_a_round(self, present: Mask) -> str | None:
        """Why the keep-apart rules leave those present no full round, if they do."""
        seats = np.flatnonzero(present & self.playing)
        return apart.cause(self.field, seats, self.history, self.most_meetings, self.round + 1)

    def outlook(self) -> str | None:
        players = int(np.count_nonzero(self.playing))
        if 2 ** min(self.rounds_left, 20) < players and not (self.by_strength or self.rounds_taken or self.field.cut):
            return (
                f"In {count(self.rounds_left, 'round')}, several of {players:,} players can win every match, "
                f"and a tie-break will pick the winner. It takes {(players - 1).bit_length()} to avoid that."
            )
        return None
