"""Knockout: a seeded bracket, in which a player is out after one loss or two."""

from collections.abc import Sequence

import numpy as np

from tourney.domain.arrays import Ints, Mask
from tourney.domain.errors import SettingError
from tourney.domain.kinds import SWITCH, whole_number
from tourney.domain.rounds import NOBODY, Code, Draw, Field, Round
from tourney.domain.settings import Changes, Setting, Settings
from tourney.domain.standing import EndedBy, Standings
from tourney.domain.wording import count, odds
from tourney.formats.contest import Assessment, Contest, Ending, Results
from tourney.formats.format import BracketFormat, Preset
from tourney.formats.knockout.bracket import Bracket, bracket_of, ends_then_halves, latest_rematches
from tourney.formats.knockout.groups import apart_for_longest
from tourney.formats.pairing.seeding import seed_order

LOSSES: Setting[int] = Setting(
    "losses",
    whole_number(1, 2),
    "Out after losses",
    "1 is single elimination, and 2 is double.",
    default=1,
    metavar="1|2",
    changes=Changes.UNTIL_START,
)
THIRD_PLACE: Setting[bool | None] = Setting(
    "third_place", SWITCH, "Third-place match", "The losers of the semi-finals meet.", changes=Changes.UNTIL_START
)


class Knockout(Contest):
    """Unlike the others, it may take rounds that are still open: a match waits only for those that feed it.

    If both stay away from a match, both go out there, with the place that losing would have led to. The places that
    its winner and its loser would have taken in the bracket are vacant, and whoever stands opposite has a bye.
    """

    rule = "knockout/2"
    crossing = staticmethod(latest_rematches)
    scores_points = False
    decisive = True

    def __init__(self, settings: Settings, field: Field) -> None:
        super().__init__(settings, field)
        order = seed_order(field, settings.seed)
        self.by_seed = order[(field.seeds > 0 if field.seeds.any() else ~field.withdrawn)[order]]
        self.who = np.append(self.by_seed, np.full(2 * len(self.bracket.slots), NOBODY))  # by source
        self.vacant = np.zeros(len(self.who), bool)  # by source: nobody will ever come from it
        self.no_shows = np.zeros(len(field), bool)  # went out from a slot that nobody won
        self.lives = np.isin(np.arange(len(field)), self.by_seed) * settings[LOSSES]
        self.places = np.where(self.lives, 1, len(self.by_seed) + 1)
        self.lost_in = np.zeros(len(field), np.int64)

    @property
    def bracket(self) -> Bracket:
        return bracket_of(len(self.by_seed), self.settings[LOSSES], bool(self.settings[THIRD_PLACE]), self.crossing)

    def line_up(self, present: Mask) -> Ints:
        return self.by_seed if self.field.seeds.any() else self.by_seed[present[self.by_seed]]

    def advancing(self, order: Ints, came_from: Ints) -> Ints:
        return apart_for_longest(order, came_from)

    def due(self) -> Ints:
        """The slots whose players are known, and that have no result yet."""
        bracket = self.bracket
        a, b = self.who[bracket.a], self.who[bracket.b]
        # After a grand final that leaves one of them out, there is no reset.
        needed = (self.lives[a] > 0) == (self.lives[b] > 0)
        return np.flatnonzero((a != NOBODY) & (b != NOBODY) & needed & ~self._settled())

    def byes_due(self) -> Ints:
        """The slots in which a player stands opposite a vacancy, and whose bye has not been taken yet."""
        bracket = self.bracket
        has_player = (self.who[bracket.a] != NOBODY) | (self.who[bracket.b] != NOBODY)
        has_vacancy = self.vacant[bracket.a] | self.vacant[bracket.b]
        return np.flatnonzero(has_player & has_vacancy & ~bracket.is_reset & ~self._settled())

    def decided(self) -> Ints:
        return np.flatnonzero(self._settled())

    def _settled(self) -> Mask:
        """By slot: whether it is known who comes out of it, if anyone does."""
        winners = slice(len(self.by_seed), None, 2)
        settled: Mask = (self.who[winners] != NOBODY) | self.vacant[winners]
        return settled

    def pairs(self, slots: Ints) -> tuple[Ints, Ints]:
        return self.who[self.bracket.a[slots]], self.who[self.bracket.b[slots]]

    @property
    def contenders(self) -> Mask:
        contenders: Mask = (self.lives > 0) & ~self.field.withdrawn
        return contenders

    @property
    def playing(self) -> Mask:
        """The loser of a semi-final stays for third place, even while the other semi-final goes on."""
        to_come = np.flatnonzero(~self._settled() & ~self.bracket.is_reset)
        waiting = np.isin(np.arange(len(self.field)), self.pairs(to_come)) & ~self.field.withdrawn
        return self.contenders | waiting | np.isin(np.arange(len(self.field)), self.pairs(self.due()))

    @property
    def last_round(self) -> int:
        return self.field.after + int(self.bracket.round.max(initial=0))

    def draw(self, present: Mask, rng: np.random.Generator) -> Draw:
        due = self.due()
        a, b = self.pairs(due[self.bracket.round[due] == self.rounds_taken + 1])
        return Draw(a, b, a[:0] if self.rounds_taken else self.by_seed[~np.isin(self.by_seed, [a, b])])

    def take(self, round_: Round) -> None:
        """A match that is not the bracket's, as after a correction, counts for nothing here."""
        super().take(round_)
        self._take_matches(round_)
        if self.vacant.any():
            self._take_byes(round_)
            self._pass_vacancies_on()

    def _take_matches(self, round_: Round) -> None:
        due = self._of_this_round(self.due())
        (a, b), opponent, score = self.pairs(due), np.full(len(self.field), NOBODY), np.zeros((2, len(self.field)))
        opponent[round_.a], score[:, round_.a] = round_.b, round_.scores
        if len(stayed_away := round_.a[round_.outcome == Code.BOTH_ABSENT.value]):
            self._nobody_wins(due[(opponent[a] == b) & np.isin(a, stayed_away)])
        settled, a_won = (opponent[a] == b) & (score[:, a].max(axis=0) > 0.5), score[0, a] > 0.5
        due, winners, losers = due[settled], np.where(a_won, a, b)[settled], np.where(a_won, b, a)[settled]
        self.who[self.bracket.winner_of(due)], self.who[self.bracket.winner_of(due) + 1] = winners, losers
        self.lost_in[losers[self.lives[losers] == 1]] = self.round
        self.lives[losers] = np.maximum(self.lives[losers] - 1, 0)
        self.places[losers] = np.where(self.lives[losers], 1, self.bracket.place[due])

    def _take_byes(self, round_: Round) -> None:
        """A bye that is worth nothing came to someone who had withdrawn, and who goes out instead."""
        due = self._of_this_round(self.byes_due())
        alone, missed = np.maximum(*self.pairs(due)), round_.bye_awards == 0
        self._nobody_wins(due[np.isin(alone, round_.byes[missed])])
        through = np.isin(alone, round_.byes[~missed])
        winners = self.bracket.winner_of(due[through])
        self.who[winners], self.vacant[winners + 1] = alone[through], True

    def _pass_vacancies_on(self) -> None:
        bracket = self.bracket
        while len(empty := np.flatnonzero(self.vacant[bracket.a] & self.vacant[bracket.b] & ~self._settled())):
            self._nobody_wins(empty)

    def _nobody_wins(self, slots: Ints) -> None:
        winners = self.bracket.winner_of(slots)
        self.vacant[winners] = self.vacant[winners + 1] = True
        for side in self.pairs(slots):
            seats, places = side[side != NOBODY], self.bracket.lowest_place[slots[side != NOBODY]]
            self.lost_in[seats[self.lives[seats] > 0]] = self.round
            self.lives[seats], self.places[seats], self.no_shows[seats] = 0, places, True

    def _of_this_round(self, slots: Ints) -> Ints:
        own: Ints = slots[self.bracket.round[slots] == self.rounds_taken]
        return own

    def decide(self) -> None:
        self.out_in[:] = self.lost_in

    def ending(self) -> Ending | None:
        if not self.rounds_taken or len(self.due()) or len(self.byes_due()):
            return None
        return Ending(EndedBy.VERDICT, int(self.lives.argmax()) if self.lives.any() else NOBODY)

    def assess(self, results: Results) -> Assessment:
        seed = np.full(len(self.field), len(self.field))
        seed[self.by_seed] = np.arange(len(self.by_seed))
        reasons = dict.fromkeys(np.flatnonzero(seed == len(seed)).tolist(), "Was not here when the bracket was drawn.")
        reasons |= self._last_losses(results.names)
        # Of those who share a place, whoever turned up goes on first.
        order = np.lexsort((seed, self.no_shows, -self.lives, -results.tally.wins * (self.lives > 0), self.places))
        return Assessment(order, *results.scores(~self.field.withdrawn), reasons=reasons, places=self.places)

    def _last_losses(self, names: Sequence[str]) -> dict[int, str]:
        """By seat, in a sentence."""
        slots, decided, losses = self.bracket.slots, self.decided(), {}
        rows = np.column_stack([decided, *self.pairs(decided), self.who[self.bracket.winner_of(decided)]])
        for slot, a, b, winner in rows.tolist():
            for own, other in ((a, b), (b, a)):
                if own in (NOBODY, winner):
                    continue
                if winner != NOBODY:
                    losses[own] = f"{slots[slot].label}: lost to {names[winner]}."
                elif other != NOBODY:
                    losses[own] = f"{slots[slot].label}: forfeited, and so did {names[other]}."
                else:
                    losses[own] = f"{slots[slot].label}: had withdrawn."
        return losses

    def sum_up(self, standings: Standings) -> str | None:
        if not self.rounds_taken:
            return None
        if (ending := self.ending()) is not None:
            if ending.winner == NOBODY:
                return "Nobody wins the bracket: all who could still have won it forfeited."
            winner = standings[0]
            chance = f"The chance that they are {self.title} is an estimated {odds(winner.chance or 0)}."
            return f"{winner.name} wins the bracket. {chance}"
        left = count(len(standings.contenders), "player is", "players are")
        if standings.finished:
            return f"The bracket was stopped, and {left} still in."
        if self._only_third_place_is_left():
            final = "Nobody has won the final"
            if self.lives.any():
                final = f"{standings[0].name} has won the final"
            return f"{final}, and third place is still to be played."
        likeliest = max(standings, key=lambda player: player.chance or 0)
        chance = odds(likeliest.chance or 0)
        return f"{left} still in. The likeliest to be {self.title} is {likeliest.name}, an estimated {chance}."

    def _only_third_place_is_left(self) -> bool:
        return bool(self.settings[THIRD_PLACE] and self._settled()[-1])


class FirstKnockout(Knockout):
    """A bracket goes on as it was laid out, and this is how the first rule did that."""

    rule = "knockout/1"
    crossing = staticmethod(ends_then_halves)


BY_RULE = {contest.rule: contest for contest in (FirstKnockout, Knockout)}


def _check(settings: Settings) -> None:
    if settings[THIRD_PLACE] and settings[LOSSES] == 2:
        raise SettingError("In double elimination the losers' final decides third place. Leave out third-place.")


def _effort(players: int) -> float:
    return 0.35


FORMAT = BracketFormat(
    name="knockout",
    question="Who wins the cup?",
    presets=[
        Preset("Knockout", "A seeded bracket. One loss, and a player is out.", effort=_effort),
        Preset(
            "Double elimination",
            "A player is out after two losses.",
            {"losses": 2},
            "The same, with two lives",
            effort=_effort,
        ),
    ],
    own_settings=(LOSSES, THIRD_PLACE, Settings.evidence),
    check=_check,
    start=Knockout,
)
