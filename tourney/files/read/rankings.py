"""Peer graders' rankings from a CSV or a workbook."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import field

from tourney.domain.bundle import HandIn, HandInError
from tourney.domain.change import Change
from tourney.domain.names import name_key
from tourney.domain.values import frozen
from tourney.event.office import Office
from tourney.event.open_event import OpenEvent
from tourney.files.cells import unguard
from tourney.files.read.source import PathLike, Source, quoted
from tourney.files.read.tables import (
    MOST_COLUMNS,
    FileTable,
    Row,
    Vocabulary,
    header_word,
    read_table,
    refuse_twins,
    without_footer,
)
from tourney.files.read.values import number

UNJUDGED_MARK = "x"
_UNJUDGED = {UNJUDGED_MARK, "×", "-", "–", "?", "n/a", "unjudged", "cannot judge", "can't judge"}
_ORDINAL_ENDING = re.compile(r"(?<=\d)(?:st|nd|rd|th|\.)$", re.IGNORECASE)
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_NUMBER = re.compile("|".join(("[1-9][0-9]{0,2}", *_ORDINALS)))
_HEADERS = Vocabulary(
    grader=r"(grader|judge|reviewer|rater|voter|sheet)s?(name|code|no|number)?|(whatis)?yourname|(graded|ranked)by",
    entry=r"(entry|entrant|author|submission)(name|code)?|code",
    name=r"name|player|student",
    place=r"(your)?(place|rank|ranking|position|order)(1(is)?best|bestfirst)?",
    unjudged=r"unjudged|(not|cannot|cant|couldnot|impossibleto)judged?",
    nth=rf"(place|rank|choice|entry|position)?0{{0,2}}({_NUMBER.pattern})(st|nd|rd|th)?(place|choice)?(best|worst)?"
    r"|best|worst|last",
)


@frozen
class _Found:
    hand_in: HandIn
    row: int  # to name when no one entry is at fault
    rows: dict[str, int] = field(default_factory=dict)  # by entry


def import_rankings(event: OpenEvent, path: PathLike, *, correct: bool = False, encoding: str | None = None) -> Change:
    """Enter every ranking in a file as one action, or none of them. Bundles that are left blank stay open."""
    table = read_table(path, _header_score, encoding)
    found = _with_apostrophes_as_entered(_read(table), [player.name for player in event.players()])
    try:
        change = Office(event).rank_all([ranking.hand_in for ranking in found], correct=correct)
    except HandInError as refusal:
        faulty = found[refusal.position]
        raise table.source.refusal(str(refusal), faulty.rows.get(refusal.name or "", faulty.row)) from None
    return change.with_remarks(*table.source.remarks)


def _with_apostrophes_as_entered(found: list[_Found], entered: Sequence[str]) -> list[_Found]:
    """A phone types O’Finch where a keyboard types O'Finch."""
    exact = {name_key(name) for name in entered}
    straight = {name_key(name.replace("’", "'")): name for name in entered}

    def as_entered(name: str) -> str:
        return name if name_key(name) in exact else straight.get(name_key(name.replace("’", "'")), name)

    def mended(each: _Found) -> _Found:
        given = each.hand_in
        hand_in = HandIn(as_entered(given.grader), [*map(as_entered, given.names)], [*map(as_entered, given.unjudged)])
        return _Found(hand_in, each.row, {as_entered(name): row for name, row in each.rows.items()})

    return [*map(mended, found)]


def _header_score(cells: Sequence[str]) -> int:
    columns = _HEADERS.columns(cells)
    known = sum(map(len, columns.values()))
    return known if known > 1 and (columns["grader"] or columns["name"]) else 0


def _read(table: FileTable) -> list[_Found]:
    source, header = table.source, table.header(_header_score)
    if header is None:
        rows, columns, grader = [*table], _HEADERS.columns(()), 0
        entries, place = [*range(1, max((len(row.cells) for row in rows), default=0))], None
        source.remark("No header was recognized, so each row was read as a grader and then their entries, best first.")
    else:
        rows, labels = [*table.below(header)], table.top[header]
        columns = _HEADERS.columns(labels.cells)
        refuse_twins(source, labels, columns["grader"] + columns["entry"] + columns["place"])
        grader = (columns["grader"] or columns["name"])[0]
        entries = [column for column in columns["entry"] + columns["name"] if column != grader][:1]
        place = columns["place"][0] if entries and columns["place"] else None
        if place is None:
            entries = _best_first(source, labels, columns["nth"] or columns["place"])
        # These only say again, or more fully, who the grader and the entry are.
        again = [c for c, label in enumerate(labels.cells) if header_word(label) in ("title", "link")]
        used = columns["unjudged"] if place is None else [place]
        table.leave_out(header, (grader, *entries, *used, *again, *columns["grader"], *columns["entry"]))
        table.leave_out_above(header)

    def is_footer(rows: list[Row]) -> bool:
        """A row that names a grader and an entry is no total, whatever the grader is called."""
        entry = rows[-1].cell(next(iter(entries), None))
        return len(rows[-1].filled) < 3 and not (rows[-1].cell(grader) and entry and number(entry) is None)

    rows = without_footer(source, rows, is_footer)
    if place is None:
        found = [*_by_grader(source, rows, grader, entries, columns["unjudged"])]
    else:
        found = [*_by_entry(source, [Row(r.number, (*map(r.cell, (grader, entries[0], place)),)) for r in rows])]
    if not found:
        raise source.refusal(
            "There is no ranking in it. Fill in the places of the exported bundles, or give each grader a row: "
            "their name, then their entries, best first."
        )
    return found


def _best_first(source: Source, header: Row, places: list[int]) -> list[int]:
    """The columns of entries, where each grader has one row."""
    if not places:
        raise source.refusal(
            "No column gives the places. Call it place, with 1 for the best, or give each grader a row with "
            "the columns 1, 2, 3 and so on.",
            header.number,
        )
    words = [*map(header_word, header.cells[:MOST_COLUMNS])]
    numbers = {column: found[0] for column in places if (found := _NUMBER.search(words[column]))}
    if len(numbers) == len(places) and _HEADERS.role(words[places[0]]) == "nth":
        order = sorted(places, key=lambda c: int(n) if (n := numbers[c]).isdecimal() else _ORDINALS.index(n) + 1)
    else:  # such as "best" and "worst" with anything between, or "ranking" and then no headers
        order = [c for c in range(places[0], places[-1] + 1) if _HEADERS.role(words[c]) in (None, "place", "nth")]
        order += [column for column in range(places[-1], len(words)) if not words[column]]
    headed = [words[column] for column in order if words[column]]
    return order[::-1] if headed[0].endswith("worst") or (len(headed) > 1 and headed[-1].endswith("best")) else order


def _by_grader(source: Source, rows: Sequence[Row], grader: int, *kinds: Sequence[int]) -> Iterator[_Found]:
    for row in rows:
        names, unjudged = ([unguard(row.cell(column)) for column in columns if row.cell(column)] for columns in kinds)
        if len(names) == 1 and " > " in names[0]:
            names = names[0].split(" > ")
        if names or unjudged:
            if not row.cell(grader):
                raise source.refusal("The grader is missing. Say whose ranking this is.", row.number)
            yield _Found(HandIn(unguard(row.cell(grader)), names, unjudged), row.number)


def _by_entry(source: Source, rows: Sequence[Row]) -> Iterator[_Found]:
    """Each row is a grader, an entry and a place."""
    bundles: dict[str, tuple[str, list[Row]]] = {}
    grader = ""
    for row in rows:
        named, entry, place = row.cells
        grader = unguard(named) or grader  # An empty cell continues the one above, as merged cells do.
        if not entry and not place:
            source.remark("Left out, as it has no entry.", row.number)
        elif not grader or not entry:
            missing = "entry" if grader else "grader"
            raise source.refusal(f"The {missing} is missing. Each row has a grader, an entry and a place.", row.number)
        else:
            bundles.setdefault(name_key(grader), (grader, []))[1].append(row)
    return (_one_bundle(source, *bundle) for bundle in bundles.values() if any(row.cells[2] for row in bundle[1]))


def _one_bundle(source: Source, grader: str, rows: Sequence[Row]) -> _Found:
    placed: dict[int, str] = {}
    unjudged, blank, row_of = [], [], {}
    for row in rows:
        name, text = map(unguard, row.cells[1:])
        row_of[name] = row.number
        if not text:
            blank.append(row.number)
        elif text.casefold() in _UNJUDGED:
            unjudged.append(name)
        else:
            place = number(_ORDINAL_ENDING.sub("", text))
            # Marks out of ten would run the other way, and must not pass for places.
            if place is None or place % 1 or not 1 <= place <= len(rows):
                raise source.refusal(
                    f"{quoted(text)} is not a place among the {len(rows)} entries listed for {quoted(grader)}. Give "
                    f"1 to the best and {len(rows)} to the worst, or {UNJUDGED_MARK} to one that cannot be judged.",
                    row.number,
                )
            if int(place) in placed:
                raise source.refusal(
                    f"{quoted(grader)} gives place {place:g} twice, here and in row {row_of[placed[int(place)]]}. "
                    "A ranking has no ties: put one above the other.",
                    row.number,
                )
            placed[int(place)] = name
    hand_in = HandIn(grader, [placed[place] for place in sorted(placed)], unjudged)
    return _Found(hand_in, blank[0] if blank else rows[0].number, row_of)
