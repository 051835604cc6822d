"""The bundles: as the organizer sees them, and as graders get them, with names or without."""

import re
from collections.abc import Container, Sequence

from tourney.domain.anonymity import anonymous_line, hidden_in
from tourney.domain.bundle import Bundle, Entry
from tourney.domain.standing import Standings
from tourney.domain.wording import count, listing
from tourney.views.sheet import Basis, Cell, Column, Sheet

_A_WHOLE_LINE = 500
_GRADER = Column[Bundle]("Grader", name="grader", cut="middle")


def bundles_sheet(bundles: Sequence[Bundle], at_odds: Container[int] = ()) -> Sheet[Bundle]:
    def entries(bundle: Bundle) -> Cell:
        if bundle.ranking is None:
            return [(_names(bundle.entries), "muted")]
        unjudged = f" (not judged: {_names(bundle.unjudged)})" if bundle.unjudged else ""
        order = _names(bundle.ranking, " > ")
        flag = "! at odds  " if bundle.grader_id in at_odds else ""
        return [(flag, "warning"), (order, ""), (unjudged if order else unjudged.strip(), "muted")]

    awaited = [bundle.grader for bundle in bundles if not bundle.done]
    handed_in = len(bundles) - len(awaited)
    progress = f"{handed_in:,} of {count(len(bundles), 'ranking')} in."
    if awaited and handed_in:
        progress += f" Not handed in: {listing(awaited)}."
    columns: list[Column[Bundle]] = [
        _GRADER,
        Column(
            "Ranking",
            lambda b: "handed in" if b.done else "awaited",
            tone="muted",
            short="Sheet",
            brief=lambda b: b.sheet,
        ),
        Column("Entries", entries, cut="end", width=_A_WHOLE_LINE),
    ]
    return Sheet(
        columns,
        bundles,
        verdict=progress,
        group=lambda bundle: f"Handed in: {handed_in:,}" if bundle.done else f"Not handed in: {len(awaited):,}",
    )


def graders_sheet(bundles: Sequence[Bundle], standings: Standings) -> Sheet[Bundle]:
    """It says who has handed in, but never what they thought."""
    graders = {entry.id: entry for entry in standings}

    def ranking(bundle: Bundle) -> str:
        words = "handed in" if bundle.done else "not handed in"
        if bundle.unjudged:
            words += f", with {len(bundle.unjudged)} impossible to judge"
        if graders[bundle.grader_id].disagrees:
            words += ", at odds with the others"
        return words

    def agreement(bundle: Bundle) -> str:
        share = graders[bundle.grader_id].agreement
        return "" if share is None else f"{share:.0%}"

    columns = [_GRADER, Column("Ranking", ranking)]
    if any(entry.rank_range for entry in standings):
        columns.append(Column("Agrees with the others", agreement, ">", basis=Basis.ESTIMATE))
    return Sheet(columns, bundles)


def placings_sheet(bundles: Sequence[Bundle], entry_id: int) -> Sheet[Bundle]:
    """How each of its graders placed one entry."""

    def place(bundle: Bundle) -> str:
        if bundle.ranking is None:
            return "not handed in"
        ids = [entry.id for entry in bundle.ranking]
        return f"{ids.index(entry_id) + 1} of {len(ids)}" if entry_id in ids else "could not judge it"

    holding = [bundle for bundle in bundles if any(entry.id == entry_id for entry in bundle.entries)]
    return Sheet([_GRADER, Column("Placed it", place)], holding)


def _names(entries: Sequence[Entry], between: str = ", ") -> str:
    return between.join(entry.name for entry in entries)


def anonymous_handouts(bundles: Sequence[Bundle]) -> tuple[list[Bundle], tuple[str, ...]]:
    """The sheets, and what to tell the organizer. They come by number, since the roster's order would name them."""
    entries = {entry.id: entry for bundle in bundles for entry in bundle.entries}
    lines = {entry.id: anonymous_line(entry) for entry in entries.values()}
    sheets = [
        Bundle(bundle.sheet, 0, bundle.sheet, tuple(lines[entry.id] for entry in bundle.entries), False, None, ())
        for bundle in sorted(bundles, key=lambda bundle: int("0" + re.sub(r"[^0-9]", "", bundle.sheet)))
    ]
    remarks = ["Export the key to see who gets which sheet, and keep it to yourself."]
    if cut := [entry.name for entry in entries.values() if hidden_in(entry)]:
        remarks.append(f"A name in a title, link or description was left out for {listing(sorted(cut))}.")
    if links := sum(line.link is not None for line in lines.values()):
        remarks.append(f"The sheets show {count(links, 'link')}: check that what they lead to names nobody.")
    return sheets, tuple(remarks)
