from pathlib import Path

import pytest

from tourney.domain.archive import Archive, PastBye, PastMatch, PastSkip
from tourney.domain.errors import InputFileError
from tourney.domain.player import Entrant
from tourney.domain.result import Outcome, Result
from tourney.files.read.results import read_results

SAMPLES = Path(__file__).parent / "samples"
TRF = (SAMPLES / "club.trf").read_text("utf-8")
PGN = (SAMPLES / "club.pgn").read_text("utf-8")
WON, LOST, DRAWN = Result(Outcome.A_WON), Result(Outcome.B_WON), Result(Outcome.DRAW)


def read(folder: Path, text: str) -> Archive:
    """With no extension, so the content has to tell the kind."""
    (folder / "event").write_bytes(text.encode())
    return read_results(folder / "event")


def edited(text: str, changes: dict[str, str]) -> str:
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, new, 1)
    return text


def test_a_trf_keeps_byes_absences_and_forfeits_apart() -> None:
    archive = read_results(SAMPLES / "club.trf")
    assert (archive.name, archive.planned_rounds, archive.remarks) == ("Harbour Open", 5, ())
    assert archive.players[2:4] == (Entrant("Tannwick, Jörg", 1655), Entrant("Finch, Dara"))
    assert archive.matches == (
        PastMatch(1, 0, 2, WON),
        PastMatch(1, 3, 1, LOST),
        PastMatch(2, 1, 0, DRAWN),
        PastMatch(2, 4, 3, LOST),
        PastMatch(3, 0, 3, Result(Outcome.B_ABSENT)),
        PastMatch(3, 2, 4, WON),
    )
    assert archive.byes == (PastBye(1, 4), PastBye(3, 1, 0.5))
    assert archive.skips == (PastSkip(2, 2),)


@pytest.mark.parametrize(
    "text",
    [
        TRF.replace("\n", "\r"),
        "\ufeff" + TRF.replace("\n", "   \r\n"),
        edited(TRF, {"0000 - H": "0000 - h", "3 w 1": "3 W 1", "0000 - Z": " " * 8}),
        edited(TRF, {"Jörg ": "Jörg"}),  # padded by bytes
    ],
)
def test_ways_to_write_one_trf(tmp_path: Path, text: str) -> None:
    assert read(tmp_path, text) == read_results(SAMPLES / "club.trf")


def test_byes_entered_ahead_do_not_make_a_round(tmp_path: Path) -> None:
    archive = read(tmp_path, edited(TRF, {"4 w +": "4 w +  0000 - H"}))
    assert archive.byes == (PastBye(1, 4), PastBye(3, 1, 0.5))
    assert archive.remarks[0].startswith("Line 4: A bye or absence in a round not yet paired")


def test_trf_results_without_play(tmp_path: Path) -> None:
    changes = {"0000 - U": "0000 - +", "2 b =": "2 b D", "1 w =": "1 w D", "4 w +": "4 w", "1 b -": "1 b"}
    archive = read(tmp_path, edited(TRF, changes))
    assert set(archive.byes) == {PastBye(1, 4, 1), PastBye(3, 1, 0.5)}
    assert PastMatch(2, 1, 0, DRAWN, reported_as="DD") in archive.matches
    assert PastMatch(3, 0, 3, None) in archive.matches
    assert any(remark.startswith("Line 4: The stated points differ") for remark in archive.remarks)


def test_trf_namesakes_stay_two_players(tmp_path: Path) -> None:
    archive = read(tmp_path, edited(TRF, {"Oster, Bram": "Quill, Ada "}))
    assert [player.name for player in archive.players[:2]] == ["Quill, Ada", "Quill, Ada (2)"]


def test_a_pgn() -> None:
    archive = read_results(SAMPLES / "club.pgn")
    assert (archive.name, archive.players[0], archive.remarks) == ("Harbour Open", Entrant("Quill, Ada", 2230), ())
    assert archive.matches == (PastMatch(1, 0, 1, WON), PastMatch(1, 2, 3, LOST), PastMatch(2, 3, 0, DRAWN))


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + PGN.replace('[Event "Harbour Open"]\n', "").replace("\n", "\r\n"),
        edited(PGN, {'"1.1"': '"?"', '"1.2"': '"?"', '"2.1"': '"-"'}),
        edited(PGN, {"e5 2. Bc4": 'e5 {see\n[Result "0-1"]} ; [White "X"] {\n% {\n2. Bc4'}),
        edited(PGN, {'[Result "0-1"]\n': ""}),
        "\n".join(line for line in PGN.splitlines() if line.startswith("[")),
        PGN.replace("\n", " "),
    ],
)
def test_ways_to_write_one_pgn(tmp_path: Path, text: str) -> None:
    assert read(tmp_path, text).matches == read_results(SAMPLES / "club.pgn").matches


def test_pgn_forfeits_byes_and_unfinished_games(tmp_path: Path) -> None:
    games = [
        '[White "Al \\"Ace\\""] [Black "B"] [Result "1-0"] [Termination "time forfeit"] 1-0',
        '[White "C"] [Black "D"] [Result "1-0"] [Termination "unplayed"] 1-0',
        '[White "E"] [Black "F"] [Result "*"] *',
        '[White "G"] [Black "BYE"] [Result "1/2-1/2"] 1/2-1/2',
    ]
    archive = read(tmp_path, "\n".join(games))
    assert archive.players[0].name == 'Al "Ace"'
    assert [match.result for match in archive.matches] == [WON, Result(Outcome.B_ABSENT), None]
    assert archive.byes == (PastBye(1, 6, 0.5),)


@pytest.mark.parametrize(
    ("text", "changes", "message"),
    [
        (TRF, {"1 b 0": "1 b 1"}, "line 4: Round 1 .*line 6"),
        (TRF, {"3 w 1": "9 w 1"}, "line 4: The opponent in round 1 is 9"),
        (TRF, {"3 w 1": "2 w 1"}, "line 4: .*line 5 does not say so"),
        (TRF, {"3 w 1": "3 w !"}, "line 4: “!” in round 1"),
        (TRF, {"001    2": "001    1"}, "line 5: Line 4 is player 1 too"),
        (TRF, {"Oster, Bram": "Oster, Bramwell"}, "line 5: The fields are not"),
        (PGN, {'[Result "0-1"]': '[Result "1-0"]'}, "line 12: The Result tag says"),
        (PGN, {'"Finch, Dara"': '"?"'}, "line 12: .*who had White"),
        (PGN, {'"Finch, Dara"]': '"Finch'}, "line 15: The tag"),
        (PGN, {"00]}": "00]"}, "line 10: A comment opens"),
    ],
)
def test_refusals_name_the_line(tmp_path: Path, text: str, changes: dict[str, str], message: str) -> None:
    with pytest.raises(InputFileError, match=message):
        read(tmp_path, edited(text, changes))
