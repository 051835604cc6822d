"""What `borda` and `tiers` share: everyone is measured against the whole field, by lot or in cycles."""

from collections.abc import Iterator

import numpy as np

from tourney.domain.kinds import SWITCH
from tourney.domain.settings import Setting, Settings
from tourney.domain.wording import count
from tourney.formats.contest import Results, Suggested
from tourney.evidence.parts.cycles import MOST_IN_CYCLES, Cycle, Cycles
from tourney.evidence.parts.round_scores import Totals
from tourney.formats.proving import ProvingContest, uncounted_rounds
from tourney.domain.rounds import Draw, Field, Round
from tourney.domain.arrays import Floats, Ints, Mask

KEEP_EVIDENCE = Setting(
    "keep_evidence",
    SWITCH,
    "Keep the evidence",
    "Keep the evidence when the players change, and give up a certified result.",
    default=False,
    flag=False,
    asked=False,
)


class WholeFieldContest(ProvingContest):
    """Players are measured by their score against a random opponent from today's field."""

    title = "the best against the field"
    meaning = "That goes by the expected score against an opponent drawn by lot from this field."
    judges_whole_field = True

    def __init__(self, settings: Settings, field: Field) -> None:
        super().__init__(settings, field)
        self.counted = 0
        self.mixed_fields = False
        self.mixed_lengths = False
        self.cycles = Cycles(len(field) * self.makes_up_games, settings.seed)
        self.in_cycles = False  # Once it is, it stays so.
        self.by_cycles = Totals(len(field))  # of the closed cycles, whereas `totals` are of the lots

    @property
    def makes_up_games(self) -> bool:
        """Whether the rule can turn to cycles, so that a round that someone misses still counts."""
        return self.settings.bounds == "tight" and len(self.field) <= MOST_IN_CYCLES

    @property
    def needs_everyone(self) -> bool:
        return not (self.makes_up_games or self.settings[KEEP_EVIDENCE])

    @property
    def intact(self) -> bool:
        return not (self.mixed_fields or self.mixed_lengths)

    @property
    def games(self) -> Floats:
        games: Floats = self.totals.matches + (self.cycles.met.sum(axis=1) if self.in_cycles else 0)
        return games

    def score(self) -> Floats:
        if not self.in_cycles:
            return self.totals.mean()
        met = self.cycles.met.sum(axis=1)
        known = self.totals.known + met
        return np.where(known > 0, (self.totals.least + met * self.cycles.mean()) / np.maximum(known, 1), np.nan)

    def draw_in_cycles(self, present: Mask) -> Draw | None:
        """None while lots will do: they learn faster, but need everyone there, and give uneven byes."""
        staying = ~self.field.withdrawn
        away, free = staying & ~present, self.settings.schedule == "free"
        if self.makes_up_games and (self.in_cycles or free or away.any() or staying.sum() % 2):
            return self.cycles.draw(present, self.in_question, self._circle(), away)
        return None

    def suggest(self, able: Mask, rng: np.random.Generator, seat: int | None = None) -> Iterator[Suggested]:
        wanted = self.in_question if seat is None else np.arange(len(able)) == seat
        for a, b in self.cycles.most_needed(able | (wanted & (seat is not None)), wanted, self._circle()):
            number = self.cycles.closed + self.cycles.next[a, b] + 1
            yield Suggested(a, b, f"Their game is missing from round robin {number:,}.")

    def admit(self, round_: Round) -> bool:
        """Whether the round is evidence. A score against another field is another score."""
        same_field = bool((round_.field != self.field.withdrawn).all())
        kept = self.settings[KEEP_EVIDENCE] and round_.field.any()
        if not (same_field or kept) or (round_.away is not None and not self.makes_up_games):
            return False
        self.counted += 1
        self.mixed_fields |= not same_field
        self.mixed_lengths |= round_.played_as not in (None, self.settings.best_of or 0)
        return True

    def turn_to_cycles(self, round_: Round) -> bool:
        """If this round did. Says whether it replaced a lot, which may have been seen and must count at its worst."""
        if self.in_cycles or round_.away is None or not self.makes_up_games:
            return False
        self.in_cycles = True
        odd = np.count_nonzero(~self.field.withdrawn) % 2 == 1
        return self.settings.schedule != "free" and (self.rounds_taken > 1 or not odd)

    def totals_through(self, cycles: list[Cycle]) -> Iterator[Floats]:
        """The least and the most that each has scored, and in how many matches, after each of these cycles."""
        total = self.totals.as_rows() + self.by_cycles.as_rows()
        for cycle in cycles:
            more = cycle.totals()
            total = total + more
            if cycle.closed:
                self.by_cycles.add_rows(*more)
            yield total

    def hindrance(self, results: Results) -> str | None:
        if self.in_cycles:
            staying = ~self.field.withdrawn
            owed = self.cycles.owed(staying, self.in_question)
            if 2 * owed.max(initial=0) > staying.sum():
                name, games = results.names[int(owed.argmax())], count(int(owed.max()), "game")
                return f"{name} is {games} short of the others. Until they are made up, those count against the proof."
        return super().hindrance(results)

    def field_caveats(self, verdict: str) -> list[str]:
        causes = {
            "Evidence from a different field of players was kept": self.mixed_fields,
            "The length of a match (best-of) was changed midway": self.mixed_lengths,
        }
        caveats = [f"{cause}, so no {verdict} can be certified." for cause, applies in causes.items() if applies]
        if self.settings.schedule == "free":
            return caveats + ["Only games since the players last changed are evidence."] * (self.counted < self.round)
        needed = "drawn for today's field" if self.makes_up_games else "drawn by lot from today's whole field"
        return caveats + uncounted_rounds(self.counted, self.rounds_taken, needed)

    def _circle(self) -> Ints:
        staying = np.flatnonzero(~self.field.withdrawn)
        place = np.full(len(self.field), -1)
        place[staying] = np.random.default_rng(self.settings.seed).permutation(len(staying))
        return place
