import pytest

from tourney import TourneyError
from tourney.domain.result import Outcome, Result, parse_result


@pytest.mark.parametrize(
    ("outcome", "spellings"),
    [
        ("1-0", ["1-0", " 1 – 0 ", "1:0", Outcome.A_WON]),
        ("0-1", ["0-1", "0−1"]),
        ("draw", ["draw", "DRAW", "=", "1/2-1/2", "½-½", "0.5-0.5"]),
        ("a-absent", ["a-absent", "A-Absent"]),
        ("void", ["void"]),
    ],
)
def test_spellings_of_an_outcome_carry_no_score(outcome, spellings):
    assert {parse_result(text, best_of=5) for text in spellings} == {Result(Outcome(outcome))}


def test_a_score_is_kept_and_gives_the_outcome():
    assert [parse_result(text).describe("Ada", "Bram") for text in ("2-1", "7-11", "0-0")] == [
        "Ada beat Bram 2-1",
        "Bram beat Ada 11-7",
        "Ada and Bram drew 0-0",
    ]


@pytest.mark.parametrize("text", ["", "1", "2-1-0-0", "-1-0", "1.5-0.5", "²-1", None, (1, 0)])
def test_anything_else_is_refused(text):
    with pytest.raises(TourneyError, match="not a result"):
        parse_result(text)


def test_a_score_of_a_million_is_refused_for_its_size():
    with pytest.raises(TourneyError, match="too large"):
        parse_result("1000000-0")


@pytest.mark.parametrize(
    ("best_of", "possible", "impossible"),
    [(1, "0-0", "1-1"), (2, "1-1", "2-1"), (3, "1-2", "2-2"), (3, "0-2", "0-3"), (4, "2-2", "4-0"), (5, "3-2", "3-3")],
)
def test_a_score_must_fit_the_length_of_the_match(best_of, possible, impossible):
    assert parse_result(possible, best_of) == parse_result(possible)
    with pytest.raises(TourneyError, match=f"best of {best_of}"):
        parse_result(impossible, best_of)
