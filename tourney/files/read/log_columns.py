"""What the columns of a match log hold, and the result that they tell together."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache

from tourney.domain.names import name_key
from tourney.domain.result import Outcome, Result
from tourney.files.cells import unguard
from tourney.files.read.source import Source, quoted
from tourney.files.read.tables import MOST_COLUMNS, Row, Vocabulary, header_key, refuse_twins
from tourney.files.read.values import (
    AS_TEXT,
    SIDE_THAT_WON,
    as_forfeit,
    from_scores,
    is_unplayed,
    looks_like_date,
    number,
    says_forfeit,
    spelling,
    uneven_points,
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
    ("", "opponent"),
)
_SIDE_WORDS = {word for pair in _SIDES for word in pair if word}
_FILLERS = {"player", "team", "name", "p", "side", "spieler", "joueur", "model", "bot", "engine", "entrant"}
_FILLERS |= {"participant", "competitor", "s", "full", "of"}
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
)
_GAMES = ("games", "sets")
_Places = dict[tuple[str, str], dict[str, list[int]]]  # by meaning, then by header
_A_WON, _B_WON, _DRAW = Result(Outcome.A_WON), Result(Outcome.B_WON), Result(Outcome.DRAW)
_NUMBERS = {1.0: _A_WON, 0.5: _DRAW, 0.0: _B_WON, 2.0: _B_WON}
# January 2000 is what 1-0 turns into, and no other score does. Any other date has two readings.
_ONE_NIL = re.compile(r"jan(uary)?[-. ]+(20)?00|2000-01-01|0?1[/.]0?1[/.]2000", re.IGNORECASE)
_name_key = lru_cache(4096)(name_key)
_WON_BY = re.compile(r" (?:won|wins|beat)\b.*", re.IGNORECASE)  # "Larkby won by 3 wickets"
_SETS = re.compile(r"\d+[-:–]\d+(\(\d+\))?([ ,;/]+\d+[-:–]\d+(\(\d+\))?)+( ret\.?)?", re.IGNORECASE)


class LogColumns:
    """For a row that `header_score` has accepted."""

    def __init__(self, source: Source, header: Row) -> None:
        places, roles = _places(header.cells), _HEADERS.columns(header.cells)
        self.sides = sides = _sides(places) or ("", "")
        self.names = _pair(places, "name", sides) or (0, 1)
        self.is_chess = sides[0] in ("white", "weiss", "blancs", "blancas")
        self.a_is_winner = sides[0] in ("winner", "winning", "sieger")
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
        self.used = [*self.names, *self.results, *(self.scores or ()), *self.ratings, *self.ids, *single]
        if not (self.results or self.scores or self.winner is not None or self.a_is_winner):
            raise source.refusal(
                "No column tells who won. Add one called result or winner, or two: score a and score b.", header.number
            )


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
    if not words or len(sides) > 1 or not set(others) <= _FILLERS or (key.isdecimal() or key in ("p", "s", "of")):
        return None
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
        a, b = ([*places.get((side, what), {}).values()] for side in (first, second))
        if first == second:  # the very same header twice, as in "Name, Result, Name"
            a, b = ([twice[side:] for twice in a if len(twice) == 2] for side in (0, 1))
        if a and b:
            return a[0][0], b[0][0]
    return None


def _sides(places: _Places) -> tuple[str, str] | None:
    return next((sides for sides in (*_SIDES, ("", "")) if _pair(places, "name", sides)), None)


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


class LogResults:
    def __init__(self, source: Source, columns: LogColumns, rows: Callable[[], Iterable[Row]]) -> None:
        self._source, self._columns = source, columns
        # Where 2 means that the second side won, 0 could be a draw or a loss.
        self._has_twos = cache(lambda place: any(row.cell(place) == "2" for row in rows()))

    def uneven(self, row: Row) -> tuple[float, float] | None:
        """The points of a ½-0, unless a winner is named."""
        columns = self._columns
        if columns.a_is_winner or row.cell(columns.winner):
            return None
        if columns.is_chess and columns.scores:
            return uneven_points("-".join(map(row.cell, columns.scores)))
        return uneven_points(row.cell(columns.results[0])) if columns.results else None

    def read(self, row: Row) -> Result | None:
        columns = self._columns
        if columns.a_is_winner and not (columns.results or columns.scores):
            return _A_WON
        told: list[Result] = []
        unread: list[str] = []
        for place in columns.results:
            if (text := row.cell(place)) and (result := self._result(row, place)):
                told.append(result)
            elif not is_unplayed(text) and not (place in columns.games and re.fullmatch(r"\d\d?", text)):
                unread.append(text)
        if len(told) == 1 and not (unread or columns.scores or columns.a_is_winner or row.cell(columns.winner)):
            return told[0]
        scores = [row.cell(place) for place in columns.scores or ()]
        if scored := _from_two_cells(scores):
            told.append(scored)
        winner = self._winner(row, told)
        # A column that says outright who won decides, and the others are detail.
        outright = winner or next((result for result in told if result.games is None), None)
        if not scored and not all(map(is_unplayed, scores)):
            if not outright:
                raise self._source.refusal(
                    f"{quoted(scores[0])} and {quoted(scores[1])} are not two scores. Give a number from 0 up on "
                    "each side, or leave both empty for a match not yet played.",
                    row.number,
                )
            unread += filter(None, scores)
        for text in unread:
            if outright and says_forfeit(text):
                winner = as_forfeit(outright)
            elif (outright or told) and _became_date(text):
                self._source.remark("A spreadsheet made a date of the score; only who won is kept.", row.number)
            elif (outright or told) and _SETS.fullmatch(text):
                self._source.remark("The score is given set by set; only who won is kept.", row.number)
            elif outright:
                self._source.remark("A detail of the result was left out; who won is kept.", row.number)
            else:
                raise self._source.refusal(_not_a_result(text), row.number)
        if outright and outright.outcome in SIDE_THAT_WON and (winner or len(told) > 1):
            # Beside a named winner, a tie or an abandoned match was settled in some other way.
            level = [r for r in told if r.outcome not in SIDE_THAT_WON and (winner or r.games)]
            if level and all(r.outcome.played for r in told if not winner):
                self._source.remark("The score is level but a winner is named; the win is kept.", row.number)
                told = [result for result in told if result not in level]
        return self._agreed(row, winner, told)

    def _result(self, row: Row, place: int) -> Result | None:
        text = row.cell(place)
        result = written_result(text)
        if result is None:
            return self._worded(row, place)
        if result.games == (0, 0) and self._columns.is_chess:
            self._source.remark("0-0 between White and Black was read as a double forfeit.", row.number)
            return Result(Outcome.BOTH_ABSENT)
        if result == _DRAW and text.isalpha() and (named := self._by_name(row, text)):
            return named  # a player called D
        if place in self._columns.games and result in (_A_WON, _B_WON):
            return Result.from_score(*((1, 0) if result == _A_WON else (0, 1)))
        return result

    def _worded(self, row: Row, place: int) -> Result | None:
        text = row.cell(place)
        word, value = spelling(text), number(text)
        if _ONE_NIL.fullmatch(text):
            self._source.remark("January 2000 was read as 1-0, which a spreadsheet turns into it.", row.number)
            return _A_WON
        if value is not None:
            if place in self._columns.games or (value == 0 and self._has_twos(place)):
                return None
            if self._has_twos(place):
                self._source.remark("The results 1 and 2 were read as the side that won.")
            return Result.from_share(value) if 0 < value < 1 else _NUMBERS.get(value)
        subject = _WON_BY.sub("", text[:500])
        if named := self._by_name(row, text) or self._by_name(row, subject) or self._by_side(subject):
            return named
        if word in ("w", "win", "won"):
            return _A_WON
        return _B_WON if word in ("l", "loss", "lost", "lose") else _DRAW if word == "x" else None

    def _by_name(self, row: Row, text: str) -> Result | None:
        names = [unguard(row.cell(place)) for place in self._columns.names]
        wanted = unguard(text)
        if wanted not in names:
            names, wanted = [*map(_name_key, names)], _name_key(wanted)
        return (_A_WON, _B_WON)[names.index(wanted)] if wanted in names else None

    def _by_side(self, text: str) -> Result | None:
        """ "White", "H", "model_b", "Player 2 wins". A is the away side only where there is one."""
        words = [w for w in header_key(text).split() if w not in ("win", "wins", "won", "player", "team", "p", "model")]
        for side, result in zip(self._columns.sides, (_A_WON, _B_WON), strict=True):
            if side and words in ([side], [side[0]]):
                return result
        return None

    def _winner(self, row: Row, told: list[Result]) -> Result | None:
        if self._columns.a_is_winner:
            # With a draw, the two names have to go somewhere.
            return None if any(result.outcome not in SIDE_THAT_WON for result in told) else _A_WON
        text = row.cell(self._columns.winner)
        if not text:
            return None
        winner = self._by_name(row, text) or self._by_side(text) or written_result(text)
        if winner is None and header_key(text).startswith(("tie ", "draw ")):
            return _DRAW
        if winner is None and not is_unplayed(text):
            names = " nor ".join(quoted(row.cell(place)) for place in self._columns.names)
            raise self._source.refusal(
                f"The winner {quoted(text)} is neither {names}. Write one of the two names, or draw.", row.number
            )
        return winner

    def _agreed(self, row: Row, winner: Result | None, told: list[Result]) -> Result | None:
        results = [winner, *told] if winner else told
        if len(results) < 2:
            return results[0] if results else None
        unplayed = [result for result in results if not result.outcome.played]
        if unplayed and unplayed[0].outcome not in SIDE_THAT_WON and not winner:
            return unplayed[0]  # a void match may still show its score
        if len({SIDE_THAT_WON.get(result.outcome) for result in results}) > 1:
            a, b = (quoted(row.cell(place)) for place in self._columns.names)
            said = " but also that ".join(dict.fromkeys(result.describe(a, b) for result in results))
            raise self._source.refusal(f"It says that {said}. Correct one of them.", row.number)
        if unplayed:
            return unplayed[0]
        return next((result for result in results if result.games or result.share), results[0])


def _from_two_cells(texts: Sequence[str]) -> Result | None:
    if all(map(is_unplayed, texts)):
        return None
    if any(number(text) is not None for text in texts):
        return from_scores(*texts)
    return written_result("-".join(texts))  # + and -


def _became_date(text: str) -> bool:
    """In full, as day and month, or as the count of days that a spreadsheet keeps."""
    return looks_like_date(text) or bool(re.fullmatch(r"\d{1,4}[-/.]\d\d?\.?|[345]\d{4}", text))


def _not_a_result(text: str) -> str:
    if _became_date(text):
        return (
            f"The result {quoted(text)} looks like a date. A spreadsheet makes one of a score such as 2-1, "
            f"and which side won is then lost. {AS_TEXT}"
        )
    if text == "0":
        return "Beside results of 2, a 0 could be a draw or a loss. Write 1-0, 0-1 or draw."
    return (
        f"{quoted(text)} is not a result. Use 1-0, 0-1, draw, a score such as 2-1, a-absent, b-absent, "
        "both-absent or void, or leave it empty for a match not yet played."
    )
