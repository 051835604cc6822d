"""Certified tiers at 95% confidence: how often they are right, and how long they take.

"Three bands" has Borda scores evenly from 0.815 to 0.715, 0.595 to 0.495 and 0.395 to 0.295. "In blocks" plays real
matchings but checks the tight bets only after each 3% more rounds, which is faster, places players a little later and
so errs a little less. The ties are capped at the rounds shown, and either order of the two counts as right.

The second table tries the estimate of the rounds left, on a top 3 of 8 players spread by 200 Elo, capped at 30,000
rounds.
"""

from dataclasses import dataclass

import numpy as np

from benchmarks.paper_arms import bet_on_pairs, compares_pairs, next_batch, real_fields
from benchmarks.race import SEED, print_header, print_row
from tourney import formats
from tourney.domain.arrays import Floats
from tourney.domain.rounds import Field
from tourney.domain.settings import Settings
from tourney.evidence.tiers import Pulls
from tourney.formats import tiers
from tourney.formats.tiers.contest import TiersContest
from tourney.simulation.fields import RandomField, RecordedField, TablePlayers
from tourney.simulation.play import ByFormat, SimulatedFinish
from tourney.simulation.referee import Referee
from tourney.simulation.study import Study, referee_for
from tourney.simulation.workers import run_trials
from tourney.stats.strength import fit_strengths

_ESTIMATE_RUNS, _ESTIMATE_CAP = 60, 30_000


def with_scores(scores: Floats) -> RecordedField:
    """Players whose Borda scores are these, shifted to average ½."""
    players = len(scores)
    win = 0.5 + (scores[:, None] - scores) * (players - 1) / players
    return RecordedField(tuple(map(str, range(players))), TablePlayers(win, np.zeros_like(win)))


THREE_BANDS = with_scores(
    np.r_[np.linspace(0.815, 0.715, 4), np.linspace(0.595, 0.495, 4), np.linspace(0.395, 0.295, 8)]
)
TIE = with_scores(np.array([0.7, 0.5, 0.5, 0.3]))
NEAR_TIE = with_scores(np.array([0.51, 0.49]))


def settings_of(**given: object) -> Settings:
    return formats.settings_for(tiers.FORMAT.name, given)


def play_in_blocks(contest: TiersContest, referee: Referee, until: float = np.inf) -> None:
    """Real matchings of an even field, drawn many rounds at a time. The rule sees the totals after each block."""
    players = referee.size
    while contest.ending() is None and contest.round < until:
        rounds = int(min(next_batch(contest), min(contest.last_round or until, until) - contest.round))
        a, b = referee.rng.permuted(np.tile(np.arange(players), (rounds, 1)), axis=1).reshape(-1, 2).T
        wanted = contest.in_question
        played = wanted[a] | wanted[b]
        a, b, number = a[played], b[played], np.flatnonzero(played) // (players // 2)
        score = np.zeros((rounds, players))
        score[number, a] = 1 - referee.play(a, b) / 2
        score[number, b] = 1 - score[number, a]
        if compares_pairs(contest):
            assert not (score == 0.5).any(), "Only a field without draws can be played in blocks."
            bet_on_pairs(contest, score == 1)
        won = score.sum(axis=0) * wanted
        contest.round += rounds
        pulls = Pulls(wanted * float(rounds), won, won, np.zeros(players, bool), rounds)
        contest.test.narrow(pulls, contest.round)
        contest.note_pulls(pulls)
        contest.decide()


@dataclass(frozen=True)
class InBlocks:
    """`ByFormat`, many times faster."""

    settings: Settings

    def __call__(self, referee: Referee) -> SimulatedFinish:
        contest = tiers.start(self.settings, Field.of(referee.size))
        play_in_blocks(contest, referee)
        ending = contest.ending()
        return SimulatedFinish(
            ending.winner, contest.round, ending.certified, contest.likeliest_tiers(contest.test.totals.mean())
        )


@dataclass(frozen=True)
class Estimated:
    """The estimate made after some rounds, and the rounds that really followed."""

    after: int

    def __call__(self, run: int) -> tuple[float, ...]:
        referee = referee_for(RandomField(8), SEED, run)
        contest = tiers.start(settings_of(top=3, rounds=_ESTIMATE_CAP), Field.of(8))
        play_in_blocks(contest, referee, self.after)
        estimate = np.nan if contest.ending() else contest.rounds_left(fit_strengths(referee.meetings()))[1]
        play_in_blocks(contest, referee)
        return min(estimate, _ESTIMATE_CAP - self.after), contest.round - self.after


def main() -> None:
    # The last two of each: runs played round by round, and in blocks.
    cases = [
        ("three bands, 4,4,8", THREE_BANDS, {"tiers": [4, 4, 8]}, 100, 300),
        ("three bands, 4,4,8", THREE_BANDS, {"tiers": [4, 4, 8], "bounds": "published"}, 1, 40),
        ("0.51 against 0.49", NEAR_TIE, {"top": 1}, 0, 200),
        ("a tie at the line, 2,2", TIE, {"top": 2, "rounds": 500}, 60, 0),
        ("a tie at the line, 2,2", TIE, {"top": 2, "rounds": 20_000}, 0, 300),
    ]
    if robots := real_fields().get("robot_soccer"):
        cases += [
            ("robot_soccer, 4,4,2", robots, {"tiers": [4, 4, 2]}, 2, 200),
            ("robot_soccer, 4,4,2", robots, {"tiers": [4, 4, 2], "bounds": "published"}, 0, 10),
        ]
    print_header("Field", "Rule", "Played", "Runs", "Wholly right", "Certified", "Median rounds", "Median matches")
    for label, field, given, *runs_of_each in cases:
        settings = settings_of(**given)
        rule = "BRank" if settings.bounds == "published" else "tight"
        ways = (("by round", ByFormat(settings), SEED), ("in blocks", InBlocks(settings), SEED + 1))
        for (how, method, seed), runs in zip(ways, runs_of_each, strict=True):
            if runs:
                found = Study(method, field, seed).run(runs).of_tiers()
                shares = (f"{found[name].value:.1%}" for name in ("wholly_right", "certified"))
                print_row(
                    label, rule, how, runs, *shares, f"{found['rounds_median']:,}", f"{found['matches_median']:,}"
                )
    print()
    print_header("Estimate made after", "Events", "Really needed ÷ estimated: median", "Quartiles")
    for after in (10, 300):
        estimate, needed = run_trials([(Estimated(after), _ESTIMATE_RUNS)])[0].T
        ratio = (needed / estimate)[~np.isnan(estimate)]
        low, median, high = np.percentile(ratio, [25, 50, 75])
        print_row(f"{after} rounds", len(ratio), f"{median:.2f}", f"{low:.2f}–{high:.2f}")


if __name__ == "__main__":
    main()
