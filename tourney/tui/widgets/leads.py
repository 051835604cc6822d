"""The lines that say what is estimated and what is guaranteed."""

from collections.abc import Sequence

from textual.content import Content
from textual.widget import Widget

from tourney.domain.standing import Standing
from tourney.domain.wording import count
from tourney.views.sheet import Basis, Lead, Sheet

COLOURS = {Basis.ESTIMATE: "accent", Basis.GUARANTEE: "primary"}
_LABEL_WIDTH = 11


def _lines(leads: Sequence[Lead], width: int, spare: int) -> list[Content]:
    """A lead is given in brief if in full it would take more than the spare lines."""
    lines = []
    for lead in leads:
        wrapped = Content(lead.text).wrap(max(width - _LABEL_WIDTH, 10))
        # Only the shortlist's names are worth another line.
        if len(wrapped) - 1 > (spare if lead.basis is Basis.ESTIMATE else 0):
            wrapped = Content(lead.in_brief).wrap(max(width - _LABEL_WIDTH, 10))
        spare -= len(wrapped) - 1
        label = Content.styled(lead.label.ljust(_LABEL_WIDTH), f"bold ${COLOURS[lead.basis]}")
        lines += [label + wrapped[0], *(line.pad_left(_LABEL_WIDTH) for line in wrapped[1:])]
    return lines


def titles_in_brief(sheet: Sheet[Standing]) -> tuple[str, str]:
    """For standings that have only their frame in which to say anything."""
    said = (f"{lead.label}: {lead.in_brief}" for lead in sheet.leads if lead.basis is sheet.drawn)
    return next(said, "Standings"), f"s shows {count(len(sheet.warnings), 'note')}" if sheet.warnings else ""


class LeadLines(Widget):
    def __init__(self, leads: Sequence[Lead] = (), spare: int = 99) -> None:
        super().__init__()
        self._leads, self._spare = leads, spare
        self.display = bool(leads)

    def show(self, leads: Sequence[Lead], spare: int) -> None:
        if (leads, spare) != (self._leads, self._spare):
            self._leads, self._spare = leads, spare
            self.refresh(layout=True)

    def get_content_height(self, container: object, viewport: object, width: int) -> int:
        return len(_lines(self._leads, width, self._spare))

    def render(self) -> Content:
        return Content("\n").join(_lines(self._leads, self.size.width, self._spare))
