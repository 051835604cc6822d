"""`tourney plan`."""

import json
import sys
import textwrap
from dataclasses import asdict

import click

from tourney.cli.options import json_flag
from tourney.domain.settings import checked, spelled
from tourney.domain.wording import count
from tourney.simulation import planner

_WIDTH = 79
_BAR = 50


@click.command()
@click.option("--players", type=int, required=True, metavar="N", help="How many will play.")
@click.option("--rounds", type=int, metavar="N", help="The rounds you have; or give --minutes and --hours.")
@click.option("--tables", type=int, metavar="N", help="Matches at one time.  [default: all]")
@click.option("--minutes", type=float, metavar="M", help="The length of a match, with the changeover.")
@click.option("--hours", type=float, metavar="H", help="The length of the event.")
@click.option("--spread", type=float, default=200, metavar="ELO", help="Ratings' deviation.  [default: 200]")
@click.option("--runs", type=int, metavar="N", help="Events a format.  [default: a few seconds' worth]")
@click.option("--seed", type=int, default=0, help="The same seed gives the same figures.")
@click.option("--jobs", type=click.IntRange(1, 61), metavar="N", help="Cores to use.  [default: all]")
@json_flag
def plan(
    players: int,
    rounds: int | None,
    tables: int | None,
    minutes: float | None,
    hours: float | None,
    spread: float,
    runs: int | None,
    seed: int,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Compare the formats for your players and your time.

    \b
    Examples:
      tourney plan --players 16 --rounds 7
      tourney plan --players 20 --tables 5 --minutes 12 --hours 3
    """
    with click.progressbar(length=100, label="Simulating", file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        made = planner.plan(
            players,
            rounds,
            spread=spread,
            tables=tables,
            minutes=minutes,
            hours=hours,
            workers=jobs,
            runs=runs,
            seed=checked("seed", seed),
            progress=lambda share: bar.update(round(100 * share) - bar.pos),
        )
    if as_json:
        click.echo(json.dumps(asdict(made), indent=2))
        return
    title = f"{made.players:,} players, {count(made.rounds, 'round')}"
    click.echo("\n\n".join([title, _table(made), _plot(made), textwrap.fill(made.advice, _WIDTH)]))
    click.echo(f"  tourney new event.tourney {_flags(made.recommended)}")
    click.echo("\n" + "\n".join(textwrap.fill(note, _WIDTH) for note in made.notes), err=True)


def _table(made: planner.Plan) -> str:
    lines = [f"{'Format':<17}{'Best crowned':>12}{'Rounds':>8}{'Matches':>10}{'Runs':>7}"]
    for row in made.rows:
        remarks = {
            "recommended": row is made.recommended,
            "baseline": row.format is None,
            "too long": not row.fits,
        }
        crowned = f"{row.best_crowned:.0%} ± {100 * row.standard_error:.1f}"
        lines.append(
            f"{row.label:<17}{crowned:>12}{row.rounds:>8,}{row.matches:>10,}{row.runs:>7,}  "
            + ", ".join(remark for remark, applies in remarks.items() if applies)
        )
    return "\n".join(line.rstrip() for line in lines)


def _plot(made: planner.Plan) -> str:
    lines = ["Estimated chance of crowning the best player"]
    for row in made.rows:
        bar = ("█" if row.fits else "░") * round(_BAR * row.best_crowned)
        lines.append(f"{row.label:<17}{bar:·<{_BAR}} {row.best_crowned:>4.0%}")
    lines.append(f"{'':<17}{'0%':<{_BAR // 2 - 1}}{'50%':<{_BAR // 2 - 3}}100%")
    return "\n".join(lines)


def _flags(row: planner.Row) -> str:
    return " ".join(
        f"--{spelled(setting)}" + ("" if value is True else f" {value}")
        for setting, value in {"format": row.format, **row.settings}.items()
    )
