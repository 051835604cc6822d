"""What an event asks of each of its stages, however the stage collects its results."""

import json
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar

from tourney import formats
from tourney.domain.change import Notice
from tourney.domain.errors import TourneyError
from tourney.domain.offers import Offer
from tourney.domain.placing import announcement
from tourney.domain.settings import Setting, Settings
from tourney.domain.standing import Competition, EndedBy, Standing, Standings
from tourney.domain.values import frozen
from tourney.formats.format import Format
from tourney.stages.roster import Roster
from tourney.store.database import EventFile
from tourney.store.journal import Journal
from tourney.store.queries import EndingRow, PlayerRow, Queries, StageRow


class Records:
    """An event's file, with the settings and roster that all stages share. Whoever changes them calls `forget`."""

    def __init__(self, file: EventFile) -> None:
        self.file = file
        self.read = Queries(file)
        self.write = Journal(file)
        self.remarks: list[str] = []  # what the running action wants the organizer to know

    def forget(self) -> None:
        for name in ("settings", "roster", "later_stages", "settings_by_stage"):
            vars(self).pop(name, None)

    @cached_property
    def settings(self) -> Settings:
        try:
            stored = {name: json.loads(value) for name, value in self.read.settings().items()}
            return formats.stored_settings(stored)
        except (ValueError, TourneyError) as error:
            raise self.file.damaged(f"its settings are unreadable: {error}") from error

    @cached_property
    def roster(self) -> Roster:
        return Roster(self.read.players())

    @cached_property
    def later_stages(self) -> dict[int, StageRow]:
        """By number, whether begun or planned."""
        return {row.number: row for row in self.read.stages()}

    @cached_property
    def settings_by_stage(self) -> dict[int, Settings]:
        settings = {1: self.settings}
        try:
            for number, row in self.later_stages.items():
                settings[number] = formats.following(settings[number - 1], json.loads(row.settings))
        except (ValueError, TypeError, KeyError, TourneyError) as error:
            raise self.file.damaged(f"the settings of a stage are unreadable: {error}") from error
        return settings


@frozen
class Snapshot(ABC):
    """A private copy of a stage's state. The statistics run on it without holding up the file."""

    roster: Roster
    settings: Settings
    ending: EndingRow | None

    @abstractmethod
    def leader_id(self) -> int | None:
        """Who would win if it ended now."""

    @abstractmethod
    def standings(self) -> Standings: ...

    def _standings(self, kind: Competition, players: list[Standing], **rest: Any) -> Standings:
        """As the format sees them. They are not for showing until `placing.placed` has had them."""
        settings, ending = self.settings, self.ending
        return Standings(
            name=settings.name,
            format=settings.format,
            kind=kind,
            confidence=settings.confidence,
            epsilon=settings.epsilon,
            finished=ending is not None,
            ended_by=ending and EndedBy(ending.ended_by),
            winner=None if ending is None or ending.winner_id is None else self.roster.name_of(ending.winner_id),
            certified=ending is not None and bool(ending.certified),
            players=players,
            **rest,
        )


class Stage(ABC):
    offers: ClassVar[frozenset[Offer]]
    start: ClassVar[str]  # the moment at which the field is fixed, such as "round 1 is drawn"
    next_step: ClassVar[str]  # what the organizer does while it is under way
    open_settings: ClassVar[Sequence[Setting[Any]]] = ()  # They may change here, though elsewhere the start fixes them.
    way_past_the_limit: ClassVar[str] = ""  # if not more rounds
    idle_settings: ClassVar[Sequence[Setting[Any]]] = ()  # those of its format that it has no use for

    def __init__(self, records: Records, number: int = 1) -> None:
        self.records, self.number = records, number
        self.file, self.read, self.write = records.file, records.read, records.write

    @property
    def settings(self) -> Settings:
        return self.records.settings_by_stage[self.number]

    @property
    def following(self) -> StageRow | None:
        return self.records.later_stages.get(self.number + 1)

    @property
    def roster(self) -> Roster:
        return self.records.roster

    @property
    def remarks(self) -> list[str]:
        return self.records.remarks

    @property
    def format(self) -> Format:
        return formats.FORMATS[self.settings.format]

    @property
    def after(self) -> int:
        """The rounds of the stages before it."""
        return 0 if self.number == 1 else (self.records.later_stages[self.number].first_round or 1) - 1

    @property
    def called_off(self) -> bool:
        ending = self.read.ending()
        return ending is not None and ending.ended_by == EndedBy.ORGANIZER

    @property
    def plays_on(self) -> bool:
        """Whether it keeps taking results and players after a verdict, which then follows them."""
        return False

    @property
    def closed(self) -> bool:
        """Whether it has ended, and takes nothing more."""
        return self.read.ending() is not None and not self.plays_on

    @property
    @abstractmethod
    def rule(self) -> str:
        """Stored with each verdict. Its number goes up when the same results could decide otherwise."""

    @property
    @abstractmethod
    def started(self) -> bool: ...

    @abstractmethod
    def progress(self) -> str:
        """How much has come in, such as "3 rounds"."""

    @abstractmethod
    def refusal(self, offer: Offer) -> str:
        """Why it does not offer this, and the way out."""

    @abstractmethod
    def settle(self) -> None:
        """Decide whatever the results now decide, and store what is announced."""

    @abstractmethod
    def snapshot(self) -> Snapshot: ...

    @abstractmethod
    def faults(self) -> list[str]:
        """One sentence for each thing in its rows that is impossible, or does not follow from the results."""

    @abstractmethod
    def check_field(self) -> None:
        """Refuse a field that the settings do not fit."""

    @abstractmethod
    def admit(self, name: str, player_id: int | None = None) -> None:
        """Refuse a newcomer, or with an id someone who returns, if it is too late."""

    @abstractmethod
    def forget_players(self, players: Sequence[PlayerRow]) -> None:
        """Delete its rows on players who are about to be removed, or refuse because they have taken part."""

    @abstractmethod
    def let_go(self, player_ids: set[int], open_match: str | None) -> None:
        """Settle what players who have just withdrawn leave behind."""

    # What follows tells the stage of changes. The defaults suit one that keeps no running state.

    def field_changed(self, evidence_at_stake: bool = True) -> None:
        self.records.forget()
        self.settle()

    def player_changed(self, player: PlayerRow, values: Mapping[str, object]) -> None:  # noqa: B027
        """They have these new attributes."""

    def settings_changed(self, before: Settings, changed: Collection[str]) -> None:  # noqa: B027
        """A refusal takes the change back."""

    def reversed(self) -> None:  # noqa: B027
        """An undo or a redo has just made the running action's edits."""

    def forget(self) -> None:  # noqa: B027
        """Drop whatever was worked out from the file."""

    def news(self) -> list[Notice]:
        """What the running action has changed in the verdicts, short of the ending."""
        return []

    def outlook(self) -> str | None:
        """A warning, if these settings are unlikely to give this field what the format promises."""
        return None

    def ending_in_words(self, ending: EndingRow) -> str:
        return announcement(self.snapshot().standings())

    def call_off(self) -> None:
        """End where it stands, naming whoever tops the standings."""
        if self.read.ending() is None:  # Stopping ends the round, whose byes may then count.
            self.announce_ending(EndedBy.ORGANIZER, None)
        self.announce_ending(EndedBy.ORGANIZER, self.snapshot().leader_id())

    def announce_ending(self, by: EndedBy, winner_id: int | None, certified: bool = False) -> None:
        self.write.put("ending", 1, ended_by=by.value, winner_id=winner_id, certified=int(certified), rule=self.rule)

    def refuse_if_finished(self, attempt: str) -> None:
        ending = self.read.ending()
        if ending is None or self.plays_on:
            return
        if self.following is not None:
            raise TourneyError(f"Stage {self.number} is over, so it is too late to {attempt}. Pair to start the next.")
        if ending.ended_by == EndedBy.ORGANIZER:
            way_out = "reopen it"
        elif self.way_past_the_limit:
            way_out = self.way_past_the_limit
        elif ending.ended_by == EndedBy.LIMIT and self.settings.rounds == self.read.last_decided_round() - self.after:
            way_out = "set it to more rounds"
        else:
            way_out = "undo or correct what decided it"
        raise TourneyError(f"The event is finished. To {attempt}, first {way_out}.")
