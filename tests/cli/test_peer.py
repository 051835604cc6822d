import pytest


@pytest.fixture
def jam(terminal):
    terminal.run("new jam.tourney --format peer --seed 1")
    terminal.run("players add jam.tourney Ada --title 'Moth Light'")
    terminal.run("players add jam.tourney Bram Chen Dara")
    terminal.run("players set jam.tourney Ada link https://example.org")
    assert "Assigned 4 bundles of 3" in terminal.run("bundles jam.tourney").stderr
    return terminal


def test_a_whole_event(jam):
    bram = jam.json("bundles jam.tourney")[1]
    (ada,) = (entry for entry in bram["entries"] if entry["name"] == "Ada")
    assert (bram["grader"], bram["done"]) == ("Bram", False)
    assert (ada["title"], ada["link"]) == ("Moth Light", "https://example.org")
    jam.run(f"rank jam.tourney {bram['sheet']} {ada['code']} Chen --unjudged Dara")
    jam.run("rank jam.tourney Ada Bram Chen Dara")
    assert [bundle["grader"] for bundle in jam.json("bundles jam.tourney --missing")] == ["Chen", "Dara"]
    assert "Ada > Chen (not judged: Dara)" in jam.run("bundles jam.tourney").stdout
    (jam.folder / "rest.csv").write_text("Chen,Ada,Bram,Dara\nDara,Ada,Bram,Chen\n")
    assert "Ada finishes first" in jam.run("rank jam.tourney --from rest.csv --dry-run").stderr
    assert not jam.json("standings jam.tourney")["finished"]
    jam.run("rank jam.tourney --from rest.csv")
    standings = jam.json("standings jam.tourney")
    assert (standings["winner"], standings["confidence"], standings["players"][0]["wins"]) == ("Ada", None, None)
    assert "Ranks (est.)" in jam.run("standings jam.tourney").stdout
    assert jam.run("standings jam.tourney --csv").stdout.splitlines()[1].startswith("1,Ada,Moth Light,")
    jam.run("rank jam.tourney Dara --remove")
    jam.run("export jam.tourney sheets.csv --anonymous")
    assert "Ada" not in (jam.folder / "sheets.csv").read_text(encoding="utf-8")
    jam.run("check jam.tourney")


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("rank jam.tourney Ada Bram Chen Eli", 1, "not in Ada's bundle"),
        ("rank jam.tourney Ada Bram Bram Chen", 1, "twice"),
        ("rank jam.tourney Ada", 2, "best first"),
        ("matches jam.tourney", 1, "bundles, not matches"),
        ("new other.tourney --format peer --rounds 3", 1, "no setting rounds"),
        ("export jam.tourney out.csv --what key --anonymous", 2, "Only the bundles"),
    ],
)
def test_refusals(jam, line, status, message):
    assert message in jam.refusal(line, status)
