"""Dialogs with nothing to fill in: menus, confirmations, alerts, the result and the help."""

from collections.abc import Awaitable, Callable, Mapping, Sequence

from textual.containers import VerticalScroll
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from tourney.domain.standing import Honour, Standing, Standings
from tourney.domain.values import frozen
from tourney.domain.wording import listing, percent
from tourney.tui.dialogs.dialog import CANCEL, CLOSE, Dialog, prose
from tourney.tui.keys import Key, bind
from tourney.tui.widgets.leads import LeadLines
from tourney.tui.widgets.table import Table
from tourney.views.sheet import Basis, Column, Sheet
from tourney.views.standings import at_the_end, standings_sheet

Step = Callable[[], Awaitable[object]]
_SAVING = "Every action is on disk before it shows. Quit at any moment and open the file again to carry on."


@frozen
class Option:
    key: str
    label: str
    run: Step


OPTION_COLUMNS = [Column[Option]("Key", name="key", tone="accent"), Column[Option]("To", name="label", cut="middle")]


class Options(Dialog[Option]):
    """Each option's key runs it."""

    def __init__(self, title: str, options: Sequence[Option], *body: Widget) -> None:
        super().__init__(title, *body, then=lambda option: option.run())
        self._options = options
        self.own_keys = [Key(each.key, f"pick({place})", each.label) for place, each in enumerate(options) if each.key]

    async def action_pick(self, position: int) -> None:
        await self.answer(self._options[position])


class Choice(Options):
    KEYS = (Key("enter", "choose", "choose"), CANCEL)
    BINDINGS = bind(KEYS)

    def __init__(self, title: str, options: Sequence[Option], text: str = "", unlisted: Sequence[Option] = ()) -> None:
        self._table: Table[Option] = Table(header=False, menu=True)
        self._table.styles.height, self._table.styles.max_height = len(options), "75vh"
        self._table.show(Sheet(OPTION_COLUMNS, options))
        super().__init__(title, [*options, *unlisted], *[prose(text)] * bool(text), self._table)

    async def action_choose(self) -> None:
        await self.action_pick(self._table.cursor)


class Confirm(Options):
    BINDINGS = bind([Key("n", "close")])

    def __init__(self, title: str, text: str, verb: str, run: Step) -> None:
        super().__init__(title, [Option("enter,y", verb, run)], prose(text))
        self.keys = (*self.own_keys, CANCEL)


class Alert(Dialog[None]):
    """Stops the typist: the keys that follow a lost result would land on the wrong matches."""

    KEYS = (CLOSE,)
    BINDINGS = bind([Key("enter", "close")])


class Finish(Options):
    """The end of an event: who won, and how sure that is."""

    BINDINGS = bind([Key("enter", "close"), Key("q", "app.quit")])

    def __init__(self, standings: Standings, options: Sequence[Option]) -> None:
        super().__init__(standings.name, options)
        self.keys = (Key("enter", "close", "close"), *self.own_keys, Key("q", "app.quit", "quit"))
        if standings.honour is not None:
            stars = "☆" if standings.honour in (Honour.UNCERTIFIED, Honour.NOT_FINAL) else "★"
            self.body.append(Static(Content(f"{stars}  {listing(standings.winners, 4)}  {stars}"), classes="winner"))
        if standings.honour in (Honour.JOINT, Honour.BY_LOT, Honour.NOT_FINAL):
            self.body.append(Static(Content(standings.honour.capitalize()), classes="seal"))
        if standings.confidence is not None:
            seal = f"Certified at {percent(standings.confidence)}" if standings.certified else "Not certified"
            self.body.append(Static(Content(seal), classes="seal certified" if standings.certified else "seal"))
        sheet, table = standings_sheet(standings, drawn=at_the_end(standings)), Table[Standing]()
        table.show(sheet)
        shortlist = LeadLines([lead for lead in sheet.leads if lead.basis is Basis.ESTIMATE], spare=0)
        notes = [prose(note, "note") for note in sheet.warnings]
        self.body += [prose(sheet.verdict, "verdict"), *notes, shortlist, table]

    def on_table_clicked(self, event: Table.Clicked) -> None:
        event.stop()


class Help(Dialog[None]):
    """The keys, and how to read the standings."""

    KEYS = (Key("down", "scroll(1)", "scroll", shown="↑↓"), CLOSE)
    BINDINGS = bind([Key("question_mark,q,enter", "close")])

    def __init__(self, sections: Mapping[str, Sequence[Key]], reading: Mapping[str, str]) -> None:
        parts = []
        for title, keys in sections.items():
            lines = [Content.assemble((f"{key.cap:>6}  ", "bold $accent"), key.help) for key in keys if key.help]
            parts += [Static(Content(title), classes="heading"), Static(Content("\n").join(lines), classes="prose")]
        for title, text in {**reading, "Saving": _SAVING}.items():
            parts += [Static(Content(title), classes="heading"), prose(text)]
        super().__init__("Help", VerticalScroll(*parts))
