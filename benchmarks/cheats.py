"""How often a self-interested organizer or player wrongs the best player. The guarantee allows 5%.

The players in question are near-ties, and each cheat is in `tests/cheats.py`, played through the public API. A run is
wrong if the best is put out or someone else is certified within the rounds given. In free order those are games.
"""

import math

from tests import cheats
from tests.cheats import Cheat

BORDA, TIERS = {"format": "borda"}, {"format": "tiers", "top": 1}
FREE = BORDA | {"schedule": "free"}
FOUR = (0, -2, -2, -2)
CLOSE_THREE = (30, 0, -30, -500)
NEAR_EQUALS = (0, *[-2] * 15)

CASES = [
    ("elimination: the 40% player abandons lost games", Cheat(cheats.abandons_lost_games, (0, -70), 300), 40),
    ("elimination: the 49% player does", Cheat(cheats.abandons_lost_games, (0, -7), 300), 100),
    ("borda: the 49% player does", Cheat(cheats.abandons_lost_games, (0, -7), 300, BORDA), 100),
    ("borda: undo, skip and redraw", Cheat(cheats.skips_hard_draws, CLOSE_THREE, 200, BORDA), 40),
    ("tiers: undo, skip and redraw", Cheat(cheats.skips_hard_draws, CLOSE_THREE, 400, TIERS), 40),
    ("borda: skips chosen by working out the draw", Cheat(cheats.peeks_at_the_draw, CLOSE_THREE, 200, BORDA), 40),
    ("elimination: undo, skip and redraw", Cheat(cheats.redraws_for_a_friend, (0, -2, -2, -500), 150), 40),
    ("elimination: all but the luckiest rival withdraw", Cheat(cheats.keeps_the_luckiest_rival, NEAR_EQUALS, 300), 100),
    ("elimination: the same with a star", Cheat(cheats.keeps_the_luckiest_rival, (*NEAR_EQUALS, 250), 300), 100),
    ("borda: restart by withdrawals until lucky", Cheat(cheats.restarts_until_lucky, NEAR_EQUALS[:9], 560, BORDA), 60),
    ("elimination: unwelcome results are entered late", Cheat(cheats.reports_wins_first, FOUR, 100), 60),
    ("borda: a holiday whenever ahead", Cheat(cheats.rests_while_ahead, FOUR, 100, BORDA), 60),
    ("tiers: the same", Cheat(cheats.rests_while_ahead, FOUR, 100, TIERS), 60),
    ("free borda: dodging the strong", Cheat(cheats.dodges_the_strong, (0, -2, -2, -500), 400, FREE), 60),
    ("free borda: copying the best's losses", Cheat(cheats.copies_the_losses, FOUR, 400, FREE), 60),
    ("free borda: a sorted log", Cheat(cheats.sorts_the_log, FOUR[:3], 1000, FREE), 200),
]


def main() -> None:
    print("| Case | Rounds at most | Runs | Wrong |\n|---|--:|--:|--:|")
    for label, cheat, runs in CASES:
        wrong = sum(cheat(run)[0] for run in range(runs)) / runs
        error = math.sqrt(wrong * (1 - wrong) / runs)
        print(f"| {label} | {cheat.rounds:,} | {runs:,} | {wrong:.1%} ± {error:.1%} |", flush=True)


if __name__ == "__main__":
    main()
