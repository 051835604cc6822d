"""A few labelled fields."""

import os
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from textual import events
from textual.binding import Binding
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.suggester import Suggester
from textual.widget import Widget
from textual.widgets import Input, Label, Static

from tourney.domain.attributes import Attribute
from tourney.domain.errors import TourneyError
from tourney.domain.kinds import shown
from tourney.domain.names import printable
from tourney.domain.settings import Setting
from tourney.domain.values import frozen
from tourney.tui.dialogs.dialog import CANCEL, Dialog, prose
from tourney.tui.keys import Key, bind
from tourney.tui.widgets.cells import shortened

Values = dict[str, str]
_LONGEST_LABEL = 30


class LineInput(Input, inherit_bindings=False):
    # As priority bindings, editing keys keep their place among the letters typed around them.
    BINDINGS = [  # noqa: RUF012
        replace(binding, priority=True)
        for binding in Input.BINDINGS
        if isinstance(binding, Binding) and binding.key not in ("enter", "ctrl+c")
    ]

    def __init__(self, value: str = "", placeholder: str = "", suggester: Suggester | None = None) -> None:
        super().__init__(value, placeholder, suggester=suggester, compact=True)
        self.cursor_blink = False

    def on_paste(self, event: events.Paste) -> None:
        event.prevent_default()
        if len(event.text.strip().splitlines()) > 1 and getattr(self.screen, "takes_lists", False):
            return  # It goes on up to the dialog.
        event.stop()
        self.replace(printable(event.text), *self.selection)


class Toggle(Widget, can_focus=True):
    """One of a few words, changed with the arrows, the space bar or a click."""

    BINDINGS = bind([Key("right,space", "turn(1)"), Key("left", "turn(-1)")])

    def __init__(self, value: str, choices: Sequence[str]) -> None:
        super().__init__()
        self.value = value
        self._choices = choices

    def render(self) -> Content:
        return Content.assemble(("‹ ", "$muted"), self.value, (" ›", "$muted"))

    def action_turn(self, step: int) -> None:
        self.value = self._choices[(self._choices.index(self.value) + step) % len(self._choices)]
        self.refresh()

    def on_click(self) -> None:
        self.action_turn(1)


class _More(Widget, can_focus=True):
    HINT = "Enter shows the rest. It is all filled in, and most of it can be changed later in the menu."
    BINDINGS = bind([Key("right,space", "screen.show_more")])

    def render(self) -> Content:
        return Content.styled("▸ the other settings", "$muted")

    async def on_click(self) -> None:
        await self.run_action("screen.show_more")


@frozen
class FormField:
    name: str
    label: str
    value: object = None
    blank: str = ""  # what an empty field means
    hint: str = ""
    choices: Sequence[str] = ()
    is_path: bool = False
    begun: bool = False  # The value is the start of what is being typed, and no default to type over.

    @classmethod
    def of(cls, declared: Setting[Any] | Attribute, value: object = None) -> "FormField":
        choices = declared.kind.choices
        value = value or (choices[0] if choices else value)
        return cls(
            declared.name, shortened(declared.label, _LONGEST_LABEL), value, declared.blank, declared.help, choices
        )

    @property
    def text(self) -> str:
        return shown(self.value)


def changed(
    declared: Iterable[Setting[Any] | Attribute], fields: Sequence[FormField], typed: Values
) -> dict[str, object]:
    """The new values, of those fields that were touched."""
    before = {field.name: field.text for field in fields}
    return {each.name: each.kind.parse(typed[each.name]) for each in declared if typed[each.name] != before[each.name]}


class Form(Dialog[Values]):
    BINDINGS = bind([Key("enter", "submit"), Key("tab,down", "step(1)"), Key("shift+tab,up", "step(-1)")])

    def __init__(
        self,
        title: str,
        fields: Sequence[FormField],
        then: Callable[[Values], Awaitable[None]],
        verb: str = "save",
        text: str = "",
        more: Sequence[FormField] = (),
    ) -> None:
        """`more` are fields that stay out of sight until they are asked for."""
        super().__init__(title, *[prose(text)] * bool(text), then=then)
        several = [Key("tab", "step(1)", "next field")] if len(fields) > 1 or more else []
        self.keys = (Key("enter", "submit", verb), *several, CANCEL)
        self._fields = {self._widget(field): field for field in (*fields, *more)}
        self._hint = Static(classes="hint")
        width = max(len(field.label) for field in self._fields.values()) + 2
        rows = [Horizontal(Label(Content(f.label.ljust(width))), w, classes="field") for w, f in self._fields.items()]
        self._hidden, self._more = rows[len(fields) :], _More()
        self._stops: list[Widget] = [*[*self._fields][: len(fields)], *[self._more] * bool(more)]
        for row in self._hidden:
            row.display = False
        rows += [Horizontal(Label("More".ljust(width)), self._more, classes="field")] * bool(more)
        self.body.append(VerticalScroll(*rows, classes="fields", can_focus=False))
        self.body += [self._hint] * any(field.hint for field in self._fields.values())

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if isinstance(event.widget, LineInput | Toggle | _More):
            hint = _More.HINT if isinstance(event.widget, _More) else self._fields[event.widget].hint
            self._hint.update(Content(hint))
            for row in self.query(".field"):
                row.set_class(row is event.widget.parent, "current")

    def action_step(self, step: int) -> None:
        here = self._stops.index(self.focused) if self.focused in self._stops else -1
        self.set_focus(self._stops[(here + step) % len(self._stops)])

    def action_show_more(self) -> None:
        first, self._stops = len(self._stops) - 1, [*self._fields]
        for row in self._hidden:
            row.display = True
        self.query(".field").last().display = False
        self.query(".prose").set(display=False)  # It describes what can now be changed, and takes the room.
        self.set_focus(self._stops[first])

    async def action_submit(self) -> None:
        if self.focused is self._more:
            self.action_show_more()
            return
        await self.answer({field.name: widget.value.strip() for widget, field in self._fields.items()})

    @staticmethod
    def _widget(field: FormField) -> LineInput | Toggle:
        if field.choices:
            return Toggle(field.text, field.choices)
        line = LineInput(field.text, field.blank, _PathSuggester() if field.is_path else None)
        line.select_on_focus = not field.begun
        return line


def typed_path(text: str) -> Path:
    """A path as it is typed, or as a terminal pastes a file that is dropped on it."""
    text = text.strip().strip("'\"")
    return Path(os.path.expanduser(text if os.name == "nt" else text.replace("\\ ", " ")))  # noqa: PTH111


def file_form(title: str, verb: str, example: str, hint: str, then: Callable[[Path], Awaitable[None]]) -> Form:
    field = FormField("path", "File", blank=example, hint=hint, is_path=True)
    return Form(title, [field], lambda values: then(named_path(values["path"])), verb)


def named_path(text: str) -> Path:
    if not text:
        raise TourneyError("Type the name of a file, or drop the file on this window.")
    return typed_path(text)


class _PathSuggester(Suggester):
    def __init__(self) -> None:
        super().__init__(use_cache=False, case_sensitive=True)

    async def get_suggestion(self, value: str) -> str | None:
        folder, start = os.path.split(value)
        try:
            names = sorted(entry.name for entry in typed_path(folder or ".").iterdir())
        except (OSError, ValueError):
            return None
        return next(
            (value + name[len(start) :] for name in names if name.startswith(start) and name.isprintable()), None
        )
