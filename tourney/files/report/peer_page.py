"""The pages of peer grading: the standings, and a sheet for each grader."""

from collections.abc import Sequence

from tourney.domain.bundle import Bundle, web_address
from tourney.domain.standing import Standings
from tourney.files.bundle_sheets import Sheet
from tourney.files.report.page import MOST_PLAYERS, templates


def render_report(standings: Standings, bundles: Sequence[Bundle]) -> tuple[str, tuple[str, ...]]:
    """The page, and a sentence on what it lacks. It says who has handed in, but never what they thought."""
    left_out = None
    if len(standings) > MOST_PLAYERS:
        left_out = f"The page shows the first {MOST_PLAYERS:,} of {len(standings):,} entries. Export CSV for all."
    page = (
        templates()
        .get_template("peer_report.html")
        .render(
            title=standings.name,
            standings=standings,
            listed=standings[:MOST_PLAYERS],
            with_ranges=any(entry.rank_range for entry in standings),
            graders=bundles[:MOST_PLAYERS],
            by_id={entry.id: entry for entry in standings},
            left_out=left_out,
            web_address=web_address,
        )
    )
    return page, (left_out,) if left_out else ()


def render_sheets(title: str, sheets: Sequence[Sheet], anonymous: bool) -> str:
    return templates().get_template("peer_sheets.html").render(title=title, sheets=sheets, anonymous=anonymous)
