"""Elimination: the survivors are paired by lot, and whoever is proved not to be the strongest goes home."""

import math

import numpy as np

from tourney.domain.kinds import SWITCH
from tourney.domain.settings import Changes, Setting, Settings
from tourney.evidence.paired import Closeness
from tourney.formats.contest import Contest, Results
from tourney.evidence.parts.round_scores import Evidence
from tourney.formats.format import MatchFormat, Preset
from tourney.formats.free_order import FreeElimination
from tourney.formats.guaranteed import GUARANTEE_SETTINGS, GuaranteedContest
from tourney.evidence.objections.doubts import Objection, no_single_best
from tourney.formats.proving import KEEP_PLAYING, uncounted_rounds
from tourney.evidence.published import PublishedContest
from tourney.domain.rounds import Draw, Field, Round
from tourney.evidence.tight import Book, TightContest
from tourney.domain.arrays import Floats, Ints, Mask
from tourney.evidence.parts.orderings import MOST_ORDERED

FILLER = Setting(
    "filler",
    SWITCH,
    "Fill an odd field",
    "The best of those who are out plays in place of a bye, if they are still here. That saves rounds.",
    default=True,
    formerly=False,
    off_flag="no-filler",
    changes=Changes.ANY_TIME,
    asked=False,
)


class _Elimination(GuaranteedContest):
    def object_to(self, winner: int) -> Objection | None:
        met = self.head_to_head.margins(~self.field.struck)
        return no_single_best(met, len(self.field), winner) or super().object_to(winner)

    @property
    def playing(self) -> Mask:
        return ~self.field.withdrawn if self.settings[KEEP_PLAYING] else self.contenders

    def with_the_rest(self, draw: Draw, present: Mask, rng: np.random.Generator) -> Draw:
        """Those who are out play among themselves, if they play on at all."""
        rest = present & self.playing & ~self.contenders
        rest[draw.a] = rest[draw.b] = False
        return draw + Draw.by_lot(np.flatnonzero(rest), rng) if rest.any() else draw

    def explain(self, draw: Draw) -> list[str | None]:
        still_in = self.contenders[draw.a].astype(int) + self.contenders[draw.b]
        reasons = (
            "Both are out, and play on for points.",
            "One is out, and plays so that no survivor needs a bye. If they have gone home, check them out.",
            None,
        )
        return [*(reasons[survivors] for survivors in still_in), *[None] * len(draw.byes)]


class TightElimination(_Elimination, TightContest):
    rule = "elimination/tight/3"

    def __init__(self, settings: Settings, field: Field) -> None:
        super().__init__(settings, field)
        self.since_bye = np.zeros(len(field), np.int64)

    def draw(self, present: Mask, rng: np.random.Generator) -> Draw:
        return self.with_the_rest(self._draw_survivors(present, rng), present, rng)

    def _draw_survivors(self, present: Mask, rng: np.random.Generator) -> Draw:
        seats, spare = np.flatnonzero(present & self.contenders), present & ~self.contenders
        if len(seats) % 2 and self.settings[FILLER] and spare.any():
            seats = np.append(seats, np.where(spare, self.form(), -np.inf).argmax())
        if len(seats) % 2 == 0 or len(seats) == 1:
            return Draw.by_lot(seats, rng)
        # The leader always plays: the case against everyone else is made by comparison with them.
        seats = rng.permutation(seats)
        waited = self.since_bye[seats]
        waited[self.form()[seats].argmax()] = -1
        bye = seats[waited.argmax()]
        draw = Draw.by_lot(seats[seats != bye], rng)
        return Draw(draw.a, draw.b, np.array([bye]))

    def weigh(self, round_: Round) -> None:
        evidence = Evidence.of(round_, self.settings.evidence)
        # Two players' own match shows the gap between them twice. Whoever fills an odd field is in the lot too.
        in_the_lot = max(2, (int(evidence.seated.sum()) + 1) // 2 * 2)
        stretch = in_the_lot / (in_the_lot - 1)
        self.bet_on_nominee(evidence, round_, stretch)
        self.totals.add(evidence, evidence.seated)
        # A late result must not steer the bets of the rounds that were drawn before it came.
        settled = (round_.played | (round_.settled & round_.drawn)) & ~round_.late
        a, b, (a_score, b_score) = round_.a[settled], round_.b[settled], round_.scores_by(self.settings.evidence)
        for book in self.bet(evidence, evidence.seated & ~self.field.struck, stretch):
            edge = book.form.edge()
            book.form.add(a, edge[b] + (a_score[settled] - 0.5))
            book.form.add(b, edge[a] + (b_score[settled] - 0.5))
        self.since_bye += round_.present
        self.since_bye[round_.byes] = 0

    def caveats(self, results: Results) -> list[str]:
        return self.cycle_warning(results)


class PairedElimination(TightElimination):
    """Two games with the sides reversed vary far less than one, which allows bolder stakes."""

    rule = "elimination/paired/2"
    least_noise = 0.1

    def __init__(self, settings: Settings, field: Field) -> None:
        super().__init__(settings, field)
        # A very large field has nominees instead.
        self.closeness = Closeness(len(field) if settings.epsilon and len(field) <= MOST_ORDERED else 0)

    def new_book(self) -> Book:
        return Book(len(self.field), "scores")

    @property
    def _share_for_eliminations(self) -> float:
        """Of the allowed error. Between two players, an elimination saves no games that epsilon would not."""
        return 1 if self.settings.epsilon is None else 1 / 8 if len(self.field) == 2 else 1 / 2

    @property
    def log_threshold(self) -> float:
        return -math.log(self._share_for_eliminations * self.delta)

    @property
    def _log_threshold_of_closeness(self) -> float:
        return math.log((len(self.field) - 1) / ((1 - self._share_for_eliminations) * self.delta))

    def bet_on_nominee(self, evidence: Evidence, round_: Round, stretch: float) -> None:
        if not self.closeness.cleared.size:
            super().bet_on_nominee(evidence, round_, stretch)
        elif np.count_nonzero(evidence.seated) > 1:
            on_time = np.ones(len(self.field), bool)
            on_time[round_.a] = on_time[round_.b] = ~round_.late
            allowance = (self.settings.epsilon or 0) * stretch
            self.closeness.bet(evidence, on_time, allowance, self._log_threshold_of_closeness)

    def close_enough(self) -> int | None:
        if not self.closeness.cleared.size:
            return super().close_enough()
        close = self.contenders & self.closeness.cleared[:, self.contenders].all(axis=1)
        return int(np.where(close, self.form(), -np.inf).argmax()) if close.any() else None

    def owed_for_epsilon(self, seats: Ints) -> Floats:
        if not self.closeness.cleared.size:
            return super().owed_for_epsilon(seats)
        owed: Floats = self._log_threshold_of_closeness - self.closeness.log_capital[seats[0], seats]
        return owed


def gamma(survivors: int) -> float:
    """The paper's γ_t, which makes differences in scaled score unbiased for differences in strength."""
    return 2.0 if survivors % 2 else 2 * (survivors - 1) / survivors


class PublishedElimination(_Elimination, PublishedContest):
    """Section 3 of Lin and Lu."""

    rule = "elimination/published/3"
    radius_factor = 18
    margin_in_radii = 1
    score_scale = 2

    def draw(self, present: Mask, rng: np.random.Generator) -> Draw:
        return self.with_the_rest(Draw.by_lot(np.flatnonzero(present & self.contenders), rng), present, rng)

    def take(self, round_: Round) -> None:
        super().take(round_)
        drawn = round_.in_the_lot
        # Averages compare only over rounds that every survivor was drawn in.
        if drawn.any() and drawn[self.contenders_in(round_.number)].all():
            self.count(Evidence.of(round_, self.settings.evidence), gamma(int(drawn.sum())))

    def bounds(self) -> tuple[Floats, Floats, Floats]:
        # A gap of C_t in the paper's unit is two bars of this half-width just touching.
        totals = self.totals
        half_width, matches = self.radius(totals.matches) / 4, np.maximum(totals.matches, 1)
        low, high = totals.least / matches - half_width, totals.most / matches + half_width
        return totals.mean(), low.clip(0, 1), np.where(totals.matches > 0, high, 1).clip(0, 1)

    def caveats(self, results: Results) -> list[str]:
        return [
            *uncounted_rounds(self.t, self.rounds_taken, "drawn by lot from every survivor"),
            *self.cycle_warning(results),
        ]


def _start(settings: Settings, field: Field) -> Contest:
    if settings.schedule == "free":
        return FreeElimination(settings, field)
    if settings.bounds == "published":
        return PublishedElimination(settings, field)
    return (PairedElimination if settings.paired else TightElimination)(settings, field)


FORMAT = MatchFormat(
    name="elimination",
    question="Who is strongest, with a guarantee?",
    presets=[
        Preset("Elimination", "Not a knockout: players go out only on proof, after many rounds.", effort=lambda _: 0.4),
        Preset(
            "Free-order league",
            "No rounds: any two play whenever they like, and the app suggests useful matches.",
            {"schedule": "free", "rank_by": "strength"},
            "Who is strongest, without rounds?",
            crowns=False,
        ),
    ],
    own_settings=(*GUARANTEE_SETTINGS, FILLER, Settings.schedule, Settings.rank_by),
    start=_start,
)
