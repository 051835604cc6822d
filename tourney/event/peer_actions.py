"""What an organizer can ask of a peer-graded event."""

from collections.abc import Sequence

from tourney.domain.bundle import Bundle, HandIn
from tourney.domain.change import Change
from tourney.event import bundles, hand_ins
from tourney.event.session import Session


class PeerActions(Session):
    @property
    def has_matches(self) -> bool:
        """False for peer grading, which has bundles instead."""
        with self._reading() as ledger:
            return ledger.has_matches

    def bundles(self) -> list[Bundle]:
        """Every grader's bundle. The first call assigns them, which closes the list of entries."""
        with self._reading() as ledger:
            if ledger.bundles.assigned():
                return bundles.listed(ledger)
        self.assign()
        return self.assigned_bundles()

    def assigned_bundles(self) -> list[Bundle]:
        """As `bundles`, but it never writes, and is empty until they are assigned."""
        with self._reading() as ledger:
            return bundles.listed(ledger)

    def assign(self) -> Change:
        """Assign the bundles, unless that has been done."""
        return self._act(bundles.assign)

    def rank(self, grader: str, names: Sequence[str], *, unjudged: Sequence[str] = (), correct: bool = False) -> Change:
        """Enter a grader's ranking, best first. Entries go by name or code, and the grader by name or sheet."""
        return self._act(lambda ledger: hand_ins.rank(ledger, HandIn(grader, names, unjudged), correct))

    def unrank(self, grader: str) -> Change:
        """Remove a grader's ranking, as if it had not been handed in."""
        return self._act(lambda ledger: hand_ins.take_back(ledger, grader))

    def describe(self, name: str, *, title: str | None = None, link: str | None = None) -> Change:
        """Give an entry a title or a link. An empty one removes it."""
        return self._act(lambda ledger: bundles.describe(ledger, name, title, link))

    # What follows serves the files, and is not public.

    def rank_all(self, given: Sequence[HandIn], *, correct: bool = False) -> Change:
        """Many rankings as one action."""
        return self._act(lambda ledger: hand_ins.rank_all(ledger, given, correct))
