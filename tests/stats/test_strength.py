import numpy as np
import pytest

from benchmarks.sports import RATINGS, SPORTS
from tourney.stats import posterior
from tourney.stats.estimates import estimate, in_elo
from tourney.stats.logistic import ELO, logistic
from tourney.stats.meetings import Meetings
from tourney.stats.scoring import Scoring
from tourney.stats.strength import Strengths, fit_strengths


def meetings_of(players, games):
    a, b, score = np.array(games, float).reshape(-1, 3).T
    return Meetings.of(players, a.astype(int), b.astype(int), score)


def random_rounds(truth, rounds, rng, draw_rate=0.0):
    a, b = np.concatenate([rng.permutation(len(truth)) for _ in range(rounds)]).reshape(-1, 2).T
    expected, luck = logistic(truth[a] - truth[b]), rng.random(len(a))
    half_band = draw_rate * np.minimum(expected, 1 - expected)
    score = ((luck < expected - half_band) * 1.0 + (luck < expected + half_band)) / 2
    return Meetings.of(len(truth), a, b, score)


def everyone(strengths):
    return np.ones(len(strengths.mean), bool)


@pytest.mark.parametrize("players", [0, 1, 2, 7, 500])
def test_before_any_game_all_are_equal(players):
    fit = fit_strengths(meetings_of(players, []))
    assert fit.chances(everyone(fit)) == pytest.approx(np.ones(players) / max(players, 1))
    assert fit.sample(3, np.random.default_rng(0)).shape == (3, players)
    assert fit.scores(everyone(fit))[0] == pytest.approx(np.full(players, 0.5))


@pytest.mark.parametrize("players", [2, 3, 120, 260])
def test_300_wins_of_300_stay_finite(players):
    others = [(seat, seat + 1, 0.5) for seat in range(1, players - 1)]
    fit = fit_strengths(meetings_of(players, [(0, 1, 1)] * 300 + others))
    score, low, high = fit.scores(everyone(fit))
    assert np.isfinite([fit.mean, fit.deviation, low, high]).all()
    assert fit.chances(everyone(fit))[0] > 0.95
    assert 0.9 < score[0] <= 1


def test_only_draws_leave_everyone_level():
    fit = fit_strengths(meetings_of(4, [(0, 1, 0.5), (1, 2, 0.5), (2, 3, 0.5), (0, 3, 0.5)] * 100))
    assert fit.chances(everyone(fit)) == pytest.approx([0.25] * 4, abs=0.001)


def test_chances_are_among_those_marked():
    fit = fit_strengths(meetings_of(4, [(0, 1, 1), (1, 2, 1)] * 5))
    chances = fit.chances(np.array([False, True, True, True]))
    assert chances[0] == 0
    assert chances.sum() == pytest.approx(1)
    assert chances[1] > chances[2]
    assert not fit.chances(np.zeros(4, bool)).any()
    assert fit.chances(np.array([False, False, True, False]))[2] == 1


def test_a_player_without_games_changes_nobody_elses_estimate():
    games = [(0, 1, 1), (1, 2, 0.5), (0, 2, 1)]
    assert (fit_strengths(meetings_of(5, games)).mean[:3] == fit_strengths(meetings_of(3, games)).mean).all()


def test_it_agrees_with_the_posterior_by_brute_force():
    games = [(0, 1, 1), (0, 1, 1), (0, 1, 0), (0, 2, 1), (1, 2, 1), (1, 3, 1), (2, 3, 0), (0, 3, 1)]
    rng = np.random.default_rng(1)
    fields = rng.normal(size=(200_000, 4)) * 180 * ELO * rng.lognormal(0, 0.6, (200_000, 1))
    weights = np.prod([logistic((2 * won - 1) * (fields[:, a] - fields[:, b])) for a, b, won in games], axis=0)
    fit = fit_strengths(meetings_of(4, games))
    assert fit.chances(everyone(fit)) == pytest.approx(
        np.bincount(fields.argmax(axis=1), weights) / weights.sum(), abs=0.03
    )
    assert fit.mean == pytest.approx(weights @ fields / weights.sum(), rel=0.2)


@pytest.mark.parametrize("players", [4, 300])
def test_a_long_duel_decides_between_two_leaders(players):
    """Treated as independent, the two would stay as unsure of each other as they are of the field."""
    rest = [(leader, seat, 1) for leader in (0, 1) for seat in (2, 3)]
    rest += [(seat, seat + 1, 1) for seat in range(2, players - 1)]
    fit = fit_strengths(meetings_of(players, [(0, 1, 1)] * 230 + [(0, 1, 0)] * 170 + rest))
    assert fit.chances(np.arange(players) < 2)[0] > 0.99
    sample = fit.sample(2000, np.random.default_rng(0))
    assert (sample[:, 0] - sample[:, 1]).std() == pytest.approx(0.1, abs=0.02)


def test_the_method_for_large_fields_agrees_with_the_full_one(monkeypatch):
    rng = np.random.default_rng(2)
    meetings = random_rounds(rng.normal(0, 1.2, 90), 12, rng)
    full = fit_strengths(meetings)
    monkeypatch.setattr(posterior, "IN_FULL_UP_TO", 50)
    sparse = fit_strengths(meetings)
    assert len(sparse.front) < len(full.front)
    assert sparse.mean == pytest.approx(full.mean, abs=0.08)
    assert sparse.chances(everyone(full)) == pytest.approx(full.chances(everyone(full)), abs=0.03)


def test_chances_agree_with_sampling_for_independent_players():
    fit = Strengths(np.array([1.0, 0.8, 0.0, -1.0]), np.array([0.2, 0.5, 1.0, 1.5]))
    sampled = np.bincount(fit.sample(100_000, np.random.default_rng(0)).argmax(axis=1)) / 100_000
    assert fit.chances(everyone(fit)) == pytest.approx(sampled, abs=0.01)


@pytest.mark.parametrize(("players", "rounds", "events"), [(8, 10, 400), (400, 4, 8)])
@pytest.mark.parametrize("draw_rate", [0, 0.7])
def test_chances_and_intervals_are_honest(players, rounds, events, draw_rate):
    rng = np.random.default_rng(3)
    stated, right, covered = [], [], []
    for _ in range(events):
        truth = rng.normal(0, 70 * (400 / 70) ** rng.random() * ELO, players)
        fit = fit_strengths(random_rounds(truth, rounds, rng, draw_rate))
        chances, (_, low, high) = fit.chances(everyone(fit)), fit.scores(everyone(fit))
        stated.append(chances.max())
        right.append(chances.argmax() == truth.argmax())
        score = (logistic(truth[:, None] - truth).sum(axis=1) - 0.5) / (players - 1)
        covered.append(np.mean((low <= score) & (score <= high)))
    assert 0.92 < np.mean(covered) < 0.98
    if events > 100:
        assert np.mean(stated) == pytest.approx(np.mean(right), abs=0.06)


@pytest.mark.parametrize("spread", [70, 400])
def test_a_large_field_paired_by_points_still_reveals_its_spread(spread):
    rng = np.random.default_rng(4)
    assert 0.92 < np.mean([leaders_covered(spread, rng) for _ in range(6)]) < 0.98


def leaders_covered(spread, rng):
    """The share of a Swiss's top hundred whose 95% interval holds their strength."""
    truth, points, games = rng.normal(0, spread * ELO, 2000), np.zeros(2000), []
    for _ in range(12):
        a, b = np.argsort(points + rng.random(2000) / 2).reshape(-1, 2).T
        won = rng.random(1000) < logistic(truth[a] - truth[b])
        points[np.where(won, a, b)] += 1
        games.append(np.column_stack([a, b, won]))
    fit = fit_strengths(meetings_of(2000, games))
    leaders = np.argsort(-points)[:100]
    return np.mean((np.abs(fit.mean - truth) < 1.96 * fit.deviation)[leaders])


def league(truth, games, rng, sport="wins", scored=0.0):
    a = rng.integers(0, len(truth), games)
    b = (a + rng.integers(1, len(truth), games)) % len(truth)
    scores = SPORTS[sport](truth[a] - truth[b], rng)
    return Meetings.of(
        len(truth), a, b, (1 + np.sign(scores[0] - scores[1])) / 2, scores * (rng.random(games) < scored)
    )


def error_and_coverage(fit, truth):
    miss = fit.mean - truth - np.mean(fit.mean - truth)
    return np.sqrt(np.mean(miss**2)), np.mean(np.abs(miss) < 1.96 * fit.deviation)


@pytest.mark.parametrize("players", [200, 400])
@pytest.mark.parametrize(
    ("kind", "most"), [("good", 0.75), ("reversed", 0.75), ("half missing", 0.92), ("useless", 1.03), ("seeds", 0.8)]
)
def test_ratings_help_if_they_can_and_otherwise_do_no_harm(players, kind, most):
    # One field's intervals are all too wide or too narrow together, by the luck in its estimate of the spread.
    gain, coverage = np.mean([helped_by(kind, players, np.random.default_rng(seed)) for seed in range(5, 9)], axis=0)
    assert gain < most
    assert 0.9 < coverage < 0.98


def helped_by(kind, players, rng):
    truth = rng.normal(0, 200 * ELO, players)
    meetings, ratings = league(truth, 3 * players, rng), RATINGS["good" if kind == "seeds" else kind](truth / ELO, rng)
    if kind == "seeds":
        ratings = np.ceil(10 * (1 + np.argsort(np.argsort(-ratings))) / players)
    fit = fit_strengths(meetings, ratings)
    error, coverage = error_and_coverage(fit, truth)
    assert in_elo(fit)[~np.isnan(ratings), 0].mean() == pytest.approx(np.nanmean(ratings))
    return error / error_and_coverage(fit_strengths(meetings), truth)[0], coverage


@pytest.mark.parametrize("players", [2, 9, 300])
@pytest.mark.parametrize("ratings", [[1500], [1, 100_000], [1500, 1501], [1800, np.nan], [1, np.nan, 100_000]])
@pytest.mark.parametrize("games", [0, 1, 500])
def test_any_ratings_give_usable_estimates(players, ratings, games):
    meetings = league(np.zeros(players), games, np.random.default_rng(6), "runaway", 0.5)
    found = estimate(fit_strengths(meetings, np.resize(np.array(ratings, float), players)), np.ones(players, bool))
    assert np.isfinite(found.elo).all()
    assert found.chance[found.shortlisted].sum() >= 0.95 - 1e-9
    assert (found.ranks[:, 0] <= found.ranks[:, 1]).all()


@pytest.mark.parametrize("players", [100, 300])
@pytest.mark.parametrize("scored", [0.5, 1])
@pytest.mark.parametrize("sport", ["to 11", "sets", "goals", "runaway"])
def test_scores_of_any_sport_sharpen_the_estimates_and_keep_them_in_elo(players, scored, sport):
    truth = np.random.default_rng(7).normal(0, 200 * ELO, players)
    by_wins, fit = (
        fit_strengths(league(truth, 15 * players, np.random.default_rng(8), sport, share)) for share in (0, scored)
    )
    error, coverage = error_and_coverage(fit, truth)
    assert error < error_and_coverage(by_wins, truth)[0]
    assert coverage > 0.9
    assert fit.mean @ truth / (fit.mean @ fit.mean) == pytest.approx(1, abs=0.12)


@pytest.mark.parametrize(("sport", "scale"), [("to 11", 0.255), ("sets", 0.65)])
def test_a_match_that_ends_sooner_when_lopsided_is_not_taken_for_noise(sport, scale):
    meetings = league(np.zeros(2), 4000, np.random.default_rng(12), sport, 1)
    scoring = Scoring(meetings.scores, meetings.games, meetings.wins)
    scoring.learn(np.zeros(1), np.zeros(1))
    points = SPORTS[sport](np.zeros(4000), np.random.default_rng(13)).sum()
    assert scoring.counts.sum() == pytest.approx(points, rel=0.1)
    assert scoring.scale == pytest.approx(scale, rel=0.1)


def test_scores_of_one_to_nil_say_what_wins_say():
    truth = np.linspace(-2, 2, 12)
    by_wins, by_scores = (fit_strengths(league(truth, 300, np.random.default_rng(9), scored=share)) for share in (0, 1))
    assert by_scores.mean == pytest.approx(by_wins.mean, abs=0.15)


@pytest.mark.parametrize("score", [(999_999, 0), (999_999, 999_998), (11, 9), (2, 0), (3, 3)])
@pytest.mark.parametrize("games", [1, 3000])
def test_the_same_score_every_time_stays_finite(score, games):
    a = np.arange(games) % 3
    result = np.full(games, (1 + np.sign(score[0] - score[1])) / 2)
    fit = fit_strengths(Meetings.of(4, a, a + 1, result, np.tile(np.array([score], float).T, games)))
    assert np.isfinite([fit.mean, fit.deviation, fit.chances(everyone(fit))]).all()
    assert np.sign(round(fit.mean[0] - fit.mean[1], 9)) == np.sign(score[0] - score[1])


def test_one_freak_score_does_not_make_a_champion():
    truth, (a, b) = np.linspace(2, -2, 10), np.triu_indices(10, 1)
    lead = 25 * (truth[a] - truth[b] + np.random.default_rng(10).logistic(size=len(a)))
    scores = 400 + np.array([lead, -lead])
    scores[:, (a == 4) & (b == 9)] = [[4500], [350]]
    fit = fit_strengths(Meetings.of(10, a, b, 1.0 * (lead > 0), scores))
    assert fit.chances(everyone(fit))[4] < 0.1


def test_meetings_add_up_to_one_row_a_pair():
    rng = np.random.default_rng(11)
    a, b = rng.permuted(np.tile(np.arange(5), (200, 1)), axis=1).T[:2]
    scores = SPORTS["goals"](np.zeros(200), rng)
    result = (1 + np.sign(scores[0] - scores[1])) / 2
    first, second = Meetings.of(5, a[:3], b[:3], result[:3], scores[:, :3]), slice(3, None)
    added = first.plus(Meetings.of(5, b[second], a[second], 1 - result[second], scores[::-1, second]))
    assert len(added.a) == 10
    for name, value in vars(Meetings.of(5, a, b, result, scores)).items():
        assert getattr(added, name) == pytest.approx(value)
