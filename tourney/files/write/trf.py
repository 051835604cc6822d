"""FIDE's tournament report: TRF-16's lines, with the later records for points, tie-breaks and rulings."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from tourney.domain import reported
from tourney.domain.placing import places_in_the_field
from tourney.domain.player import Player
from tourney.domain.rounds import NOBODY
from tourney.domain.settings import Settings
from tourney.domain.tiebreaks import TIE_BREAKS
from tourney.domain.wording import count, listing
from tourney.event.open_event import OpenEvent, session_of
from tourney.files.trf_names import NAME_WIDTH, full_name_comment, in_ascii, plain_name
from tourney.files.write.destination import ExportError
from tourney.files.write.trf_event import particular_lines, what_lacks
from tourney.files.write.trf_person import birth_date, sex
from tourney.scoring.cards import Cards, Earned
from tourney.stages.rounds.rounds import Rounds

_MOST_PLAYERS, _MOST_ROUNDS = 9999, 999
_MARKS = {
    Earned.WIN: "1",
    Earned.DRAW: "=",
    Earned.LOSS: "0",
    Earned.FORFEIT_WIN: "+",
    Earned.BYE: "U",
    Earned.PENDING: " ",
}
_MARKS |= {Earned.FORFEIT_LOSS: "-", Earned.VOID: "-"}
_ABSENT = "0000 - Z"
_NO_BIRTH_DATE = "There is no birth date, which a roster or an import keeps only with the contact details (--contacts)"
_NAMED = 12  # of the players whom a shortcoming concerns


def report(event: OpenEvent) -> tuple[str, list[str]]:
    """Every stage's games, with the first one's starting numbers and points system."""
    with session_of(event).reading() as ledger:
        stages = [stage for stage in ledger.stages if isinstance(stage, Rounds)]
        players, rounds = event.players(), ledger.read.last_round()
        if len(players) > _MOST_PLAYERS or rounds > _MOST_ROUNDS:
            raise ExportError(
                f"A TRF holds up to {_MOST_PLAYERS:,} players and {_MOST_ROUNDS} rounds, and the event has "
                f"{len(players):,} and {rounds:,}. Export the matches as CSV instead."
            )
        order = stages[0].contest.line_up(stages[0].contest.playing)
        seeds = {} if order is None else {id_: seed for seed, id_ in enumerate(stages[0].roster.ids[order].tolist())}
        players.sort(key=lambda player: (seeds.get(player.id, np.inf), -(player.rating or 0)))
        file = _Report(stages[0].settings, {player.id: number for number, player in enumerate(players, 1)}, rounds)
        rulings = [line for stage in stages for line in file.take(stage)]
        standings = event.standings()
        places = {each.id: each.rank for each in standings} | places_in_the_field(standings)
        settings = ledger.stage.settings  # The particulars are carried from stage to stage, and set in the latest.
        heading = sorted(
            [*file.heading(stages, players), *particular_lines(settings, rounds)], key=lambda line: line[:3]
        )
        lines = [*heading, *(file.card(each, places[each.id]) for each in players), *rulings, *file.full_names]
    remarks = [f"{what}: {listing([*dict.fromkeys(names)], _NAMED)}." for what, names in file.inexact.items()]
    return "".join(f"{line}\r\n" for line in lines), [*what_lacks(settings, rounds), *remarks]


def _tiebreak_codes(settings: Settings, all_play_all: bool) -> list[str]:
    """As far as they are FIDE's. With /P, a forfeit counts as a game."""
    codes = []
    for tiebreak in (TIE_BREAKS[name] for name in settings.tiebreaks or ()):
        if not tiebreak.fide or (all_play_all and tiebreak.for_unequal_opponents):
            break
        with_forfeits = tiebreak.name == "direct" or (all_play_all and tiebreak.name != "wins")
        codes.append(f"{tiebreak.fide}/P" if with_forfeits else tiebreak.fide)
    return codes


class _Report:
    def __init__(self, settings: Settings, number_of: dict[int, int], rounds: int) -> None:
        self.settings, self.number_of, self.rounds = settings, number_of, rounds
        win, draw = settings.win_points, settings.draw_points
        self.worth = {"1": win, "=": draw, "0": settings.loss_points, "U": settings.bye_points, "+": win}
        self.worth |= {"F": win, "H": draw, "Z": 0, "-": 0, " ": 0, "W": win, "D": draw, "L": settings.loss_points}
        self.games: dict[int, dict[int, str]] = defaultdict(dict)  # by player id and round
        self.bonus: dict[int, float] = defaultdict(float)
        self.inexact: dict[str, list[str]] = defaultdict(list)  # whom each shortcoming concerns
        self.full_names: list[str] = []

    def take(self, stage: Rounds) -> list[str]:
        """Note its games, and return its rulings."""
        cards, ids, names = Cards(kept=True), stage.roster.ids.tolist(), stage.roster.names
        for round_ in stage.rounds(stage.first, stage.last):
            cards.add(round_)
        turns = cards.turns(self.settings)
        turns = turns.where((turns.opponent != NOBODY) | stage.contest.scores_points)
        as_reported = _marks_as_reported(stage)
        columns = (turns.round, turns.player, turns.opponent, turns.as_a, turns.got, turns.points)
        for number, seat, opponent, as_a, got, points in zip(*(column.tolist() for column in columns), strict=True):
            if number in self.games[ids[seat]]:
                raise ExportError(
                    f"{names[seat]} has two matches in round {number}, and a TRF has room for one. "
                    "Export the matches as CSV instead."
                )
            mark = _MARKS.get(got) or min("ZFH", key=lambda bye: abs(self.worth[bye] - points))
            mark = as_reported.get((number, ids[seat]), mark)
            against = "0000 -" if opponent == NOBODY else f"{self.number_of[ids[opponent]]:4} {'w' if as_a else 'b'}"
            self.games[ids[seat]][number] = f"{against} {mark}"
            if got in (Earned.PENDING, Earned.VOID):
                what = "A game has no result yet" if got == Earned.PENDING else "A void game is written as lost by both"
                self.inexact[what].append(names[seat])
            elif points != self.worth[mark] and got in (Earned.WIN, Earned.LOSS):
                self.inexact["A fractional result is written as a whole win"].append(names[seat])
            elif points != self.worth[mark]:
                self.inexact["A bye or a forfeit has points that a TRF cannot give"].append(names[seat])
        return [*self._kept_apart(stage), *self._adjustments(stage)]

    def heading(self, stages: list[Rounds], players: list[Player]) -> Iterator[str]:
        settings, contest = self.settings, stages[0].contest
        planned = max(self.rounds, stages[-1].contest.last_round or 0)
        yield f"012 {settings.name}"
        yield f"062 {len(players)}"
        yield f"072 {sum(bool(player.rating) for player in players)}"
        yield f"092 Individual: {', then '.join(stage.settings.format for stage in stages)}"
        yield from (f"{code} {planned}" for code in ("142", "XXR") if planned)
        if contest.top_seed_has_a is not None:
            yield f"152 {'W' if contest.top_seed_has_a else 'B'}"
        points = [self.worth[mark] for mark in "1=0U"]
        if points != [1, 0.5, 0, 1]:
            yield "162  " + "    ".join(letter + _figure(each) for letter, each in zip("WDLP", points, strict=True))
        if len(stages) == 1 and contest.fide_type:
            yield f"192 {contest.fide_type}"
            codes = _tiebreak_codes(settings, all_play_all="ROBIN" in contest.fide_type)
            yield from [f"212 PTS,{','.join(codes)}"] * bool(codes)

    def card(self, player: Player, place: int) -> str:
        """All in ASCII, so that its columns are the same in bytes as in characters."""
        games = [self.games[player.id].get(number, _ABSENT) for number in range(1, self.rounds + 1)]
        points = sum(self.worth[game[-1]] for game in games) + self.bonus[player.id]
        name = plain_name(player.name)
        if name != player.name:
            self.full_names.append(full_name_comment(self.number_of[player.id], player.name))
        if name != in_ascii(player.name):
            self.inexact[f"A name is cut to {NAME_WIDTH} letters"].append(player.name)
        elif name != player.name:
            self.inexact["A name is spelt in plain letters, as on FIDE's lists"].append(f"{player.name} as {name}")
        if not player.attributes.get("federation_id"):
            self.inexact["There is no FIDE id (federation-id), without which games are not rated"].append(player.name)
        if not player.attributes.get("federation"):
            self.inexact["There is no federation"].append(player.name)

        def field(key: str, width: int, digits: bool = False) -> str:
            text = str((player.rating if key == "rating" else player.attributes.get(key)) or "")
            if len(text) > width or not text.isascii() or (digits and text and not text.isdecimal()):
                room = count(width, "digit" if digits else "letter")
                self.inexact[f"A {key.replace('_', ' ')} does not fit {room}, and is left out"].append(player.name)
                text = ""
            return text.rjust(width)

        letter, born = sex(player), birth_date(player)
        if letter is None:
            self.inexact["A sex is neither m nor w, and is left out"].append(player.name)
        if born is None:
            self.inexact["A birth date is unclear, and is left out until it is written as 1990-04-23"].append(
                player.name
            )
        elif not born:
            self.inexact[_NO_BIRTH_DATE].append(player.name)
        return (
            f"001 {self.number_of[player.id]:4} {letter or '':1}{field('title', 3)} "
            f"{name:{NAME_WIDTH}} {field('rating', 4, True)} "
            f"{field('federation', 3).upper()} {field('federation_id', 11, True)} {born or '':10} "
            f"{_figure(points)} {place:4}" + "".join(f"  {game}" for game in games)
        )

    def _kept_apart(self, stage: Rounds) -> Iterator[str]:
        last = max(stage.last, stage.contest.last_round or 0) if not stage.is_past else stage.last
        for row, rule in zip(stage.read.keep_apart(stage.number), stage.field.apart, strict=True):
            first, through = (row.after_round or stage.after) + 1, min(row.through or last, last, _MOST_ROUNDS)
            for kind in np.unique(rule[rule > 0]) if first <= through else ():
                numbers = sorted(self.number_of[player] for player in stage.roster.ids[rule == kind].tolist())
                if len(numbers) > 1:
                    yield f"260 {first:3} {through:3}" + "".join(f" {number:4}" for number in numbers)

    def _adjustments(self, stage: Rounds) -> Iterator[str]:
        for row in stage.read.adjustments(stage.number):
            self.bonus[row.player_id] += row.points
            points, number = _figure(row.points), self.number_of[row.player_id]
            yield f"299    {points}  {points}  {row.after_round or 0:3} {number:4}"


def _marks_as_reported(stage: Rounds) -> dict[tuple[int, int | None], str]:
    """By round and player id: the marks that an imported game came with."""
    marks: dict[tuple[int, int | None], str] = {}
    for row in stage.read.matches(stage.first, stage.last):
        if codes := reported.that_fit(row.reported_as, row.result):
            marks |= {(row.round, row.a_id): codes[0], (row.round, row.b_id): codes[1]}
    return marks


def _figure(points: float) -> str:
    """In four columns."""
    for text in (f"{points:z.1f}", f"{points:.2f}", f"{points:.0f}"):
        if len(text) <= 4 and abs(float(text) - points) < 1e-6:
            return text.rjust(4)
    raise ExportError(f"A TRF has four columns for points, and {points:g} does not fit. Set simpler points first.")
