"""What a log means, or why it is refused, is the same for a leaderboard, an import and a load into an event."""

import json
from pathlib import Path

import pytest

import tourney

SAMPLES = Path(__file__).parent / "samples"


def records(standings):
    return {player.name: player.record for player in standings}


def as_leaderboard(log):
    board = tourney.leaderboard(log)
    return records(board), " ".join(board.remarks)


def as_import(log):
    with tourney.import_event(None, log) as event:
        return records(event.standings()), " ".join(event.import_remarks)


def as_load(log):
    with tourney.create(None, schedule="free") as event:
        change = event.import_results(log, add_players=True)
        return records(event.standings()), str(change)


@pytest.fixture(params=[as_leaderboard, as_import, as_load])
def read(request, tmp_path):
    def read(log, name=None):
        if isinstance(log, Path):
            return request.param(log)
        path = tmp_path / (name or ("log.jsonl" if log.startswith("{") else "log.csv"))
        path.write_text(log, encoding="utf-8")
        return request.param(path)

    return read


ADA_WON = {"Ada": "1-0-0", "Bram": "0-0-1"}
BRAM_WON = {"Ada": "0-0-1", "Bram": "1-0-0"}
TIED = {"Ada": "0-1-0", "Bram": "0-1-0"}
FOUR = "Ada,Bram,Chen,Dara"


@pytest.mark.parametrize(
    "log",
    [
        SAMPLES / "table-of-four.csv",
        f"Player 1,Player 2,Player 3,Player 4,Score\n{FOUR},10-7",
        f"Player 1,Player 2,Player 3,Player 4\n{FOUR}",
        "Player 1,Player 2,Player 3,Player 4,Score\n" + "Ada,Bram,,,10-7\n" * 50 + f"{FOUR},10-7",
        "p1,p2,p3,winner\n11,12,13,1-0",
        "model_a,model_b,model_c,winner\nAda,Bram,Chen,model_a",
        "First,Second,Third,Winner\nAda,Bram,Chen,Ada",
        f"player1,player2,opponent1,opponent2,result\n{FOUR},1-0",
        f"winner1,winner2,loser1,loser2\n{FOUR}",
        f"Winner,Winner 2,Loser,Loser 2\n{FOUR}",
        f"Winner,Winner's partner,Loser,Loser's partner\n{FOUR}",
        "Player,Partner,Opponent,Result\nAda,Bram,Chen,W",
        f"a1,a2,b1,b2,score_a,score_b\n{FOUR},10,7",
        f"Team 1 Player 1;Team 1 Player 2;Team 2 Player 1;Team 2 Player 2;Score\n{FOUR.replace(',', ';')};10-7",
        f"red_attack,red_defense,blue_attack,blue_defense,red_score,blue_score\n{FOUR},10,7",
        f"Player,Player,Player,Player,Winner\n{FOUR},Ada",
        "Game night\ngame,player,place\n1,Ada,1\n1,Bram,2\n1,Chen,3",
        "date,race,driver,position\n2026-03-14,Harbour,Ada,1",
        '{"team_a": ["Ada", "Bram"], "team_b": ["Chen", "Dara"], "winner": "a"}',
        '{"players": ["Ada", "Bram", "Chen"], "scores": [7, 5, 10]}',
        '{"player1": "Ada", "player2": "Bram", "player3": "Chen", "winner": "Ada"}',
    ],
    ids=lambda log: log.name if isinstance(log, Path) else log[:30],
)
def test_doubles_and_larger_tables_are_refused_as_such(read, log):
    with pytest.raises(tourney.TourneyError, match="Doubles and games of three or more are not supported"):
        read(log)


def test_so_are_they_in_a_list_of_json_and_from_python(read):
    game = {"a1": "Ada", "a2": "Bram", "b1": "Chen", "b2": "Dara", "result": "1-0"}
    with pytest.raises(tourney.TourneyError, match="more than two players, under “a1”, “a2”, “b1” and “b2”"):
        read(json.dumps([game]), "log.json")
    with pytest.raises(tourney.TourneyError, match="row 1: One side is “Ada” and “Bram”"):
        tourney.leaderboard([(["Ada", "Bram"], ["Chen", "Dara"], "10-7")])


@pytest.mark.parametrize(
    "log",
    [
        "Player 1,Player 2,Player 3,Player 4,Score\nAda,Bram,,-,10-7",
        "Home,Away,Home 1,Away 1,Home 2,Away 2,Score\nAda,Bram,1,0,2,1,3-1",
        "Team 1,Team 2,Player 1,Player 2,Player 3,Player 4,Score\nAda,Bram,Eli,Fay,Gus,Hal,10-7",
    ],
)
def test_a_duel_with_room_for_more_or_between_named_teams_is_read(read, log):
    assert read(log)[0] == ADA_WON


def test_the_singles_of_a_mixed_sheet_can_be_chosen():
    rows = [{"p1": "Ada", "p2": "Bram", "p3": third, "result": "1-0"} for third in ("", "Chen")]
    assert records(tourney.leaderboard(rows, where={"p3": ""})) == ADA_WON


def test_wins_losses_and_draws_are_a_score(read):
    standings, _ = read(SAMPLES / "three-part-score.csv")
    assert standings == {"Ilse": "2-0-0", "Omar": "0-1-1", "Petra": "0-1-1", "Ugo": "0-2-0"}
    with tourney.import_event(None, SAMPLES / "three-part-score.csv") as event:
        assert [match.games for match in event.matches(all=True)] == [(2, 1), (0, 0), (2, 0), (1, 1)]


@pytest.mark.parametrize(
    ("log", "expected"),
    [
        ("a,b,result\nAda,Bram,45-30-25", ADA_WON),
        ("a,b,result\nAda,Bram,2–1–26", ADA_WON),
        ("a,b,winner,score\nAda,Bram,Bram,2-1-0", BRAM_WON),
        ("player,opponent,result\nAda,Bram,25–10–1", ADA_WON),
        ("player,opponent,result\nAda,Bram,1-2", BRAM_WON),
        ("winner,loser,score\nAda,Bram,6-4 6-1", ADA_WON),
        ("winner,loser,score\nAda,Bram,6–4 6–1", ADA_WON),
        ("a,b,score a,score b\nAda,Bram,1 200,950", ADA_WON),
        ("a,b,score a,score b\nAda,Bram,7.125,8", BRAM_WON),
        ("a,b,score a,score b\nAda,Bram,12.375,80.5", BRAM_WON),
        ('a,b,score a,score b,winner\nAda,Bram,"1,200",950,Ada', ADA_WON),
        ("a,b,score,set scores,sets\nAda,Bram,1-2,,11:7|9:11|8:11", BRAM_WON),
        ("model_a,model_b,verdict\nAda,Bram,[[C]]", TIED),
        ("a,b,result\nAda,Bram,[[C]]", TIED),
        ('model_a,model_b,judgment\nAda,Bram,"Tie at first, but B is clearer. [[B]]"', BRAM_WON),
        ("model_1,model_2,g1_winner,g2_winner\nAda,Bram,tie,model_2", TIED),
        ("model_1,model_2,verdict_1,verdict_2\nAda,Bram,Bram,model_2", BRAM_WON),
    ],
)
def test_one_game(read, log, expected):
    assert read(log)[0] == expected


@pytest.mark.parametrize(
    ("log", "cause"),
    [
        *(
            (f"a,b,result\nAda,Bram,{date}", "looks like a date")
            for date in ("2-1-26", "02-01-00", "26-2-1", "1-2-2026")
        ),
        ("a,b,score\nAda,Bram,6–4 6–1", "is not a result"),
        ("a,b,result\nAda,Bram,1000000-5", "“1000000-5” is too large: .* at most 999,999"),
        ("a,b,score a,score b\nAda,Bram,1000000,5", "“1000000-5” is too large"),
        ('a,b,score a,score b\nAda,Bram,"2,500,000",5', "is too large"),
        ('a,b,score a,score b\nAda,Bram,"1,200",950', "thousands or for decimals"),
        ("a;b;score a;score b\nAda;Bram;15;2.300", "thousands or for decimals"),
        ("a;b;score\nAda;Bram;1.200:950", "thousands or for decimals"),
        ("a,b,score a,score b,result\nAda,Bram,3,1,disqualified", "“disqualified” is not a result"),
        ("a,b,verdict\nAda,Bram,[[A]] or [[B]]", "is neither"),
        ("model_a,model_b,g1_winner,g2_winner\nAda,Bram,A,B", "as they were swapped"),
        ("model_1,model_2,g1_winner,g2_winner\nAda,Bram,model_1,", "only one of its two verdicts"),
        ("model_1,model_2,g1_winner,g2_winner\nAda,Bram,model_1,error", "“error” is neither"),
    ],
)
def test_a_refusal_names_its_own_cause(read, log, cause):
    with pytest.raises(tourney.TourneyError, match=f"row 2: .*{cause}"):
        read(log)


def test_a_typed_score_that_is_too_large_is_called_so():
    with tourney.create(None, players=["Ada", "Bram"], schedule="free") as event:
        with pytest.raises(tourney.TourneyError, match="“1000000-5” is too large"):
            event.played("Ada", "Bram", "1000000-5")
        event.played("Ada", "Bram", "999999-5")
        assert records(event.standings()) == ADA_WON


def test_the_points_of_each_set_are_detail(read):
    standings, remarks = read(SAMPLES / "sets-beside-scores.csv")
    assert standings == {"Hana": "2-0-0", "Ivo": "0-0-1", "Jules": "0-0-1"}
    assert "The points of each set were left out" in remarks


def test_two_verdicts_that_differ_are_a_tie(read):
    standings, remarks = read(SAMPLES / "two-verdicts.jsonl")
    assert standings == {"heron": "2-1-1", "ibis": "1-1-2"}
    assert "a tie where they differ" in remarks


def test_a_blank_number_of_wins_is_reported(read):
    standings, remarks = read("model_a,model_b,a_wins,draws,b_wins\nAda,Bram,1,0,0\nAda,Bram,,0,2")
    assert standings["Bram"] == "2-0-1"
    assert "Row 3: “a_wins” is blank, and was read as 0." in remarks


@pytest.mark.parametrize("slip", ["Ada Quill.", "Quill, Ada", "Ada  Quill!", "Adá Quill", "AdaQuill", "Ada Quil"])
def test_a_name_that_may_be_spelt_twice_is_reported(read, slip):
    _, remarks = read("a;b;result\n" + "Ada Quill;Bram;1-0\n" * 3 + f"Bram;{slip};1-0")
    assert "possibly the same" in remarks
    assert f"“{' '.join(slip.split())}”" in remarks


@pytest.mark.parametrize(
    "rows", ["Ada,Ada.,1-0", "Iceland,Bram,1-0\nIreland,Bram,1-0\n" * 3, "heron-7b,Bram,1-0\nheron-70b,Bram,1-0"]
)
def test_players_who_are_plainly_two_are_not(read, rows):
    assert "possibly the same" not in read(f"a,b,result\n{rows}")[1]


def test_so_is_a_newcomer_who_may_be_in_the_event_already(tmp_path):
    (tmp_path / "log.csv").write_text("a,b,result\nAda.,Bram,1-0")
    with tourney.create(None, players=["Ada", "Bram"], schedule="free") as event:
        assert "“Ada” / “Ada.”" in str(event.import_results(tmp_path / "log.csv", add_players=True))


@pytest.mark.parametrize("sentence", ["A long prompt. ", 'A long, ""quoted"" prompt.\n'])
def test_a_long_cell_is_read(read, sentence):
    prompt = sentence * (140_000 // len(sentence))
    standings, _ = read(f'a,b,prompt,result\nAda,Bram,"{prompt}",1-0\nAda,Bram,"{prompt * 3}",draw\nAda,Bram,Hi,1-0\n')
    assert standings["Ada"] == "2-1-0"


@pytest.mark.parametrize("sentence", ["A long prompt. ", "A long prompt.\n"])
def test_a_cell_beyond_the_limit_is_refused_for_its_length(read, sentence):
    with pytest.raises(tourney.TourneyError, match=r"row 3: .* 2,040,000 characters"):
        read(f'a,b,prompt,result\nAda,Bram,Hi,1-0\nAda,Bram,"{sentence * 300_000}",1-0\nAda,Bram,Hi,1-0\n')


def test_a_record_may_be_longer_still(read):
    assert read(json.dumps({"a": "Ada", "b": "Bram", "picture": "x" * 2_500_000, "result": "1-0"}))[0] == ADA_WON
