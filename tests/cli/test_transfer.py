from pathlib import Path

import pytest
from click.testing import CliRunner

import tourney
from tests.playing import play_round
from tourney.cli.main import tourney as command
from tourney.domain.offers import Offer
from tourney.files.write.export import WRITERS

CHOICES = [writer for writer in WRITERS if writer.needs not in (Offer.BUNDLES, Offer.VOTES)]

LOG = "round,a,b,result\n1,Ada,Bram,1-0\n1,Chen,,bye\n2,Chen,Ada,draw\n2,Bram,,\n"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("log.csv").write_text(LOG)
    return lambda line: CliRunner().invoke(command, line.split(), catch_exceptions=False)


def test_imported_results_can_be_played_on(run):
    result = run("import club.tourney log.csv --seed 4 --tables 2")
    assert (result.exit_code, result.stdout) == (0, "")
    assert "Imported 3 players and 2 matches in 2 rounds into club.tourney" in result.stderr
    assert "read as a bye" in result.stderr
    with tourney.open("club.tourney") as event:
        assert (event.settings.format, event.settings.name, event.settings.tables) == ("elimination", "club", 2)
        assert {player.name: player.points for player in event.standings()} == {"Ada": 1.5, "Bram": 1, "Chen": 1.5}
        play_round(event)
        assert (event.round, event.check()) == (3, [])


def test_the_name_in_the_source_is_the_default(run):
    Path("games.pgn").write_text('[Event "Spring Open"]\n[White "Ada"]\n[Black "Bram"]\n[Result "1-0"]\n\n1. e4 1-0\n')
    assert tourney.import_event(None, "games.pgn").settings.name == "Spring Open"
    assert tourney.import_event(None, "games.pgn", name="Ours").settings.name == "Ours"


@pytest.mark.parametrize(
    ("log", "arguments", "cause"),
    [
        (LOG, "missing.csv", "no such file"),
        (LOG, "missing.json", "no such file"),
        (LOG, "log.csv --encoding klingon", "no encoding “klingon”"),
        (LOG, "log.csv --encoding utf-32-le", "not text in utf-32-le"),
        (LOG, "log.csv --cut", "no setting cut"),
        (LOG, "log.csv --rounds 1", "already cover 2 rounds"),
        (LOG + "3,Ada,Ada,1-0\n", "log.csv", "row 6"),
        ("a,b,result\nAda,Bram,1-0\nAda,Bram,0-1\n", "log.csv --format round-robin", "over after round 1"),
    ],
)
def test_a_refused_import_leaves_no_file(run, log, arguments, cause):
    Path("log.csv").write_text(log)
    result = run(f"import club.tourney {arguments}")
    assert result.exit_code == 1 and cause in result.stderr
    assert not Path("club.tourney").exists()


def test_every_command_that_reads_a_file_takes_its_encoding(run):
    names = ["Paweł", "Jiří", "Ada", "Bram"]
    Path("roster.txt").write_text("\n".join(names), "cp852")
    Path("log.csv").write_text("a,b,result\nPaweł,Jiří,1-0\nAda,Bram,0-1", "cp852")
    run("new later.tourney")
    for line in (
        "new jam.tourney --format peer --bundle 3 --roster roster.txt",
        "players import later.tourney roster.txt",
        "import past.tourney log.csv",
    ):
        assert run(f"{line} --encoding cp852").exit_code == 0
    for name in ("jam", "later", "past"):
        with tourney.open(f"{name}.tourney") as event:
            assert [player.name for player in event.players()] == names
    run("bundles jam.tourney")
    Path("ranks.csv").write_text("grader,1,2,3\nAda,Jiří,Bram,Paweł", "cp852")
    assert run("rank jam.tourney --from ranks.csv --encoding cp852").exit_code == 0
    assert "Jiří > Bram > Paweł" in run("bundles jam.tourney").stdout
    run("export past.tourney past.json")
    Path("past.json").write_text(Path("past.json").read_text("utf-8"), "cp852")
    assert run("import copy.tourney past.json --encoding cp852").exit_code == 0
    assert "Jiří" in run("players list copy.tourney").stdout


def test_an_import_never_overwrites(run):
    result = run("import log.csv log.csv")
    assert result.exit_code == 1 and "already exists" in result.stderr
    assert Path("log.csv").read_text() == LOG


def test_our_json_brings_its_own_settings(run):
    run("import club.tourney log.csv --format race --rounds 5")
    run("export club.tourney club.json")
    for flag in ("--format elimination", "--seed 0"):
        result = run(f"import copy.tourney club.json {flag}")
        assert result.exit_code == 1 and f"Leave out {flag[2:].split()[0]}" in result.stderr
    assert run("import copy.tourney club.json").exit_code == 0
    assert run("standings copy.tourney --json").stdout == run("standings club.tourney --json").stdout != ""


def test_export_writes_what_was_asked_and_keeps_stdout_empty(run):
    run("import club.tourney log.csv")
    result = run("export club.tourney out.csv")
    note = "2 imported rounds gave points and estimates but no evidence: the pairings were not drawn by lot."
    assert (result.exit_code, result.stdout, result.stderr) == (0, "", f"Exported the standings to out.csv. {note}\n")
    assert Path("out.csv").read_text("utf-8-sig") == run("standings club.tourney --csv").stdout
    run("export club.tourney out.html --what slips --round 1")
    assert "Round 1: result slips" in Path("out.html").read_text("utf-8")
    assert [run(f"export club.tourney {rest}").exit_code for rest in ("club.tourney", "x.csv --what all")] == [1, 2]


def test_the_help_lists_every_export(run):
    shown = " ".join(run("export --help").stdout.split())
    for extension in {choice.extension for choice in CHOICES}:
        assert f"{extension} {', '.join(choice.what for choice in CHOICES if choice.extension == extension)}" in shown
