"""The race in which everyone plays every round."""

import numpy as np

from tourney.domain.arrays import Ints, Mask
from tourney.domain.kinds import whole_number
from tourney.domain.limits import MAX_ROUNDS
from tourney.domain.rounds import Draw
from tourney.domain.settings import Setting, Settings
from tourney.domain.wording import count, odds
from tourney.formats.contest import Results
from tourney.formats.on_points import SetRounds
from tourney.formats.pairing import apart
from tourney.formats.pairing.matching import FREE, complete_matching
from tourney.formats.race.pairing import FRONT_RUNNERS, SMALL_FIELD, leaving_room, pair_neighbours, rematch_round
from tourney.stats.logistic import logistic

MAX_MEETINGS: Setting[int | None] = Setting(
    "max_meetings",
    whole_number(1, MAX_ROUNDS),
    "Most meetings of a pair",
    "No pair meets more often. Rematches are how a race finds the best.",
    blank="no limit",
    metavar="N",
)
_BYES_TRIED = 8
_TRIALS = 8000
_CANDIDATES = 32


class Race(SetRounds):
    rule = "race/3"

    @property
    def most_meetings(self) -> int | None:
        return self.settings[MAX_MEETINGS]

    def played_out(self) -> bool:
        return not self.rounds_left or self._all_have_met(self.playing)

    def draw(self, present: Mask, rng: np.random.Generator) -> Draw:
        seats = self._in_pairing_order(rng.permutation(np.flatnonzero(present & self.playing)))
        if len(seats) < 2 or self.kept_from_a_round(present):
            return Draw(seats[:0], seats[:0], seats[:0])
        one, other = self._with_later_rounds_in_mind(seats, *self._best_pairs(seats))
        free = np.zeros(len(self.field), bool)
        free[seats] = bool(len(one))
        free[one] = free[other] = False
        fewest = self.history.byes == self.history.byes[seats].min()
        byes = np.flatnonzero(free & (fewest | (bool(len(self._rules)) and np.count_nonzero(free) == 1)))
        return Draw(*self.history.with_sides(one, other, rng), byes)

    def explain(self, draw: Draw) -> list[str | None]:
        seats = np.column_stack([draw.a, draw.b]).ravel()
        front = np.zeros(len(self.field), bool)
        front[self._in_pairing_order(seats)[:FRONT_RUNNERS]] = True
        met = self.history.times_paired(draw.a, draw.b).tolist()
        leading = (front[draw.a] & front[draw.b]).tolist()
        sentences: list[str | None] = [self._why_paired(*case) for case in zip(met, leading, strict=True)]
        if len(draw.byes) > 1:
            bye = "Everyone who is still free has met this player as often as max-meetings allows."
        elif self.rounds_taken == 0 and not self._seeded:
            bye = "The number of players is odd, and the lot fell on this one."
        else:
            bye = "The number of players is odd: the bye goes to the lowest of those who have had the fewest."
        return sentences + [bye] * len(draw.byes)

    def obstacle(self, present: Mask) -> str:
        if np.count_nonzero(present & self.playing) < 2:
            return super().obstacle(present)
        if why := self.kept_from_a_round(present):
            return (
                f"The keep-apart rules cannot all hold. {why}. You can {apart.LIFT_A_RULE}, check in a player, or "
                "finish the event."
            )
        return (
            "Everyone who is here has met everyone else as often as max-meetings allows. "
            "Check in the missing players, or finish the event."
        )

    def outlook(self) -> str | None:
        players, limit = int(np.count_nonzero(self.playing)), self.settings[MAX_MEETINGS]
        if self.rounds_taken or players < 2:
            return None
        if limit is not None and (possible := limit * (players - 1 + players % 2)) < self.rounds_left:
            return (
                f"With max-meetings at {limit:,}, {players:,} players run out of opponents after about "
                f"{count(possible, 'round')}, and the race ends there."
            )
        return super().outlook()

    def caveats(self, results: Results) -> list[str]:
        if self.rounds_left and self.rounds_taken and self._all_have_met(self.playing):
            return ["The race ends early: those still playing have met as often as max-meetings allows."]
        return []

    def one_more_round(self, results: Results) -> str | None:
        rng = np.random.default_rng(self.settings.seed)
        draw = self.draw(self.playing, rng)
        if not len(draw.a):
            return "Another round is not possible: no two players are left who may meet."
        if results.tally.uneven and not self.by_strength:
            return None  # The estimate plays for points.
        order = self.assess(results).order
        return worth_of_a_round(self.settings, results, draw, order[self.playing[order]], ~self.field.withdrawn)

    @property
    def _rules(self) -> Ints:
        return apart.in_force(self.field, self.round + 1)

    def _apart(self, a: Ints, b: Ints) -> Mask:
        return self.field.kept_apart(a, b, self.round + 1)

    @property
    def _seeded(self) -> bool:
        return not np.isnan(self.field.ratings).all()

    def _all_have_met(self, among: Mask) -> bool:
        if (limit := self.settings[MAX_MEETINGS]) is None or (players := np.count_nonzero(among)) < 2:
            return False
        return bool(len(self.history.paired_among(among, limit)[0]) * 2 == players**2 - players)

    @property
    def _showdown(self) -> bool:
        return self.rounds_taken + 1 >= rematch_round(self.settings.rounds or 0)

    def _in_pairing_order(self, seats: Ints) -> Ints:
        """By points or strength, then the opponents', then rating.

        The order must follow what decides the winner: paired by the model's estimate, a player could
        collect the most points on easy tables.
        """
        points = self.merit_so_far()
        rating = np.where(np.isnan(self.field.ratings), -np.inf, self.field.ratings)
        opposition = self.history.opponents_total(points).round(6)
        return seats[np.lexsort((-rating[seats], -opposition[seats], -points[seats]))]

    def _best_pairs(self, seats: Ints) -> tuple[Ints, Ints]:
        """The pairs in table order. In an odd field, try byes from the back until the rest can all play."""
        byes = self.history.byes[seats]
        sitting_out = np.flatnonzero(byes == byes.min())[::-1][: len(seats) % 2 * _BYES_TRIED]
        best = seats[:0], seats[:0]
        for rest in [*(np.delete(seats, place) for place in sitting_out), seats]:
            if self.rounds_taken == 0 and self._seeded:
                partner = self._halves(rest)
            else:
                kept = self._apart if len(self._rules) else None
                partner = pair_neighbours(rest, self.history, self._showdown, self.most_meetings, kept)
            first = partner > np.arange(len(rest))
            if np.count_nonzero(first) > len(best[0]):
                best = rest[first], rest[partner[first]]
            if FREE not in partner:
                break
        return best

    def _halves(self, seats: Ints) -> Ints:
        """Top half against bottom half, so that the favourites do not start by beating each other."""
        half, partner = len(seats) // 2, np.full(len(seats), FREE)
        top = np.flatnonzero(~self._apart(seats[:half], seats[half : 2 * half]))
        partner[top], partner[top + half] = top + half, top
        mended = partner.tolist()
        complete_matching(mended, apart.may_meet(seats, self.history, None, self._rules))
        return np.array(mended, np.int64)

    def _with_later_rounds_in_mind(self, seats: Ints, one: Ints, other: Ints) -> tuple[Ints, Ints]:
        limit, size = self.settings[MAX_MEETINGS], len(seats)
        if limit is None or size > SMALL_FIELD or len(one) < size // 2:
            return one, other
        left = np.maximum(limit - self.history.times_paired(seats[:, None], seats), 0) * (seats[:, None] != seats)
        left *= ~self._apart(seats[:, None], seats)
        unwelcome = self.history.sides_clash(seats[:, None], seats)
        place = {seat: place for place, seat in enumerate(seats.tolist())}
        wanted = [(place.pop(a), place.pop(b)) for a, b in zip(one.tolist(), other.tolist(), strict=True)]
        if size % 2:  # The bye is one more opponent, for those who have had the fewest.
            byes = self.history.byes[seats]
            left, unwelcome = np.pad(left, (0, 1)), np.pad(unwelcome, (0, 1))
            left[size, :size] = left[:size, size] = np.maximum(max(limit, byes.min() + 1) - byes, 0)
            wanted.append((place.popitem()[1], size))
        pairs = np.array(leaving_room(wanted, left, unwelcome, self.rounds_left - 1))
        pairs = pairs[pairs[:, 1] < size]
        if size % 2 and byes.sum() - byes[pairs].sum() > byes.min():
            return one, other
        return seats[pairs[:, 0]], seats[pairs[:, 1]]

    def _why_paired(self, met: int, leading: bool) -> str:
        if self.rounds_taken == 0:
            if self._seeded:
                return "There are no results yet, so the top half by rating plays the bottom half."
            return "There are no results yet, so the first round is drawn by lot."
        if leading and met and self._showdown:
            return "Two front-runners meet again, because their match says the most about who is strongest."
        if leading and not met:
            return "Two front-runners meet, because their match says the most about who is strongest."
        if met:
            return "A rematch, because no new opponent was free nearby in the standings."
        return "They have not met, and stand as close in the standings as new opponents and fair sides allowed."


def worth_of_a_round(settings: Settings, results: Results, draw: Draw, order: Ints, field: Mask) -> str:
    """By playing it on plausible strengths. `order` is who would play, leader first; the strongest is in `field`."""
    rng = np.random.default_rng(0)
    candidates = order[:_CANDIDATES]
    matters = np.isin(draw.a, candidates) | np.isin(draw.b, candidates)
    seats = np.union1d(candidates, np.concatenate([draw.a[matters], draw.b[matters]]))
    a, b, candidates = (seats.searchsorted(group) for group in (draw.a[matters], draw.b[matters], candidates))
    model = results.strengths.only(seats)
    truth = results.estimated.only(seats).sample(_TRIALS, rng)

    expected = logistic(truth[:, a] - truth[:, b])
    draw_rate = (results.meetings.games - results.meetings.swing).sum() / max(results.meetings.games.sum(), 1)
    drawn = 2 * draw_rate * np.minimum(expected, 1 - expected)
    luck = rng.random(expected.shape)
    halves = (luck < expected - drawn / 2).astype(int) + (luck < expected + drawn / 2)
    worth = np.array([settings.loss_points, settings.draw_points, settings.win_points])
    points = results.tally.points(settings)[seats] + settings.bye_points * np.isin(seats, draw.byes)
    points = np.tile(points, (_TRIALS, 1))
    points[:, a] += worth[halves]
    points[:, b] += worth[2 - halves]

    # One linear update stands in for refitting the model that breaks ties.
    surprise = halves / 2 - logistic(model.mean[a] - model.mean[b])
    estimate = np.tile(model.mean, (_TRIALS, 1))
    step = model.deviation**2 / (1 + (model.deviation**2).mean() / 2)
    estimate[:, a] += step[a] * surprise
    estimate[:, b] -= step[b] * surprise
    points = points[:, candidates].round(6) * (settings.rank_by != "strength")
    level = points == points.max(axis=1, keepdims=True)
    winner = candidates[np.where(level, estimate[:, candidates], -np.inf).argmax(axis=1)]

    leader, chances = candidates[0], results.estimated.chances(field)[seats]
    name, now = results.names[order[0]], float(chances[leader])
    changed = float(np.mean(winner != leader))
    if not changed:
        return f"One more round could hardly change the winner: {name} is too far ahead."
    strongest = truth.argmax(axis=1)
    then = now + float(np.mean(winner == strongest) - np.mean(leader == strongest)) * float(chances.sum())
    effect = (
        f"raise the estimated chance that the winner is the strongest from {odds(now)} to {odds(then)}"
        if then > now and odds(then) != odds(now)
        else f"not raise the estimated chance that the winner is the strongest, now {odds(now)}"
    )
    return f"One more round would {effect}. The chance that someone overtakes {name} is an estimated {odds(changed)}."
