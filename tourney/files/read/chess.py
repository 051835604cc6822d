"""The files of chess programs: games in PGN, and through `trf` FIDE's tournament report."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from tourney.domain import particulars
from tourney.domain.archive import Archive
from tourney.domain.dates import read_day
from tourney.domain.result import Outcome, Result
from tourney.domain.wording import listing
from tourney.files.read.chess_event import checked_particulars, system_of_pgn
from tourney.files.read.file_types import FileType
from tourney.files.read.ledger import BYE_NAMES, ArchiveBuilder, Round, read_round
from tourney.files.read.source import Source, by_line, quoted
from tourney.files.read.trf import read_trf
from tourney.files.read.values import (
    as_forfeit,
    is_unplayed,
    read_rating,
    says_forfeit,
    uneven_points,
    written_result,
)

_TOKEN = re.compile(
    r'\[\s*(?P<tag>\w+)\s*["“](?P<value>[^\n]{0,2000}?(?:\n(?![ \t]*\[)[^\n]{0,2000}?)??)'
    r'(?<!\\)(?P<slashes>(?:\\\\){0,100})["”]\s*\]'
    r"|(?P<broken>\[[^\n]*)|(?P<comment>\{[^}]*\}?)|(?:;|(?<![^\n])%)[^\n]*|(?P<moves>[^\[{;\s][^\[{;%]*)"
)
_ONCE_A_GAME = ("event", "round", "white", "black", "result")
_ENDINGS = {"1-0", "0-1", "1/2-1/2"}
_OF_THE_EVENT = ("eventtype", "eventrounds", "eventcountry", "site")


@dataclass(slots=True)
class _Game:
    line: int
    tags: dict[str, str] = field(default_factory=dict)
    last_token: str = ""


def read_chess(source: Source, found: str | bytes, kind: FileType, contacts: bool = False) -> Archive | None:
    """None if it is neither TRF nor PGN."""
    if kind is FileType.TRF:
        return read_trf(source, str(found), contacts)
    return _read_pgn(source, str(found)) if kind is FileType.PGN else None


def pgn_records(source: Source, text: str, line: int) -> Iterator[tuple[int, dict[str, str]]]:
    """Each game's line and tags, with its result as we spell it. The text starts on that `line`."""
    for game in _games(source, text, line):
        result = None if uneven_points(game.tags.get("result", "")) else _result(source, game)
        unknown = {colour: "" for colour in ("white", "black") if game.tags.get(colour, "?") == "?"}
        yield game.line, game.tags | unknown | {"result": result.spelled if result else ""}


def _read_pgn(source: Source, text: str) -> Archive:
    """Only the tags and each game's last token are read, never the moves."""
    ledger = ArchiveBuilder(source)
    events: dict[str, None] = {}
    said: dict[str, set[str]] = {tag: set() for tag in _OF_THE_EVENT}
    dates: dict[int, str] = {}  # by the game's line
    round_: Round = None
    for game in _games(source, text):
        for tag, values in said.items():
            values.add(game.tags.get(tag, "?"))
        dates[game.line] = game.tags.get("date", "")
        if (event := game.tags.get("event", "?")) not in ("", "?"):
            events[event] = None
        given = read_round(game.tags.get("round", ""))
        if given is None and round_ is not None:
            source.remark("No round is given, so the game follows the one before it.", game.line)
        round_ = round_ if given is None else given
        _enter(ledger, game, round_)
    if not ledger.matches:
        raise source.refusal('There are no games. Each needs the tags [White "…"], [Black "…"] and [Result "…"].')
    if len(events) > 1:
        source.remark(f"Games of several events were read as one: {listing([quoted(e) for e in events], 4)}.")
        return ledger.archive()
    agreed = {tag: values.pop() for tag, values in said.items() if len(values) == 1 and values - {"", "?"}}
    return _with_its_event(ledger.archive(next(iter(events), None)), agreed, dates)


def _with_its_event(archive: Archive, tags: Mapping[str, str], dates: Mapping[int, str]) -> Archive:
    """What all the games say of the event that they belong to."""
    if not archive.has_rounds:
        return archive
    by_round: dict[int, set[str]] = defaultdict(set)
    for match in archive.games:
        by_round[match.round].add(dates[match.row])
    days = [min(filter(None, map(read_day, by_round[n])), default="") for n in range(1, archive.rounds + 1)]
    site = tags.get("site", "")
    given = checked_particulars(
        {
            particulars.PLACE: None if "://" in site else site,
            particulars.FEDERATION: tags.get("eventcountry"),
            particulars.ROUND_DATES: days if any(days) else None,
        }
    )
    plan = tags.get("eventrounds", "")
    planned = int(plan) if plan.isdecimal() and len(plan) < 4 and int(plan) >= archive.rounds else None
    system = system_of_pgn(tags.get("eventtype", ""), len(archive.players), planned or archive.rounds)
    return replace(archive, particulars=given, system=system, planned_rounds=planned if system else None)


def _games(source: Source, text: str, first_line: int = 1) -> Iterator[_Game]:
    game: _Game | None = None
    for line, token in by_line(source, _TOKEN, text, first_line):
        if tag := token["tag"]:
            tag = tag.lower()
            # Games without moves follow each other with nothing but a repeated tag to part them.
            if game is None or game.last_token or (tag in game.tags and tag in _ONCE_A_GAME):
                if game:
                    yield game
                game = _Game(line)
            value = (token["value"] + token["slashes"]).replace("\n", " ").strip()
            game.tags[tag] = re.sub(r'\\(["\\])', r"\1", value) if "\\" in value else value
        elif token["moves"] and game:
            game.last_token = token["moves"].rsplit(None, 1)[-1]
        elif token["broken"] and re.match(r'\[\s*\w+\s*["“]|\[\s*(White|Black|Result|Round)\b', token["broken"]):
            raise source.refusal(f'The tag {quoted(token["broken"])} is broken. Write it as [Name "value"].', line)
        elif (comment := token["comment"]) and (not comment.endswith("}") or '\n[White "' in comment):
            raise source.refusal("A comment opens with { and hides the games after it. Close it with }.", line)
    if game:
        yield game


def _enter(ledger: ArchiveBuilder, game: _Game, round_: Round) -> None:
    source = ledger.source
    players = {}
    for colour in ("white", "black"):
        name = game.tags.get(colour, "")
        if name.casefold() in BYE_NAMES:
            continue
        if name in ("", "?"):
            raise source.refusal(
                f"The game does not say who had {colour.title()}. Fill in that tag, or delete the game.", game.line
            )
        players[colour] = ledger.player(name, game.line, id=game.tags.get(f"{colour}fideid", ""))
        if (fide_id := game.tags.get(f"{colour}fideid", "")).isdecimal() and len(fide_id) < 12 and int(fide_id):
            ledger.describe(players[colour], {"federation_id": fide_id})
        if rating := game.tags.get(f"{colour}elo"):
            ledger.rate(players[colour], read_rating(source, rating, game.line))
    if len(players) == 2 and (points := uneven_points(game.tags.get("result", ""))):
        ledger.apart(round_, players["white"], players["black"], points, game.line)
        return
    result = _result(source, game)
    if len(players) == 2:
        ledger.match(round_, players["white"], players["black"], result, game.line)
    elif players:
        ((colour, player),) = players.items()
        lost = (Outcome.B_WON, Outcome.A_ABSENT) if colour == "white" else (Outcome.A_WON, Outcome.B_ABSENT)
        worth = dict.fromkeys((*lost, Outcome.BOTH_ABSENT), 0.0) | {Outcome.DRAW: 0.5}
        ledger.bye(round_, player, worth.get(result.outcome) if result else None, game.line)


def _result(source: Source, game: _Game) -> Result | None:
    ending = written_result(game.last_token) if game.last_token in _ENDINGS else None
    text = game.tags.get("result", "")
    result = ending if is_unplayed(text) else written_result(text)
    if result is None:
        if is_unplayed(text):
            return None
        raise source.refusal(f"{quoted(text)} is not a result. Use 1-0, 0-1, 1/2-1/2 or *.", game.line)
    if result.games == (0, 0):
        return Result(Outcome.BOTH_ABSENT)
    if ending and result.outcome.played and ending.outcome is not result.outcome:
        raise source.refusal(
            f"The Result tag says {quoted(text)} but the moves end in {game.last_token}. Correct one.", game.line
        )
    return as_forfeit(result) if says_forfeit(game.tags.get("termination", "")) else result
