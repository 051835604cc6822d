"""What an anonymous event hides, and what the organizer is told of it."""

import csv
import json

import pytest
from click.testing import CliRunner

import tourney
from tourney import Entrant
from tourney.cli.main import tourney as command


def shown(name, field, written, **others):
    columns = {field: written} if field in ("title", "link") else {}
    attributes = others if columns else {field: written, **others}
    hidden = tourney.create(None, "judged", [Entrant(name, **columns, attributes=attributes)]).hidden_names()
    return hidden[0].shown if hidden else written


@pytest.mark.parametrize(
    ("name", "field", "written", "left"),
    [
        ("The Night Owls", "description", "Night falls on the owls of the city.", ...),
        ("The Night Owls", "description", "We, the night owls, made NightOwls.", "We, [name], made [name]."),
        ("Team Rocket", "title", "Rocket Science for a Team", ...),
        ("Ana", "title", "Banana Republic", ...),
        ("Ana", "link", "https://example.org/banana", ...),
        ("Ana", "location", "Table 4 (ana)", "Table 4 ([name])"),
        ("Ana (2)", "description", "Level 2, by Ana.", "Level 2, by [name]."),
        ("Will Young", "description", "It will keep you young.", ...),
        ("Will Young", "description", "Made by will, as YOUNG's best.", "Made by [name], as [name]'s best."),
        ("Ida van Dijk", "description", "Van life, says Dijk.", "Van life, says [name]."),
        ("Gus Müller", "title", "Muller, Gus: a life", "[name], [name]: a life"),
        ("Gus Müller", "description", "Mail gmuller@example.org today.", "Mail [name] today."),
        ("Gus Müller", "link", "https://mullergames.example.org", None),
        ("Chen", "link", "https://example.org/kitchen", ...),
        ("陈伟", "description", "这是陈伟的作品", "这是[name]的作品"),
        ("علي حسن", "description", "من تصميم حسن", "من تصميم [name]"),
        ("12", "location", "12", ...),
        ("★★", "title", "By ★★", "By [name]"),
    ],
)
def test_only_names_are_hidden(name, field, written, left):
    assert shown(name, field, written) == (written if left is ... else left)


def test_a_teams_members_are_hidden_too():
    left = shown("Blue Moon", "description", "Ivy drew the Moon for Blue Moon.", members="Ivy Lane, Jon Roe")
    assert left == "[name] drew the Moon for [name]."


@pytest.mark.parametrize("format_", ["judged", "peer"])
def test_the_organizer_is_told_whenever_something_comes_to_be_hidden(format_):
    event = tourney.create(None, format_, [Entrant("Ivy", title="Ivy's moth"), Entrant("Jon", title="Fern"), "Kim"])
    assert "hidden" not in str(event.set_player("Kim", description="By Kim."))
    assert "Ivy (title) and Kim (description)" in str(event.set(anonymous=True))
    assert "of Lea (link)." in str(event.add(Entrant("Lea", link="https://example.org/lea")))
    assert "of Fern (title)." in str(event.rename("Jon", "Fern"))
    assert "hidden" not in str(event.set_player("Ivy", title="Moth"))


def test_the_commands_show_what_is_hidden_before_anyone_judges(path, tmp_path):
    def run(*words):
        return CliRunner().invoke(command, [*map(str, words)], catch_exceptions=False)

    (folder := tmp_path / "poems").mkdir()
    (folder / "Ivy Lane.txt").write_text("Moths\nby Ivy Lane\n\nThe ivy on the lane.")
    (folder / "Jon.txt").write_text("Ferns")
    assert "Ivy Lane (text)" in run("new", path, "--format", "judged", "--anonymous", "--roster", folder).stderr
    left = "Moths by [name] The ivy on the lane."
    assert left in run("anonymous", path).stdout
    listed = json.loads(run("anonymous", path, "--json").stdout)
    assert listed == [{"entry": "Ivy Lane", "field": "text", "words": ["Ivy Lane"], "shown": left}]
    (folder / "Jon.txt").write_text("Ferns, by Jon")
    with tourney.open(path) as event:
        assert "of Jon (text)." in str(event.attach("Jon", folder / "Jon.txt"))


def test_graders_sheets_have_the_descriptions_without_the_names(tmp_path):
    entrants = [Entrant(name, attributes={"summary": f"A maze by {name}."}) for name in ("Ivy", "Jon", "Kim")]
    event = tourney.create(None, "peer", entrants, seed=1, bundle=2, anonymous=True)
    event.bundles()
    for name in ("sheets.html", "sheets.csv"):
        event.export(tmp_path / name, "bundles")
        assert (tmp_path / name).read_text("utf-8").count("A maze by [name].") == 6
    header, *rows = csv.reader((tmp_path / "sheets.csv").read_text("utf-8-sig").splitlines())
    with (tmp_path / "sheets.csv").open("w", newline="") as file:
        csv.writer(file).writerows([header, *([*row[:2], 1 + n % 2, *row[3:]] for n, row in enumerate(rows))])
    event.import_rankings(tmp_path / "sheets.csv")
    assert event.finished
