"""A stage in which each match starts as soon as its two players are known."""

from collections.abc import Collection
from functools import cached_property

import numpy as np

from tourney.domain.arrays import Ints
from tourney.domain.bracket import Side, Tie
from tourney.domain.change import About, Notice
from tourney.domain.errors import TourneyError
from tourney.domain.match import Match, State
from tourney.domain.offers import Offer
from tourney.domain.result import Outcome, Result
from tourney.domain.rounds import NOBODY
from tourney.domain.settings import Settings
from tourney.domain.standing import EndedBy
from tourney.domain.wording import count, listing, quoted
from tourney.formats.knockout import BY_RULE, FirstKnockout, Knockout
from tourney.stages import walkovers
from tourney.stages.rounds import audit, pairing, presence, results, tables, verdicts
from tourney.stages.rounds.stage import RoundStage
from tourney.stages.rounds.stored import as_round
from tourney.store.journal import now
from tourney.store.queries import EndingRow, MatchRow

Key = tuple[int, int, int | None]  # a round, and the players' ids
Source = tuple[int | None, bool]  # a tie's number, and whether it is its loser
# The results that a bracket takes, and whether a and b go on.
_GO_ON: dict[str | None, tuple[bool, bool]] = {
    Outcome.A_WON: (True, False),
    Outcome.B_ABSENT: (True, False),
    Outcome.B_WON: (False, True),
    Outcome.A_ABSENT: (False, True),
    Outcome.BOTH_ABSENT: (False, False),
}
_NO_WINNER = (
    "Someone has to go on, so a bracket takes no {}. Play a tie-break game, or give the match by forfeit. "
    "If neither came, both forfeit."
)


class BracketStage(RoundStage):
    offers = frozenset({Offer.MATCHES, Offer.ROUNDS, Offer.BRACKET, Offer.CHECK_IN})
    start = "the bracket is drawn"
    next_step = "Enter the next result."

    @cached_property
    def contest(self) -> Knockout:
        """With every result so far, whether or not its round is complete."""
        contest = self.fresh_contest()
        for round_ in self.rounds(self.first, self.last):
            contest.take(round_)
        contest.decide()
        return contest

    def fresh_contest(self) -> Knockout:
        """Under the rule that drew the bracket. The first rule did not leave its name."""
        drawn = self.read.rounds(self.first, self.first)
        rule = (drawn[0].drawn_by or FirstKnockout.rule) if drawn else Knockout.rule
        if rule not in BY_RULE:
            raise self.file.damaged(f"its bracket was drawn by an unknown rule, {quoted(rule)}")
        return BY_RULE[rule](self.settings, self.field)

    def refusal(self, offer: Offer) -> str:
        if offer is Offer.SKIPPING:
            return "In a bracket nobody sits out a round. Postpone the match, or record a forfeit."
        if offer is Offer.REINSTATING:
            return "In a bracket only a result puts a player out. Correct it instead."
        return super().refusal(offer)

    def draw(self, ahead: int) -> str:
        self.refuse_if_finished("pair another round")
        if ahead:
            raise TourneyError("In a bracket each match is called when its players are known, so none is drawn ahead.")
        if not self.started:
            self.check_field()
            pairing.announce_line_up(self)
            if (entered := np.count_nonzero(self.field.seeds)) < 2:
                raise TourneyError(f"A bracket needs two players, and would have {entered}. Add or check in players.")
            if away := [name for name, seed in zip(self.roster.names, self.field.seeds, strict=True) if not seed]:
                self.remarks.append(f"Not here, and so not in the bracket: {listing(away)}.")
            self._follow_the_bracket()
        elif not (self.read.waiting(State.PLAYING) or self.read.waiting(State.QUEUED)):
            raise TourneyError("The bracket waits for a postponed match. Enter its result, or a forfeit.")
        return f"Drew the bracket of {len(self.contest.by_seed):,}"

    def swap(self, first: str, second: str) -> str:
        self.refuse_if_finished("swap players")
        players = self.roster.find_two(first, second)
        entrants = {row.player_id: row for row in self.read.entrants(self.number)}
        if not self.started or any(player.id not in entrants for player in players):
            raise TourneyError("Only two players of a bracket that is drawn can swap.")
        rows = self.read.matches(self.first, self.last)
        for player, other in (players, players[::-1]):
            if any(row.state == State.DONE and player.id in (row.a_id, row.b_id) for row in rows):
                raise TourneyError(f"{player.name} has already played, so their place in the bracket is fixed.")
            self.write.update("entrants", entrants[player.id].id, seed=entrants[other.id].seed)
        self.forget()
        self._follow_the_bracket(quietly=True)
        return f"Swapped {players[0].name} and {players[1].name} in the bracket"

    def check_result(self, match: Match, result: Result) -> None:
        if result.outcome not in _GO_ON:
            raise TourneyError(_NO_WINNER.format("draw" if result.outcome is Outcome.DRAW else "void match"))
        if self.is_past and self._turns_round(match, result):
            raise TourneyError(f"Stage {self.number + 1} has begun, so this bracket's winners stand. Undo back to it.")

    def at_stake(self, match: Match, result: Result) -> str:
        if not self._turns_round(match, result):
            return ""
        later = _undone_by(self.ties(), match, nobody_wins=result.outcome is Outcome.BOTH_ABSENT)
        return f"That would undo {_named(later)}. " if later else ""

    @staticmethod
    def _turns_round(match: Match, result: Result) -> bool:
        return _GO_ON.get(match.result) != _GO_ON[result.outcome]

    def advance(self, changed_round: int) -> None:
        if self._took_one_result():
            return
        self.forget()
        if not self.is_past:
            self.settle()

    def replay(self) -> None:
        self.records.forget()
        self.settle()

    def settle(self) -> None:
        if self.started:
            self._follow_the_bracket()

    def field_changed(self, evidence_at_stake: bool = True) -> None:
        self.replay()

    def settings_changed(self, before: Settings, changed: Collection[str]) -> None:
        super().settings_changed(before, ())

    def reversed(self) -> None:
        self.forget()

    def admit(self, name: str, player_id: int | None = None) -> None:
        super().admit(name, player_id)
        if player_id is None and self.started:
            raise TourneyError("The bracket is drawn, and has no place for anyone else. Undo the draw, then add them.")

    def let_go(self, player_ids: set[int], open_match: str | None) -> None:
        rows = presence.unplayed_matches(self, player_ids)
        if open_match == "void" and rows:
            raise TourneyError(_NO_WINNER.format("void match"))
        gone = player_ids | set(self.roster.ids[self.field.withdrawn].tolist())
        if open_match is None and rows:
            matches = listing([f"match {row.id} ({self.as_match(row).describe()})" for row in rows], 4)
            self.remarks.append(f"Still open: {matches}. Record a result or a forfeit.")
            player_ids = player_ids - {
                player for row in rows for player in (row.a_id, row.b_id)
            }  # They may be playing.
        else:
            for row in rows:
                results.store_result(self, row.id, walkovers.forfeit(row.a_id in gone, row.b_id in gone))
        for row in walkovers.never_claimed(self.read.matches(self.first, self.last), player_ids, gone):
            results.store_result(self, row.id, Result(Outcome.BOTH_ABSENT))
            match = self.as_match(self.match_row(row.id))
            self.remarks.append(f"{match.label}: {match.a} and {match.b} have both withdrawn, so both go out there.")

    def ending_in_words(self, ending: EndingRow) -> str:
        if self.following is None and ending.winner_id is None and not self.called_off:
            return "The bracket ends with no winner."
        return super().ending_in_words(ending)

    def faults(self) -> list[str]:
        if len(self.read.rounds(self.first, self.last)) != self.last - self.after:
            return ["A round is missing."]
        rows, wanted = self.read.matches(self.first, self.last), self._wanted() if self.started else {}
        found = audit.match_faults(self)
        found += [f"Match {row.id} is not the bracket's." for row in rows if _key(row) not in wanted]
        found += [f"Match {row.id} has no winner." for row in rows if row.result not in (None, *_GO_ON)]
        if found or self.is_past:
            return found
        due, stored = self.contest.ending(), self.read.ending()
        if len(rows) != len(wanted) and not self.called_off:
            found.append("The bracket lacks a match, or has one twice.")
        if (self.contest.out_in != self.announced_out()).any():
            found.append("Those stored as out do not follow from the results.")
        if not self.called_off and (stored and stored.winner_id) != (due and self.roster.id_of(due.winner)):
            found.append("The stored ending does not follow from the results.")
        return found

    def ties(self) -> list[Tie]:
        """Before the draw, as it would be. A reset that is not needed is left out."""
        contest, players = self.contest, len(self.contest.by_seed)
        who, seeds = contest.who.tolist(), {seat: seed for seed, seat in enumerate(contest.by_seed.tolist(), 1)}
        rows = {_key(row): row for row in self.read.matches(self.first, self.last)}
        vacant, over = contest.vacant.tolist(), contest.ending() is not None

        def side(source: int, winner: int) -> Side:
            seat, (feeder, as_loser) = who[source], divmod(source - players, 2)
            name, fed = None if seat == NOBODY else self.roster.names[seat], source >= players
            won = winner == seat != NOBODY
            return Side(name, seeds.get(seat), feeder + 1 if fed else None, fed and bool(as_loser), won, vacant[source])

        ties: list[Tie] = []
        for index, slot in enumerate(contest.bracket.slots):
            a, b = who[slot.a], who[slot.b]
            known = (a != NOBODY or vacant[slot.a]) and (b != NOBODY or vacant[slot.b])
            row = rows.get(self._key_of(slot.round, a, b)) if known and max(a, b) != NOBODY else None
            if contest.bracket.is_reset[index] and row is None and (over or ties[-1].a.vacant or ties[-1].b.vacant):
                continue
            winner = who[players + 2 * index]
            sides, match = (side(slot.a, winner), side(slot.b, winner)), row and self.as_match(row)
            ties.append(Tie(index + 1, slot.label, slot.half, slot.column, slot.row, *sides, match))
        return ties

    def _wanted(self) -> dict[Key, str]:
        """The matches and byes that there should be, each with its label."""
        contest, ids = self.contest, self.roster.ids
        wanted = self._labelled(np.unique(np.concatenate([contest.decided(), contest.due(), contest.byes_due()])))
        starting = contest.pairs(np.flatnonzero(contest.bracket.round == 1))
        byes = ids[contest.by_seed[~np.isin(contest.by_seed, starting)]].tolist()
        return wanted | {(self.first, player_id, None): contest.bracket.slots[0].label for player_id in byes}

    def _labelled(self, indexes: Ints) -> dict[Key, str]:
        """A slot with nobody in it has neither a match nor a bye."""
        slots = self.contest.bracket.slots
        seated = np.column_stack([indexes, *self.contest.pairs(indexes)]).tolist()
        return {self._key_of(slots[i].round, a, b): slots[i].label for i, a, b in seated if max(a, b) != NOBODY}

    def _key_of(self, number: int, a: int, b: int) -> Key:
        """For these seats in that round of the bracket. With NOBODY on either side, it is the other's bye."""
        first, second = (b, a) if a == NOBODY else (a, b)
        return self.after + number, int(self.roster.ids[first]), self.roster.id_of(second)

    def _took_one_result(self) -> bool:
        """A match's first result only adds to the bracket, so the rest need not be read again."""
        edits = [edit for edit in self.write.edits if edit.table == "matches"]
        first = len(edits) == 1 and (edits[0].before or {}).get("result", "") is None
        if not first or "contest" not in vars(self) or self.is_past or self.called_off:
            return False
        contest, row = self.contest, self.match_row(edits[0].key)
        before = contest.due()
        contest.take(as_round(self.read.rounds(row.round, row.round)[0], [row], self.roster))
        contest.decide()
        if len(contest.byes_due()):
            return False
        if self._add(self._labelled(np.setdiff1d(contest.due(), before, assume_unique=True))):
            return False  # A forfeit may lead to more.
        self._announce(self.last)
        return True

    def _follow_the_bracket(self, quietly: bool = False) -> None:
        self._give_byes()  # First, because the matches that follow a bye may have been played already.
        rows, wanted = self.read.matches(self.first, self.last), self._wanted()
        if stale := [row for row in rows if _key(row) not in wanted]:
            if not quietly and (undone := [self.as_match(row) for row in stale if row.b_id is not None]):
                self.remarks.append(Notice(f"That undoes {_named(undone)}.", About.UNDONE))
            for row in stale:
                self.write.delete("matches", row.id)
        have = {*map(_key, rows)}
        new = {key: label for key, label in wanted.items() if key not in have and not self.called_off}
        forfeits = self._add(new)
        if stale or forfeits:
            self.forget()
            self._follow_the_bracket(quietly)
        else:
            self.contest.round = self.last  # What is new has no results to take.
            self._announce(max(number for number, _, _ in wanted.keys() & (have | new.keys())))

    def _give_byes(self) -> None:
        """To those who stand opposite a vacancy. Someone who has withdrawn and is not seen again goes out instead."""
        while byes := self._labelled(self.contest.byes_due()):
            gone = set(self.roster.ids[self.field.withdrawn].tolist())
            last_seen = walkovers.last_seen(self.read.matches(self.first, self.last), gone)
            self._open_rounds(max(number for number, _, _ in byes))
            for (number, player_id, _), label in byes.items():
                if player_id in gone and last_seen[player_id] < number:
                    reason = "They had withdrawn, so they go out here."
                    self.insert_match(number, player_id, None, State.BYE, label=label, reason=reason, bye_points=0)
                else:
                    reason = "Nobody came through to meet them."
                    self.insert_match(number, player_id, None, State.BYE, label=label, reason=reason)
                    self.remarks.append(f"{label}: {self.roster.name_of(player_id)} has a bye.")
            self.forget()

    def _open_rounds(self, last: int) -> None:
        for number in range(self.last + 1, last + 1):
            everyone = self.roster.to_ranges(self.field.seeds > 0)
            drawn_by = self.contest.rule if number == self.first else None
            self.write.insert("rounds", number=number, present=everyone, contenders=everyone, drawn_by=drawn_by)

    def _add(self, new: dict[Key, str]) -> bool:
        """Says whether any was forfeited at once, by someone who had withdrawn."""
        forfeits, first = False, [key for key in new if key[2] is not None] if not self.started else []
        called = tables.free_tables(self, [key[1:] for key in first], [key[0] for key in first]) if first else {}
        self._open_rounds(max((key[0] for key in new), default=0))
        for position, ((number, a_id, b_id), label) in enumerate(new.items()):  # Byes come last.
            reason = "Their places in the bracket meet here." if b_id else "The top seeds have the byes."
            state, table = State.PLAYING if position in called else State.QUEUED, called.get(position)
            match_id = self.insert_match(
                number, a_id, b_id, state if b_id else State.BYE, label=label, reason=reason, table_number=table
            )
            if b_id is not None and not (self.roster.staying(a_id) and self.roster.staying(b_id)):
                forfeits = True
                result = walkovers.forfeit(not self.roster.staying(a_id), not self.roster.staying(b_id))
                results.store_result(self, match_id, result)
        return forfeits

    def _announce(self, last: int) -> None:
        contest = self.contest
        verdicts.announce_eliminations(self, contest)
        for number in range(self.last, last, -1):
            self.write.delete("rounds", number)
        contest.round = last
        current = self.after + int(contest.bracket.round[contest.due()].min(initial=last - self.after + 1))
        for row in self.read.rounds(self.first, last):
            started = row.clock_started or (now() if row.number == current else None)
            decided_by = contest.rule if row.number < current else None
            self.write.update("rounds", row.number, decided_by=decided_by, clock_started=started)
        if (ending := contest.ending()) is not None:
            self.announce_ending(ending.by, self.roster.id_of(ending.winner))
        elif self.called_off:
            self.announce_ending(EndedBy.ORGANIZER, self.snapshot().leader_id())
        else:
            self.write.delete("ending", 1)
            tables.call_next(self)


def _key(row: MatchRow) -> Key:
    return row.round, row.a_id, row.b_id


def _undone_by(ties: list[Tie], corrected: Match, nobody_wins: bool) -> list[Match]:
    """The later matches that get other players, if this one's winner changes."""
    changed: dict[Source, bool] = {}  # and whether it would be vacant
    undone = []
    for tie in ties:
        winner, loser = (tie.number, False), (tie.number, True)
        kept = [side for side in (tie.a, tie.b) if (side.source, side.as_loser) not in changed]
        if tie.match is not None and tie.match.id == corrected.id:
            changed[winner] = changed[loser] = nobody_wins
        elif len(kept) < 2:
            if tie.match is not None and tie.match.b is not None:
                undone.append(tie.match)
            vacancies = sum(changed.get((side.source, side.as_loser), side.vacant) for side in (tie.a, tie.b))
            changed[loser] = vacancies > 0
            if not (vacancies and any(side.won for side in kept)):  # A winner who gets a bye instead plays on.
                changed[winner] = vacancies == 2
    return undone


def _named(matches: list[Match]) -> str:
    named = listing([f"{(match.label or '').lower()} ({match.describe()})" for match in matches])
    return f"{count(len(matches), 'later match', 'later matches')}: {named}"
