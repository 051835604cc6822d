"""What the front ends and the files need of an event with judges, beyond the Python API."""

from collections.abc import Sequence

from tourney.domain.change import Change
from tourney.domain.judging import Judge, Showing, VoteChoice, Work
from tourney.domain.names import printable_lines
from tourney.event import actions, players
from tourney.event.open_event import OpenEvent, session_of
from tourney.formats.judged import FAVOURITE, GOAL
from tourney.stages.judging import voting
from tourney.stages.judging.standings import JudgingSnapshot
from tourney.stages.showing import showing_of


class Jury:
    """As `Office`, for judging."""

    def __init__(self, event: OpenEvent) -> None:
        self._event, self._session = event, session_of(event)

    @property
    def is_one_persons(self) -> bool:
        """Whether the event looks for the favourite of its one judge."""
        return self._event.settings[GOAL] == FAVOURITE and len(self.panel()) == 1

    def panel(self) -> list[Judge]:
        """As `judges`, but quick, and without how they agree."""
        return self._snapshot().panel()

    def judge_called(self, name: str) -> Judge:
        return self._snapshot(name).panel()[0]

    def choose(self, pair_id: int, choice: VoteChoice, correct: bool = False) -> Change:
        """As `vote`, by side."""
        return self._session.act(lambda ledger: voting.vote(ledger.judging(), pair_id, choice, correct))

    def places_settled(self) -> list[str]:
        """The entries whose places are settled, from the top, taking every vote at its word."""
        snapshot = self._snapshot()
        return [snapshot.roster.names[seat] for seat in snapshot.sorting.placed]

    def showing(self, entry_id: int) -> Showing:
        """What a judge is shown of an entry."""
        return self._session.look(lambda ledger: showing_of(ledger.stage, entry_id))

    def picture(self, digest: str) -> bytes:
        return self._session.look(lambda ledger: ledger.read.judging.content(digest))

    def file_names(self) -> dict[int, list[str]]:
        """The names of each entry's files, by its id."""
        names: dict[int, list[str]] = {}
        for row in self._session.look(lambda ledger: ledger.read.judging.exhibits()):
            names.setdefault(row.entry_id, []).append(printable_lines(row.file_name).replace("\n", " "))
        return names

    def enter_works(self, works: Sequence[Work]) -> Change:
        """Give each work to the entry of its name, or enter it as a new one."""
        return self._session.act(lambda ledger: players.enter_works(ledger, works))

    def _snapshot(self, judge: str | None = None) -> JudgingSnapshot:
        return self._session.look(lambda ledger: actions.votes_so_far(ledger, judge))
