"""Knockout: a seeded bracket, in which a player is out after one loss or two."""

import numpy as np

from tourney.domain.errors import SettingError
from tourney.domain.kinds import SWITCH, whole_number
from tourney.domain.settings import Changes, Setting, Settings
from tourney.domain.standing import EndedBy, Standings
from tourney.domain.wording import count, odds
from tourney.formats.contest import Assessment, Contest, Ending, Results
from tourney.formats.format import BracketFormat, Preset
from tourney.formats.knockout.bracket import Bracket, apart_for_longest, bracket_of
from tourney.formats.rounds import NOBODY, Draw, Field, Round
from tourney.formats.seeding import seed_order
from tourney.stats.arrays import Ints, Mask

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
    """Unlike the others, it may take rounds that are still open: a match waits only for those that feed it."""

    rule = "knockout/1"
    scores_points = False
    decisive = True

    def __init__(self, settings: Settings, field: Field) -> None:
        super().__init__(settings, field)
        order = seed_order(field, settings.seed)
        self.by_seed = order[(field.seeds > 0 if field.seeds.any() else ~field.withdrawn)[order]]
        self.who = np.append(self.by_seed, np.full(2 * len(self.bracket.slots), NOBODY))  # by source
        self.lives = np.isin(np.arange(len(field)), self.by_seed) * settings[LOSSES]
        self.places = np.where(self.lives, 1, len(self.by_seed) + 1)
        self.lost_in = np.zeros(len(field), np.int64)

    @property
    def bracket(self) -> Bracket:
        return bracket_of(len(self.by_seed), self.settings[LOSSES], bool(self.settings[THIRD_PLACE]))

    def line_up(self, present: Mask) -> Ints:
        return self.by_seed if self.field.seeds.any() else self.by_seed[present[self.by_seed]]

    def advancing(self, order: Ints, came_from: Ints) -> Ints:
        return apart_for_longest(order, came_from)

    def due(self) -> Ints:
        """The slots whose players are known, and that have no result yet."""
        bracket = self.bracket
        a, b, slots = self.who[bracket.a], self.who[bracket.b], np.arange(len(bracket.a))
        # After a grand final that leaves one of them out, there is no reset.
        needed = (self.lives[a] > 0) == (self.lives[b] > 0)
        waiting = self.who[bracket.winner_of(slots)] == NOBODY
        return np.flatnonzero((a != NOBODY) & (b != NOBODY) & needed & waiting)

    def decided(self) -> Ints:
        return np.flatnonzero(self.who[self.bracket.winner_of(np.arange(len(self.bracket.a)))] != NOBODY)

    def pairs(self, slots: Ints) -> tuple[Ints, Ints]:
        return self.who[self.bracket.a[slots]], self.who[self.bracket.b[slots]]

    @property
    def contenders(self) -> Mask:
        contenders: Mask = (self.lives > 0) & ~self.field.withdrawn
        return contenders

    @property
    def playing(self) -> Mask:
        return self.contenders | np.isin(np.arange(len(self.field)), self.pairs(self.due()))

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
        due = self.due()
        due = due[self.bracket.round[due] == self.rounds_taken]
        (a, b), opponent, score = self.pairs(due), np.full(len(self.field), NOBODY), np.zeros((2, len(self.field)))
        opponent[round_.a], score[:, round_.a] = round_.b, round_.scores
        settled, a_won = (opponent[a] == b) & (score[:, a].max(axis=0) > 0.5), score[0, a] > 0.5
        due, winners, losers = due[settled], np.where(a_won, a, b)[settled], np.where(a_won, b, a)[settled]
        self.who[self.bracket.winner_of(due)], self.who[self.bracket.winner_of(due) + 1] = winners, losers
        self.lost_in[losers[self.lives[losers] == 1]] = self.round
        self.lives[losers] = np.maximum(self.lives[losers] - 1, 0)
        self.places[losers] = np.where(self.lives[losers], 1, self.bracket.place[due])

    def decide(self) -> None:
        self.out_in[:] = self.lost_in

    def ending(self) -> Ending | None:
        if not self.rounds_taken or len(self.due()):
            return None
        return Ending(EndedBy.VERDICT, int(self.lives.argmax()))

    def assess(self, results: Results) -> Assessment:
        seed = np.full(len(self.field), len(self.field))
        seed[self.by_seed] = np.arange(len(self.by_seed))
        slots, decided = self.bracket.slots, self.decided()
        losers = self.who[self.bracket.winner_of(decided) + 1].tolist()
        reasons = dict.fromkeys(np.flatnonzero(seed == len(seed)).tolist(), "Was not here when the bracket was drawn.")
        for slot, loser, winner in zip(
            decided.tolist(), losers, self.who[self.bracket.winner_of(decided)], strict=True
        ):
            reasons[loser] = f"{slots[slot].label}: lost to {results.names[winner]}."
        order = np.lexsort((seed, -self.lives, -results.tally.wins * (self.lives > 0), self.places))
        return Assessment(order, *results.scores(~self.field.withdrawn), reasons=reasons, places=self.places)

    def sum_up(self, standings: Standings) -> str | None:
        if not self.rounds_taken:
            return None
        if self.ending() is not None:
            winner = standings[0]
            chance = f"The chance that they are {self.title} is an estimated {odds(winner.chance or 0)}."
            return f"{winner.name} wins the bracket. {chance}"
        left = count(len(standings.contenders), "player is", "players are")
        if standings.finished:
            return f"The bracket was stopped, and {left} still in."
        likeliest = max(standings, key=lambda player: player.chance or 0)
        chance = odds(likeliest.chance or 0)
        return f"{left} still in. The likeliest to be {self.title} is {likeliest.name}, an estimated {chance}."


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
