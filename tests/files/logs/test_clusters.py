"""Rows of a log that share a prompt are read as one cluster, by every reader."""

import csv
import json
from collections import Counter, defaultdict

import pytest

import tourney
from tourney.files.read import source
from tourney.files.read.results import read_results

ESSAY = "Write a poem, about “rain”.\n" * 20
VOTES = [
    ("Ada", "Bram", "a", "q1"),
    ("Bram", "Ada", "b", " Q1"),
    ("Ada", "Chen", "tie", "q1"),
    ("Ada", "Bram", "a", ESSAY),
    ("Chen", "Bram", "b", ESSAY),
    ("Ada", "Bram", "b", ESSAY + "Be brief."),
    ("Ada", "Bram", "b", ESSAY + "Be brief."),
    ("Ada", "Chen", "a", ""),
]
SIZES = {"clusters": [2, 2, 3], "alone": 1}
UNCLUSTERED = {"clusters": [], "alone": len(VOTES)}


def write(path, column="prompt", votes=VOTES):
    header = ["model_a", "model_b", "winner", column]
    with path.open("w", encoding="utf-8", newline="") as file:
        if path.suffix == ".jsonl":
            file.writelines(json.dumps(dict(zip(header, vote, strict=True))) + "\n" for vote in votes)
        else:
            csv.writer(file).writerows([header, *votes])
    return path


def ranked(log, **options):
    games, sizes = tourney.leaderboard(log, **options).totals.games, defaultdict(int)
    for cluster, times in zip(games.cluster.tolist(), games.times.tolist(), strict=True):
        sizes[cluster] += times
    alone = sizes.pop(0, 0)
    assert sorted(sizes) == [*range(1, len(sizes) + 1)]
    return {"clusters": sorted(sizes.values()), "alone": alone}


def imported(log, **options):
    sizes = Counter(match.cluster for match in read_results(log, **options).matches)
    alone = sizes.pop(None, 0)
    assert all(len(text) <= 40 for text in sizes)
    return {"clusters": sorted(sizes.values()), "alone": alone}


@pytest.mark.parametrize("name", ["log.csv", "log.jsonl"])
@pytest.mark.parametrize("column", ["prompt", "Prompt ID", "question_id", "task", "instruction"])
def test_a_column_of_prompts_is_taken_unless_that_is_turned_off(tmp_path, name, column):
    log = write(tmp_path / name, column)
    assert ranked(log) == imported(log) == SIZES
    assert ranked(log, cluster="None") == imported(log, cluster="none") == UNCLUSTERED


def test_any_column_can_be_named(tmp_path):
    log = write(tmp_path / "log.csv", "Judge")
    assert ranked(log) == imported(log) == UNCLUSTERED
    assert ranked(log, cluster="judge") == imported(log, cluster="judge") == SIZES


def test_a_prompt_is_preferred_to_its_subject():
    rows = [{"task": "math", "a": a, "b": b, "winner": winner, "prompt": prompt} for a, b, winner, prompt in VOTES]
    assert ranked(rows) == SIZES


def test_a_prompt_may_be_a_list_of_messages(tmp_path):
    votes = [(*vote, [{"content": prompt.strip()}] if prompt else []) for *vote, prompt in VOTES]
    log = write(tmp_path / "log.jsonl", votes=votes)
    assert ranked(log) == imported(log) == SIZES


def test_clusters_span_files_and_pieces_whatever_the_order(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "PIECE_BYTES", 256)
    whole = tourney.leaderboard(write(tmp_path / "all.csv")).totals.games
    parts = [write(tmp_path / "odd.jsonl", votes=VOTES[::-2]), write(tmp_path / "even.csv", "task", VOTES[-2::-2])]
    again = tourney.leaderboard(parts).totals.games
    assert [column.tolist() for column in again] == [column.tolist() for column in whole]


def test_a_prompt_with_one_vote_is_a_game_like_any_other(tmp_path):
    votes = [(*vote[:3], number) for number, vote in enumerate(VOTES)]
    assert ranked(write(tmp_path / "log.csv", votes=votes)) == UNCLUSTERED


def test_games_are_clustered_by_a_tag_or_in_a_sheet_kept_per_player(tmp_path):
    pgn, sheet = tmp_path / "games.pgn", tmp_path / "sheet.csv"
    game = '[White "Ada"]\n[Black "Bram"]\n[Result "1-0"]\n[Opening "{}"]\n\n1-0\n\n'
    pgn.write_text("".join(map(game.format, ["Slav", "Dutch", "Slav", "Dutch", "Slav"])))
    sheet.write_text("player,opponent,result,opening\n" + "Ada,Bram,W,Slav\n" * 3 + "Ada,Bram,L,Dutch\n" * 2)
    for log in (pgn, sheet):
        assert ranked(log, cluster="Opening") == imported(log, cluster="Opening") == {"clusters": [2, 3], "alone": 0}
        assert (
            sum("one piece of evidence" in remark for remark in tourney.leaderboard(log, cluster="Opening").remarks)
            == 1
        )


@pytest.mark.parametrize(
    ("values", "told"),
    [
        (["math"] * 8, "Its only value is “math”, and one piece proves nothing."),
        (["math", "code"] * 4, "It has only 2 values (“code” and “math”)"),
        (["math"] * 5 + [""] * 3, "Where it is blank (3 rows), a row counts by itself."),
        ([""] * 8, "The column “task” is empty"),
    ],
)
def test_every_reader_says_what_it_made_of_the_column(tmp_path, values, told):
    log = write(tmp_path / "log.csv", "task", [(*vote[:3], value) for vote, value in zip(VOTES, values, strict=True)])
    with tourney.import_event(None, log, schedule="free") as event:
        said = [tourney.leaderboard(log).remarks, event.import_remarks]
    with tourney.create(None, schedule="free") as event:
        said.append([str(event.import_results(log, add_players=True))])
    for text in map(" ".join, said):
        assert told in text
        assert "left out: “task”" not in text
        assert ("--cluster none" in text) == any(values)


@pytest.mark.parametrize(
    ("cluster", "cause"), [("judge", "no column “judge” to cluster .* “prompt”"), ("winner", "tells the result")]
)
def test_a_column_that_cannot_serve_is_refused(tmp_path, cluster, cause):
    log = write(tmp_path / "log.csv")
    with pytest.raises(tourney.TourneyError, match=cause):
        tourney.leaderboard(log, cluster=cluster)
    with pytest.raises(tourney.TourneyError, match=cause):
        tourney.import_event(None, log, schedule="free", cluster=cluster)


def test_the_answers_to_a_batch_need_not_have_the_column(tmp_path):
    answers = tmp_path / "answers.csv"
    answers.write_text("a,b,result,asked_after\nAda,Bram,a,8\n")
    logs = [write(tmp_path / "log.csv", "judge"), answers]
    assert ranked(logs, cluster="judge") == SIZES | {"alone": 2}
    assert "answers.csv: No column says which rows share" in " ".join(
        tourney.leaderboard(logs, cluster="judge").remarks
    )


@pytest.mark.parametrize(
    ("header", "winner_first"), [("loser,winner", True), ("chosen,rejected", True), ("a,b", False)]
)
def test_columns_of_winners_and_losers_are_no_sides(tmp_path, header, winner_first):
    (tmp_path / "log.csv").write_text(f"{header},result\nAda,Bram,1-0\n")
    assert read_results(tmp_path / "log.csv").winner_first is winner_first


def test_a_log_of_winners_and_losers_does_not_hide_the_sides_of_another(tmp_path):
    sided, unsided = tmp_path / "sided.csv", tmp_path / "unsided.csv"
    sided.write_text("model_a,model_b,a_wins,b_wins\nAda,Bram,5400,4600\n")
    unsided.write_text("winner,loser\n" + "Ada,Bram\nBram,Ada\n" * 5)
    assert tourney.leaderboard([sided, unsided], as_evidence=True).winner is None
    unsided.write_text("winner,loser,count\nAda,Bram,5400\nBram,Ada,4600\n")
    sided.write_text("a,b,result\n" + "Ada,Bram,1-0\nAda,Bram,0-1\n" * 5)
    assert tourney.leaderboard([sided, unsided], as_evidence=True).winner == "Ada"


def test_a_log_that_has_grown_keeps_its_column_of_clusters(tmp_path):
    log = write(tmp_path / "log.csv", "judge", VOTES[:5])
    with tourney.import_event(None, log, schedule="free", cluster="judge") as event:
        write(log, "judge")
        with pytest.raises(tourney.TourneyError, match="another column of clusters"):
            event.import_results(log)
        assert "Loaded 3 games" in str(event.import_results(log, cluster="judge"))
