"""The judges and their votes, as the organizer sees them; and how far one person has got with their favourites."""

from collections.abc import Sequence

from tourney.domain.judging import Judge, Pair, Presence, VoteChoice
from tourney.domain.standing import Standings
from tourney.domain.values import frozen
from tourney.domain.wording import count, listing
from tourney.event.open_event import OpenEvent, session_of
from tourney.views.sheet import Basis, Cell, Column, Sheet, data_sheet

_STATUS = {Presence.LEFT: "left", Presence.DISCARDED: "votes discarded"}


def judges_sheet(judges: Sequence[Judge], standings: Standings | None = None, public: bool = False) -> Sheet[Judge]:
    """A `public` one does not say whom a judge knows, or what they are looking at."""

    def agreement(judge: Judge) -> Cell:
        share = "" if judge.agreement is None else f"{judge.agreement:.0%}"
        return [("at odds  " if judge.disagrees else "", "warning"), (share, "")]

    def now(judge: Judge) -> str:
        return _STATUS.get(judge.status) or ("" if judge.pair is None or public else judge.pair.describe())

    meaning = "How often the judge chose the entry that the other judges' votes rate higher. Close pairs lower it."
    columns: list[Column[Judge]] = [
        Column("Judge", name="name", cut="middle", tone=lambda j: "" if j.status is Presence.ACTIVE else "muted"),
        Column("Votes", align=">", name="votes"),
        Column("Skips", align=">", name="skips", tone="muted", priority=1),
        Column("Agrees", agreement, ">", name="agreement", basis=Basis.ESTIMATE, meaning=meaning),
    ]
    if any(judge.conflicts for judge in judges) and not public:
        columns.append(Column("Conflicts", lambda j: ", ".join(j.conflicts), tone="muted", cut="end", priority=2))
    columns.append(Column("Now", now, tone="muted", cut="end", priority=1))
    return Sheet(columns, judges, verdict=coverage(standings) if standings else "")


def coverage(standings: Standings) -> str:
    entries = standings.contenders
    if not standings.votes or not entries:
        return standings.summary

    def spread(numbers: list[int], noun: str) -> str:
        return (
            f"{min(numbers):,} to {max(numbers):,} {noun}s" if min(numbers) < max(numbers) else count(numbers[0], noun)
        )

    votes, judges = [entry.judged or 0 for entry in entries], [entry.judges or 0 for entry in entries]
    return (
        f"{count(standings.votes, 'vote')} in. Each entry has {spread(votes, 'vote')}, from {spread(judges, 'judge')}."
    )


def votes_sheet(votes: Sequence[Pair]) -> Sheet[Pair]:
    def entry(side: VoteChoice) -> Column[Pair]:
        return Column(side.upper(), name=side, cut="middle", tone=lambda v: "strong" if v.choice is side else "muted")

    def chose(vote: Pair) -> str:
        choice = vote.winner or str(vote.choice)
        return choice if vote.counts or vote.choice == VoteChoice.SKIP else f"{choice} (not counted)"

    number = Column[Pair]("Pair", align=">", name="id", tone="muted")
    judge = Column[Pair]("Judge", name="judge", cut="middle")
    return Sheet([number, judge, entry(VoteChoice.A), entry(VoteChoice.B), Column("Chose", chose, cut="middle")], votes)


def vote_log(votes: Sequence[Pair]) -> Sheet[Pair]:
    """Those that count, in a layout that reads back as a log of results."""
    results = {VoteChoice.A: "1-0", VoteChoice.B: "0-1", VoteChoice.TIE: "draw"}
    rows = [
        [vote.id, vote.judge, vote.a, vote.b, results[vote.choice]] for vote in votes if vote.counts and vote.choice
    ]
    left_out = f"It leaves out {count(len(votes) - len(rows), 'skip or vote', 'skips or votes')} that did not count."
    return data_sheet(("id", "judge", "a", "b", "result"), rows, [left_out] if len(rows) < len(votes) else [])


@frozen
class Picked:
    """How far one person has got with their favourites."""

    placed: list[str]
    first_id: int | None
    entries: int
    asked: int
    in_front: int  # those who could take the next place

    @classmethod
    def read(cls, event: OpenEvent) -> "Picked":
        now = session_of(event).look(lambda ledger: ledger.judging().snapshot())
        placed = [now.roster.names[seat] for seat in now.sorting.placed]
        first_id = now.roster.id_of(now.sorting.placed[0]) if placed else None
        return cls(placed, first_id, len(now.seats), len(now.rows), len(now.sorting.front()))

    @property
    def whole(self) -> bool:
        return len(self.placed) == self.entries

    @property
    def question(self) -> str:
        aim = f"For place {len(self.placed) + 1:,}: question" if self.placed else "Which do you like more? Question"
        return f"{aim} {self.asked + 1:,} of {self.asked + max(self.in_front - 1, 1):,}."

    @property
    def answer(self) -> str:
        if not self.placed:
            return f"There is no favourite yet: {self.in_front:,} of the {self.entries:,} are unbeaten."
        favourite = f"Your favourite of {self.entries:,} is {self.placed[0]}, after {count(self.asked, 'question')}."
        return f"{favourite} Then: {listing(self.placed[1:], 12)}." if len(self.placed) > 1 else favourite
