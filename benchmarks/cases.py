"""Wrong certificates from a fixed list of questions, at 95% confidence. Two prompts play paired matches before a judge
who always gives the same verdict on the same question. Each run has a new list, drawn from questions of which the
first prompt wins the share shown. A certificate for the second prompt is counted as wrong; against a copy that is the
error that δ bounds, and the first is certified as often. A run ends after 200 rounds, or when the cases are used up."""

import random

import tourney

RUNS, ROUNDS = 100, 200
# The first prompt's share, the number of questions, and whether those that the second wins are listed first.
LISTS = ((0.5, 8, False), (0.5, 50, False), (0.51, 200, True))


def winner(seed: int, share: float, questions: int, is_sorted: bool, with_cases: bool) -> str | None:
    """The certified one."""
    luck = random.Random(seed)
    first_wins = [luck.random() < share for _ in range(questions)]
    if is_sorted:
        first_wins.sort()

    def play(a, b, match):
        question = match.case if with_cases else random.Random(match.seed).randrange(questions)
        return "First" if first_wins[question] else "Second"

    with tourney.create(None, players=["First", "Second"], paired=True, rounds=ROUNDS, seed=seed) as event:
        event.run(play, **({"cases": questions} if with_cases else {}))
        return event.winner if event.standings().certified else None


def wrong_share(share: float, questions: int, is_sorted: bool, with_cases: bool, runs: int = RUNS) -> float:
    return sum(winner(seed, share, questions, is_sorted, with_cases) == "Second" for seed in range(runs)) / runs


def main() -> None:
    print("| The first prompt wins | Questions | Runs | Wrong, drawing by the seed | Wrong, with `cases` |")
    print("|--:|--:|--:|--:|--:|")
    for share, questions, is_sorted in LISTS:
        by_seed, dealt = (wrong_share(share, questions, is_sorted, with_cases) for with_cases in (False, True))
        listed = f"{questions}, sorted" if is_sorted else questions
        print(f"| {share:.0%} | {listed} | {RUNS} | {by_seed:.1%} | {dealt:.1%} |", flush=True)


if __name__ == "__main__":
    main()
