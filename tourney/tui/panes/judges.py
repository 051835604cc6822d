"""The judges: how far each has got, who is at odds with the rest, and how well the entries are covered."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Static

from tourney.api import Event
from tourney.domain import judging
from tourney.domain.change import Change
from tourney.domain.errors import TourneyError
from tourney.domain.judging import Judge, Pair, Presence
from tourney.domain.offers import Offer
from tourney.domain.wording import count
from tourney.event.jury import Jury
from tourney.event.office import Office
from tourney.files.read.roster import parse_roster
from tourney.tui.desk import Desk
from tourney.tui.dialogs.choice import Choice, Option
from tourney.tui.dialogs.compare import COMPARING_KEYS, Compare
from tourney.tui.dialogs.find import Find, Found
from tourney.tui.dialogs.roster import AddPlayers
from tourney.tui.dialogs.sheet import RowOption, SheetDialog
from tourney.tui.keys import Key, bind
from tourney.tui.panes.pane import ResultsPane
from tourney.tui.widgets.table import Table
from tourney.views.judging import coverage, judges_sheet, votes_sheet

_KEYS = (
    Key("enter", "vote", "vote here", "vote", help="Show the judge their pairs on this screen"),
    Key("a", "add_judges", "add judges", "add", help="Add judges"),
    Key("c", "conflict", "conflict", help="Keep an entry from the judge, or allow it again"),
    Key("v", "votes", "their votes", "votes", help="List their votes, and correct one"),
    Key("w", "remove", "remove", help="Remove the judge, or bring them back"),
)
_READING = {
    "Rank  ╌╌╌○╌╌╌": "The dot is where an entry stands, with first place on the left. The bar covers the ranks that a "
    "model is 95% sure a large panel of such judges would give it. It is an estimate: a few judges certify nothing.",
    "Agrees": "How often a judge chose the entry that the others' votes rate higher. The pairs are chosen to be close, "
    "so 60% is usual.",
    "At odds": "A judge whose votes look random or reversed beside the others'. They then count for little.",
}


class JudgesPane(ResultsPane):
    TITLE = "Judges"
    SHORTCUT = "j"
    KEYS = _KEYS
    BINDINGS = bind(_KEYS)
    NEEDS = Offer.VOTES
    READING = _READING
    KEY_SECTIONS: ClassVar = {"On a judge": KEYS, "Voting here": COMPARING_KEYS}
    ANYWHERE = (
        Key("n", "next_step", "next", help="Add the judges; after that, vote as the one at the cursor"),
        Key("x", "export", "export", help="Print or export the standings, or the votes"),
        Key("i", "import", help="Entries from a roster, or from a folder of pictures and texts"),
        Key("m", "menu", "menu", help="Menu: settings, export, finish, theme"),
    )

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.table: Table[Judge] = Table(empty="Press a to add the judges.")
        self._coverage, self._notes = Static(classes="coverage"), Static(classes="notes")
        self._judges: list[Judge] = []
        self._assessed: dict[int, Judge] = {}

    def compose(self) -> ComposeResult:
        yield self._coverage
        yield self.table
        yield self._notes

    async def catch_up(self) -> None:
        self._judges = await self.desk.read(lambda event: Jury(event).panel())
        self._show()

    def show_standings(self) -> None:
        if (standings := self.desk.standings) is not None:
            self._coverage.update(Content(coverage(standings) if standings.votes else ""))
            self._notes.update(Content("\n".join(f"! {note}" for note in standings.notes)))
            self._coverage.display, self._notes.display = bool(standings.votes), bool(standings.notes)
            self.run_worker(self._assess, exclusive=True)  # type: ignore[arg-type]

    async def next_step(self) -> None:
        await (self.action_vote() if self._judges else self.action_add_judges())

    def menu_options(self) -> list[Option]:
        return [Option("j", "Add judges…", self.action_add_judges)]

    def facts(self) -> list[str]:
        if (standings := self.desk.standings) is None:
            return []
        facts = [count(len(standings.contenders), *self.desk.format.entrant), count(standings.votes or 0, "vote")]
        return facts + ["finished"] * self.desk.room.finished

    async def action_add_judges(self) -> None:
        async def add(text: str) -> str:
            names = (
                [each.name for each in parse_roster(text).entrants] if "\n" in text or text.count(",") > 1 else [text]
            )
            return str(await self.desk.act(lambda event: event.add_judges(names)))

        await self.desk.ask(AddPlayers(add, add, "Add judges"))

    async def action_vote(self) -> None:
        name = self._selected().name
        await self.desk.read(lambda event: Office(event).refuse_if_finished("vote"))
        if await self.desk.read(lambda event: event.next_pair(name)) is None:
            raise TourneyError(f"{name} has no pair to judge. It takes two entries that they have not yet compared.")
        await self.desk.ask(Compare(self.desk.event, name, self.desk.act))

    async def action_conflict(self) -> None:
        judge = self._selected()

        async def chosen(found: Found) -> None:
            entry, cancel = found.player.name, found.player.name in judge.conflicts
            title, verb = (
                ("Allow this entry again?", "allow it") if cancel else ("A conflict of interest?", "declare it")
            )
            await self.desk.confirm(title, verb, lambda event: event.conflict(judge.name, entry, cancel=cancel))

        await self.desk.ask(
            Find(f"Keep which entry from {judge.name}?", await self.desk.read(Event.players), None, chosen)
        )

    async def action_votes(self) -> None:
        name = self._selected().name
        sheet = votes_sheet((await self.desk.read(lambda event: event.votes(name)))[::-1])
        await self.desk.ask(
            SheetDialog(f"{name}'s votes", sheet, [RowOption("c", "correct", self._correct)], "None yet.")
        )

    async def action_remove(self) -> None:
        judge, desk = self._selected(), self.desk

        def remove(discard: bool) -> partial[Any]:
            action = partial(Event.remove_judges, discard_votes=discard)
            return partial(desk.confirm, "Remove this judge?", "remove", lambda event: action(event, judge.name))

        options = {
            Presence.ACTIVE: Option("b", "Bring them back", partial(desk.act, lambda e: e.add_judges(judge.name))),
            Presence.LEFT: Option("l", "They have left, and their votes count…", remove(False)),
            Presence.DISCARDED: Option("d", "Discard their votes too…", remove(True)),
        }
        if judge.status is Presence.ACTIVE and not judge.votes:
            await remove(False)()
        else:
            await desk.ask(Choice(judge.name, [option for status, option in options.items() if status != judge.status]))

    async def _correct(self, vote: Pair | None) -> None:
        if vote is None:
            raise TourneyError("There is no vote to correct.")

        def option(key: str, choice: judging.VoteChoice, label: str) -> Option:
            def correct(event: Event) -> Change:
                return Jury(event).choose(vote.id, choice, correct=True)

            return Option(key, label, partial(self.desk.confirm, "Correct this vote?", "correct it", correct))

        labels = (f"{vote.a} is better", f"{vote.b} is better", "They are level", "A skip, which does not count")
        await self.desk.ask(Choice(f"Pair {vote.id}", [*map(option, "12ts", judging.VoteChoice, labels)]))

    async def _assess(self) -> None:
        with suppress(TourneyError):  # The event screen reports trouble with the file.
            self._assessed = {judge.id: judge for judge in await self.desk.read(Event.judges)}
            self._show()

    def _selected(self) -> Judge:
        if self.table.selected is None:
            raise TourneyError("There are no judges yet. Press a to add some.")
        return self.table.selected

    def _show(self) -> None:
        """How far they agree takes a fit, and follows a moment after the counts."""
        known = [(judge, self._assessed.get(judge.id, judge)) for judge in self._judges]
        judges = [replace(judge, agreement=was.agreement, disagrees=was.disagrees) for judge, was in known]
        self.table.show(judges_sheet(judges), identity=lambda judge: judge.id)
        hint = "for phones, serve and print their cards on the Hall tab" * (bool(judges) and not self.desk.room.started)
        self.table.entitle(count(len(judges), "judge") if judges else "Judges", hint)
