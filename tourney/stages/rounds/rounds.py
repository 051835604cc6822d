"""A stage's stored rounds, together with the contest that has been worked out from them."""

import hashlib
from abc import abstractmethod
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from tourney import formats
from tourney.domain.arrays import Ints, Mask
from tourney.domain.errors import TourneyError
from tourney.domain.kinds import is_whole
from tourney.domain.match import Match, Origin, State
from tourney.domain.result import Result, parse_result
from tourney.domain.rounds import Field, Round
from tourney.domain.waiting import report_progress
from tourney.domain.wording import count, quoted
from tourney.formats.contest import Contest
from tourney.stages.roster import Roster
from tourney.stages.rounds.field import field_of, group_names, roster_of
from tourney.stages.rounds.stored import as_match, meetings_of, played_between, read_rounds
from tourney.stages.stage import Records, Stage
from tourney.stats.meetings import Meetings
from tourney.store.cache import Arrays, Cache
from tourney.store.queries import MatchRow

# The format's state is saved this often, so catching up never takes more rounds than this.
CHECKPOINT_EVERY = 32
# A large field is saved more often, so that catching up never reads more matches than this either.
_MATCHES_BETWEEN_CHECKPOINTS = 20_000


class Rounds(Stage):
    """What the modules of this package work on. `RoundStage` completes it with them."""

    def __init__(self, records: Records, number: int = 1) -> None:
        super().__init__(records, number)
        self.cache = Cache(records.file)
        self.forget()

    def forget(self) -> None:
        for name in ("fingerprint", "contest", "roster", "field", "group_names"):
            vars(self).pop(name, None)
        self._played: list[Ints] = []
        self._played_up_to = 0

    @cached_property
    def roster(self) -> Roster:
        return roster_of(self)

    @cached_property
    def field(self) -> Field:
        return field_of(self)

    @cached_property
    def group_names(self) -> list[str | None]:
        """By the contest's number for each, which is 0 for none."""
        return [None, *group_names(self)]

    @property
    def first(self) -> int:
        return self.after + 1

    @property
    def is_past(self) -> bool:
        """The next stage has begun. Its results can be corrected, and nothing more is announced."""
        return self.following is not None and self.following.first_round is not None

    @property
    def last(self) -> int:
        """Its last round to be drawn."""
        next_begins = self.following and self.following.first_round
        return next_begins - 1 if next_begins else self.read.last_round()

    @abstractmethod
    def advance(self, changed_round: int) -> None:
        """Follow up a change to a round's matches."""

    def read_result(self, text: str) -> Result:
        """In a paired event a score of two games, such as 1-0-1, is the share that a program would have stored."""
        if self.settings.paired and (score := parse_result(text)).games:
            drawn = score.drawn_games or 0
            if sum(score.games) + drawn == 2:
                return Result.from_share(score.games[0] / 2 + drawn / 4)
        return parse_result(text, self.settings.best_of)

    def check_result(self, match: Match, result: Result) -> None:
        """Refuse one that cannot stand."""

    def at_stake(self, match: Match, result: Result) -> str:
        """What else a correction would take back, as a sentence with a space after it."""
        return ""

    def insert_match(self, number: int, a_id: int, b_id: int | None, state: State, **columns: object) -> int:
        group = self.group_names[self.contest.group[self.roster.seat_of[a_id]]] if self.settings.groups else None
        row = {"a_id": a_id, "b_id": b_id, "state": state.value, "origin": Origin.DRAWN.value, "group_name": group}
        return self.write.insert(
            "matches", round=number, stage=self.number if self.number > 1 else None, **row | columns
        )

    @property
    def rule(self) -> str:
        return (vars(self).get("contest") or self.fresh_contest()).rule

    @property
    def imported_rounds(self) -> int:
        return self.read.imported_rounds() if self.number == 1 else 0

    @property
    def drew_by_lot(self) -> bool:
        return self.last > self.after + self.imported_rounds

    def is_open(self, number: int) -> bool:
        """Whether the round waits for a result."""
        return self.read.round_is_open(number)

    def heading(self, number: int) -> str:
        """What goes before a sentence about a match of this round."""
        return f"Round {number}: "

    def round_for_result(self, row: MatchRow) -> int:
        return row.round

    def notes(self) -> list[str]:
        """For the standings: which results have not counted in full."""
        notes = []
        if self.contest.guaranteed and (imported := self.imported_rounds):
            notes.append(
                f"{count(imported, 'imported round')} gave points and estimates but no evidence: "
                "the pairings were not drawn by lot."
            )
        if self.contest.guaranteed and self.read.last_round() > (current := self.contest.round + 1):
            notes.append(
                f"Scores and bounds {'end before' if self.read.ending() else 'wait for'} round {current:,}. "
                "Wins and points also count the rounds after it."
            )
        if postponed := len(self.read.waiting(State.POSTPONED)):
            notes.append(f"{count(postponed, 'postponed match', 'postponed matches')} still to be played.")
        return notes

    @cached_property
    def fingerprint(self) -> str:
        """Everything but the results that the format's state depends on."""
        contest = self.fresh_contest()
        settings = self.settings.but(name="", tables=None, round_minutes=None, clock_waits=None, use_ratings=None)
        digest = hashlib.sha256(repr((contest.rule, sorted(contest.arrays()), settings)).encode())
        for array in self.weighed_field():
            digest.update(np.asarray(array).tobytes())
        return digest.hexdigest()

    def weighed_field(self) -> list[Ints | Mask]:
        """What the format's state depends on, of the players."""
        return [self.roster.ids, *vars(self.field).values()]

    @cached_property
    def contest(self) -> Contest:
        """The format after the last decided round, with the verdicts as they were announced."""
        if not self.is_past:
            return self.follow(self.fresh_contest(), self.read.last_decided_round())
        contest = self.fresh_contest()
        for round_ in self.rounds(self.first, self.last):
            contest.take(round_)
            contest.decide()
            if contest.guaranteed and contest.ending() is not None:
                break  # Rounds that were drawn ahead had no part in the verdict.
        return contest

    def fresh_contest(self) -> Contest:
        return formats.start(self.settings, self.field)

    def follow(self, contest: Contest, number: int) -> Contest:
        """Bring a contest up to the end of a decided round without deciding anything anew."""
        if (saved := self.cache.latest(contest.round, number, self.fingerprint)) is not None:
            self.restore(contest, saved)
        announced = self.announced_out()
        contest.out_in = np.where(announced <= number, announced, 0)
        contest.placed_in, contest.tier = np.zeros((2, len(announced)), np.int64)
        for player_id, (tier, placed_in) in self.read.placements().items():
            if placed_in is not None and placed_in <= number:
                seat = self.roster.seat_of[player_id]
                contest.placed_in[seat], contest.tier[seat] = placed_in, tier
        for round_ in self.rounds(contest.round + 1, number):
            self.take(contest, round_)
        return contest

    def restore(self, contest: Contest, saved: Arrays) -> None:
        contest.restore(saved)

    def take(self, contest: Contest, round_: Round) -> None:
        contest.take(round_)
        # Checkpoints are written only by actions, never by a reader.
        if self.file.is_writing and round_.number % _checkpoint_interval(len(self.roster)) == 0:
            self.cache.save(round_.number, self.fingerprint, contest.arrays())

    def announced_out(self) -> Ints:
        out_in = np.zeros(len(self.roster), np.int64)
        eliminations = self.read.eliminations()
        out_in[self.roster.seats([*eliminations])] = [*eliminations.values()]
        return out_in

    def rounds(self, first: int, last: int) -> Iterator[Round]:
        try:
            for round_ in self._read_rounds(first, last):
                if self.file.is_writing and last > first:  # An action can be given up at any point, and rolls back.
                    report_progress(f"Going through the results: {(round_.number - first) / (last - first):.0%}")
                yield round_
        except (ValueError, KeyError) as error:
            raise self.file.damaged("a round names a player who is not in it") from error

    def played(self) -> Ints:
        """Every played match as a row: its round, the two ids, a's result in millionths, and in halves both scores."""
        decided, last = min(self.read.last_decided_round(), self.last), self.last
        if decided > (known := max(self._played_up_to, self.after)):
            self._played = [np.concatenate([*self._played, self._read_played(known + 1, decided)])]
            self._played_up_to = decided
        return np.concatenate([*self._played, self._read_played(decided + 1, last)])

    def meetings(self) -> Meetings:
        return meetings_of(self.roster, self.settings, self.played())

    def match_row(self, match_id: object) -> MatchRow:
        row = self.read.match(int(match_id)) if is_whole(match_id) else None
        if row is None:
            raise TourneyError(f"There is no match {quoted(match_id)}. The list of matches shows each one's id.")
        return row

    def as_match(self, row: MatchRow) -> Match:
        return as_match(row, self.records.roster)

    def _read_rounds(self, first: int, last: int) -> Iterator[Round]:
        return read_rounds(self.read, self.roster, first, last)

    def _read_played(self, first: int, last: int) -> Ints:
        return played_between(self.read, first, last)


def _checkpoint_interval(players: int) -> int:
    rounds = CHECKPOINT_EVERY
    while rounds > 1 and rounds * players // 2 > _MATCHES_BETWEEN_CHECKPOINTS:
        rounds //= 2
    return rounds
