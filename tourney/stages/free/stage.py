"""Free order as a stage in rounds. Each game, log or batch of bookings is one step, decided as soon as it is in."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import groupby
from typing import Any

import numpy as np

from tourney.domain.arrays import Ints, Mask
from tourney.domain.audience import with_advice
from tourney.domain.errors import TourneyError
from tourney.domain.limits import MAX_ROUNDS
from tourney.domain.match import Origin, State
from tourney.domain.offers import Offer
from tourney.domain.rounds import NO_CLUSTER, Round
from tourney.domain.settings import Settings
from tourney.domain.standing import EndedBy
from tourney.domain.wording import count
from tourney.formats.contest import Contest
from tourney.stages.roster import ids_in
from tourney.stages.rounds import audit, rounds
from tourney.stages.rounds.rounds import Rounds
from tourney.stages.rounds.stage import RoundStage
from tourney.stages.rounds.stored import as_round, meetings_of
from tourney.stats.meetings import Meetings
from tourney.store.cache import Arrays
from tourney.store.journal import Edit, now
from tourney.store.phones import PhoneRows
from tourney.store.queries import EndingRow, MatchRow, PlayerRow, RoundRow

_STEPS_AT_A_TIME = 1 << 14
_SITTING = timedelta(minutes=10)  # between two games that are typed in one sitting, at the most
_LONGEST_STEP = 2_000  # games of one sitting, where each of them has the whole step weighed again
_CHOSEN = (Origin.ADDED.value, Origin.IMPORTED.value)
_MET = "meetings/"
_CHECKPOINTS_KEPT = 32  # at least, and at most twice as many


class FreeStage(RoundStage):
    offers = frozenset({Offer.MATCHES, Offer.FREE_ORDER, Offer.CHECK_IN, Offer.REINSTATING})
    start = "the first game is in"
    next_step = "Enter the next game."
    idle_settings = (Settings.rounds, Settings.round_minutes, Settings.clock_waits)
    # The step after which the first suggestion was last asked for, and the ids of its two sides.
    suggested: tuple[int, int, int] | None = None

    @property
    def imported_rounds(self) -> int:
        return 0

    @property
    def plays_on(self) -> bool:
        return self.following is None and not self.called_off

    def call_off(self) -> None:
        """A certificate that the games support outlasts the closing."""
        ending = self.contest.ending() if self.contest.rounds_taken else None
        if ending is not None and ending.certified:
            self.announce_ending(EndedBy.ORGANIZER, self.roster.id_of(ending.winner), certified=True)
        else:
            super().call_off()

    def ending_in_words(self, ending: EndingRow) -> str:
        if ending.winner_id is None and self.plays_on:
            return self.snapshot().standings().summary
        return super().ending_in_words(ending)

    def progress(self) -> str:
        return count(int(self.contest.tally.played.sum()) // 2, "game")

    def refusal(self, offer: Offer) -> str:
        if offer not in (Offer.ROUNDS, Offer.SKIPPING):
            return super().refusal(offer)
        return "This event is in free order, and has no rounds. Any two can play: enter their game with played."

    def is_open(self, number: int) -> bool:
        return False

    def heading(self, number: int) -> str:
        return ""

    def round_for_result(self, row: MatchRow) -> int:
        return self.step("record this match") if row.result is None else row.round

    def step(self, attempt: str, as_evidence: bool | None = None) -> int:
        """The running action's step. `as_evidence` is None unless it is a log."""
        self.refuse_if_finished(attempt)
        if (last := self.read.last_round()) > self.read.last_decided_round():
            return last
        if last >= MAX_ROUNDS:
            raise TourneyError(f"An event holds at most {MAX_ROUNDS:,} entries. Export its matches, and import them.")
        return self.write.insert(
            "rounds", number=last + 1, present="", contenders=self._field_stored(), as_evidence=as_evidence
        )

    def typed_step(self, attempt: str) -> int:
        """For a game that was neither booked nor suggested. Where games count in turn, a sitting is one step."""
        self.refuse_if_finished(attempt)
        last, moment = self.read.last_round(), now()
        rows = self.read.rounds(last, last) if self.contest.judges_whole_field else []
        joins = any(self._one_sitting(row.typed_at, moment) and row.contenders == self._field_stored() for row in rows)
        step = last if joins and self.read.games_in(last) < _LONGEST_STEP else self.step(attempt)
        self.write.update("rounds", step, typed_at=moment)
        return step

    def _one_sitting(self, typed_at: str | None, next_typed_at: str | None) -> bool:
        if typed_at is None or next_typed_at is None:
            return False
        return abs(self.file.moment(next_typed_at) - self.file.moment(typed_at)) <= _SITTING

    def _field_stored(self) -> str:
        return self.roster.to_ranges(~self.roster.field.withdrawn) if self.contest.judges_whole_field else ""

    def notes(self) -> list[str]:
        notes: list[str] = []
        if self.read.ending() is not None and (waiting := sum(PhoneRows(self.file).pending_counts())):
            fact = f"The verdict leaves out {count(waiting, 'game')} reported from phones and not yet agreed."
            notes.append(with_advice(fact, "Accept or dismiss each report: the guarantee needs every game."))
        if self.read.has_plain_log():
            advice = "If no game was left out of it because of its result, load it again as evidence (--as-evidence)."
            notes.append(with_advice("A log gave estimates but no evidence.", advice))
        return notes

    def take(self, contest: Contest, round_: Round) -> None:
        contest.take(round_)
        number, every = round_.number, rounds.CHECKPOINT_EVERY
        if self.file.is_writing and (round_.unordered or len(round_.a) > 1 or number % every == 0):
            last = self.read.last_round()
            spacing, recent = every << (last // (2 * _CHECKPOINTS_KEPT * every)).bit_length(), last - 2 * every
            if number % spacing == 0 or number >= recent:
                known = vars(self.meetings(number)).items()
                met = {_MET + name: np.asarray(value) for name, value in known if value is not None}
                self.cache.save(number, self.fingerprint, contest.arrays() | met)
                self.cache.thin_out(recent, spacing)

    @property
    def _field_matters(self) -> bool:
        """Otherwise a player's games are weighed alike whoever has yet to play, so a newcomer needs no replay."""
        return self.fresh_contest().judges_whole_field

    def weighed_field(self) -> list[Ints | Mask]:
        if self._field_matters:
            return super().weighed_field()
        facts = np.array(
            [np.diff(self.roster.ids, prepend=0) - 1, self.field.left_as_contender, self.field.reinstated_after]
        )
        return [np.argwhere(facts), facts[facts != 0]]

    def restore(self, contest: Contest, saved: Arrays) -> None:
        contest.restore(saved if self._field_matters else self.fresh_contest().resized(saved))

    def meetings(self, up_to: int | None = None) -> Meetings:
        """From the last checkpoint on, so that the standings never read every game."""
        up_to = up_to or self.last
        saved = self.cache.latest(0, up_to, self.fingerprint) or {}
        since = meetings_of(self.roster, self.settings, self._read_played(int(saved.get("round", 0)) + 1, up_to))
        met: dict[str, Any] = {name.removeprefix(_MET): saved[name] for name in saved if name.startswith(_MET)}
        return Meetings(**met).plus(since) if met else since

    def faults(self) -> list[str]:
        return audit.faults(self, _step_faults)

    def field_changed(self, evidence_at_stake: bool = True) -> None:
        if self._field_matters or any(map(_changes_the_evidence, self.write.edits)):
            super().field_changed(evidence_at_stake)
        else:
            self.records.forget()
            self.settle()
        self.check_field()  # There is no draw to refuse later.

    def let_go(self, player_ids: set[int], open_match: str | None) -> None:
        super().let_go(player_ids, open_match)
        self.close_step()

    def close_step(self) -> None:
        """Before a replay, which would otherwise leave the running action's step out if it found an ending."""
        if (last := self.read.last_round()) > self.read.last_decided_round():
            self.write.update("rounds", last, decided_by=self.rule)

    def forget_players(self, players: Sequence[PlayerRow]) -> None:
        for player in players:
            if self.read.matches_of(player.id):
                raise TourneyError(f"{player.name} has a match. Withdraw them instead.")

    def reversed(self) -> None:
        # A match that changes its step changes both.
        rows = (row for edit in self.write.edits if edit.table == "matches" for row in (edit.before, edit.after))
        self.cache.forget_from(min((row["round"] for row in rows if row and "round" in row), default=MAX_ROUNDS + 1))
        self.rebuild()

    def _read_rounds(self, first: int, last: int) -> Iterator[Round]:
        for block in range((first - 1) // _STEPS_AT_A_TIME, (last - 1) // _STEPS_AT_A_TIME + 1):
            # A block ends on a checkpoint's step, even in the middle of a sitting.
            start, end = max(first, block * _STEPS_AT_A_TIME + 1), min(last, (block + 1) * _STEPS_AT_A_TIME)
            done = (row for row in self.read.matches(start, end) if row.state == State.DONE)
            results = {number: [*rows] for number, rows in groupby(done, lambda row: row.round)}
            booked = {number: [*rows] for number, rows in groupby(self.read.booked(start, end), lambda m: m.booked_in)}
            for sitting, joins in self._sittings(self.read.rounds(start - 1, end), start):
                games = [game for row in sitting for game in results.get(row.number, ())]
                step = self._as_step(sitting[-1], games, booked.get(sitting[-1].number, []))
                yield replace(step, joins_sitting=joins, earlier_steps=len(sitting) - 1)

    def _sittings(self, rows: list[RoundRow], start: int) -> Iterator[tuple[list[RoundRow], bool]]:
        """The steps from `start` on, each with whether it joins the sitting before it.

        The order within a sitting changes nothing, so its steps are taken together, up to any that ends in a pardon.
        """
        pardons = {row.reinstated_after for row in self.roster.rows}
        together: list[RoundRow] = []
        before, joins = None, False
        for row in rows:
            follows_on, before = self._one_sitting(before, row.typed_at), row.typed_at
            if row.number < start:
                continue
            if together and not (follows_on and not row.contenders and together[-1].number not in pardons):
                yield together, joins
                together = []
            if not together:
                joins = follows_on
            together.append(row)
        if together:
            yield together, joins

    def _as_step(self, row: RoundRow, results: list[MatchRow], booked: list[MatchRow]) -> Round:
        seat = self.roster.seat_of
        # Only a rule that judges the whole field stores who it was.
        field = np.isin(self.roster.ids, ids_in(row.contenders)) if row.contenders else ~self.roster.field.withdrawn
        logged = np.array([match.origin == Origin.IMPORTED for match in results], bool)
        keys = np.array([match.id if match.booked_in else 0 for match in results], np.int64)
        new, a, b = np.array([(m.id, seat[m.a_id], seat[m.b_id or 0]) for m in booked], np.int64).reshape(-1, 3).T
        return replace(
            as_round(row._replace(contenders=""), results, self.roster),
            drawn=~logged | bool(row.as_evidence),
            swapped=logged & (keys > 0),
            present=field,
            away=np.zeros_like(field),
            contenders=field,
            unordered=row.as_evidence is not None,
            booked=(new, a, b) if booked else None,
            bookings=keys if keys.any() else None,
            typed=row.typed_at is not None,
            sided=np.array([m.origin in _CHOSEN and not (m.booked_in or m.no_sides) for m in results], bool),
            clusters=_numbered([match.cluster for match in results]),
        )


def _changes_the_evidence(edit: Edit) -> bool:
    """Anything but entering a player, or the coming and going of one who is out."""
    return edit.table != "players" or edit.after is None or (edit.before is not None and "struck" in edit.after)


def _numbered(clusters: list[str | None]) -> Ints | None:
    if not any(clusters):
        return None
    numbers = {cluster: number for number, cluster in enumerate(sorted({*filter(None, clusters)}), NO_CLUSTER + 1)}
    return np.array([numbers.get(cluster or "", NO_CLUSTER) for cluster in clusters], np.int64)


def _step_faults(stage: Rounds) -> list[str]:
    last, decided = stage.last, min(stage.last, stage.read.last_decided_round())
    steps, found = stage.read.rounds(1, last), []
    if len(steps) != last or decided != last:
        return ["A step of the record is missing, or was never weighed."]
    for row in stage.read.matches(1, last):
        booked_in = row.booked_in or 0
        if row.b_id is None:
            found.append(f"Match {row.id} is a bye, and free order has none.")
        elif booked_in >= row.round if row.state == State.DONE else booked_in != row.round:
            found.append(f"Match {row.id} is out of step with its booking.")
        elif row.origin == Origin.IMPORTED and steps[row.round - 1].as_evidence is None:
            found.append(f"Match {row.id} is said to come from a log, and is in none.")
    return found
