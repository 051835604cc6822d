"""The examples for engines and prompts, against real Stockfish and a mock of a chat endpoint."""

import json
import random
import runpy
import shutil
import sys
import threading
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
        if self.server.luck.random() < self.server.failing:
            self.send_error(429)
            return
        first, judging, second = user.partition("<second>")
        mark = 70 + 25 * (("You teach" in first) - ("You teach" in second))
        text = self.server.verdict.format(mark) if judging else system
        self.send_response(200)
        self.end_headers()
        self.wfile.write(
            json.dumps({"choices": [{"message": {"content": text}}], "usage": {"total_tokens": 10}}).encode()
        )

    def log_message(self, *_):
        pass


@pytest.fixture
def model(path, monkeypatch, capsys):
    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        vars(server).update(luck=random.Random(0), failing=0, verdict="Clearer.\n**{}**", keys=set())
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("no_proxy", "*")
        monkeypatch.setenv("JUDGE_API_KEY", "made-up")

        def judge(*options):
            address = ["--url", f"http://127.0.0.1:{server.server_port}/v1/chat/completions", "--model", "mock"]
            monkeypatch.setattr(
                sys, "argv", ["judge.py", str(path), str(EXAMPLES / "prompts.toml"), *address, *options]
            )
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
