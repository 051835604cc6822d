"""What the two rules of Lin and Lu (2018) share: averages of scaled scores, and a radius C_t."""

from typing import ClassVar

import numpy as np

from tourney.domain.settings import Settings
from tourney.evidence.parts.round_scores import Evidence
from tourney.formats.guaranteed import GuaranteedContest
from tourney.domain.rounds import Field
from tourney.domain.arrays import Floats, Ints


class PublishedContest(GuaranteedContest):
    fixed_roster = True
    radius_factor: ClassVar[int]  # C_t = sqrt(radius_factor / t × ln(2nt²/δ))
    margin_in_radii: ClassVar[int]  # how far behind the leader a player must fall
    score_scale: ClassVar[int]  # a gap in the scaled average, for a gap of 1 in expected score

    def __init__(self, settings: Settings, field: Field) -> None:
        super().__init__(settings, field)
        self.t = 0
        # The sum of X_τ. The two differ only by matches that were not played as drawn.
        self.least = np.zeros(len(field))
        self.most = np.zeros(len(field))

    def count(self, evidence: Evidence, scale: float) -> None:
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

    def close_enough(self) -> int | None:
        doubt = -self._behind()[self.contenders].min()
        if self.t and self.margin_in_radii * self.radius(self.t) + doubt <= (self.settings.epsilon or 0):
            return int(np.where(self.contenders, self.least, -np.inf).argmax())
        return None

    def rounds_to_separate(self, gaps: Floats, seats: Ints) -> Floats:
        closest = np.maximum(np.where(gaps > 0, gaps, np.inf).min(axis=1), 1e-6).clip(max=1)
        target = np.maximum(closest * self.score_scale, self.settings.epsilon or 0) / self.margin_in_radii
        t = np.ones(len(gaps))
        for _ in range(5):
            t = np.maximum(t * (self.radius(t) / target) ** 2, 1)
        return np.maximum(t - self.t, 1)

    def _behind(self) -> Floats:
        """How far each average is behind the leader's, at the least."""
        lead = self.least.max(initial=0, where=self.contenders_in(self.round))
        behind: Floats = (lead - self.most) / max(self.t, 1)
        return behind
