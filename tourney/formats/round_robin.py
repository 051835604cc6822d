"""Round robin: everyone plays everyone, once or more, in one field or in groups."""

from dataclasses import replace

import numpy as np

from tourney.domain.arrays import Floats, Ints, Mask
from tourney.domain.errors import SettingError
from tourney.domain.kinds import whole_number
from tourney.domain.offers import Offer
from tourney.domain.rounds import Draw, Field
from tourney.domain.settings import Changes, Setting, Settings
from tourney.domain.tiebreaks import TIE_BREAKS
from tourney.domain.wording import count, listing
from tourney.formats.contest import Results
from tourney.formats.format import MatchFormat, Preset
from tourney.formats.on_points import PointsContest
from tourney.formats.pairing.matching import nearest_pairs
from tourney.formats.pairing.seeding import check_dealt, dealt, seed_order
from tourney.scoring.ranking import Ranking, places_within
from tourney.scoring.tally import Tally

CYCLES: Setting[int] = Setting(
    "cycles",
    whole_number(1, 1000),
    "Times each pair meets",
    "2 is home and away.",
    default=1,
    metavar="N",
    changes=Changes.UNTIL_START,
)


def rounds_for(players: int) -> int:
    """The rounds that an undisturbed round robin takes."""
    return players - 1 + players % 2 if players > 1 else 0


def circle(players: int, number: int) -> tuple[Ints, Ints]:
    """A round of the circle method, counted from 0. Over all rounds, sides differ by at most one."""
    ring = rounds_for(players)
    steps = np.arange(1, ring // 2 + 1)
    # Turning half the ring each round makes the sides alternate.
    centre = number * (ring + 1) // 2 % ring
    ahead, behind = (centre + steps) % ring, (centre - steps) % ring
    # With 6, 10, 14… players, turning every other table would give someone a side three times running.
    straight = (steps % 2 == 1) | (players % 4 == 2)
    a, b = np.where(straight, ahead, behind), np.where(straight, behind, ahead)
    if players % 2:
        return a, b
    first, second = (ring, centre) if number % 2 else (centre, ring)
    return np.append(first, a), np.append(second, b)


class RoundRobin(PointsContest):
    rule = "round-robin/3"
    draws_ahead = True
    all_play_all = True
    fide_type = "CUSTOM_ROUNDROBIN"

    @property
    def cycles(self) -> int:
        return self.settings[CYCLES]

    @property
    def scheduled_rounds(self) -> int:
        return self.cycles * rounds_for(len(self.field))

    @property
    def only_points(self) -> bool:
        """Unless an imported log is no round robin, since some pair met more often than one allows."""
        too_often, _ = self.history.paired_among(np.ones(len(self.field), np.bool_), self.cycles + 1)
        return not too_often.size

    def scheduled(self) -> tuple[Ints, Ints, Ints]:
        """The next round's pairs, if nobody has missed one, and how often each has met by then."""
        return _cycling(len(self.field), self.rounds_taken)

    def owed(self) -> Ints:
        """The matches that each player has yet to be paired for."""
        active, group = ~self.field.withdrawn, self.group
        met = sum(
            np.bincount(np.concatenate(self.history.paired_among(active, times)), minlength=len(active))
            for times in range(1, min(self.cycles, self.rounds_taken) + 1)
        )
        owed: Ints = (self.cycles * (np.bincount(group, active)[group].astype(np.int64) - 1) - met) * active
        return owed

    @property
    def last_round(self) -> int | None:
        """With nobody missing from here on. Absences and late entries can move it."""
        owed, cap = self.owed(), super().last_round
        if not owed.any():
            return self.round if self.rounds_taken else cap
        tables = int(np.count_nonzero(owed)) // 2
        last = self.round + max(int(owed.max()), -(-int(owed.sum()) // (2 * tables)))
        if self._on_schedule(owed) and (self.field.withdrawn.any() or self.group.any()):
            last = max(last, self.field.after + self.scheduled_rounds)
        return last if cap is None else min(last, cap)

    def played_out(self) -> bool:
        capped = self.settings.rounds is not None and self.rounds_taken >= self.settings.rounds
        return capped or bool(np.count_nonzero(~self.field.withdrawn) > 1 and not self.owed().any())

    def points_to_come(self) -> Floats:
        owed, cap = self.owed(), self.settings.rounds
        rounds_left = np.inf if cap is None else max(cap - self.rounds_taken, 0)
        matches = np.minimum(owed, rounds_left) * self.match_points
        made_good = self._missed() * max(self.settings.forfeit_points - self.settings.bye_points, 0)
        bye = (self.byes_due(owed) * self.settings.bye_points + made_good) * bool(owed.any())
        most = max(self.match_points, self.settings.bye_points) * min(rounds_left, self.cycles * len(owed))
        to_come: Floats = np.minimum(matches + bye, most)
        return to_come

    def merit(self, tally: Tally) -> Floats:
        merit: Floats = (super().merit(tally) + self._evening_out(tally)).round(6)
        return merit

    def draw(self, present: Mask, rng: np.random.Generator) -> Draw:
        present, owed = present & ~self.field.withdrawn, self.owed()
        a = b = np.zeros(0, np.int64)
        if self._on_schedule(owed):
            a, b, _ = self.scheduled()
            here = present[a] & present[b]
            # A return match must swap the sides.
            a, b = (a[here], b[here]) if self.cycles > 1 else self.history.without_third_running(a[here], b[here])
        if not len(a):
            a, b = self.history.with_sides(*self._catch_up(present, owed, rng), rng)
        free = present & (self.byes_due(owed) > 0) & bool(len(a))
        free[a] = free[b] = False
        return Draw(a, b, np.flatnonzero(free))

    def explain(self, draw: Draw) -> list[str | None]:
        match = (
            f"Everyone plays everyone {_times(self.cycles)}, and the schedule has these two now."
            if self._on_schedule(self.owed())
            else f"These two have {'a match to play' if self.cycles > 1 else 'not met yet'}; "
            "those with the most matches to catch up were paired first."
        )
        bye = "No opponent is free for this player in this round. A bye keeps everyone's chances to score equal."
        return [*[match] * len(draw.a), *[bye] * len(draw.byes)]

    def obstacle(self, present: Mask) -> str:
        if np.count_nonzero(present & ~self.field.withdrawn) < 2:
            return super().obstacle(present)
        return (
            "Everyone who is here has played everyone else who is here. "
            "Check in or withdraw the missing players, or finish the event."
        )

    def outlook(self) -> str | None:
        players, cap = int(np.count_nonzero(~self.field.withdrawn)), self.settings.rounds
        if cap is None or self.rounds_taken or cap >= self.scheduled_rounds:
            return None
        return (
            f"A round robin of {players:,} takes {self.scheduled_rounds:,} rounds, so in {count(cap, 'round')} "
            "some will never meet. For the best chance of the right winner in few rounds, choose race."
        )

    def caveats(self, results: Results) -> list[str]:
        moved = np.flatnonzero(self._evening_out(results.tally)).tolist()
        if not moved:
            return []
        merit = self.merit(results.tally)
        figures = listing([f"{merit[seat]:g} for {results.names[seat]}" for seat in moved], 12)
        missed = ""
        if self.field.withdrawn.any():
            missed = ", and counts a match missed through a withdrawal as won by forfeit"
        return [
            f"Not everyone had the same chances to score, so the ranking leaves out the points for byes{missed}. "
            f"In points, it counts {figures}."
        ]

    def fixtures(self) -> tuple[Ints, Ints]:
        """The matches that are owed, in no order."""
        seats = np.flatnonzero(self.owed())
        seats = seats[np.argsort(self.group[seats], kind="stable")]
        later = self.group[seats].searchsorted(self.group[seats], side="right") - np.arange(len(seats)) - 1
        one = np.arange(len(seats)).repeat(later)
        other = one + 1 + np.arange(len(one)) - (later.cumsum() - later)[one]
        times = np.maximum(self.cycles - self.history.times_paired(seats[one], seats[other]), 0)
        return seats[one].repeat(times), seats[other].repeat(times)

    def merit_when_complete(self) -> Floats:
        """Before the matches to come. Evening out cancels the byes, so those to come move everyone alike."""
        merit: Floats = (self.tally.points(self.settings) + self._made_good(self.tally)).round(6)
        return merit

    def _evening_out(self, tally: Tally) -> Floats:
        """At the end, what makes up for chances to score that the byes left unequal. Nearly always nothing."""
        if self.field.withdrawn.all() or not self.rounds_taken or self.uneven(tally) or self.owed().any():
            return np.zeros(len(self.field))
        return self._made_good(tally)

    def _made_good(self, tally: Tally) -> Floats:
        active = ~self.field.withdrawn
        credit = self._missed() * self.settings.forfeit_points - tally.byes * self.settings.bye_points
        least = np.full(self.group.max() + 1, credit.max())
        np.minimum.at(least, self.group[active], credit[active])
        evening_out: Floats = ((credit - least[self.group]) * active).round(6)
        return evening_out

    def _missed(self) -> Ints:
        """The matches that each of those who stay has lost through withdrawals."""
        left = self.field.withdrawn
        if not left.any():
            return np.zeros(len(left), np.int64)
        met = self.history.times_paired(np.arange(len(left))[:, None], np.flatnonzero(left))
        missed: Ints = (np.maximum(self.cycles - met, 0) * (self.group[:, None] == self.group[left])).sum(
            axis=1
        ) * ~left
        return missed

    def byes_due(self, owed: Ints) -> Ints:
        """Waiting for a latecomer earns nothing: a bye only ever evens out the chances to score."""
        active = ~self.field.withdrawn
        turns = (self.cycles * (len(owed) - 1) - self._missed() + self.history.byes) * active
        most = max(turns.max(initial=0), self.scheduled_rounds if self._on_schedule(owed) else 0)
        due: Ints = (most - turns) * active
        return due

    def _on_schedule(self, owed: Ints) -> bool:
        rounds_left = self.scheduled_rounds - self.rounds_taken
        if rounds_left <= 0 or owed.max() > rounds_left:
            return False
        a, b, met = self.scheduled()
        return bool((self.history.times_paired(a, b) <= met).all())

    def _catch_up(self, present: Mask, owed: Ints, rng: np.random.Generator) -> tuple[Ints, Ints]:
        seats = rng.permutation(np.flatnonzero(present & (owed > 0)))
        seats = seats[np.argsort(-owed[seats], kind="stable")]
        barred, group = self.history.barred(seats, self.cycles), self.group[seats].tolist()
        return nearest_pairs(seats, lambda one, other: other not in barred[one] and group[one] == group[other])


class InGroups(RoundRobin):
    """Groups may differ in size, so a free round earns nothing, and they are compared by points a match."""

    rule = "round-robin/groups/2"

    def __init__(self, settings: Settings, field: Field) -> None:
        super().__init__(settings, field)
        self.by_seed = seed_order(field, settings.seed)
        self._group = dealt(field, self.by_seed, settings.groups or 1)

    @property
    def group(self) -> Ints:
        return self._group

    def line_up(self, present: Mask) -> Ints:
        return self.by_seed[self.group[self.by_seed] > 0]

    def check_field(self) -> None:
        sizes = np.bincount(self.group[~self.field.withdrawn], minlength=(self.settings.groups or 1) + 1)[1:]
        if sizes.min() < 2:
            raise SettingError(
                f"With {count(int(sizes.sum()), 'player')} in {len(sizes):,} groups, one group would have "
                f"{'nobody' if sizes.min() == 0 else 'only one'}. Choose fewer groups, or add players."
            )
        self.check_apart()

    def check_apart(self) -> None:
        check_dealt(self.field, self.group, self.settings.groups or 1)

    @property
    def scheduled_rounds(self) -> int:
        return self.cycles * rounds_for(int(np.bincount(self.group, minlength=2)[1:].max()))

    def scheduled(self) -> tuple[Ints, Ints, Ints]:
        seats = self.by_seed[np.argsort(self.group[self.by_seed], kind="stable")]
        tables = [np.zeros((3, 0), np.int64)]
        for members in np.split(seats, np.bincount(self.group).cumsum())[1:]:
            if self.rounds_taken < self.cycles * rounds_for(len(members)):
                a, b, met = _cycling(len(members), self.rounds_taken)
                tables.append(np.array([members[a], members[b], met]))
        a, b, met = np.hstack(tables)
        return a, b, met

    def byes_due(self, owed: Ints) -> Ints:
        return np.zeros_like(owed)

    def decide(self) -> None:
        """Nobody is out: a group is played for more than its first place."""

    def order(self, ranking: Ranking) -> Ints:
        """The groups' winners first, then their seconds, and so on."""
        order = super().order(ranking)
        order = order[np.argsort(self.field.withdrawn[order], kind="stable")]
        a_match = self.merit_a_match(ranking)
        keys = (*-ranking.across_groups[::-1], -a_match, places_within(order, self.group), self.field.withdrawn)
        return order[np.lexsort([key[order] for key in keys])]

    def lead_by(self, ranking: Ranking, order: Ints) -> str | None:
        if len(order) < 2 or self.group[order[0]] == self.group[order[1]]:
            return super().lead_by(ranking, order)
        first, second, a_match = order[0], order[1], self.merit_a_match(ranking)
        if a_match[first] > a_match[second] and ranking.merit[first] <= ranking.merit[second]:
            return "on points a match"
        return replace(ranking, merit=a_match, tie_breaks=ranking.across_groups).lead_by(order)

    def merit_a_match(self, ranking: Ranking) -> Floats:
        a_match: Floats = (ranking.merit / np.maximum(np.bincount(self.group)[self.group] - 1, 1)).round(6)
        return a_match


def _cycling(players: int, number: int) -> tuple[Ints, Ints, Ints]:
    cycle, turn = divmod(number, rounds_for(players))
    a, b = circle(players, turn)
    return (b, a, np.full(len(a), cycle)) if cycle % 2 else (a, b, np.full(len(a), cycle))


def _times(cycles: int) -> str:
    return {1: "once", 2: "twice"}.get(cycles, f"{cycles:,} times")


def refuse_buchholz(settings: Settings) -> None:
    """Everyone has the same opponents, so it would only say which of them someone happened to miss."""
    barred = [name for name in settings.tiebreaks or () if TIE_BREAKS[name].for_unequal_opponents]
    if barred and settings.format == FORMAT.name:
        raise SettingError(
            "FIDE's rules forbid Buchholz in a round robin, where everyone has the same opponents. "
            f"Leave out {listing(barred)}, or use sonneborn-berger."
        )


FORMAT = MatchFormat(
    name="round-robin",
    question="Everyone plays everyone",
    presets=[Preset("Round robin", effort=lambda players: 1 + players / 50)],
    own_settings=(CYCLES, Settings.groups, Settings.tiebreaks, Settings.evidence),
    offers=frozenset({Offer.FIXTURES}),
    start=lambda settings, field: (InGroups if (settings.groups or 1) > 1 else RoundRobin)(settings, field),
)
