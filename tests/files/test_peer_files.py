"""Sheets out, rankings in."""

import csv
import re
from zipfile import ZipFile

import openpyxl
import pytest

import tourney
from tests.grading import hand_in, jam, rankings, truly
from tests.playing import AWKWARD_NAMES, NAMES
from tourney import Entrant, TourneyError
from tourney.domain.attributes import LINK, TITLE
from tourney.domain.offers import Offer
from tourney.event.office import Office
from tourney.files.read.rankings import import_rankings
from tourney.files.read.roster import parse_roster
from tourney.files.write.export import WRITERS

CHOICES = [writer for writer in WRITERS if writer.needs is not Offer.BUNDLES]
PEER_CHOICES = [writer for writer in WRITERS if writer.needs in (None, Offer.BUNDLES)]

ADA = {"Ada": (["Dara", "Bram", "Chen"], [])}


@pytest.fixture
def four():
    """Everyone grades the other three."""
    event = jam(names=NAMES[:4], bundle=3)
    event.bundles()
    return event


@pytest.fixture
def load(four, tmp_path):
    def load(text, **options):
        (tmp_path / "in.csv").write_text(text, encoding="utf-8")
        return import_rankings(four, tmp_path / "in.csv", **options)

    return load


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [*csv.reader(file)]


@pytest.mark.parametrize(
    "text",
    [
        "grader,entry,place\nAda,Bram,2\nAda,Chen,3\nAda,Dara,1\nBram,Ada,\nBram,Chen,",
        "Our jam\n\nRank;Name;Judge\n2nd;bram;Ada\n3.;Chen;\n1,0;Dara;\n\nTotal;3",
        "Ada,Dara,Bram,Chen\nBram",
        "Timestamp,Your name,3rd,1st,2nd\n2024-01-01,Ada,Chen,Dara,Bram",
        "grader,best,,worst\nAda,Dara,Bram,Chen",
        "grader,worst,,best\nAda,Chen,Bram,Dara",
        "grader,1 (worst),2,3 (best)\nAda,Chen,Bram,Dara",
        "grader,best,middle,worst\nAda,Dara,Bram,Chen",
        "grader,ranking\nAda,Dara > Bram > Chen",
    ],
)
def test_layouts(four, load, text):
    load(text)
    assert rankings(four) == ADA


def test_a_workbook(four, tmp_path):
    book = openpyxl.Workbook()
    for row in [("Grader", "Entry", "Place"), ("Ada", "Bram", 2), ("Ada", "Chen", "X"), ("Ada", "Dara", 1.0)]:
        book.active.append(row)
    book.save(tmp_path / "in.xlsx")
    import_rankings(four, tmp_path / "in.xlsx")
    assert rankings(four) == {"Ada": (["Dara", "Bram"], ["Chen"])}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("Bram,Ada,1\nBram,Eli,2\nBram,Dara,3", "row 6: “Eli” is not in Bram's bundle"),
        ("Bram,Ada,1\nBram,Chen,2\nBram,ada,3", "row 7: ada is in Bram's ranking twice"),
        ("Bram,Ada,1\nBram,Chen,1\nBram,Dara,3", "row 6: .* place 1 twice, here and in row 5"),
        ("Bram,Ada,1\nBram,Chen,\nBram,Dara,2", "row 6: Bram's ranking leaves out Chen"),
        ("Bram,Ada,9\nBram,Chen,7\nBram,Dara,2", "row 5: “9” is not a place"),
        ("Brom,Ada,1", "row 5: There is no player called “Brom”"),
    ],
)
def test_one_fault_refuses_the_whole_file_and_names_its_row(four, load, rows, message):
    with pytest.raises(TourneyError, match=message):
        load(f"grader,entry,place\nAda,Bram,2\nAda,Chen,3\nAda,Dara,1\n{rows}")
    assert rankings(four) == {}


def test_a_file_is_one_action_and_may_be_imported_again(four, load):
    load("Ada,Dara,Bram,Chen\nBram,Ada,Chen,Dara")
    assert "1 ranking was already recorded" in str(load("Ada,Dara,Bram,Chen"))
    with pytest.raises(TourneyError, match=r"row 1: .* correction"):
        load("Ada,Bram,Dara,Chen")
    with pytest.raises(TourneyError, match=r"row 2: .* given twice"):
        load("Ada,Dara,Bram,Chen\nAda,Bram,Dara,Chen", correct=True)
    assert "Corrected: Ada." in load("Ada,Bram,Dara,Chen", correct=True).consequences
    four.undo()
    four.undo()
    assert rankings(four) == {}


def test_exported_rankings_and_the_whole_event_read_back(tmp_path):
    names = [*AWKWARD_NAMES, "#N/A", "a;=b", "Total"]
    event = hand_in(jam(names=names), but=names[:2])
    first = truly(event.bundles()[0])
    event.rank(names[0], first[1:], unjudged=first[:1])
    event.set_player("007", title="=Title", link="https://example.org")
    event.export(tmp_path / "out.csv", "rankings")
    (fresh := jam(names=names)).bundles()
    import_rankings(fresh, tmp_path / "out.csv")
    assert rankings(fresh) == rankings(event)
    event.export(tmp_path / "entries.csv", "players")
    assert jam(names=(), roster=tmp_path / "entries.csv").players() == event.players()
    event.finish()
    event.export(tmp_path / "out.json")
    copy = tourney.import_event(None, tmp_path / "out.json")
    assert (Office(copy).dump(), copy.standings()) == (Office(event).dump(), event.standings())


def test_anonymous_sheets_name_nobody_and_come_back_by_code(tmp_path):
    entrants = [
        Entrant("Ada Quill", title="Quill's Quest", link="https://example.org/17"),
        Entrant("Gus Müller", title="Low Orbit", link="https://example.org/gusmuller/orbit"),
        Entrant("陈伟", link="https://example.org/%E9%99%88%E4%BC%9F"),
        *("Bram", "Chen", "Dara"),
    ]
    event = hand_in(jam(names=entrants), but=["Bram"])
    for name in ("sheets.html", "sheets.csv"):
        assert "left out for Ada Quill, Gus Müller and 陈伟" in str(event.export(tmp_path / name, "anonymous-bundles"))
        text = (tmp_path / name).read_text(encoding="utf-8")
        assert not re.search(r"\bAda\b|Quill|Gus|m[uü]ller|陈|%E9|Bram|Chen|Dara", text, re.IGNORECASE)
        assert "Low Orbit" in text and "example.org/17" in text
    event.export(tmp_path / "key.csv", "key")
    key = rows_of(tmp_path / "key.csv")[1:]
    assert [row[1] for row in key] != sorted(row[1] for row in key)
    name_of = {row[2]: row[0] for row in key}
    header, *rows = rows_of(tmp_path / "sheets.csv")
    assert [row[0] for row in rows] == sorted(row[0] for row in rows)
    assert {row[2] for row in rows} == {""}
    for row in rows:
        row[2] = 1 + sum(name_of[other[1]] < name_of[row[1]] for other in rows if other[0] == row[0])
    with (tmp_path / "sheets.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    assert "5 rankings were already recorded." in import_rankings(event, tmp_path / "sheets.csv").consequences
    assert event.finished


@pytest.mark.parametrize("what", ["report", "bundles", "anonymous-bundles"])
def test_pages_link_only_to_the_web_and_obey_no_title(tmp_path, what):
    entrants = [Entrant("Ada", None, "<script>", "javascript:alert(1)"), Entrant("Bram", link='https://e.org/"><b>')]
    hand_in(jam(names=[*entrants, "Chen"], bundle=2)).export(tmp_path / "page.html", what)
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert set(re.findall(r'href="(.*?)"', page)) == {"https://e.org/&#34;&gt;&lt;b&gt;"}
    assert "&lt;script&gt;" in page and "<script>" not in page


@pytest.mark.parametrize("bounds", ["tight", "published"])
@pytest.mark.parametrize("stage", ["empty", "entered", "assigned", "finished"])
def test_every_export_is_written_or_says_what_to_do(tmp_path, stage, bounds):
    event = jam(names=NAMES * (stage != "empty"), bundle=2, bounds=bounds)
    if stage == "assigned":
        event.bundles()
    elif stage == "finished":
        hand_in(event).withdraw("Hana")
    for choice in dict.fromkeys((*CHOICES, *PEER_CHOICES)):
        out = tmp_path / f"{choice.what}{choice.extension}"
        if choice not in PEER_CHOICES or (choice not in CHOICES and not event.assigned_bundles()):
            with pytest.raises(TourneyError, match="bundles"):
                event.export(out, choice.what)
        else:
            event.export(out, choice.what)
            is_workbook = choice.extension == ".xlsx"
            text = ZipFile(out).read("xl/sharedStrings.xml") if is_workbook else out.read_bytes()
            assert "None" not in text.decode()


def test_a_roster_brings_titles_and_links_to_peer_grading_alone():
    entrants = parse_roster(
        "Author,Game title,URL\nAda,Moth Light,https://example.org\nBram,,", None, (TITLE, LINK)
    ).entrants
    assert entrants == (Entrant("Ada", None, "Moth Light", "https://example.org"), Entrant("Bram"))
    assert tourney.create(None, players=entrants).players()[0].title is None


def test_blank_sheets_never_replace_ones_that_were_written_in(tmp_path):
    event, out = tourney.create(None, "peer", ["Ada", "Bram", "Chen", "Dara"]), tmp_path / "sheets.csv"
    event.bundles()
    event.export(out, "bundles")
    event.export(out, "bundles")
    out.write_bytes(filled := out.read_bytes().replace(b",,,", b",1,,", 1))
    with pytest.raises(tourney.TourneyError, match="filled in"):
        event.export(out, "bundles")
    assert out.read_bytes() == filled


@pytest.mark.parametrize("name", ["sheets.html", "sheets.csv"])
def test_an_anonymous_event_never_prints_named_sheets(tmp_path, name):
    event = tourney.create(None, "peer", NAMES, seed=1, bundle=3, anonymous=True)
    Office(event).assign()
    event.export(tmp_path / name, "bundles")
    text = (tmp_path / name).read_text("utf-8")
    assert event.bundles()[0].entries[0].code in text and not any(entrant in text for entrant in NAMES)
    assert "keep this page from the graders" in str(event.export(tmp_path / "report.html"))
