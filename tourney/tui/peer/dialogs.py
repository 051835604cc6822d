"""Looking things up: one entry, a name, and the help."""

from collections.abc import Awaitable, Callable, Sequence

from textual.app import ComposeResult

from tourney.domain.bundle import Bundle, web_address
from tourney.domain.player import Player
from tourney.domain.standing import Standing
from tourney.domain.wording import odds
from tourney.tui.dialogs.dialog import CLOSE, Dialog, prose
from tourney.tui.dialogs.find import Find, Found
from tourney.tui.keys import Key, bind
from tourney.tui.widgets.table import Column, Table, spare

_OPEN = Key("o", "open_link", "open the link")
READING = {
    "Rank  ├──●──┤": "The dot is where an entry stands, with first place on the left. The bar covers the ranks that a "
    "model is 95% sure hold its true one. It is an estimate, not a guarantee.",
    "Best (est.)": "The model's estimate of the chance that an entry is the best.",
    "At odds": "A grader whose ranking has so little in common with the others that the model sets it aside. Often it "
    "was entered worst first.",
    "Missing rankings": "An entry that could not be judged, or whose grader never hands in, loses nothing by it. Its "
    "rank is only less certain.",
    "Saving": "Every action is on disk before it shows. Quit at any moment and open the file again to carry on.",
}


class EntryDetail(Dialog[None]):
    BINDINGS = bind([Key("enter", "close"), _OPEN])

    def __init__(self, entry: Standing, bundles: Sequence[Bundle]) -> None:
        super().__init__(entry.name)
        self._entry, self._url = entry, web_address(entry.link)
        self._graders = [bundle for bundle in bundles if any(held.id == entry.id for held in bundle.entries)]
        self.keys = (*([_OPEN] if self._url else []), CLOSE)

    def body(self) -> ComposeResult:
        entry = self._entry
        if about := "\n".join(filter(None, (entry.title, entry.link))):
            yield prose(about, "emphasis")
        yield prose(" ".join(self._sentences()))
        if self._graders:
            table = Table(self._columns)
            table.styles.height = len(self._graders) + 1
            table.show(self._graders)
            yield table

    def action_open_link(self) -> None:
        if self._url:
            self.app.open_url(self._url)

    def _sentences(self) -> list[str]:
        entry = self._entry
        if not entry.contender:
            return ["Withdrawn."]
        sentences = [f"Rank {entry.rank:,}, {entry.fate}." if entry.judged else "Not judged yet."]
        if entry.judged and entry.chance is not None:
            sentences.append(
                f"The model estimates its true rank at {entry.shown_ranks}, and its chance of being the best "
                f"at {odds(entry.chance)}."
            )
        if entry.judged and entry.reason:
            sentences.append(entry.reason)
        if entry.agreement is not None:
            sentences.append(f"As a grader, they agree with the others on {entry.agreement:.0%} of their pairs.")
        return sentences

    def _columns(self, width: int) -> list[Column[Bundle]]:
        return [Column("Grader", spare(width, 20), lambda bundle: bundle.grader), Column("Placed it", 20, self._place)]

    def _place(self, bundle: Bundle) -> str:
        if bundle.ranking is None:
            return "not handed in"
        ids = [entry.id for entry in bundle.ranking]
        return f"{ids.index(self._entry.id) + 1} of {len(ids)}" if self._entry.id in ids else "could not judge it"


class FindEntry(Find):
    def __init__(self, players: Sequence[Player], then: Callable[[Found], Awaitable[None]]) -> None:
        super().__init__("Find", players, (), then)
        self._input.placeholder = "Type part of a name"
        self._table = Table(_found_columns, empty="Nobody matches that.", menu=True)
        self._table.can_focus = False


def _found_columns(width: int) -> list[Column[Found]]:
    return [
        Column("Entry", width // 2, lambda found: found.player.name),
        Column("Title", spare(width, width // 2), lambda found: [(found.player.title or "", "muted")]),
    ]
