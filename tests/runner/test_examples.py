"""The examples for engines and prompts, against real Stockfish and a mock of a chat endpoint."""

import asyncio
import json
import random
import runpy
import shutil
import sys
import threading
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import chess.pgn
import pytest

import tourney
from tests.systems import not_on_windows
from tourney.runner import run_command

EXAMPLES = Path(__file__).parents[2] / "examples"
ENGINES = [sys.executable, str(EXAMPLES / "engines.py"), "{a}", "{b}", "{seed}"]
needs_stockfish = pytest.mark.skipif(
    not (shutil.which("stockfish") or shutil.which("stockfish", path="/usr/games")), reason="Stockfish is not installed"
)


@needs_stockfish
def test_two_engines_play_both_sides_of_one_opening(tmp_path):
    event = tourney.create(None, players=["stockfish nodes=2000 Hash=1", "stockfish depth=1"], seed=1, paired=True)
    run_command(event, [*ENGINES, "--pgn", str(tmp_path / "games.pgn")], max_matches=1, retries=0)
    with (tmp_path / "games.pgn").open(encoding="utf-8") as file:
        first, second, nothing = (chess.pgn.read_game(file) for _ in range(3))
    (match,) = event.matches()
    assert [game.headers["White"] for game in (first, second)] == [match.a, match.b] and nothing is None
    assert [*first.mainline_moves()][:10] == [*second.mainline_moves()][:10]
    assert first.end().board().is_checkmate() and second.end().board().is_checkmate()
    assert match.describe() == "stockfish nodes=2000 Hash=1 beat stockfish depth=1"
    assert match.note.count(f"{first.headers['Opening']}: ") == 2 and match.cost > 0


@not_on_windows("It starts a script as a program")
def test_an_engine_that_crashes_loses(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("crash").write_text(
        "#!/bin/sh\nwhile read it; do case $it in uci) echo uciok;; isready) echo readyok;; go*) exit 1;; esac; done"
    )
    Path("crash").chmod(0o755)
    play = runpy.run_path(str(EXAMPLES / "engines.py"))["play"]
    assert play(chess.Board(), "./crash depth=1", "./crash depth=2") == ("0-1", "engine failure")


@pytest.mark.parametrize(
    ("fen", "moves", "ending"),
    [
        (chess.STARTING_FEN, "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1", None),
        (chess.STARTING_FEN, "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8", ("1/2-1/2", "threefold repetition")),
        ("7k/8/6K1/8/8/8/8/R7 w - - 99 80", "", None),
        ("7k/8/6K1/8/8/8/8/R7 w - - 99 80", "Ra8", ("1-0", "checkmate")),
        ("7k/8/6K1/8/8/8/8/R7 w - - 99 80", "Ra2", ("1/2-1/2", "fifty moves")),
    ],
)
def test_a_game_is_drawn_only_by_what_was_played(fen, moves, ending):
    board = chess.Board(fen)
    for move in moves.split():
        board.push_san(move)
    assert runpy.run_path(str(EXAMPLES / "engines.py"))["ending_of"](board) == ending


def test_the_roster_of_engines_is_read_whole_and_the_openings_differ():
    event = tourney.create(None, roster=EXAMPLES / "engines.txt")
    assert [player.name for player in event.players()] == (EXAMPLES / "engines.txt").read_text("utf-8").splitlines()
    opening = runpy.run_path(str(EXAMPLES / "engines.py"))["opening"]
    assert len({opening(seed)[1].fen() for seed in range(200)}) == 200


class Model(BaseHTTPRequestHandler):
    """It echoes the prompt. As a judge it likes the teacher a little, and whoever comes first a lot."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        system, user = (message["content"] for message in request["messages"])
        self.server.keys.add(self.headers["Authorization"])
        self.server.requests.append(request)
        if self.server.scripted:
            self.reply(*self.server.scripted.pop(0))
            return
        if self.server.luck.random() < self.server.failing:
            self.send_error(429)
            return
        first, judging, second = user.partition("<second>")
        mark = 70 + 25 * (("You teach" in first) - ("You teach" in second))
        text = self.server.verdict.format(mark) if judging else system
        self.reply(200, saying(text))

    def reply(self, status, body, retry_after=None):
        self.send_response(status)
        if retry_after is not None:
            self.send_header("Retry-After", retry_after)
        self.end_headers()
        self.wfile.write(json.dumps(body, indent=2).encode())

    def log_message(self, *_):
        pass


def saying(text, **more):
    return {"choices": [{"message": {"content": text}, **more}], "usage": {"total_tokens": 10}}


@pytest.fixture
def model(path, monkeypatch, capsys):
    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        vars(server).update(luck=random.Random(0), failing=0, verdict="Clearer.\n**{}**", keys=set())
        vars(server).update(requests=[], scripted=[], waits=[])  # The scripted replies come first.

        async def sleep(seconds):
            server.waits.append(seconds)

        monkeypatch.setattr(asyncio, "sleep", sleep)
        monkeypatch.setattr("tourney.runner.limits._jitter", lambda *_: 0)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("no_proxy", "*")
        monkeypatch.setenv("JUDGE_API_KEY", "made-up")

        def judge(*options, task=EXAMPLES / "prompts.toml"):
            address = ["--url", f"http://127.0.0.1:{server.server_port}/v1/chat/completions", "--model", "mock"]
            monkeypatch.setattr(sys, "argv", ["judge.py", str(path), str(task), *address, *options])
            runpy.run_path(str(EXAMPLES / "judge.py"), run_name="__main__")
            return capsys.readouterr().out

        server.judge = judge
        yield server
        server.shutdown()


def test_the_judge_finds_the_best_prompt_despite_its_bias_and_failures(model, path):
    assert model.judge("--max-tokens", "200", "--epsilon", "0.1", "--jobs", "1").startswith("5 matches, 200 tokens")
    model.failing = 0.25
    assert "teacher wins" in model.judge()
    with tourney.open(path) as event:
        played = [match for match in event.matches(all=True) if match.result]
    assert {match.share for match in played} == {None, 0.25, 0.75}
    assert all(match.note.count("Clearer.") == 2 and match.cost >= 40 for match in played)
    assert model.keys == {"Bearer made-up"}


def test_a_judge_that_gives_no_mark_records_nothing_and_its_tokens_count(model):
    model.verdict = "I like them both."
    assert model.judge("--max-tokens", "50", "--jobs", "1").startswith("0 matches, 50 tokens, 3 failed calls.")


ONE_MATCH = ("--max-tokens", "40", "--jobs", "1")


def test_an_unreadable_verdict_is_asked_afresh_even_in_a_later_run(model):
    model.verdict = "I like them both."
    for _ in range(2):
        model.judge("--max-tokens", "50", "--jobs", "1")
    seeds = [request["seed"] for request in model.requests if "<second>" in request["messages"][1]["content"]]
    assert len(set(seeds)) == len(seeds) == 6


@pytest.mark.parametrize("as_date", [False, True])
def test_the_judge_waits_as_long_as_it_is_asked_to_and_that_is_no_failure(model, as_date):
    asked = formatdate(time.time() + 600, usegmt=True) if as_date else "600"
    model.scripted = [(429, {"error": {"message": "Slow down"}}, asked)]
    assert model.judge(*ONE_MATCH).startswith("1 matches, 40 tokens, 0 failed calls.")
    assert model.waits == [pytest.approx(600, abs=30)] and model.requests[0] == model.requests[1]


@pytest.mark.parametrize("status", [200, 404, 429])
def test_an_errors_body_is_shown(model, status):
    model.scripted = [(status, {"error": {"message": "No model is called mock."}}, "86400")] * 100
    with pytest.raises(SystemExit, match=f"answered {status}: .*No model is called mock"):
        model.judge(*ONE_MATCH)
    assert model.waits == []


@pytest.mark.parametrize("content", [None, ""])
def test_a_reply_without_text_is_a_failure_and_never_judged(model, content):
    model.scripted = [(200, saying(content, finish_reason="length"))]
    assert model.judge("--max-tokens", "50", "--jobs", "1").startswith("1 matches, 50 tokens, 1 failed calls.")
    assert not any("<first>\n\n" in request["messages"][1]["content"] for request in model.requests)


def test_no_prompt_is_asked_a_question_twice(model, tmp_path):
    task = tmp_path / "task.toml"
    for questions, matches in ((["Why?", "How?", "Why?"], 2), (["Why?", "How?", "Why?", "When?"], 1)):
        task.write_text(f'criterion = "Which?"\nquestions = {questions}\n[prompts]\none = "Be."\ntwo = "Do."', "utf-8")
        printed = model.judge(task=task)
        assert printed.startswith(f"{matches} matches") and "Every question has been used" in printed
    asked = [request["messages"][1]["content"] for request in model.requests]
    assert sorted(text for text in asked if "<first>" not in text) == sorted(2 * ["Why?", "How?", "When?"])


def test_an_event_whose_questions_are_unknown_is_not_played_on(model, path):
    with tourney.create(path, players=["plain", "brief", "teacher", "expert"], paired=True) as event:
        event.run(lambda a, b: {"result": 0.5, "cost": 20}, max_matches=1)
    with pytest.raises(SystemExit, match="which questions it has used"):
        model.judge()
