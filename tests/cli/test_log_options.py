"""The options that every command which reads a log shares."""

import pytest

LOG = "model_a,model_b,winner,prompt,judge\n" + "Ada,Bram,a,Rain,Kim\nBram,Ada,a,Snow,Kim\n" * 3


@pytest.mark.parametrize(
    "command",
    [
        "leaderboard votes.csv",
        "next votes.csv",
        "import new.tourney votes.csv --schedule free",
        "played old.tourney --from votes.csv --add-players",
    ],
)
@pytest.mark.parametrize(("option", "taken"), [("", "prompt"), ("--cluster judge", "judge"), ("--cluster none", None)])
def test_the_column_of_clusters_is_chosen_and_named(terminal, command, option, taken):
    (terminal.folder / "votes.csv").write_text(LOG)
    terminal.run("new old.tourney --schedule free")
    said = " ".join(terminal.run(f"{command} {option}").stderr.split())
    named = [column for column in ("prompt", "judge") if f"Rows with the same “{column}” count as one" in said]
    assert named == ([taken] if taken else [])
