"""Commands for peer grading."""

from dataclasses import replace
from pathlib import Path

import click

from tourney.cli.options import ANY_PATH, command, dry_run_flag, encoding_option, json_flag
from tourney.cli.output import act, opened, print_sheet, say
from tourney.event.office import Office
from tourney.views.bundles import bundles_sheet
from tourney.views.records import bundle_record


@command("bundles", "jam.tourney --missing")
@click.option("--missing", is_flag=True, help="Only the graders who have not handed in.")
@json_flag
def bundles(file: Path, missing: bool, as_json: bool) -> None:
    """List who grades which entries. The first call assigns them.

    No entry can be added after that.
    """
    with opened(file) as event:
        if not (listed := event.assigned_bundles()):
            say(Office(event).assign())
            listed = event.assigned_bundles()
    sheet = replace(bundles_sheet(listed), rows=[bundle for bundle in listed if not (missing and bundle.done)])
    print_sheet(replace(sheet, verdict="") if as_json else sheet, bundle_record if as_json else None)


@command("rank", "jam.tourney Ada Chen Eli Bram --unjudged Dara", "jam.tourney --from rankings.csv")
@click.argument("grader", required=False)
@click.argument("names", nargs=-1, metavar="[BEST ... WORST]")
@click.option("--unjudged", multiple=True, metavar="NAME", help="An entry that is impossible to judge. Repeatable.")
@click.option("--from", "source", type=ANY_PATH, help="Many rankings, from CSV or a workbook: all of them or none.")
@encoding_option
@click.option("--correct", is_flag=True, help="Change a ranking that is already recorded.")
@click.option("--remove", is_flag=True, help="Remove the grader's ranking, as if it had not been handed in.")
@dry_run_flag
def rank(
    file: Path,
    grader: str | None,
    names: tuple[str, ...],
    unjudged: tuple[str, ...],
    source: Path | None,
    encoding: str | None,
    correct: bool,
    remove: bool,
    dry_run: bool,
) -> None:
    """Record a grader's ranking of their bundle, best first. The last one ends the event.

    A sheet's number may stand for the grader, and a code for an entry.
    """
    if source is not None:
        if grader is not None or unjudged or remove:
            raise click.UsageError("Give --from, or a grader and their ranking, not both.")
        act(file, lambda event: event.import_rankings(source, correct=correct, encoding=encoding), dry_run)
    elif encoding is not None:
        raise click.UsageError("--encoding is that of the file in --from, and none was given.")
    elif grader is None or remove == bool(names or unjudged):
        raise click.UsageError(
            "Give a grader and either their entries, best first, or --remove. For a file, use --from."
        )
    elif remove:
        act(file, lambda event: event.unrank(grader), dry_run)
    else:
        if len(names) == 1:  # As rankings are printed: "Dara > Femi > Gus".
            names = tuple(names[0].split(" > "))
        act(file, lambda event: event.rank(grader, names, unjudged=unjudged, correct=correct), dry_run)
