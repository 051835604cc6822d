"""One game of chess between two UCI engines, for `tourney run`. It needs python-chess: pip install chess

    tourney new engines.tourney --roster examples/engines.txt --paired --epsilon 0.05
    tourney run engines.tourney --jobs 2 -- python examples/engines.py {a} {b} {seed} --pgn games.pgn

A player's name is the program to start, then a limit for each move (nodes, depth, or time in seconds) and any UCI
options: stockfish nodes=2000 Hash=64. The cost of a game is the seconds that it took.
"""

import argparse
import json
import os
import random
import shutil
import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path

import chess
import chess.engine
import chess.pgn

OPENINGS = {
    "Italian": "e4 e5 Nf3 Nc6 Bc4 Bc5",
    "Spanish": "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6",
    "Sicilian": "e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6 Nc3 a6",
    "French": "e4 e6 d4 d5 e5 c5 c3 Nc6",
    "Caro-Kann": "e4 c6 d4 d5 e5 Bf5",
    "Scandinavian": "e4 d5 exd5 Qxd5 Nc3 Qa5",
    "Queen's Gambit": "d4 d5 c4 e6 Nc3 Nf6",
    "King's Indian": "d4 Nf6 c4 g6 Nc3 Bg7 e4 d6",
    "Dutch": "d4 f5 g3 Nf6 Bg2 e6",
    "English": "c4 e5 Nc3 Nf6 g3 d5 cxd5 Nxd5",
}
RANDOM_PLIES = 4  # Engines repeat themselves, and ten openings alone would give only twenty different games.
MOST_PLIES = 400
LIMITS = {"nodes": int, "depth": int, "time": float}


def opening(seed):
    """A book line, then a few moves that put nothing where it can be taken."""
    luck, board = random.Random(seed), chess.Board()
    name = luck.choice([*OPENINGS])
    for move in OPENINGS[name].split():
        board.push_san(move)
    for _ in range(RANDOM_PLIES):
        moves = sorted(board.legal_moves, key=chess.Move.uci)
        quiet = [m for m in moves if not (board.gives_check(m) or board.is_attacked_by(not board.turn, m.to_square))]
        board.push(luck.choice(quiet or moves))
    return name, board


def start(player, stack):
    """The engine, and its limit."""
    program, *words = player.split()
    options = dict(word.partition("=")[::2] for word in words)
    limit = {key: kind(options.pop(key)) for key, kind in LIMITS.items() if key in options}
    # Debian keeps its engines in /usr/games, which is not on every PATH.
    if not (found := shutil.which(program) or shutil.which(program, path="/usr/games")):
        sys.exit(f"There is no engine called {program}.")
    if not limit:
        sys.exit(f"Give {player} a limit for each move, such as nodes=2000.")
    engine = stack.enter_context(closing(chess.engine.SimpleEngine.popen_uci(found)))
    engine.configure(options)
    return engine, chess.engine.Limit(**limit)


def ending_of(board):
    """Not `claim_draw=True`, which draws as soon as some move would repeat, even for a side that is winning."""
    if outcome := board.outcome():
        return outcome.result(), outcome.termination.name.lower().replace("_", " ")
    if board.is_repetition(3):
        return "1/2-1/2", "threefold repetition"
    if board.is_fifty_moves():
        return "1/2-1/2", "fifty moves"
    if board.ply() >= MOST_PLIES:
        return "1/2-1/2", "too long"
    return None


def play(board, white, black):
    """The result, and how it came about."""
    with ExitStack() as stack:
        engines = {chess.WHITE: start(white, stack), chess.BLACK: start(black, stack)}
        while not (ending := ending_of(board)):
            engine, limit = engines[board.turn]
            try:
                move = engine.play(board, limit).move
            except (chess.engine.EngineError, TimeoutError):
                move = None
            if not move:  # A loss, because a retry would reward an engine that crashes when it is behind.
                return "0-1" if board.turn == chess.WHITE else "1-0", "engine failure"
            board.push(move)
    return ending


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("white")
    parser.add_argument("black")
    parser.add_argument("seed", type=int)
    parser.add_argument("--pgn", type=Path, help="add the game to this file")
    given, began = parser.parse_args(), time.monotonic()
    name, board = opening(given.seed)
    result, ending = play(board, given.white, given.black)
    if given.pgn:
        game = chess.pgn.Game.from_board(board)
        game.headers.update(White=given.white, Black=given.black, Result=result, Opening=name, Seed=str(given.seed))
        game.headers.update(MatchId=os.environ.get("TOURNEY_MATCH_ID", "?"), Ending=ending)
        with given.pgn.open("ab", buffering=0) as games:  # One write, so that parallel games do not mix.
            games.write(f"{game}\n\n".encode())
    note = f"{name}: {result} by {ending} in {board.fullmove_number} moves"
    print(json.dumps({"result": result, "note": note, "cost": round(time.monotonic() - began, 2)}))


if __name__ == "__main__":
    main()
