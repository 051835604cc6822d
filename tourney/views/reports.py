"""The reports from phones that wait, as the organizer sees them."""

from collections.abc import Sequence

from tourney.domain.wording import count
from tourney.event.reports import Report
from tourney.views.records import Record
from tourney.views.sheet import Column, Sheet

_ROUND = Column[Report]("Round", lambda report: str(report.match.round), ">", tone="muted")
_COLUMNS: list[Column[Report]] = [
    Column("Match", lambda report: str(report.match_id or "–"), ">", tone="muted", priority=2),
    Column("Table", lambda report: str(report.match.table or "–"), ">"),
    Column("Reported by", name="by", cut="middle"),
    Column("Says", name="claim", tone=lambda report: "warning" if report.disputed else "strong"),
    Column("Against", lambda r: f"{r.against} (withdrawn)" if r.opponent_left else r.against, cut="middle"),
]


def reports_sheet(reports: Sequence[Report], in_rounds: bool) -> Sheet[Report]:
    disputed = sum(report.disputed for report in reports)
    headings = {
        True: f"{count(disputed // 2, 'dispute')}: accept the side that is right",
        False: f"{count(len(reports) - disputed, 'report')} waiting for the opponent, or for you",
    }
    return Sheet(
        [_ROUND, *_COLUMNS] if in_rounds else _COLUMNS,
        reports,
        group=lambda report: headings[report.disputed],
        group_column=Column("Disputed", lambda report: "yes" if report.disputed else "") if disputed else None,
    )


def report_record(report: Report) -> Record:
    claim = report.claim
    return {
        "match": report.match_id,
        "by": report.by,
        "against": report.against,
        "said": claim.said,
        "score": claim.score,
        "drawn_games": claim.drawn_games,
        "disputed": report.disputed,
    }
