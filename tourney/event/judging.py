"""The actions of an event with judges."""

from collections.abc import Iterable, Sequence

from tourney.domain.anonymity import Hidden
from tourney.domain.change import Change
from tourney.domain.errors import TourneyError
from tourney.domain.judging import Choice, Exhibit, Judge, Pair, Showing, Work
from tourney.domain.names import printable_lines
from tourney.domain.offers import Offer
from tourney.event import players
from tourney.event.actions import Actions, as_entrants
from tourney.formats.judged import FAVOURITE, GOAL
from tourney.stages.judging import exhibits, panel, voting
from tourney.stages.judging.standings import JudgingSnapshot
from tourney.stages.showing import hidden, showing_of


class Judging(Actions):
    def add_judges(self, *names: str | Iterable[str]) -> Change:
        """A judge who was removed comes back, with their votes."""
        return self.act(lambda ledger: panel.add(ledger.judging(), [each.name for each in as_entrants(names)]))

    def remove_judges(self, *names: str, discard_votes: bool = False) -> Change:
        """They get no more pairs. Their votes count, unless they are discarded."""
        return self.act(lambda ledger: panel.remove(ledger.judging(), names, discard_votes))

    def conflict(self, judge: str, *entries: str, cancel: bool = False) -> Change:
        """The judge is not shown these entries, and their votes on them do not count."""
        return self.act(lambda ledger: panel.conflict(ledger.judging(), judge, entries, cancel))

    def judges(self) -> list[Judge]:
        return self._snapshot().assessed_panel()

    def next_pair(self, judge: str) -> Pair | None:
        """The same until they have voted on it, and None when they have nothing to do."""
        with self.reading() as ledger:
            stage = ledger.judging()
            if (held := voting.held(stage, panel.find(stage, judge))) or self.finished:
                return next(iter(held), None)
        with self.writing() as ledger:
            stage = ledger.judging()
            if (pair := voting.hand_out(stage, panel.find(stage, judge))) is not None:
                self.note_outside_write()
            return pair

    def vote(self, pair_id: int, winner: str | None, *, correct: bool = False) -> Change:
        """`winner` is an entry's name, or else "tie" or "skip". None is a tie too."""
        with self._lock:
            pair = self.look(lambda ledger: voting.pair_numbered(ledger.judging(), pair_id))
            return self.choose(pair_id, voting.choice_of(pair, winner), correct)

    def votes(self, judge: str | None = None) -> list[Pair]:
        """Skips too, in the order in which the pairs were handed out."""
        now = self._snapshot(judge)
        return [*map(now.pair, now.rows)]

    def detach(self, name: str) -> Change:
        """Remove an entry's picture and text."""
        return self.act(lambda ledger: exhibits.detach(ledger.judging(), name))

    def hidden_names(self) -> list[Hidden]:
        """Where an entry holds its entrant's name, which anonymous judges and graders are not shown."""
        with self.reading() as ledger:
            if not ledger.offers(Offer.ENTRIES):
                raise TourneyError("Only the entries of peer grading or of judging can be anonymous.")
            return hidden(ledger.stage)

    # What follows serves the front ends and the files, and is not public.

    @property
    def is_one_persons(self) -> bool:
        """It looks for the favourite of its one judge."""
        return self.settings[GOAL] == FAVOURITE and len(self.panel()) == 1

    def panel(self) -> list[Judge]:
        """As `judges`, but quick, and without how they agree."""
        return self._snapshot().panel()

    def judge_called(self, name: str) -> Judge:
        return self._snapshot(name).panel()[0]

    def _snapshot(self, judge: str | None = None) -> JudgingSnapshot:
        with self.reading() as ledger:
            stage = ledger.judging()
            return stage.snapshot(None if judge is None else panel.find(stage, judge).id)

    def choose(self, pair_id: int, choice: Choice, correct: bool = False) -> Change:
        """As `vote`, by side."""
        return self.act(lambda ledger: voting.vote(ledger.judging(), pair_id, choice, correct))

    def places_settled(self) -> list[str]:
        """From the top, taking every vote at its word."""
        now = self._snapshot()
        return [now.roster.names[seat] for seat in now.sorting.placed]

    def showing(self, entry_id: int) -> Showing:
        return self.look(lambda ledger: showing_of(ledger.stage, entry_id))

    def picture(self, digest: str) -> bytes:
        return self.look(lambda ledger: ledger.read.judging.content(digest))

    def file_names(self) -> dict[int, list[str]]:
        """By entry."""
        names: dict[int, list[str]] = {}
        for row in self.look(lambda ledger: ledger.read.judging.exhibits()):
            names.setdefault(row.entry_id, []).append(printable_lines(row.file_name).replace("\n", " "))
        return names

    def give(self, name: str, given: Sequence[Exhibit]) -> Change:
        return self.act(lambda ledger: exhibits.attach(ledger.judging(), name, given))

    def enter_works(self, works: Sequence[Work]) -> Change:
        return self.act(lambda ledger: players.enter_works(ledger, works))
