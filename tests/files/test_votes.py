"""Arena and preference logs. Adding one up must give the games that an import reads."""

import csv
import io
import json
import tracemalloc
from collections import Counter

import numpy as np
import openpyxl
import pytest

import tourney
from tests.arena import Arena
from tourney.domain.rounds import Code
from tourney.files.read import source
from tourney.files.read.results import read_results
from tourney.files.read.totals import read_totals

WIN, DRAW, LOSS = Code.A_WON, Code.DRAW, Code.B_WON
ONE_OF_EACH = {("Ada", "Bram", WIN): 1, ("Ada", "Bram", DRAW): 1, ("Ada", "Bram", LOSS): 1}


@pytest.fixture
def saved(tmp_path):
    def save(text, name="log.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


@pytest.fixture
def small_pieces(monkeypatch):
    monkeypatch.setattr(source, "PIECE_BYTES", 512)


def added_up(log, **options):
    totals = read_totals(log, **options)
    games = Counter()
    for a, b, code, times, *_ in zip(*totals.games, strict=True):
        games[totals.names[a], totals.names[b], code] += times
    return games


def imported(path):
    archive = read_results(path)
    name = [player.name for player in archive.players]
    return Counter((name[m.a], name[m.b], Code[m.result.outcome.name]) for m in archive.matches if m.result)


@pytest.mark.parametrize(
    ("header", "results"),
    [
        ("model_a,model_b,winner", ["model_a", "tie (bothbad)", "model_b"]),
        ("model_a,model_b,winner", ["ADA", "both_bad", "Bram"]),
        ("left,right,winner", ["left", "tie", "right"]),
        ("model_a,model_b,winner", ["left", "equal", "Second"]),
        ("System A,System B,Verdict", ["A>>B", "A=B", "[[B>A]]"]),
        ("model_1,model_2,choice", ["Model 1", "neither", "2"]),
        ("model_a,model_b,winner_model_a,winner_model_b,winner_tie", ["1,0,0", "0,0,1", "0,1,0"]),
        ("a,b,a_won,b_won,tie", ["True,False,False", "FALSE,FALSE,TRUE", "0.0,1.0,"]),
        ("generator_1,generator_2,preference", ["1.0", "1.5", "2.0"]),
        ("generator_1,generator_2,preference", ["1.02", "0", "1.97"]),
        ("a,b,a_wins,draws,b_wins", ["1,1,1"]),
        ("a,b,wins,losses,ties", ["1,0,1", "0,1,0"]),
        ("a,b,result,count", ["1-0,1", "draw,", "0-1,1", "0-1,0"]),
        ("model_a,model_b,prompt_a,prompt_b,winner", ["x,y,a", "x,y,tie", "x,y,b"]),
        ("white,black,option 1,option 2,result", ["x,y,1-0", "x,y,½-½", "x,y,0-1"]),
    ],
)
def test_layouts(saved, header, results):
    path = saved("\n".join([header, *(f"Ada,Bram,{result}" for result in results)]))
    assert added_up(path) == imported(path) == ONE_OF_EACH


@pytest.mark.parametrize(
    "text",
    [
        "chosen,rejected\nAda,Bram",
        "chosen,rejected,chosen_model,rejected_model,chosen_score,rejected_score\nYes.,No.,Ada,Bram,7,7",
        "loser_model,winner_model\nBram,Ada",
        '{"chosen": {"model": "Ada", "text": "Yes.\u2028Quite."}, "rejected": {"model": "Bram", "text": "No."}}\n',
        '[\n {"generator_1": "Ada", "generator_2": "Bram", "preference": 1.0, "raw": [null]}\n]',
        '{"a": "Ada", "b": "Bram"}\n\n{"b": "Bram", "result": 1, "a": "Ada"}',
    ],
)
def test_layouts_of_one_win(saved, text):
    path = saved(text, "log.json" if text[0] in "[{" else "log.csv")
    assert added_up(path) == {("Ada", "Bram", WIN): 1}
    with tourney.import_event(None, path, schedule="free") as event:
        assert [(player.name, player.record) for player in event.standings()] == [("Ada", "1-0-0"), ("Bram", "0-0-1")]


def test_two_columns_of_wins_are_a_score_only_where_they_could_be_one_match(saved):
    plain, in_rounds = (
        saved("a,b,a_wins,b_wins\nAda,Bram,2,1"),
        saved("round,a,b,a_wins,b_wins\n1,Ada,Bram,2,1", "r.csv"),
    )
    assert added_up(plain) == {("Ada", "Bram", WIN): 2, ("Ada", "Bram", LOSS): 1}
    assert imported(plain) == imported(in_rounds) == added_up(in_rounds) == {("Ada", "Bram", WIN): 1}


@pytest.mark.parametrize(
    ("text", "score", "games"),
    [("a,b,a_wins,draws,b_wins\nAda,Bram,2,1,0", (2, 0), 3), ("a,b,result,count\nAda,Bram,1-0,4", None, 4)],
)
def test_in_rounds_a_row_is_still_the_one_match_that_the_first_release_read(saved, text, score, games):
    with tourney.import_event(None, saved(text)) as event:
        assert [(match.result, match.games) for match in event.matches(all=True)] == [("1-0", score)]
        assert any("--schedule free" in remark for remark in event.import_remarks)
    with tourney.import_event(None, saved(text), schedule="free") as event:
        assert event.standings().games == games


def test_namesakes_are_numbered_as_an_import_numbers_them(saved):
    path = saved("white,black,result,white id,black id\nAda,Bram,1-0,1,2\nBram,Ada,0-1,3,1")
    assert added_up(path) == imported(path) == {("Ada", "Bram", WIN): 1, ("Bram (2)", "Ada", LOSS): 1}


def test_a_huge_count_is_added_up_at_once_and_refused_by_an_import(saved):
    path = saved('a,b,a_wins,draws,b_wins\nAda,Bram,"900,000,000",1\u00a0200,0')
    assert added_up(path) == {("Ada", "Bram", WIN): 900_000_000, ("Ada", "Bram", DRAW): 1200}
    with pytest.raises(tourney.TourneyError, match="row 2: There are more than 1,000,000"):
        read_results(path)


def untidy_rows():
    """A winner by name or by side, players called like a result, and cells that need quotes."""
    rng = np.random.default_rng(1)
    names = ["Ada", "A", "tie", "Zoë, the second", 'Big "Al"', "model_b"]
    for number in range(400):
        a, b = rng.choice(names, 2, replace=False)
        prompt = 'Line one,\n"two"\n\nmodel_a,Ada' if number % 37 == 0 else "plain"
        yield [number, a, prompt, b, rng.choice([a, b.upper(), f"{a} won by 3", "model_b", "tie", "A", ""])]


@pytest.mark.parametrize(
    ("delimiter", "line_end", "encoding"), [(",", "\n", "utf-8"), ("\t", "\r\n", "utf-16"), (";", "\r", "utf-8-sig")]
)
def test_a_log_in_many_pieces_reads_as_it_does_whole(saved, small_pieces, delimiter, line_end, encoding):
    rows = [row for row in untidy_rows() if " won by" not in row[4]]
    text, header = io.StringIO(), ["id", "model_a", "prompt", "model_b", "winner"]
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
    writer.writerows([["Votes"], header, *rows[:200], [], header, *rows[200:], [0, "Ada", "", "ada", "tie"]])
    path = saved(text.getvalue().replace("\n", line_end), encoding=encoding)
    assert added_up(path) == imported(path)
    assert f"Row {len(rows) + 5}: Left out, as both sides are the same." in read_totals(path).remarks


def test_every_kind_of_file_gives_the_same_games(saved, small_pieces, tmp_path):
    rows = [(a, b, result) for _, a, _, b, result in untidy_rows() if result != "model_b"]
    book = openpyxl.Workbook()
    for row in [("a", "b", "result"), *rows]:
        book.active.append([*map(str, row)])
    book.save(tmp_path / "log.xlsx")
    records = [{"a": a, "b": b, "result": result} for a, b, result in rows]
    expected = imported(tmp_path / "log.xlsx")
    tag = json.JSONEncoder(ensure_ascii=False).encode
    spelled = {WIN: "1-0", DRAW: "1/2-1/2", LOSS: "0-1"}
    games = (f"[White {tag(a)}]\n[Black {tag(b)}]\n\n1. e4 {spelled[code]}\n\n" for a, b, code in expected.elements())
    logs = [tmp_path / "log.xlsx", iter(rows), records, saved(json.dumps(records, indent=1), "log.json")]
    logs += [saved("\n".join(map(json.dumps, records)), "log.jsonl"), saved("".join(games), "log.pgn")]
    assert [added_up(log) for log in logs] == [expected] * 6


def test_rows_that_cannot_be_used_are_counted_and_named(saved):
    rows = ["Ada,Bram,a"] * 30 + ["Solo,solo,tie"] * 8 + ["Ada,,a", "Ada,Bram,", "Ada,Bram,Chen", "#REF!,Bram,a"]
    path = saved("\n".join(["model_a,model_b,winner", *rows, "Ada,Bram,b-absent"]))
    totals = read_totals(path)
    assert (totals.names, totals.left_out) == (["Ada", "Bram"], 12)
    assert [remark[:62] for remark in totals.remarks] == [
        "Row 32 and 7 others: Left out, as both sides are the same.",
        "Row 40: Left out, as it does not name two players.",
        "Row 41: Left out, as there is no result.",
        "Row 42: Left out. The winner “Chen” is neither “Ada” nor “Bram",
        "Row 43: Left out. A spreadsheet has replaced the name with “#R",
        "Forfeited or void, and so left out of the ratings: 1 game.",
    ]
    with pytest.raises(tourney.TourneyError, match=r"row 42: .*may not leave a game out"):
        read_totals(path, strict=True)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "It is empty"),
        ("model_a,model_b,winner\nAda,Ada,tie", "No row has a game .* both sides are the same"),
        ("model_a,model_b,preference\n" + "Ada,Bram,1\nAda,Bram,0\n" * 5, "row 3: A preference of 0 .* 5 of 10 rows"),
        ("a,b,result\nAda,Bram,2\nAda,Bram,0", "row 3: .*a draw or a loss"),
        ("a,b,a_wins,draws,b_wins\nAda,Bram,0.6,0,0.4", "row 2: “0.6” is not a number of games"),
        ("a,b,result\n" + "Ada,Bram,1-0\n" * 99 + "Quill, Ada,Bram,1-0\nAda,1-0\n", "row 101: It has 4 cells"),
        ('{"a": "Ada", "b": "Bram", "result": 1}\n' * 50 + '{"a": "Ad', "line 51: This is not valid JSON"),
        ('{"a": "Ada", "b": "Bram", "result": 1}\n[1]', "line 2: It is not an object"),
        ('{"x": "Ada", "y": "Bram"}', "The two sides are not among “x” and “y”"),
    ],
    ids=lambda text: text[:30],
)
def test_refusals_name_the_cause(saved, small_pieces, text, cause):
    with pytest.raises(tourney.TourneyError, match=cause):
        read_totals(saved(text))


def test_rows_are_chosen_by_a_column_or_a_tag(saved):
    rows = "Ada,Bram,a,English,1\nAda,Bram,tie, german,1\nAda,Bram,b,German,0\nAda,Chen,b,French,1"
    path = saved(f"a,b,winner,Language,is_code\n{rows}")
    assert added_up(path, where="language=German") == {("Ada", "Bram", DRAW): 1, ("Ada", "Bram", LOSS): 1}
    assert sum(added_up(path, where=["language=german", "language=english", "is code=1"]).values()) == 2
    with pytest.raises(tourney.TourneyError, match=r"no column “tongue” .* “Language”"):
        read_totals(path, {"tongue": "German"})
    game = '[Event "{}"]\n[White "Ada"]\n[Black "Bram"]\n[Result "{}"]\n\n'
    path = saved(game.format("Blitz", "1-0") + game.format("Rapid", "0-1"), "log.pgn")
    assert added_up(path, where="Event=Rapid") == {("Ada", "Bram", LOSS): 1}


def test_memory_does_not_grow_with_the_rows(saved):
    arena, peaks = Arena(np.zeros(5)), []
    lines = "".join(",".join(row) + "\n" for row in arena.rows(arena.log(np.random.default_rng(0), 1000)))
    for thousands in (70, 210):
        path = saved("model_a,model_b,winner\n" + lines * thousands)
        tracemalloc.start()
        assert read_totals(path).games.times.sum() == 1000 * thousands
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.3 * peaks[0]
