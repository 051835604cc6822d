"""`tourney simulate` and `tourney plan`."""

import json
import sys
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from itertools import zip_longest
from pathlib import Path
from typing import Any

import click
import numpy as np

from tourney import formats
from tourney.cli.options import ANY_PATH, WithRules, encoding_option, json_flag
from tourney.cli.output import as_text
from tourney.domain.settings import Settings, spelled
from tourney.domain.wording import count
from tourney.formats.format import GradingFormat, JudgingFormat
from tourney.scoring.tier_sizes import tier_sizes
from tourney.simulation import planner
from tourney.simulation.fields import FieldSource, Graders, RandomField, RecordedField, read_field
from tourney.simulation.judging import SimulatedJudges
from tourney.simulation.planner import Plan, PlanRow
from tourney.simulation.study import Estimate, Outcomes, Study, method_named
from tourney.simulation.workers import Progress
from tourney.views.sheet import Column, Sheet

_RUNS, _OPEN_ENDED_RUNS, _RANKING_RUNS = 1000, 200, 40
_Answer = tuple[dict[str, Any], str, dict[str, str]]  # the figures, a remark on the field, and the lines to print
_WIDTH = 79
_BAR = 40
_FORMAT = Column[PlanRow]("Format", name="label")
_MATCHES = Column[PlanRow]("Matches", lambda row: f"{row.matches:,}", ">")


@click.command(cls=WithRules)
@click.option("--players", type=int, metavar="N", help="Invent this many players for each run.")
@click.option("--spread", type=float, metavar="ELO", help="Their ratings' deviation.  [default: 200]")
@click.option("--draw-rate", type=float, metavar="SHARE", help="How often equals draw.  [default: 0]")
@click.option("--field", type=ANY_PATH, metavar="CSV", help="Real records: a,b,a_wins,draws,b_wins.")
@encoding_option
@click.option("--noise", type=float, help="Peer: how carelessly graders judge; 0 is perfect.  [default: 0.5]")
@click.option("--judges", type=int, metavar="N", help="Judged: how many vote at once.  [default: 5]")
@click.option("--take", type=int, multiple=True, metavar="N", help="The best N go on to a further stage.")
@click.option("--then", multiple=True, metavar='"FORMAT [SETTINGS]"', help="That stage.  [default: knockout]")
@click.option("--runs", type=int, metavar="N", help="Events to play.  [default: 1000; fewer if they are slow]")
@click.option("--jobs", type=click.IntRange(1, 61), metavar="N", help="Cores to use.  [default: all]")
@json_flag
def simulate(format: str, seed: int | None, runs: int | None, jobs: int | None, as_json: bool, **given: Any) -> None:
    """Play a format many times, to see how often it crowns the best.

    A bracket spends any spare --rounds on longer matches, and a Swiss is paired by groups unless --pairing
    says otherwise. The same --seed (0 by default) gives the same players and the same figures, on any
    number of cores.

    \b
    Examples:
      tourney simulate --players 16 --format race --rounds 7 --runs 200
      tourney simulate --players 32 --format swiss --rounds 5 --take 8
    """
    seed, graded = Settings.seed.checked(seed or 0), isinstance(formats.FORMATS.get(format), GradingFormat)
    described = {name: given.pop(name) for name in ("players", "spread", "draw_rate", "field", "encoding", "noise")}
    judges, judged = given.pop("judges"), isinstance(formats.FORMATS.get(format), JudgingFormat)
    if judges is not None and not judged:
        raise click.UsageError("--judges goes with --format judged.")
    source = _panel(judges, **described) if judged else _source(graded, **described)
    later = _later_stages(given.pop("take"), given.pop("then"))
    method, cap = method_named(format, given, source.size, later)
    tiered = not later and (given["tiers"] is not None or given["top"] is not None)
    if runs is None and (graded or tiered):
        runs = _OPEN_ENDED_RUNS if given["rounds"] else _RANKING_RUNS
    elif runs is None:
        runs = _OPEN_ENDED_RUNS if cap else _RUNS
    with progress_bar() as progress:
        outcomes = Study(method, source, seed).run(runs, jobs, progress)
    if isinstance(source, Graders | SimulatedJudges):
        figures, about, lines = _graded(outcomes, source)
    else:
        figures, about, lines = _tiered(outcomes, cap) if tiered else _crowned(outcomes, source, cap)
    if not as_json:
        width = max(map(len, lines)) + 2
        cuts = "".join(f", then the top {stage['take']:,} in {stage['format']}" for stage in later)
        click.echo(f"{format}{cuts}, {source.size:,} {'entries' if graded else 'players'}{about}")
        click.echo(f"Estimates from {count(runs, 'run')}, ± one standard error\n")
        click.echo("\n".join(f"{label:<{width}}{text}" for label, text in lines.items()))
        return
    record: dict[str, object] = dict.fromkeys(("runs", "best_crowned", "rounds_median", "matches_median"))
    for name, value in figures.items():
        if isinstance(value, Estimate):
            record |= {name: round(value.value, 6), f"{name}_standard_error": round(value.standard_error, 6)}
        else:
            record[name] = value
    record |= {"format": format, "stages": later, "players": source.size, "seed": seed}
    click.echo(json.dumps(record, indent=2))


def _later_stages(takes: tuple[int, ...], thens: tuple[str, ...]) -> list[dict[str, Any]]:
    if len(thens) > len(takes):
        raise click.UsageError("Each --then needs its --take N, for how many go on.")
    stages = []
    for take, then in zip_longest(takes, thens, fillvalue=""):
        name, *flags = str(then).split() or [formats.AFTER_A_CUT]
        words = ["--format", formats.format_named(name).name, *flags]
        given = WithRules("--then").make_context("tourney simulate --then FORMAT", words).params
        stages.append({"take": take} | {name: value for name, value in given.items() if value is not None})
    return stages


@contextmanager
def progress_bar() -> Iterator[Progress]:
    with click.progressbar(length=100, label="Simulating", file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        yield lambda share: bar.update(round(100 * share) - bar.pos)


def _panel(judges: int | None, players: int | None, spread: float | None, **rest: object) -> SimulatedJudges:
    if players is None or any(value is not None for value in rest.values()):
        raise click.UsageError("Judging takes --players N, --spread and --judges, and no other field.")
    return SimulatedJudges(
        players,
        SimulatedJudges.judges if judges is None else judges,
        SimulatedJudges.spread if spread is None else spread,
    )


def _source(
    graded: bool,
    players: int | None,
    spread: float | None,
    draw_rate: float | None,
    field: Path | None,
    encoding: str | None,
    noise: float | None,
) -> FieldSource | Graders:
    if encoding is not None and field is None:
        raise click.UsageError("--encoding is that of the --field, and none was given.")
    if graded:
        if players is None or (spread, draw_rate, field) != (None, None, None):
            raise click.UsageError("Peer grading takes --players N and --noise, and no other field.")
        return Graders(players, Graders.noise if noise is None else noise)
    if noise is not None:
        raise click.UsageError("--noise describes the graders of --format peer.")
    if field is None:
        if players is None:
            raise click.UsageError("Say who plays: --players N, or --field CSV.")
        return RandomField(players, 200 if spread is None else spread, draw_rate or 0)
    if (players, spread, draw_rate) != (None, None, None):
        raise click.UsageError("--field brings its own players: leave out --players, --spread and --draw-rate.")
    return read_field(field, encoding)


def _crowned(outcomes: Outcomes, source: FieldSource, cap: int | None) -> _Answer:
    runs, crowned = len(outcomes.rounds), Estimate.share_of(outcomes.best_crowned)
    unfinished = int(np.count_nonzero(outcomes.gave_up)) if cap else 0
    if unfinished:
        stopped = f"{unfinished:,} of {count(runs, 'run')} had no verdict after {cap:,} rounds"
        click.echo(f"{stopped} and crowned their leader. Set --rounds to stop earlier or later.", err=True)
    figures = {"runs": runs, "best_crowned": crowned, "certified": Estimate.share_of(outcomes.certified)}
    lines, lost = {"Best player crowned": f"{crowned:.1%}"}, Estimate.mean_of(outcomes.merit_lost)
    if isinstance(source, RecordedField):
        about = f", the best by Borda score is {source.names[int(source.table.merit.argmax())]}"
        figures |= {"elo_lost": None, "elo_lost_standard_error": None, "score_lost": lost}
        lines["Borda score lost"] = f"{lost:.4f}"
    else:
        about = f", spread {source.spread:g} Elo"
        figures |= {"elo_lost": lost, "score_lost": None, "score_lost_standard_error": None}
        lines["Elo lost"] = f"{lost:.1f}"
    lines["Winner certified"] = f"{outcomes.certified.mean():.1%}"
    for name, values in (("rounds", outcomes.rounds), ("matches", outcomes.matches)):
        low, median, high = np.quantile(values, [0.1, 0.5, 0.9]).tolist()
        figures[f"{name}_median"] = int(median) if median.is_integer() else median
        usual = f" (median; 8 in 10 runs from {low:,.0f} to {high:,.0f})" if low < high else ""
        lines[name.title()] = f"{median:,.0f}{usual}"
    return figures | {"unfinished": unfinished}, about, lines


def _tiered(outcomes: Outcomes, cap: int | None) -> _Answer:
    figures = outcomes.of_tiers(cap)
    if figures["gave_up_after"]:
        click.echo(f"Some runs were stopped after {cap:,} rounds. Set --rounds to change that.", err=True)
    lines = {
        "Tiers wholly right": f"{figures['wholly_right']:.1%}",
        "Players misplaced": f"{figures['misplaced']:.2f}",
        "Tiers certified": f"{figures['certified']:.1%}",
        "Rounds": f"{figures['rounds_median']:,}",
        "Matches": f"{figures['matches_median']:,}",
    }
    return figures, "", lines


def _graded(outcomes: Outcomes, source: Graders | SimulatedJudges) -> _Answer:
    figures = outcomes.of_grading()
    if isinstance(source, SimulatedJudges):
        figures["elo_lost"], about = Estimate.mean_of(outcomes.merit_lost), f", {count(source.judges, 'judge')}"
        lines = {"Votes": f"{np.median(outcomes.matches):,.0f}", "Elo lost by the winner": f"{figures['elo_lost']:.0f}"}
    else:
        about, lines = f", graders' noise {source.noise:g}", {"Entries in a bundle": f"{figures['bundle']:,}"}
    lines |= {
        "Pairs in the wrong order": f"{figures['wrong_pairs']:.1%}",
        "Best entry first": f"{figures['best_first']:.1%}",
    }
    if figures["coverage"] is not None:
        lines["Ranges that hold the rank"] = f"{figures['coverage']:.1%}"
    return figures | {"best_crowned": figures["best_first"].value}, about, lines


@click.command()
@click.option("--players", type=int, required=True, metavar="N", help="How many will play.")
@click.option("--rounds", type=int, metavar="N", help="The rounds you have; or give --minutes and --hours.")
@click.option("--tables", type=int, metavar="N", help="Matches at one time.  [default: all]")
@click.option("--minutes", type=float, metavar="M", help="The length of a match, with the changeover.")
@click.option("--hours", type=float, metavar="H", help="The length of the event.")
@click.option("--tiers", metavar="4,4,8", help="Plan for these tiers instead of one winner.")
@click.option("--top", type=int, metavar="K", help="Plan for a top K instead of one winner.")
@click.option("--peer", is_flag=True, help="Plan the size of peer grading's bundles.")
@click.option("--spread", type=float, default=200, metavar="ELO", help="Ratings' deviation.  [default: 200]")
@click.option("--runs", type=int, metavar="N", help="Events a format.  [default: a few seconds' worth]")
@click.option("--seed", type=int, default=0, help="The same seed gives the same figures.")
@click.option("--jobs", type=click.IntRange(1, 61), metavar="N", help="Cores to use.  [default: all]")
@json_flag
def plan(
    players: int, tiers: str | None, top: int | None, peer: bool, seed: int, jobs: int | None, as_json: bool, **how: Any
) -> None:
    """Compare the formats for your players and your time.

    \b
    Examples:
      tourney plan --players 16 --rounds 7
      tourney plan --players 20 --tables 5 --minutes 12 --hours 3
    """
    seed = Settings.seed.checked(seed)
    sizes = None if (tiers, top) == (None, None) else {"tiers": tiers, "top": top}
    if (peer or sizes) and how["runs"] is not None:
        raise click.UsageError("--runs belongs to the plan for one winner. For more runs, use tourney simulate.")
    if peer and (sizes or any(how[name] is not None for name in ("rounds", "tables", "minutes", "hours"))):
        raise click.UsageError("Peer grading has no rounds, tables or tiers. Give --peer with --players alone.")
    with progress_bar() as progress:
        if peer:
            made = planner.plan_bundles(players, seed, progress)
        else:
            made = planner.plan(players, tiers=sizes, workers=jobs, seed=seed, progress=progress, **how)
    record, text = _of_bundles(made, players) if peer else _of_rounds(made, players, how["spread"], bool(sizes))
    if as_json:
        click.echo(json.dumps(record, indent=2, default=asdict))
        return
    best = made.recommended
    commands = [f"new event.tourney {_as_flags({'format': best.format, **best.settings})}"]
    commands += [f"stage add event.tourney {_as_flags(stage)}" for stage in best.stages]
    click.echo("\n  tourney ".join([f"{text}\n\n{textwrap.fill(made.advice, _WIDTH)}", *commands]))
    click.echo("\n" + "\n".join(textwrap.fill(note, _WIDTH) for note in made.notes), err=True)


def _as_flags(settings: dict[str, object]) -> str:
    return " ".join(
        f"--{spelled(setting)}" + ("" if value is True else f" {str(value).replace(' ', ',')}")
        for setting, value in settings.items()
    )


def _of_bundles(made: Plan, entries: int) -> tuple[dict[str, object], str]:
    studies = [row.outcomes.of_grading() for row in made.rows]
    columns = [
        Column[dict[str, Any]]("Bundle", lambda study: str(study["bundle"]), ">"),
        Column[dict[str, Any]]("Pairs in the wrong order", lambda study: f"{study['wrong_pairs']:.1%}", ">"),
        Column[dict[str, Any]]("Best entry first", lambda study: f"{study['best_first']:.1%}", ">"),
    ]
    record = {"entries": entries, "studies": studies, "recommended": made.recommended.settings["bundle"]}
    return record | {"advice": made.advice}, f"{entries:,} entries\n\n{as_text(Sheet(columns, studies))}"


def _of_rounds(made: Plan, players: int, spread: float, tiered: bool) -> tuple[dict[str, object], str]:
    record: dict[str, object] = {"players": players, "spread": spread, "rounds": made.rounds}
    if tiered:
        record["sizes"] = tier_sizes(formats.settings_for(made.recommended.format, made.recommended.settings), players)
    rows = [_record(row, made, tiered) for row in made.rows]
    record |= {"rows": rows, "recommended": _record(made.recommended, made, tiered)}
    body = _tier_table(made) if tiered else f"{_table(made)}\n\n{_plot(made)}"
    title = f"{players:,} players, {count(made.rounds, 'round')}"
    return record | {"advice": made.advice, "notes": made.notes}, f"{title}\n\n{body}"


def _record(row: PlanRow, made: Plan, tiered: bool) -> dict[str, object]:
    record: dict[str, object] = {"label": row.label, "format": row.format, "settings": row.settings}
    if tiered:
        return record | {"study": row.outcomes.of_tiers()}
    record |= {"best_crowned": row.crowned.value, "standard_error": row.crowned.standard_error}
    record |= {"rounds": row.rounds, "matches": row.matches, "certified": row.outcomes.certified.mean()}
    gap = row.gap_to(made.recommended)
    record |= {"gap": gap.value, "gap_standard_error": gap.standard_error}
    record |= {"compared": row.compared_to(made.recommended), "stages": [*row.stages]}
    return record | {"runs": len(row.outcomes.rounds), "fits": row.fits}


def _tier_table(made: Plan) -> str:
    def figure(heading: str, name: str, spec: str) -> Column[PlanRow]:
        return Column(heading, lambda row: format(row.outcomes.of_tiers()[name], spec), ">")

    shares = [figure("Wholly right", "wholly_right", ".1%"), figure("Certified", "certified", ".1%")]
    return as_text(Sheet([_FORMAT, figure("Misplaced", "misplaced", ".2f"), *shares, _MATCHES], made.rows))


def _table(made: Plan) -> str:
    def remark(row: PlanRow) -> str:
        if row is made.recommended:
            return "recommended"
        return row.compared_to(made.recommended) if row.fits else "too long"

    columns: list[Column[PlanRow]] = [
        _FORMAT,
        Column("Best crowned", lambda row: f"{row.crowned.value:.0%} ± {100 * row.crowned.standard_error:.1f}", ">"),
        Column("Rounds", lambda row: f"{row.rounds:,}", ">"),
        _MATCHES,
        Column("Runs", lambda row: f"{len(row.outcomes.rounds):,}", ">"),
        Column(" ", remark),  # One with no heading at all would not be shown.
    ]
    return as_text(Sheet(columns, made.rows))


def _plot(made: Plan) -> str:
    lines, width = ["Estimated chance of crowning the best player"], max(len(row.label) for row in made.rows) + 1
    for row in made.rows:
        bar = ("█" if row.fits else "░") * round(_BAR * row.crowned.value)
        lines.append(f"{row.label:<{width}}{bar:·<{_BAR}} {row.crowned.value:>4.0%}")
    lines.append(f"{'':<{width}}{'0%':<{_BAR // 2 - 1}}{'50%':<{_BAR // 2 - 3}}100%")
    return "\n".join(lines)
