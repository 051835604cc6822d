"""The organizer's tie-breaks, on results whose figures are known."""

import itertools

import pytest

import tourney
from tests.playing import NAMES, play_out, play_round
from tourney.domain.tiebreaks import TIE_BREAKS


@pytest.fixture
def table(tmp_path, closer):
    """An event from rounds such as "A B 2-1, C bye"."""

    def build(played, tiebreaks, format_="swiss", **settings):
        rows = [
            f"{number},{','.join((*match.split(), '')[:3])}"
            for number, matches in enumerate(played, 1)
            for match in matches.split(",")
        ]
        (log := tmp_path / "log.csv").write_text("\n".join(["round,a,b,result", *rows]), "utf-8")
        return closer(tourney.import_event(None, log, format_, tiebreaks=tiebreaks, seed=1, **settings))

    return build


def values(event, name):
    return {player.name: player.tiebreaks[name] for player in event.standings()}


def places(event):
    return {player.name: player.place for player in event.standings()}


def careers(cards):
    """Rounds from each player's own list. A bare result is against someone who plays nobody else."""
    return [
        ",".join(
            f"{name} {turn if ' ' in turn or turn == 'bye' else f'{name}x{number} {turn}'}"
            for name, turns in cards.items()
            if (turn := turns[number] if number < len(turns) else "")
        )
        for number in range(max(map(len, cards.values())))
    ]


def record(wins, losses, draws):
    return ["2-0"] * wins + ["0-2"] * losses + ["1-1"] * draws


@pytest.mark.parametrize(
    ("card", "share"),
    [(record(5, 2, 1), 16 / 24), (record(1, 3, 0), 0.33), (["bye", *record(2, 2, 0)], 9 / 15)],
)
def test_appendix_c_match_win_percentage(table, card, share):
    assert values(table(careers({"P": card, "Q": ["2-0"]}), "omw", rounds=8), "omw")["Px1"] == pytest.approx(share)


@pytest.mark.parametrize(
    ("card", "share"),
    [
        (["2-0", "2-1", "1-2", "2-0"], 21 / 30),
        (["1-2", "1-2", "0-2", "1-2"], 0.33),
        (["2–0–1"], 7 / 9),
        (["bye", "1-2"], 0.6),
    ],
)
def test_appendix_c_game_win_percentage(table, card, share):
    event = table(careers({"P": card, "Q": ["2-0"]}), "gw,ogw")
    assert values(event, "gw")["P"] == pytest.approx(share)
    assert values(event, "ogw")[f"Px{len(card) - 1}"] == pytest.approx(share)


@pytest.mark.parametrize(("first_is_a_bye", "printed", "exact"), [(False, 0.62, 0.6164), (True, 0.63, 0.6330)])
def test_appendix_c_opponents_match_win_percentage(table, first_is_a_bye, printed, exact):
    records = [(4, 4, 0), (7, 1, 0), (1, 3, 1), (3, 3, 1), (6, 2, 0), (5, 2, 1), (4, 3, 1), (6, 1, 1)]
    cards = {"P": ["bye"] * first_is_a_bye}
    for number, (wins, losses, draws) in [*enumerate(records)][first_is_a_bye:]:
        beats_p = number in (1, 4)
        cards["P"].append(f"O{number} {'0-2' if beats_p else '2-0'}")
        others = record(wins - beats_p, losses - (not beats_p), draws)
        cards[f"O{number}"] = [*others[:number], "", *others[number:]]
    omw = values(table(careers(cards), "omw"), "omw")["P"]
    assert (round(omw, 2), round(omw, 4)) == (printed, exact)


def test_unplayed_rounds_follow_fide(table):
    event = table(
        ["A B 1-0, C D 1-0, E bye", "A C 1-0, E B b-absent", "A E draw, C B 1-0"], "buchholz,buchholz-cut1,wins"
    )
    # D left after a loss, and counts two draws. E's bye counts three draws, and the forfeit B's 0.
    assert values(event, "buchholz") == {"A": 4.5, "B": 4.5, "C": 3.5, "D": 2, "E": 4}
    assert values(event, "buchholz-cut1") == {"A": 4.5, "B": 4.5, "C": 3.5, "D": 2, "E": 4}
    assert values(event, "wins")["E"] == 2


def test_a_missed_round_is_cut_before_a_weaker_opponent(table):
    event = table(["A B 1-0, C D 1-0", "C B 1-0", "A C 1-0, D B 1-0"], "buchholz,buchholz-cut1")
    assert (values(event, "buchholz")["A"], values(event, "buchholz-cut1")["A"]) == (3.5, 2)


CYCLE = ["A B 3-0, C D 1-0", "B C 2-0, A D 1-0", "C A 1-0, B D 1-0"]


def test_a_cycle_of_three_shares_first_place_until_another_tie_break_is_set(table):
    event = table(CYCLE, "direct", "round-robin")
    assert places(event) == {"A": 1, "B": 1, "C": 1, "D": 4}
    assert "share first place after 3 rounds" in event.standings().summary
    assert "no tie-break parts them" in event.standings()[1].reason
    event.set(tiebreaks=["direct", "difference"])
    assert [(p.name, p.place) for p in event.standings()] == [("A", 1), ("B", 2), ("C", 3), ("D", 4)]
    assert event.standings().winner == "A"
    assert "A wins on score difference" in event.standings().summary
    assert "behind by score difference, -1 against +3" in event.standings()[1].reason
    event.undo()
    assert places(event)["C"] == 1 and event.check() == []


def test_direct_is_applied_again_to_those_still_level(table):
    # Among the four on 3 points, A and B have 2 and C and D have 1; then each pair's own match decides.
    rounds = ["A B 1-0, C D 1-0, E F 1-0", "A C 1-0, B E 1-0, D F 1-0", "D A 1-0, B F 0-1, C E 1-0"]
    event = table([*rounds, "A E 1-0, B D 1-0, C F 1-0", "A F 0-1, B C 1-0, D E 1-0"], "direct", "round-robin")
    assert values(event, "direct") == {"A": 3, "B": 2, "C": 1, "D": 0, "E": 0, "F": 0}


def test_in_a_swiss_direct_parts_only_those_who_could_not_be_caught(table):
    rounds = ["A B 1-0, C X 1-0", "A C 1-0, B Y 1-0", "A Z 0-1, B V 1-0, C W 1-0"]
    assert [places(table(rounds, "direct"))[name] for name in "ABC"] == [1, 2, 2]
    rounds[1] = "A U 1-0, B Y 1-0, C T 0-1"
    assert [places(table(rounds, "direct"))[name] for name in "ABC"] == [1, 1, 1]


@pytest.mark.parametrize("settings", [{"format": "swiss"}, {"format": "race"}, {"format": "round-robin", "groups": 2}])
def test_every_column_explains_the_order(create, settings):
    event, results = create(8, rounds=3, **settings), itertools.cycle(["2-1", "1-1", "0-2", "a-absent", "2-0"])
    play_out(event, lambda a, b: next(results))
    allowed = [*TIE_BREAKS]
    if settings["format"] == "round-robin":
        allowed = [name for name in TIE_BREAKS if "buchholz" not in name]
    for names in [[name] for name in allowed] + [allowed]:
        event.set(tiebreaks=names)
        standings = event.standings()
        assert standings.winner == standings[0].name and event.check() == []
        for player in standings:
            assert [*player.tiebreaks] == names
            keys = [(p.points, *p.tiebreaks.values()) for p in standings if p.group == player.group]
            assert player.place == 1 + sum(key > (player.points, *player.tiebreaks.values()) for key in keys)


def test_the_last_result_announces_a_shared_first_place(create):
    event = create(2, format="swiss", rounds=1)
    assert "share first place" in str(play_round(event, lambda a, b: "draw"))


def test_someone_who_withdrew_does_not_share_first_place(table):
    event = table(CYCLE, "direct", rounds=4)
    event.withdraw("A")
    assert places(event) == {"B": 1, "C": 1, "A": 3, "D": 4}


def test_pairing_a_round_moves_no_tie_break(create):
    event = create(7, format="swiss", rounds=4)
    play_round(event), play_round(event)
    before = values(event, "buchholz")
    event.pair()
    assert values(event, "buchholz") == before


@pytest.mark.parametrize("given", ["median", "wins,wins", 3, {"wins": 1}])
def test_an_unknown_tie_break_is_refused_with_the_choices(create, given):
    with pytest.raises(tourney.TourneyError, match="sonneborn-berger"):
        create(4, format="race", rounds=2, tiebreaks=given)


def test_the_sides_carry_over_to_a_later_stage(create):
    event = create(4, format="swiss", rounds=1)
    event.add_stage(2)
    assert [stage.settings.sides for stage in event.stages()] == [("White", "Black")] * 2
    event.set(sides="Home, Away")
    assert event.stages()[1].settings.sides == ("Home", "Away")
    for sides in ("Home", "A,a", "A,B,C", ["A", 2], ","):
        with pytest.raises(tourney.TourneyError, match="two different names"):
            event.set(sides=sides)
    assert tourney.create(None, "swiss", NAMES, rounds=1, pairing="groups").settings.sides is None
