"""Judges: the winner and the whole ranking beside Crowd-BT and random pairs, and whether the estimates hold.

There are 30 entries with a spread of 300 Elo, and five judges who each hold a pair at once and answer in any order.
Unless a row says otherwise, there are 150 votes, and a vote goes as a game between the two would. Every row plays the
same fields. Random pairs are spread evenly and ranked by our model. Crowd-BT is written here from its formulas, with
Gavel's priors, and ranks by its own scores. A judge with a taste sees each entry so many Elo away from its strength,
and always votes for what they like more.
"""

from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks.crowd_bt import CrowdBT
from tourney import formats
from tourney.domain.arrays import Floats
from tourney.event.jury import Jury
from tourney.formats import judged
from tourney.formats.entries import EntryRanking
from tourney.formats.judged.choosing import JudgesTurn, prospect
from tourney.formats.judged.votes import Votes
from tourney.simulation.judging import SimulatedJudges, play_judging
from tourney.simulation.study import Estimate, of_votes

USUAL = SimulatedJudges(30, judges=5, spread=300)
EVERYONE = np.arange(USUAL.size)
EARLIER = 120  # votes, at which the next 30 are foretold
Figures = dict[str, Floats]


def at_random(rng: np.random.Generator, votes: Votes, turn: JudgesTurn) -> tuple[int, int]:
    shown = votes.by_entry() + np.bincount(turn.in_hand.ravel(), minlength=votes.entries) + rng.random(votes.entries)
    a = int(shown.argmin())
    return a, int(np.where(turn.partners(a), shown, np.inf).argmin())


def one_run(method: str, panel: SimulatedJudges, run: int, **given: object) -> dict[str, float]:
    settings = formats.settings_for(judged.FORMAT.name, {"votes": 150, "seed": run, **given})
    rng = np.random.default_rng([2, run])
    crowd = CrowdBT(panel.size, panel.judges, rng)
    choose = {"ours": None, "random": partial(at_random, rng), "crowd": Jury(crowd).choose}[method]
    votes, strength = play_judging(settings, panel, [1, run], choose)
    if method == "crowd":
        return of_votes(EntryRanking(crowd.order(votes), crowd.mean, votes.by_entry()), strength, panel)
    outcome = judged.rank(settings, votes, EVERYONE)
    assert outcome.estimates is not None
    figures = of_votes(outcome, strength, panel) | {"listed": outcome.estimates.shortlisted[strength.argmax()]}
    figures["top_five"] = len({*outcome.order[:5]} & {*np.argsort(-strength)[:5]})
    if method == "ours":
        early = votes.first(EARLIER)
        before = judged.rank(settings, early, EVERYONE)
        assert before.estimates is not None
        told = prospect(early, before.estimates.strengths, EVERYONE, judged.lines(settings, panel.size), rng)
        moves = np.abs(np.argsort(before.order) - np.argsort(outcome.order)).mean()
        figures |= {"upset_told": told.upset, "upset": before.order[0] != outcome.order[0]}
        figures |= {"movement_told": told.movement, "movement": moves}
    return figures


def row(label: str, method: str, runs: int, panel: SimulatedJudges = USUAL, **given: object) -> Figures:
    found = [one_run(method, panel, run, **given) for run in range(runs)]
    figures = {name: np.array([each[name] for each in found], float) for name in found[0]}
    cells = [f"{Estimate.mean_of(figures['merit_lost']):.0f}", f"{figures['best_crowned'].mean():.0%}"]
    cells.append(f"{Estimate.mean_of(figures['wrong_pairs']):.1%}")
    cells += [
        f"{figures[name].mean():.0%}" if name in figures else "" for name in ("claimed_best", "listed", "coverage")
    ]
    print(f"| {label} | {runs} | {' | '.join(cells)} |", flush=True)
    return figures


def questions_to_pick(entries: int, runs: int) -> str:
    """A consistent person, asked until the favourite is settled, and then until every place is."""
    settings = formats.settings_for(judged.FORMAT.name, {"goal": judged.FAVOURITE, "votes": entries - 1})
    panel, found, whole = SimulatedJudges(entries, judges=1, steady=True), 0, []
    for run in range(runs):
        votes, strength = play_judging(settings.but(seed=run), panel, [1, run])
        found += judged.rank(settings, votes, np.arange(entries)).order[0] == strength.argmax()
        whole.append(len(play_judging(settings.but(seed=run, votes=entries**2), panel, [1, run])[0]))
    return f"| {entries} | {entries - 1} | {found} of {runs} | {np.mean(whole):.1f} |"


def main() -> None:
    print("| Pairs | Runs | Elo lost | Best first | Pairs in the wrong order | Chance shown for the first ", end="")
    print("| Shortlist holds the best | Ranges hold the rank |\n|---|" + "--:|" * 7)
    winner = row("**Goal winner**", "ours", 600)
    ranking = row("**Goal ranking**", "ours", 200, goal="ranking")
    row("Crowd-BT, any pair", "crowd", 600)
    even = row("Random", "random", 600)
    row("Random, 450 votes", "random", 600, votes=450)
    row("**Goal winner, on a floor**", "ours", 200, floor=True)
    row("Crowd-BT, on a floor as in Gavel", "crowd", 600, floor=True)
    top = row("**Top 5**", "ours", 100, top=5)
    careless = replace(USUAL, at_random=1)
    blind = row("One judge at random: **goal winner**", "ours", 300, careless)
    row("One judge at random: Crowd-BT", "crowd", 600, careless)
    row("One judge at random: random", "random", 600, careless)
    row("One judge at random: random, 450 votes", "random", 600, careless, votes=450)
    row("Tastes of 150: **goal winner**", "ours", 150, replace(USUAL, taste=150, steady=True))
    row("Near-ties, a spread of 50: **goal winner**", "ours", 150, replace(USUAL, spread=50))
    row(
        "A spread of 100 and tastes of 200: **goal winner**", "ours", 150, SimulatedJudges(30, 5, 100, 200, steady=True)
    )
    little = winner["upset_told"] < 0.1
    lines: dict[str, str] = {
        "Of the true top 5, found by top 5, goal winner and random pairs": ", ".join(
            f"{each['top_five'].mean():.1f}" for each in (top, winner, even)
        ),
        "The judge at random is pointed out": f"{blind['random_flagged'].mean():.0%}",
        "A careful judge is pointed out": f"{winner['others_flagged'].mean():.1%}",
        "Votes 121 to 150 change the leader: foretold, and found": (
            f"{winner['upset_told'].mean():.0%}, {winner['upset'].mean():.0%}"
        ),
        "The same, where they “would change little”": (
            f"{winner['upset_told'][little].mean():.0%}, {winner['upset'][little].mean():.0%}"
        ),
        "Places that they move an entry, with goal ranking: foretold, and found": (
            f"{ranking['movement_told'].mean():.1f}, {ranking['movement'].mean():.1f}"
        ),
    }
    print(
        "\n| From the same runs | |\n|---|--:|", *(f"| {label} | {text} |" for label, text in lines.items()), sep="\n"
    )
    print("\n| Entries to pick from | Questions | Favourite found | Questions for every place |\n|--:|--:|--:|--:|")
    print(questions_to_pick(12, 200), questions_to_pick(50, 20), sep="\n")


if __name__ == "__main__":
    main()
