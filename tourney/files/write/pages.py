"""The event as one self-contained web page, for the screen and for paper: what fits, and what it lacks."""

from dataclasses import replace
from itertools import groupby
from operator import attrgetter
from typing import Any

from tourney.domain import wording
from tourney.domain.audience import ForOrganizer
from tourney.domain.offers import Offer
from tourney.domain.standing import Standing, Standings
from tourney.event.office import Office
from tourney.event.open_event import OpenEvent
from tourney.files.write.destination import ExportError
from tourney.formats.format import ANONYMOUS
from tourney.ratings.leaderboard import Leaderboard
from tourney.views import html, plot
from tourney.views.bracket_figure import PAPER, Figure
from tourney.views.bundles import graders_sheet
from tourney.views.crosstable import by_opponent, by_round
from tourney.views.honours import prizes_sheet
from tourney.views.judging import judges_sheet
from tourney.views.leaderboard import Forest, Grid, leaderboard_sheet, scale_of
from tourney.views.lists import side_headings
from tourney.views.pairings import Pairings, next_step, pairings_for
from tourney.views.progress import ProgressPlot
from tourney.views.scores import Scores
from tourney.views.sheet import Basis, Sheet
from tourney.views.stages import Stages
from tourney.views.standings import at_the_end, one_side

MOST_PLAYERS = 1000
MOST_CELLS = 12_000  # of the crosstable
MOST_TABLES = 500  # on the full report; the pairings and the slips on their own are always whole
MOST_SLIPS = 100
MOST_FIXTURES = 10_000
_ROUNDS_ACROSS = 15  # what fits a sheet of paper
_MOST_ROUNDS = 3 * _ROUNDS_ACROSS
_PLAYERS_ACROSS = 20
_PLAYERS_ACROSS_WHEN_CUT = 12
_PLOTTED_ROUNDS = 40
_MOST_PLOTTED = 50

Context = dict[str, Any]


def render(event: OpenEvent, what: str, round_: int | None) -> tuple[str, tuple[str, ...]]:
    """The page, and sentences on what it lacks. `what` is report, standings, pairings, slips, bracket or prizes."""
    left_out: dict[str, str] = {}
    context: Context = dict.fromkeys(("standings", "panels", "pairings", "graders", "prizes"))
    context |= {
        "settings": event.settings,
        "format": Office(event).format,
        "in_rounds": Office(event).offers(Offer.ROUNDS),
    }
    context |= {"with_pairings": what in ("report", "pairings"), "with_slips": what in ("report", "slips")}
    if what == "prizes":
        return _prize_list(event)
    stages, remarks = Stages(event.stages()), []
    context |= {"stages": stages, "earlier": [], "brackets": _brackets(event, stages, what, left_out)}
    if what in ("report", "standings"):
        standings = event.standings()
        sheet, proofs = (_within_limits(one_side(standings, drawn)) for drawn in (Basis.ESTIMATE, Basis.GUARANTEE))
        context["earlier"] = [
            (stage, _within_limits(one_side(event.standings(stage.number), Basis.ESTIMATE)))
            for stage in stages.begun[:-1]
        ]
        context |= {"standings": standings, "sheet": sheet, "proofs": standings.guaranteed_bounds and proofs}
        if standings.has_results and (awards := Office(event).awards(standings)):
            context["prizes"] = prizes_sheet(awards, standings, public=True)
        if len(standings) > MOST_PLAYERS:
            left_out["standings"] = (
                f"The standings show the first {MOST_PLAYERS:,} of {len(standings):,} "
                f"{Office(event).format.entrant[1]}. "
                "Export them as CSV for everyone."
            )
        if standings.round:
            context |= _crosstable(event, stages, standings, left_out)
            context["panels"] = plot.panels(
                ProgressPlot(standings, Office(event).progress(_PLOTTED_ROUNDS)), at_the_end(standings)
            )
        if what == "report" and Office(event).offers(Offer.BUNDLES):
            context["graders"] = graders_sheet(event.assigned_bundles()[:MOST_PLAYERS], standings)
        if what == "report" and Office(event).offers(Offer.VOTES):
            context["graders"] = judges_sheet(event.judges(), public=True)
        if standings.votes and any(isinstance(note, ForOrganizer) and note.names for note in standings.notes):
            remarks.append("A note on it names a judge, so read it before you pass it on.")
        if event.settings[ANONYMOUS] and not event.finished:
            remarks.append("Grading is anonymous and still open, so keep this page from the graders.")
    if what not in ("standings", "bracket") and Office(event).offers(Offer.ROUNDS):
        context["pairings"] = pairings = pairings_for(event, round_)
        if what == "report":
            _limit(pairings, left_out)
        elif pairings.round and pairings.next_step:
            remarks.append(pairings.next_step)
    return html.render("paper/report.html", left_out=left_out, **context), (*remarks, *left_out.values())


def leaderboard(board: Leaderboard) -> tuple[str, list[str]]:
    sheet, proofs = (
        _within_limits(leaderboard_sheet(board, drawn, for_page=True)) for drawn in (Basis.ESTIMATE, Basis.GUARANTEE)
    )
    left_out = [f"The tables show the first {MOST_PLAYERS:,} of {len(board):,} players. The CSV has everyone."]
    left_out *= len(board) > MOST_PLAYERS
    context: Context = {"board": board, "title": board.name, "scale": scale_of(board), "left_out": left_out}
    context |= {"forest": Forest.of(board[:_MOST_PLOTTED]), "grid": Grid.of(board, _PLAYERS_ACROSS)}
    context |= {"sheet": sheet, "proofs": board.guaranteed_bounds and proofs}
    return html.render("paper/leaderboard.html", **context), left_out


def _prize_list(event: OpenEvent) -> tuple[str, tuple[str, ...]]:
    standings = event.standings()
    sheet = prizes_sheet(Office(event).awards(standings), standings, public=True)
    first_step = [next_step(event)] if Office(event).offers(Offer.ROUNDS) and not event.round else []
    prizes = replace(sheet, warnings=[*sheet.warnings, *first_step])
    return html.render("paper/prize_list.html", settings=event.settings, prizes=prizes), tuple(sheet.warnings)


def fixtures(event: OpenEvent) -> tuple[str, list[str]]:
    matches, whole = Office(event).fixtures(MOST_FIXTURES)
    if not matches:
        raise ExportError("The event ended before any round was drawn, so it has no fixtures.")
    remarks = [f"Only the rounds up to {matches[-1].round:,} fit. Export the list again later."] * (not whole)
    remarks += ["Rounds not yet drawn hold if nobody joins, leaves or misses one."] * any(m.suggested for m in matches)
    matches.sort(key=lambda match: (len(match.group or ""), match.group or "", match.round))
    groups = [
        (group, [(number, [*own]) for number, own in groupby(of_group, attrgetter("round"))])
        for group, of_group in groupby(matches, attrgetter("group"))
    ]
    settings, scores = event.settings, Scores.of(event.stages())
    if legend := scores.legend(matches):
        remarks.append(f"{legend}.")
    context = {"settings": settings, "sides": side_headings(settings), "groups": groups, "remarks": remarks}
    return html.render("paper/fixtures.html", scores=scores, **context), remarks[: not whole]


def _brackets(event: OpenEvent, stages: Stages, what: str, left_out: dict[str, str]) -> list[tuple[str, list[Figure]]]:
    drawn = []
    for number, ties in Office(event).brackets().items() if what in ("report", "standings", "bracket") else ():
        if what != "bracket" and len(ties) > MOST_TABLES:
            left_out["bracket"] = "The bracket is too large for this page. Export it on its own."
        elif ties:
            title = f"Stage {number}: the bracket" if len(stages.all) > 1 else "The bracket"
            drawn.append((title + ", as it would be" * (not any(tie.match for tie in ties)), PAPER.figures(ties)))
    if what == "bracket" and not drawn:
        Office(event).require(Offer.BRACKET)
        raise ExportError("A bracket needs two players. Add them, then export again.")
    return drawn


def _within_limits(sheet: Sheet[Standing]) -> Sheet[Standing]:
    return replace(sheet, rows=sheet.rows[:MOST_PLAYERS])


def _crosstable(event: OpenEvent, stages: Stages, standings: Standings, left_out: dict[str, str]) -> Context:
    """A column for each round while that can be read, and otherwise one for each opponent."""
    players, last = len(standings), standings.round
    context: Context = {"by_round": None, "by_opponent": None}
    matches = event.matches(all=True)
    context["starts"] = {stage.first_round: stage.number for stage in stages.begun[1:]}
    in_rounds = stages.all[0].settings.schedule != "free"
    if (
        in_rounds
        and players <= MOST_PLAYERS
        and last <= (_MOST_ROUNDS if players > _PLAYERS_ACROSS else _ROUNDS_ACROSS)
    ):
        rounds = range(1, last + 1)[-(MOST_CELLS // players) :]
        if len(rounds) < last:
            left_out["crosstable"] = (
                f"The crosstable shows the last {len(rounds)} of {last} rounds. Export it as CSV for every round."
            )
        across = -(-len(rounds) // -(-len(rounds) // _ROUNDS_ACROSS))  # blocks of equal width
        blocks = [rounds[start : start + across] for start in range(0, len(rounds), across)]
        return context | {"by_round": by_round(standings, matches, Office(event).skipped(), rounds), "blocks": blocks}
    shown = standings[: players if players <= _PLAYERS_ACROSS else _PLAYERS_ACROSS_WHEN_CUT]
    among = "" if len(shown) == players else f" among the first {len(shown)} of {players:,} players"
    if in_rounds:
        left_out["crosstable"] = (
            f"The crosstable adds up {wording.count(last, 'round')} by opponent{among}. "
            "Export it as CSV for each round."
        )
    elif among:
        left_out["crosstable"] = f"The crosstable shows the games{among}. Export the matches as CSV for all."
    return context | {"by_opponent": by_opponent(shown, matches)}


def _limit(pairings: Pairings, left_out: dict[str, str]) -> None:
    if len(pairings.by_table) > MOST_TABLES:
        left_out["pairings"] = (
            f"The {len(pairings.by_table):,} pairings are too many for this page. Export the pairings on their own."
        )
    if len(pairings.slips) > MOST_SLIPS:
        left_out["slips"] = (
            f"The {len(pairings.slips):,} result slips are too many for this page. Export the slips on their own."
        )
