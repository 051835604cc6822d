"""`tourney simulate`."""

import json
import sys
from pathlib import Path

import click
import numpy as np

from tourney.cli.options import ANY_PATH, json_flag, settings_options
from tourney.domain.settings import checked
from tourney.domain.wording import count
from tourney.simulation.field_file import read_field
from tourney.simulation.fields import FieldSource, RandomField, RecordedField
from tourney.simulation.study import Estimate, Outcomes, Study, checked_runs, method_named

_RUNS, _OPEN_ENDED_RUNS = 1000, 200


@click.command()
@click.option("--players", type=int, metavar="N", help="Invent this many players for each run.")
@click.option("--spread", type=float, metavar="ELO", help="Their ratings' deviation.  [default: 200]")
@click.option("--draw-rate", type=float, metavar="SHARE", help="How often equals draw.  [default: 0]")
@click.option("--field", type=ANY_PATH, metavar="CSV", help="Real records: a,b,a_wins,draws,b_wins.")
@settings_options
@click.option("--runs", type=int, metavar="N", help="Events to play.  [default: 1000; 200 if open-ended]")
@click.option("--jobs", type=click.IntRange(1, 61), metavar="N", help="Cores to use.  [default: all]")
@json_flag
def simulate(
    players: int | None,
    spread: float | None,
    draw_rate: float | None,
    field: Path | None,
    format: str,
    seed: int | None,
    runs: int | None,
    jobs: int | None,
    as_json: bool,
    **settings: object,
) -> None:
    """Play a format many times, to see how often it crowns the best.

    To compare, --format also takes the baselines swiss and knockout. The same --seed (0 by default)
    gives the same players and the same figures, on any number of cores.

    \b
    Example:
      tourney simulate --players 16 --format race --rounds 7 --runs 200
    """
    source = _source(players, spread, draw_rate, field)
    method, cap = method_named(format, settings, source.size)
    runs = checked_runs((_OPEN_ENDED_RUNS if cap else _RUNS) if runs is None else runs)
    study = Study(method, source, checked("seed", seed or 0))
    with click.progressbar(length=runs, label="Simulating", file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        outcomes = study.run(runs, jobs, bar.update)

    unfinished = int(np.count_nonzero((outcomes.rounds == cap) & (outcomes.certified == 0)))
    if unfinished:
        click.echo(
            f"{unfinished:,} of {count(runs, 'run')} had no verdict after {cap:,} rounds and crowned their "
            "leader. Set --rounds to stop earlier or later.",
            err=True,
        )
    if as_json:
        about = {"format": format, "players": source.size, "seed": study.seed, "unfinished": unfinished}
        click.echo(json.dumps(_figures(outcomes, source) | about, indent=2))
    else:
        click.echo(_report(format, outcomes, source))


def _source(players: int | None, spread: float | None, draw_rate: float | None, field: Path | None) -> FieldSource:
    if field is None:
        if players is None:
            raise click.UsageError("Say who plays: --players N, or --field CSV.")
        return RandomField(players, 200 if spread is None else spread, draw_rate or 0)
    if (players, spread, draw_rate) != (None, None, None):
        raise click.UsageError("--field brings its own players: leave out --players, --spread and --draw-rate.")
    return read_field(field)


def _figures(outcomes: Outcomes, source: FieldSource) -> dict[str, object]:
    lost = Estimate.mean_of(outcomes.merit_lost)
    recorded = isinstance(source, RecordedField)
    figures: dict[str, object] = {"runs": len(outcomes.rounds)}
    for name, estimate in {
        "best_crowned": Estimate.share_of(outcomes.best_crowned),
        "certified": Estimate.share_of(outcomes.certified),
        "elo_lost": None if recorded else lost,
        "score_lost": lost if recorded else None,
    }.items():
        figures[name] = estimate and round(estimate.value, 6)
        figures[f"{name}_standard_error"] = estimate and round(estimate.standard_error, 6)
    for name, values in (("rounds_median", outcomes.rounds), ("matches_median", outcomes.matches)):
        median = float(np.median(values))
        figures[name] = int(median) if median.is_integer() else median
    return figures


def _report(format: str, outcomes: Outcomes, source: FieldSource) -> str:
    crowned, lost = Estimate.share_of(outcomes.best_crowned), Estimate.mean_of(outcomes.merit_lost)
    lines = {"Best player crowned": f"{crowned.value:.1%} ± {100 * crowned.standard_error:.1f}"}
    if isinstance(source, RecordedField):
        who = f"the best by Borda score is {source.names[int(source.table.merit.argmax())]}"
        lines["Borda score lost"] = f"{lost.value:.4f} ± {lost.standard_error:.4f}"
    else:
        who = f"spread {source.spread:g} Elo"
        lines["Elo lost"] = f"{lost.value:.1f} ± {lost.standard_error:.1f}"
    lines["Winner certified"] = f"{outcomes.certified.mean():.1%}"
    for label, values in (("Rounds", outcomes.rounds), ("Matches", outcomes.matches)):
        low, median, high = np.quantile(values, [0.1, 0.5, 0.9])
        usual = f" (median; 8 in 10 runs from {low:,.0f} to {high:,.0f})" if low < high else ""
        lines[label] = f"{median:,.0f}{usual}"
    return "\n".join(
        [
            f"{format}, {source.size:,} players, {who}",
            f"Estimates from {count(len(outcomes.rounds), 'run')}, ± one standard error",
            "",
            *(f"{label:<21}{text}" for label, text in lines.items()),
        ]
    )
