"""Printing: data to stdout, and what happened to stderr."""

import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import click
from rich.cells import cell_len

from tourney import api
from tourney.domain.change import Change

VIA = "command line"


def opened(file: Path) -> api.Event:
    return api.open(file, via=VIA)


def say(message: object) -> None:
    click.echo(str(message), err=True)


def act(file: Path, action: Callable[[api.Event], Change], dry_run: bool = False) -> None:
    with opened(file) as event:
        if not dry_run:
            say(action(event))
            return
        with event.rehearsal():
            say(f"Nothing is changed yet. This would happen: {action(event)}")


def print_json(data: object) -> None:
    # ASCII, so that names survive a pipe in any encoding.
    click.echo(json.dumps(data, indent=2, allow_nan=False))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A header that starts with ">" is aligned to the right. None is an empty cell."""
    lines = [[title.lstrip(">") for title in header]]
    lines += [["" if cell is None else str(cell) for cell in row] for row in rows]
    columns = []
    for title, cells in zip(header, zip(*lines, strict=True), strict=True):
        widths = [len(cell) if cell.isascii() else cell_len(cell) for cell in cells]
        pad, widest = str.rjust if title.startswith(">") else str.ljust, max(widths)
        columns.append([pad(cell, widest + len(cell) - width) for cell, width in zip(cells, widths, strict=True)])
    click.echo("\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True)))
