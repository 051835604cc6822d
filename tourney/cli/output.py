"""Printing: data to stdout, and what happened to stderr."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
from rich.cells import cell_len

from tourney import api
from tourney.domain.change import About, Change
from tourney.domain.errors import TourneyError
from tourney.domain.waiting import CALLED_OFF, watching
from tourney.event.open_event import session_of
from tourney.views.sheet import GAP, Column, Sheet, fitting

VIA = "command line"


def opened(file: Path) -> api.Event:
    return api.open(file, via=VIA)


def say(message: object) -> None:
    click.echo(str(message), err=True)


@contextmanager
def with_progress() -> Iterator[None]:
    """Slow work shows its progress: on one line of a terminal, and otherwise once."""
    shown = ""

    def watcher(progress: str) -> None:
        nonlocal shown
        first, shown = not shown, f"{progress} Ctrl-C cancels."
        if sys.stderr.isatty():
            click.echo(f"\r{shown}", err=True, nl=False)
        elif first:
            say(shown)

    try:
        with watching(watcher):
            yield
    except KeyboardInterrupt:
        if not shown:
            raise
        raise TourneyError(CALLED_OFF) from None
    finally:
        if shown and sys.stderr.isatty():
            click.echo(f"\r{' ' * (len(shown) + 2)}\r", err=True, nl=False)


def act(file: Path, action: Callable[[api.Event], Change], dry_run: bool = False) -> None:
    with opened(file) as event:
        with with_progress():
            change = session_of(event).rehearse(lambda: action(event)) if dry_run else action(event)
        say(f"Nothing is changed yet. This would happen: {change}" if dry_run else change)
        offered = change.says(About.PAIR_AGAIN) and not dry_run and sys.stdin.isatty()
        if offered and click.confirm("Pair it again now?", err=True):
            with with_progress():
                change = event.redraw()
            say(change)


def print_json(data: object) -> None:
    # ASCII, so that names survive a pipe in any encoding.
    click.echo(json.dumps(data, indent=2, allow_nan=False))


def print_csv(sheet: Sheet[Any]) -> None:
    from tourney.files.write import export

    click.echo(export.as_csv(sheet).encode(), nl=False)
    for warning in sheet.warnings:
        say(warning)


def print_sheet(sheet: Sheet[Any], as_json: Callable[[Any], object] | None = None, width: int | None = None) -> None:
    """As a table, or with a function that makes a row's record as JSON. The verdict and the warnings follow."""
    if as_json:
        print_json([*map(as_json, sheet.rows)])
    elif sheet.rows:
        for lead in sheet.leads:
            say(lead)
        click.echo(as_text(sheet, width))
    for sentence in sheet.sentences:
        say(sentence)


def as_text(sheet: Sheet[Any], width: int | None = None) -> str:
    """The table alone. With a `width`, only the columns that fit."""
    columns = sheet.shown
    if sheet.group_column:
        columns.insert(1, sheet.group_column)
    cells = {column: _cells(column, sheet.rows) for column in columns}
    kept = fitting({column: cell_len(cells[column][0]) for column in columns}, width) if width else columns
    lines = zip(*(cells[column] for column in columns if column in kept), strict=True)
    return "\n".join((" " * GAP).join(line).rstrip() for line in lines)


def _cells(column: Column[Any], rows: Sequence[Any]) -> list[str]:
    cells = [column.marked(column.heading), *map(column.text, rows)]
    if column.mark:
        cells = [f"{mark} {cell}" for mark, cell in zip([" ", *map(column.mark, rows)], cells, strict=True)]
    return _padded(cells, column.align)


def _padded(cells: list[str], align: str) -> list[str]:
    """Rich measures the cells. Its `Table` takes some 300 times as long, which is seconds for a large field."""
    widths = [len(cell) if cell.isascii() else cell_len(cell) for cell in cells]
    pad, widest = str.rjust if align == ">" else str.ljust, max(widths)
    return [pad(cell, widest + len(cell) - width) for cell, width in zip(cells, widths, strict=True)]
