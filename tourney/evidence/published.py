"""Published bounds, the two rules of Lin and Lu (2018): averages of scaled scores, and a radius C_t."""

from dataclasses import replace
from typing import ClassVar

import numpy as np

from tourney.domain.arrays import Floats, Ints, Mask
from tourney.domain.rounds import Field, Round
from tourney.domain.settings import Settings
from tourney.evidence.parts.round_scores import RoundScores
from tourney.evidence.parts.whole_field import WholeField
from tourney.evidence.sequential_test import SequentialTest


class PublishedTest(SequentialTest):
    radius_factor: ClassVar[int]  # C_t = sqrt(radius_factor / t × ln(2nt²/δ))
    margin_in_radii: ClassVar[int]  # how far behind the leader a player must fall
    score_scale: ClassVar[int]  # a gap in the scaled average, for a gap of 1 in expected score

    def __init__(self, settings: Settings, field: Field) -> None:
        super().__init__(settings, field)
        self.t = 0
        self.contenders = ~field.left_as_contender  # when the last round began
        # The sum of X_τ. The two differ only by matches that were not played as drawn.
        self.least = np.zeros(len(field))
        self.most = np.zeros(len(field))

    def count(self, evidence: RoundScores, scale: float) -> None:
        """Add a round in which X = scale × S. A bye scores 0."""
        self.t += 1
        self.least += scale * evidence.least
        self.most += scale * evidence.most
        self.totals.add(evidence, evidence.seated)

    def radius(self, t: Floats | float) -> Floats:
        rounds = np.maximum(t, 1)
        players = max(len(self.field), 1)
        radius: Floats = np.sqrt(self.radius_factor / rounds * np.log(2 * players * rounds**2 / self.settings.delta))
        return radius

    def form(self) -> Floats:
        return self.least / max(self.t, 1)

    def evidence(self) -> Floats:
        # The paper's inequality is strict, and evidence of 1 means out.
        return np.nextafter(self._behind() / (self.margin_in_radii * self.radius(self.t)), -np.inf)

    def close_enough(self, contenders: Mask) -> int | None:
        doubt = -self._behind()[contenders].min()
        if self.t and self.margin_in_radii * self.radius(self.t) + doubt <= (self.settings.epsilon or 0):
            return int(np.where(contenders, self.least, -np.inf).argmax())
        return None

    def rounds_to_separate(self, gaps: Floats, seats: Ints, decisive: float) -> Floats:
        closest = np.maximum(np.where(gaps > 0, gaps, np.inf).min(axis=1), 1e-6).clip(max=1)
        target = np.maximum(closest * self.score_scale, self.settings.epsilon or 0) / self.margin_in_radii
        t = np.ones(len(gaps))
        for _ in range(5):
            t = np.maximum(t * (self.radius(t) / target) ** 2, 1)
        return np.maximum(t - self.t, 1)

    def _behind(self) -> Floats:
        """How far each average is behind the leader's, at the least."""
        lead = self.least.max(initial=0, where=self.contenders)
        behind: Floats = (lead - self.most) / max(self.t, 1)
        return behind


def gamma(survivors: int) -> float:
    """The paper's γ_t, which makes differences in scaled score unbiased for differences in strength."""
    return 2.0 if survivors % 2 else 2 * (survivors - 1) / survivors


class PublishedEliminationTest(PublishedTest):
    """Section 3."""

    radius_factor = 18
    margin_in_radii = 1
    score_scale = 2

    def take(self, round_: Round, contenders: Mask) -> None:
        self.contenders, drawn = contenders, round_.in_the_lot
        # Averages compare only over rounds that every survivor was drawn in.
        if drawn.any() and drawn[contenders].all():
            self.count(RoundScores.of(round_, self.settings.evidence), gamma(int(drawn.sum())))

    def bounds(self) -> tuple[Floats, Floats, Floats]:
        # A gap of C_t in the paper's unit is two bars of this half-width just touching.
        totals = self.totals
        half_width, matches = self.radius(totals.matches) / 4, np.maximum(totals.matches, 1)
        low, high = totals.least / matches - half_width, totals.most / matches + half_width
        return totals.mean(), low.clip(0, 1), np.where(totals.matches > 0, high, 1).clip(0, 1)


class PublishedBordaTest(PublishedTest):
    """Section 4."""

    radius_factor = 1
    margin_in_radii = 2
    score_scale = 1

    def __init__(self, settings: Settings, field: Field) -> None:
        super().__init__(settings, field)
        self.whole_field = WholeField(settings, field, may_cycle=False)

    @property
    def intact(self) -> bool:
        return self.whole_field.intact

    def take(self, round_: Round, contenders: Mask) -> None:
        self.contenders = contenders
        if self.whole_field.admit(round_):
            drawn = int(round_.present.sum())
            everyone = replace(round_, contenders=round_.present)
            self.count(RoundScores.of(everyone, self.settings.evidence), drawn / (drawn - drawn % 2))

    def bounds(self) -> tuple[Floats, Floats, Floats]:
        t, radius = max(self.t, 1), self.radius(self.t)
        score = self.form().clip(0, 1) if self.t else np.full(len(self.field), np.nan)
        return score, (self.least / t - radius).clip(0, 1), (self.most / t + radius).clip(0, 1)
