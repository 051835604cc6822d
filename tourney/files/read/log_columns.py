"""What the columns of a match log hold."""

from collections.abc import Mapping, Sequence

from tourney.domain.result import Outcome, Result
from tourney.files.read.log_groups import FurtherPlayers
from tourney.files.read.source import Source, quoted
from tourney.files.read.tables import MOST_COLUMNS, Row, Vocabulary, header_key, header_word, refuse_twins
from tourney.files.read.values import (
    is_unplayed,
    looks_like_date,
    number,
    written_result,
)

# The words for the two sides, in the order in which they are tried.
_SIDES = (
    ("a", "b"),
    ("white", "black"),
    ("home", "away"),
    ("1", "2"),
    ("one", "two"),
    ("left", "right"),
    ("first", "second"),
    ("red", "blue"),
    ("home", "visitor"),
    ("weiss", "schwarz"),
    ("heim", "gast"),
    ("blancs", "noirs"),
    ("blancas", "negras"),
    ("winner", "loser"),
    ("winning", "losing"),
    ("sieger", "verlierer"),
    ("chosen", "rejected"),
    ("", "opponent"),
)
_SIDE_WORDS = {word for pair in _SIDES for word in pair if word}
_FILLERS = {"player", "team", "name", "p", "side", "spieler", "joueur", "model", "bot", "engine", "entrant"}
_FILLERS |= {"participant", "competitor", "s", "full", "of"}
# These name the sides only where no other columns do: "prompt a" may stand beside "model a".
THINGS = {"generator", "system", "llm", "agent", "candidate", "item", "option", "variant", "prompt"}
_MEASURES = dict.fromkeys(("score", "goals", "games", "sets", "legs", "frames", "wins", "tore", "result"), "score")
_MEASURES |= dict.fromkeys(("points", "pts", "punkte"), "points") | dict.fromkeys(("elo", "rating", "rtg"), "rating")
_MEASURES |= {"id": "id"}
_ALIASES = {"fthg": "home goals", "ftag": "away goals", "hg": "home goals", "ag": "away goals"}
_HEADERS = Vocabulary(
    round=r"(round|rnd|rd|r|runde|ronde|ronda|matchday|week|gameweek|spieltag)(no|nr|number)?",
    result=r"(match|game|final)?(results?|outcome|scores?)|res|ftr|ft|games|sets|ergebnis|resultat|resultado",
    winner=r"winner(name)?|winning(player|team)|wonby|whowon|victor|sieger|gewinner",
    state=r"state|status",
    points=r"points",
    vote=r"(human|user|judge)?(preference|preferred|choice|vote|verdict|decision|judge?ment)|chosen",
    ties=r"(winner|n|num)?(ties?|draws?|drawn)(bothbad)?",
    batch=r"askedafter",
    wins=r"wins",
    losses=r"losses",
    times=r"counts?|times|freq(uency)?|(n|num)?votes",
)
# A judge that is asked twice, with the answers swapped for the second time
_TWO_VERDICTS = ("g{}winner", "winnerg{}", "verdict{}", "judgment{}", "judgement{}")
_WON = {"wins", "win", "won", "winner", "votes"}
_GAMES = ("games", "sets")
_Places = dict[tuple[str, str], dict[str, list[int]]]  # by meaning, then by header
A_WON, B_WON, DRAW = Result(Outcome.A_WON), Result(Outcome.B_WON), Result(Outcome.DRAW)


class LogColumns:
    """For a row that `header_score` has accepted."""

    def __init__(self, source: Source, header: Row, totals: bool = False, in_rounds: bool = False) -> None:
        """For `totals`, two columns of wins are games, where an event might take them for one match's score.

        For an event `in_rounds`, a row between two people is one match wherever it can be.
        """
        places, roles = _places(header.cells), _HEADERS.columns(header.cells)
        sides, self.names = _sides(places) or (("", ""), (0, 1))
        self.sides, words = sides, {*header_key(header.cells[self.names[0]]).split()}
        self.of_votes = sides[0] in ("left", "chosen") or not words.isdisjoint({"model", *THINGS})
        self.zero_is_tie = "generator" in words  # in a preference, as AlpacaEval has it
        self.is_chess = sides[0] in ("white", "weiss", "blancs", "blancas")
        self.a_is_winner = sides[0] in ("winner", "winning", "sieger", "chosen")
        self.is_by_player = sides[1] == "opponent"  # Each match may then be listed twice, once from each side.
        self.header = header
        self.further = FurtherPlayers(source, header, self.names)
        refuse_twins(source, header, (*roles["round"], *(self.names if sides[0] != sides[1] else ())))
        # "Home, Away, Score 1, Score 2" is plain enough, but "Winner score" says nothing of home and away.
        kinds = (sides, ("a", "b"), ("1", "2"), ("", ""))
        self.scores = _pair(places, "score", *kinds)
        self.results = [place for place in roles["result"] if place not in (self.scores or ())]
        # The results in which 1-0 is a score. Beside a result, a column called Score holds games too.
        keys = {place: header_key(header.cells[place]) for place in self.results}
        told = any("score" not in key and key not in _GAMES for key in keys.values())
        self.games = {place for place, key in keys.items() if key in _GAMES or (told and "score" in key)}
        if not self.scores and not self.results:  # beside a result, points are more often running totals
            self.scores = _pair(places, "points", *kinds)
        self.ratings = _pair(places, "rating", sides, ("", "")) or (None, None)
        self.ids = (_pair(places, "id", sides) if sides[0] else None) or (None, None)  # a bare ID is the match's
        self.winner, self.round, self.state, self.points = single = [
            next((place for place in roles[role] if place not in self.names), None)
            for role in ("winner", "round", "state", "points")
        ]
        if sides[0] == "chosen":  # Its scores and ratings are those of the two answers.
            self.scores, self.ratings = None, (None, None)
        one_match = in_rounds and not self.of_votes
        self.counts = self._counts(header, roles, totals or (bool(roles["ties"]) and not in_rounds))
        if one_match and self.round is None and not self.counts and (roles["ties"] or roles["times"]):
            source.remark("Each row was read as one match. If it adds up many, import it with --schedule free.")
        if self.counts:
            self.scores, self.results = None, []
        self.is_vote = not (self.results or self.scores or self.counts or self.winner is not None or self.a_is_winner)
        if self.is_vote:
            self.winner = next(iter(roles["vote"]), None)
        self.verdicts = _two_verdicts(header.cells) if self.is_vote and self.winner is None else ()
        plain = self.round is None and not self.counts and not self.is_by_player and not one_match
        self.times = next(iter(roles["times"]), None) if plain else None
        telling = [*self.results, *(self.scores or ()), *(place for place, _ in self.counts), self.winner, self.times]
        self.telling = [place for place in (*telling, *self.verdicts, self.state) if place is not None]  # of the result
        self.batch = next(iter(roles["batch"]), None)
        self.used = [*self.names, *self.telling, *self.ratings, *self.ids, *single, self.batch]
        if self.batch is not None:  # our own form
            self.used += [place for place, label in enumerate(header.cells) if label == "reason"]
        if self.verdicts:
            source.remark("Each row's two verdicts were read as one game, which is a tie where they differ.")
        elif self.is_vote and self.winner is None:
            self.further.refuse_any()
            raise source.refusal(
                "No column tells who won. Add one called result or winner, or two: score a and score b.", header.number
            )
        if self.times is not None:
            source.remark(f"Each row counts as often as its column {quoted(header.cells[self.times])} says.")

    def names_in(self, row: Row) -> tuple[str, str]:
        a, b = self.names
        return row.cell(a), row.cell(b)

    def _counts(self, header: Row, roles: Mapping[str, list[int]], totals: bool) -> list[tuple[int, Result]]:
        """The columns that say how often each result came about. With ones and zeros, they say which did."""
        if self.a_is_winner or self.winner is not None or {*self.results} - self.games or self.is_by_player:
            return []
        found: dict[str, int] = {}
        for place, label in enumerate(header.cells[:MOST_COLUMNS]):
            words = {*header_key(label).split()} - _FILLERS - THINGS
            side = words - _WON
            if words & _WON and len(side) == 1:
                found.setdefault(side.pop(), place)
        pairs = [[found.get(side, -1) for side in sides] for sides in (self.sides, ("a", "b"), ("1", "2"))]
        wins = next((pair for pair in pairs if min(pair) >= 0), roles["wins"][:1] + roles["losses"][:1])
        is_score = self.scores and ([*self.scores] != wins or self.round is not None or not (totals or self.of_votes))
        if len(wins) < 2 or is_score:
            return []
        return [(wins[0], A_WON), *((place, DRAW) for place in roles["ties"]), (wins[1], B_WON)]


def _two_verdicts(labels: Sequence[str]) -> tuple[int, ...]:
    words = [*map(header_word, labels[:MOST_COLUMNS])]
    for pattern in _TWO_VERDICTS:
        first, second, third = map(pattern.format, (1, 2, 3))
        if first in words and second in words and third not in words:
            return words.index(first), words.index(second)
    return ()


def _meaning(label: str) -> tuple[str, str] | None:
    """The side and what the column says of it: "Home goals" is ("home", "score")."""
    key = header_key(label).replace("fide id", "id")
    words = _ALIASES.get(key, key).split()
    if len(words) == 1:  # "hometeam", "playera", "whiteelo"
        for part in (*_FILLERS - {"p", "s", "of"}, *_MEASURES):
            for rest in (key.removeprefix(part), key.removesuffix(part)):
                if rest != key and rest in _SIDE_WORDS:
                    words = [rest, part]
    sides = [word for word in words if word in _SIDE_WORDS]
    measures = [_MEASURES[word] for word in words if word in _MEASURES]
    others = [word for word in words if word not in _SIDE_WORDS and word not in _MEASURES]
    if (
        not words
        or len(sides) > 1
        or not set(others) <= _FILLERS | THINGS
        or (key.isdecimal() or key in ("p", "s", "of"))
    ):
        return None
    if THINGS.intersection(others):
        return ("".join(sides), "thing") if sides and not measures else None
    return "".join(sides), measures[0] if measures else "name"


def _places(cells: Sequence[str]) -> _Places:
    places: _Places = {}
    for place, label in enumerate(cells[:MOST_COLUMNS]):
        if meaning := label and _meaning(label):
            places.setdefault(meaning, {}).setdefault(header_key(label), []).append(place)
    return places


def _pair(places: _Places, what: str, *kinds: tuple[str, str]) -> tuple[int, int] | None:
    """The two columns that say `what`, for the first kind of sides that has them."""
    for first, second in kinds:
        a, b = (_likeliest(side, places.get((side, what), {})) for side in (first, second))
        if first == second:  # the very same header twice, as in "Name, Result, Name"
            a, b = ([twice[side:] for twice in a if len(twice) == 2] for side in (0, 1))
        if a and b:
            return a[0][0], b[0][0]
    return None


def _likeliest(side: str, by_header: dict[str, list[int]]) -> list[list[int]]:
    """Beside "chosen model", the column "chosen" holds the answer."""
    return [places for key, places in by_header.items() if key != side or "model" not in " ".join(by_header)]


def _sides(places: _Places) -> tuple[tuple[str, str], tuple[int, int]] | None:
    """Their words, and the columns of their names."""
    tried = ((sides, _pair(places, what, sides)) for what in ("name", "thing") for sides in (*_SIDES, ("", "")))
    return next(((sides, names) for sides, names in tried if names), None)


def name_columns(cells: Sequence[str]) -> tuple[int, ...]:
    found = _sides(_places(cells))
    return found[1] if found else ()


def header_score(cells: Sequence[str]) -> int:
    return 2 + len(_HEADERS.columns(cells)) if len(cells) > 1 and _sides(_places(cells)) else 0


def header_for(sample: Sequence[Row]) -> Row | None:
    """What a log without one would have: two columns of names and one of results, after an optional round number."""
    width = max(len(row.cells) for row in sample)
    if width != 3 and not (width == 4 and all(row.cell(0).isdecimal() for row in sample)):
        return None
    labels, sides = ["round"] * (width - 3), iter("abc")
    for place in range(width - 3, width):
        cells = [row.cell(place) for row in sample if not is_unplayed(row.cell(place))]
        if cells and all(written_result(cell) or looks_like_date(cell) for cell in cells):
            labels.append("result")
        elif any(number(cell) is None for cell in cells):
            labels.append(next(sides))
    return Row(0, tuple(labels)) if sorted(labels[width - 3 :]) == ["a", "b", "result"] else None
