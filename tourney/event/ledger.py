"""An event's records and its stages, and the check that they are sound."""

from collections.abc import Sequence
from functools import cached_property

from tourney import formats
from tourney.domain.errors import TourneyError
from tourney.domain.kinds import whole
from tourney.domain.offers import Offer
from tourney.domain.player import Status
from tourney.domain.settings import Settings
from tourney.formats.format import BracketFormat, Format, GradingFormat, JudgingFormat, MatchFormat
from tourney.stages import logs
from tourney.stages.bracket import BracketStage
from tourney.stages.free.stage import FreeStage
from tourney.stages.grading import GradingStage
from tourney.stages.judging import JudgingStage
from tourney.stages.rounds.stage import RoundStage
from tourney.stages.stage import Records, Stage
from tourney.store.queries import EndingRow

_STAGES: dict[type[Format], type[Stage]] = {
    MatchFormat: RoundStage,
    BracketFormat: BracketStage,
    GradingFormat: GradingStage,
    JudgingFormat: JudgingStage,
}


class Ledger(Records):
    _outside_version: int | None = None
    _kept: Sequence[Stage] = ()

    @cached_property
    def stages(self) -> Sequence[Stage]:
        """Those that have begun, and always the first. An action may hold one across a `forget`, so each is kept."""
        begun = [1, *(number for number, row in self.later_stages.items() if row.first_round)]
        kinds = {number: _kind_of(self.settings_by_stage[number]) for number in begun}
        kept = {stage.number: stage for stage in self._kept if type(stage) is kinds.get(stage.number)}
        self._kept = [kept.get(number) or kind(self, number) for number, kind in kinds.items()]
        return self._kept

    @property
    def between_stages(self) -> bool:
        return self.stage.following is not None and self.read.ending() is not None

    @property
    def current_round(self) -> int:
        """The earliest round that is still being played, or else the last."""
        return min(self.read.last_decided_round() + 1, self.read.last_round())

    def ending(self) -> EndingRow | None:
        """The whole event's."""
        return self.read.ending() if self.stage.following is None else None

    @property
    def stage(self) -> Stage:
        """The one under way, or else the last."""
        return self.stages[-1]

    def offers(self, offer: Offer) -> bool:
        return offer in self.stage.offers or offer in self.stage.format.offers

    def require(self, offer: Offer) -> None:
        if not self.offers(offer):
            raise TourneyError(self.stage.refusal(offer))

    def rounds(self, offer: Offer = Offer.ROUNDS) -> RoundStage:
        """The stage, for an action on its rounds."""
        self.require(offer)
        assert isinstance(self.stage, RoundStage)
        return self.stage

    def free(self) -> FreeStage:
        self.require(Offer.FREE_ORDER)
        assert isinstance(self.stage, FreeStage)
        return self.stage

    def bracket(self, number: int | None = None) -> BracketStage:
        stage = self.stage if number is None else self.stages[whole(number, "The stage", 1, len(self.stages)) - 1]
        if not isinstance(stage, BracketStage):
            raise TourneyError(stage.refusal(Offer.BRACKET))
        return stage

    def holding(self, match_id: object) -> RoundStage:
        """The stage of this match."""
        number = self.rounds(Offer.MATCHES).match_row(match_id).round
        return next(stage for stage in self.stages if isinstance(stage, RoundStage) and number <= stage.last)

    def grading(self) -> Stage:
        self.require(Offer.BUNDLES)
        return self.stage

    def judging(self) -> JudgingStage:
        self.require(Offer.VOTES)
        assert isinstance(self.stage, JudgingStage)
        return self.stage

    def forget(self) -> None:
        super().forget()
        vars(self).pop("stages", None)
        for stage in self._kept:
            stage.forget()

    def catch_up(self) -> None:
        """Call at the start of each transaction: another program may have written, even a whole other event."""
        if (version := self.file.outside_version()) != self._outside_version:
            self._outside_version = version
            self.forget()

    def faults(self) -> list[str]:
        """One sentence for each thing that is wrong. Later checks rely on the earlier ones."""
        if structure := self.file.faults(thorough=True):
            return [f"The file is damaged: {fault}." for fault in structure]
        return _history_faults(self) + (
            _roster_faults(self)
            or _stage_faults(self)
            or [fault for stage in self.stages for fault in stage.faults()]
            or _log_faults(self)
        )


def _kind_of(settings: Settings) -> type[Stage]:
    return FreeStage if settings.schedule == "free" else _STAGES[type(formats.FORMATS[settings.format])]


def _stage_faults(ledger: Ledger) -> list[str]:
    later, last = [*ledger.later_stages.values()], ledger.read.last_round()
    starts = [row.first_round for row in later if row.first_round]
    if [row.first_round for row in later[: len(starts)]] != sorted({start for start in starts if start <= last}):
        return ["The stages do not begin one after another."]
    if later and Offer.MATCHES not in ledger.stages[0].offers:
        return ["Only matches can lead to another stage."]
    if not ledger.offers(Offer.VOTES) and (ledger.read.judging.judges() or ledger.read.judging.exhibits()):
        return ["The event has judges or files of entries, which belong to judging."]
    return [
        f"A row about stage {number} names a player who is not in it."
        for number in range(2, len(starts) + 2)
        if {row.player_id for row in ledger.read.adjustments(number)}
        - {row.player_id for row in ledger.read.entrants(number)}
    ]


def _log_faults(ledger: Ledger) -> list[str]:
    return logs.faults(ledger.rounds(Offer.MATCHES)) if ledger.read.loads() else []


def _history_faults(ledger: Ledger) -> list[str]:
    found = [f"Entry {entry_id} of the history is unreadable." for entry_id in ledger.write.unreadable()]
    if len(ledger.write.latest(None)) != ledger.write.last_id():
        found.append("Part of the history is missing.")
    return found


def _roster_faults(ledger: Ledger) -> list[str]:
    # A stage may have fewer tables than the one in which a player was given theirs.
    roster, limit = ledger.roster, None if ledger.later_stages else ledger.stage.settings.tables
    found = ["Two players have the same name."] if len(roster.by_key) < len(roster) else []
    for row, name in zip(roster.rows, roster.names, strict=True):
        if not name:
            found.append(f"Player {row.id} has no name.")
        if row.struck and row.status != Status.WITHDRAWN:
            found.append(f"{name} is struck from the evidence but has not withdrawn.")
        if limit is not None and (row.fixed_table or 0) > limit:
            found.append(f"{name} always plays at table {row.fixed_table}, which does not exist.")
    return found
