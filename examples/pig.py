"""Six small bots play Pig: python examples/pig.py BOT BOT

On your turn, roll a die as often as you dare and then bank the sum. A 1 ends the turn with nothing.
The first to 100 wins the game. A match is five games, and the bots take turns to start.
"""

import os
import random
import sys
from collections.abc import Callable

GOAL = 100
GAMES = 5

# Given its banked score, its opponent's and the turn's sum so far, a bot says whether to roll again.
Bot = Callable[[int, int, int, random.Random], bool]


def timid(mine: int, theirs: int, turn: int, luck: random.Random) -> bool:
    return turn < 6


def coin(mine: int, theirs: int, turn: int, luck: random.Random) -> bool:
    return luck.random() < 0.5


def careful(mine: int, theirs: int, turn: int, luck: random.Random) -> bool:
    return turn < 11


def greedy(mine: int, theirs: int, turn: int, luck: random.Random) -> bool:
    return turn < 50


def reckless(mine: int, theirs: int, turn: int, luck: random.Random) -> bool:
    return True


def watchful(mine: int, theirs: int, turn: int, luck: random.Random) -> bool:
    """Risks more when behind, and everything when the opponent is about to win."""
    return theirs >= 80 or turn < 20 + (theirs - mine) / 6


BOTS: dict[str, Bot] = {bot.__name__: bot for bot in (timid, coin, careful, greedy, reckless, watchful)}


def play_turn(bot: Bot, mine: int, theirs: int, luck: random.Random) -> int:
    turn = 0
    while (die := luck.randint(1, 6)) != 1:
        turn += die
        if mine + turn >= GOAL or not bot(mine, theirs, turn, luck):
            return turn
    return 0


def play_game(bots: list[Bot], mover: int, luck: random.Random) -> list[int]:
    scores = [0, 0]
    while max(scores) < GOAL:
        scores[mover] += play_turn(bots[mover], scores[mover], scores[1 - mover], luck)
        mover = 1 - mover
    return scores


def main(names: list[str]) -> None:
    if len(names) != 2 or not BOTS.keys() >= set(names):
        sys.exit(f"Name two of these bots: {', '.join(BOTS)}.")
    luck = random.Random(os.environ.get("TOURNEY_SEED"))
    wins = [0, 0]
    for game in range(GAMES):
        scores = play_game([BOTS[name] for name in names], game % 2, luck)
        wins[scores.index(max(scores))] += 1
        print(f"Game {game + 1}: {names[0]} {scores[0]}, {names[1]} {scores[1]}")
    print(f"{wins[0]}-{wins[1]}")


if __name__ == "__main__":
    main(sys.argv[1:])
