"""Seeded simulations at near-ties. A low confidence makes a broken rule show in few runs."""

import numpy as np
import pytest

from tests import hard_cases as hard
from tourney import formats
from tourney.evidence.tight import TightTest
from tourney.simulation.play import play_event

LOOSE = {"confidence": 0.7}
LOOSER = {"confidence": 0.55}
EPSILON = {**LOOSE, "epsilon": 0.2}


def share_wrong(trial, runs):
    return np.mean([trial(run) for run in range(runs)])


@pytest.mark.parametrize(
    "trial",
    [
        hard.Undisturbed(hard.equals(4), 50, settings=LOOSE),
        hard.Undisturbed(hard.equals(5, draw_rate=0.3), 50, settings=LOOSE),
        hard.Undisturbed(hard.just_over(0.2, 3), 100, settings=EPSILON),
        hard.Undisturbed(hard.rock_paper_scissors(3), 50, "borda", LOOSE),
        hard.Undisturbed(hard.borda_just_over(0.2, 3), 100, "borda", EPSILON),
        hard.Undisturbed(hard.equals(4), 30, settings={**LOOSE, "evidence": "scores"}),
    ],
    ids=["equals", "byes and draws", "epsilon", "borda ring", "borda epsilon", "scores"],
)
def test_errors_are_rarer_than_allowed(trial):
    assert share_wrong(trial, 60 if trial.format == "borda" else 100) <= 0.3


@pytest.mark.parametrize(
    "trial",
    [
        hard.Disturbed(hard.now_and_then(hard.voids_easy_matches), (0, 0, -20, -20), 24, settings=LOOSER),
        hard.Disturbed(hard.now_and_then(hard.swaps_easy_matches), (0, 0, -20, -20, -20), 24, settings=LOOSER),
        hard.Disturbed(hard.no_shows, (0, 0, 0, 0), 24, settings=LOOSER),
        hard.Disturbed(hard.leader_withdraws, (0, 0, 0, 500), 24, settings=LOOSER),
        hard.Disturbed(hard.nothing, (0, 0, 0, 0, 0), 24, settings=LOOSER, late=(0,), late_after=1),
    ],
    ids=["voids", "swaps", "no-shows", "leader withdraws", "late entry"],
)
def test_a_disturbed_event_keeps_its_guarantee_and_would_not_with_twice_the_error(trial, monkeypatch):
    assert share_wrong(trial, 24) <= 0.45
    monkeypatch.setattr(TightTest, "delta", 0.9)
    assert share_wrong(trial, 24) > 0.45


def test_proved_ranks_and_gaps_are_seldom_wrong():
    wrong = np.mean([hard.Overclaims((0.7, 0.5, 0.496, 0.492), 60, settings=LOOSE)(run) for run in range(60)], axis=0)
    assert wrong.max() <= 0.3


def test_these_simulations_do_see_errors():
    assert share_wrong(hard.Undisturbed(hard.equals(4), 50, settings=LOOSE), 40) > 0
    # Had the leader stayed, or their wins been left standing, the best of the rest would be out.
    assert share_wrong(hard.Disturbed(hard.nothing, (0, 0, 0, 500), 12, settings=LOOSE), 20) > 0.5


def test_borda_finds_the_borda_winner_of_a_cycle():
    ring = hard.rock_paper_scissors(5, edge=0.15)
    assert (ring.win[:, 0] > 0.5).any(), "someone beats the Borda winner"
    settings = formats.settings_for("borda", {})
    endings = [play_event(settings, ring, np.random.default_rng(seed)).ending for seed in range(10)]
    assert [(ending.winner, ending.certified) for ending in endings] == [(0, True)] * 10
