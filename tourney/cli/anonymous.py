"""The command that shows what anonymity hides."""

from pathlib import Path

from tourney.cli.options import command, json_flag
from tourney.cli.output import opened, print_sheet
from tourney.formats.format import ANONYMOUS
from tourney.views.hidden import hidden_record, hidden_sheet


@command("anonymous", "fair.tourney")
@json_flag
def anonymous(file: Path, as_json: bool) -> None:
    """List where an entry holds its entrant's name, and what anonymous judges or graders see in its place."""
    with opened(file) as event:
        sheet = hidden_sheet(event.hidden_names(), bool(event.settings[ANONYMOUS]))
    print_sheet(sheet, hidden_record if as_json else None)
