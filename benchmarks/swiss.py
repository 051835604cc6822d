"""FIDE Dutch Swiss through py4swiss, as a method that the simulator can run."""

import tempfile
import time
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from tourney.domain.arrays import Floats, Ints
from tourney.simulation.play import SimulatedFinish
from tourney.simulation.referee import Referee

INSTALLED = find_spec("py4swiss") is not None
BY_LOT = {"pairing": "groups", "tiebreaks": "buchholz,sonneborn-berger"}  # our own, with the same tie-breaks
MISSING = "py4swiss is not installed, so FIDE Dutch Swiss is skipped. Install the benchmarks extra."


class DutchEvent:
    """Starting numbers are the seats, which say nothing about strength: nobody is seeded, as in our runs."""

    def __init__(self, players: int, rounds: int) -> None:
        self.rounds = rounds
        self.points = np.zeros(players)
        self.cards = [""] * players
        self.pairing_seconds = 0.0  # CPU time in the engine for the last round, without reading the file

    def pair(self) -> tuple[Ints, Ints, Ints] | None:
        """White, black and the bye; None when the rules allow no further round."""
        from py4swiss.engines import DutchEngine  # type: ignore[import-untyped]
        from py4swiss.engines.common import PairingError  # type: ignore[import-untyped]
        from py4swiss.trf import TrfParser  # type: ignore[import-untyped]

        lines = [
            f"{f'001 {seat + 1:4}      Player {seat + 1}':<80}{points:4.1f} {seat + 1:4}{card}"
            for seat, (points, card) in enumerate(zip(self.points, self.cards, strict=True))
        ]
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "event.trf")
            path.write_text("\n".join([*lines, f"XXR {self.rounds}", ""]), encoding="utf-8")
            report = TrfParser.parse(path)
        start = time.process_time()
        try:
            pairings = DutchEngine.generate_pairings(report)
        except PairingError:
            return None
        self.pairing_seconds = time.process_time() - start
        white, black = np.array([(pairing.white - 1, pairing.black - 1) for pairing in pairings]).T
        return white[black >= 0], black[black >= 0], white[black < 0]

    def record(self, white: Ints, black: Ints, outcome: Ints, byes: Ints) -> None:
        for one, other, code in zip(white, black, outcome, strict=True):
            self.cards[one] += f"  {other + 1:4} w {'1=0'[code]}"
            self.cards[other] += f"  {one + 1:4} b {'0=1'[code]}"
        for seat in byes:
            self.cards[seat] += "  0000 - U"
        self.points[white] += 1 - outcome / 2
        self.points[black] += outcome / 2
        self.points[byes] += 1


@dataclass(frozen=True)
class DutchSwiss:
    rounds: int

    def __call__(self, referee: Referee) -> SimulatedFinish:
        event, played = DutchEvent(referee.size, self.rounds), 0
        while played < self.rounds and (pairing := event.pair()) is not None:
            white, black, byes = pairing
            event.record(white, black, referee.play(white, black), byes)
            played += 1
        return SimulatedFinish(swiss_winner(event.points, referee), played)


def swiss_winner(points: Floats, referee: Referee) -> int:
    """By points, then Buchholz, then Sonneborn-Berger, then lot."""
    meetings, size = referee.meetings(), referee.size
    sides, opponents = np.append(meetings.a, meetings.b), np.append(meetings.b, meetings.a)
    taken = np.append(meetings.wins, meetings.losses) + np.tile(meetings.draws, 2) / 2
    buchholz = np.bincount(sides, points[opponents], size)
    berger = np.bincount(sides, taken * points[opponents], size)
    return int(np.lexsort((referee.rng.random(size), berger, buchholz, points))[-1])
