"""Loading a log of games into an event, and loading it again when it has grown."""

from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from tourney.domain.errors import InputFileError, TourneyError
from tourney.domain.match import Origin, State
from tourney.domain.names import printable
from tourney.domain.result import Result, parse_result
from tourney.domain.wording import count, listing
from tourney.stages.free.stage import FreeStage
from tourney.stages.played import no_open_match
from tourney.stages.rounds import results, tables, verdicts
from tourney.stages.rounds.stage import RoundStage
from tourney.store.queries import MatchRow

if TYPE_CHECKING:
    from tourney.domain.archive import Archive, PastMatch

NEEDS_FREE_ORDER = "Only an event in free order takes a log as evidence. Create it with --schedule free."
_BATCH = " (asked after game "
_COMPARED = 200  # of a log's earlier games, for their clusters
_ALIKE = 0.9  # Two files that agree on this share of their rows, and on at least
_ALIKE_ROWS = 10  # so many, are no coincidence.


class LoggedGame(NamedTuple):
    """A row of a log, between players of the event."""

    a_id: int
    b_id: int
    result: Result
    row: int = 0
    cluster: str | None = None

    @property
    def key(self) -> str:
        """The same from either side."""
        a_id, b_id, result, *_ = self
        return f"{a_id} {b_id} {result.spelled}" if a_id < b_id else f"{b_id} {a_id} {result.turned.spelled}"


@dataclass
class Log:
    """What has been loaded of one log, under whatever names."""

    number: int
    names: list[str] = field(default_factory=list)
    as_evidence: bool = False
    games: dict[int, str] = field(default_factory=dict)  # by match id, each key as the log had it


def load(stage: RoundStage, archive: "Archive", name: str, as_evidence: bool, grown: bool | None) -> str:
    """`grown` says whether this is an earlier log again. None leaves that to its name and its rows."""
    if as_evidence and not isinstance(stage, FreeStage):
        raise TourneyError(NEEDS_FREE_ORDER)
    name, logs = printable(name), _logs(stage)
    games = _games(stage, archive, name)
    if archive.batch:  # The answers to another batch are other games, however alike they and their file's name are.
        name += (batch := f"{_BATCH}{printable(archive.batch)})")
        logs = [log if any(each.endswith(batch) for each in log.names) or grown else Log(log.number) for log in logs]
    log, new = _recognize(stage, logs, games, name, grown)
    vouched_now = as_evidence and not log.as_evidence and bool(log.games)
    changes = bool(new) or vouched_now
    if len(new) < len(games):
        # A load that changes nothing is no action, and undo would take back the one before it.
        stage.remarks.append(
            f"{count(len(games) - len(new), 'game')} had been loaded before. If these are other games with the same "
            f"results, {'undo this and ' if changes else ''}load them as new (--new)."
        )
    if not changes:
        return "Loaded no new games"
    _check_same_clusters(stage, log, games, name)
    if vouched_now:
        stage.remarks.append("The whole log now counts as evidence, with what was loaded before.")
    if log.as_evidence and not as_evidence:
        stage.remarks.append("This log was loaded as evidence, so its new games count as evidence too.")
    as_evidence |= log.as_evidence
    if isinstance(stage, FreeStage):
        earlier = [*log.games] if vouched_now else []
        ids = _as_one_step(stage, new, as_evidence, earlier, archive.winner_first)
    else:
        ids = _into_open_matches(stage, new, name)
    loaded = "\n".join(f"{match_id} {game.key}" for match_id, game in zip(ids, new, strict=True))
    stage.write.insert("loads", log=log.number, name=name, as_evidence=int(as_evidence), games=loaded)
    return f"Loaded {count(len(new), 'game')} from {name}{', as evidence' if as_evidence else ''}"


def file_of(name: str) -> str:
    """From the name that a load is stored under."""
    return name.partition(_BATCH)[0]


def faults(stage: RoundStage) -> list[str]:
    known = {row.id for row in stage.read.matches(1, stage.read.last_round()) if row.state == State.DONE}
    if any(log.games.keys() - known for log in _logs(stage)):
        return ["A log lists a game that the event does not have."]
    return []


def _check_same_clusters(stage: RoundStage, log: Log, games: list[LoggedGame], name: str) -> None:
    """If --cluster were forgotten when a log has grown, its new votes would count as independent."""
    before = {stage.match_row(match_id).cluster for match_id in islice(log.games, _COMPARED)} - {None}
    if before and before.isdisjoint(game.cluster for game in games):
        raise InputFileError(
            f"The earlier rows of {name} were loaded with another column of clusters. Name that column again "
            "with --cluster, so that the new rows are weighed together with them."
        )


def _games(stage: RoundStage, archive: "Archive", name: str) -> list[LoggedGame]:
    ids: dict[int, int] = {}

    def game(match: "PastMatch", result: Result) -> LoggedGame:
        try:
            for side in {match.a, match.b} - ids.keys():
                ids[side] = stage.roster.find(archive.players[side].name).id
        except TourneyError as refusal:
            way_out = " If they are new, have the log add them (--add-players)." if isinstance(stage, FreeStage) else ""
            raise _refusal(name, match.row, f"{refusal}{way_out}") from refusal
        try:
            if result.games and (stage.settings.best_of or stage.settings.paired):
                result = stage.read_result(result.spelled)
        except TourneyError as refusal:
            raise _refusal(name, match.row, refusal) from refusal
        return LoggedGame(ids[match.a], ids[match.b], result, match.row, match.cluster)

    games = [game(match, match.result) for match in sorted(archive.matches, key=lambda m: m.row) if match.result]
    if left_out := len(archive.matches) - len(games) + len(archive.byes):
        stage.remarks.append(f"Left out {count(left_out, 'row')} with a bye or without a result.")
    return games


def _logs(stage: RoundStage) -> list[Log]:
    logs: dict[int, Log] = {}
    if imported := stage.imported_rounds:
        # The file that the event began with.
        done = [row for row in stage.read.matches(1, imported) if row.state == State.DONE]
        logs[0] = Log(0, games={row.id: _as_game(stage, row).key for row in done})
    for row in stage.read.loads():
        log = logs.setdefault(row.log, Log(row.log))
        log.names.append(row.name)
        log.as_evidence |= bool(row.as_evidence)
        try:
            log.games |= {int(id_): key for id_, key in (line.split(" ", 1) for line in row.games.splitlines())}
        except ValueError as error:
            raise stage.file.damaged("the list of a log's games is unreadable") from error
    return [*logs.values()]


def _recognize(
    stage: RoundStage, logs: list[Log], games: list[LoggedGame], name: str, grown: bool | None
) -> tuple[Log, list[LoggedGame]]:
    """The log that this file is, and its new games. Counting a game twice or not at all would both mislead."""
    keys, doubt = [game.key for game in games], None
    earlier_logs = [log for log in logs if log.games] if grown is not False else []
    for log in sorted(earlier_logs, key=lambda log: (name not in log.names, -len(log.games))):
        spare, lacking = _compare(stage, log, keys)
        agreeing = sum(map(str.__eq__, log.games.values(), keys))
        earlier = printable(log.names[-1]) if log.names else "the file that was imported"
        if not lacking and (grown or name in log.names or not log.names or agreeing == len(log.games)):
            new = []
            for game, key in zip(reversed(games), reversed(keys), strict=True):
                spare[key] -= 1
                if spare[key] >= 0:
                    new.append(game)
            return log, new[::-1]
        if not lacking:
            doubt = doubt or (
                f"{name} holds every game of {earlier}, in another order. Say whether it is that log again "
                "(--grown), or all its games are new (--new)."
            )
        elif name in log.names or agreeing >= max(_ALIKE * min(len(keys), len(log.games)), _ALIKE_ROWS):
            rows = map(stage.match_row, lacking[:3])
            missing = listing([f"match {row.id} ({stage.as_match(row).describe()})" for row in rows])
            raise InputFileError(
                f"{name} lacks {count(len(lacking), 'game')} that {'it' if name == earlier else earlier} had when it "
                f"was loaded{', such as' if len(lacking) > 3 else ':'} {missing}. Correct that in the event or in "
                "the file. If all its games are new, say so (--new)."
            )
    if doubt or grown:
        raise InputFileError(doubt or f"No log that was loaded before has all its games in {name}. Leave out --grown.")
    return Log(max((log.number for log in logs), default=0) + 1), games


def _compare(stage: RoundStage, log: Log, keys: list[str]) -> tuple[Counter[str], list[int]]:
    """The file's rows beyond the log's, and the log's matches that it lacks. A result may be as it was corrected."""
    spare, loaded = Counter(keys), Counter(log.games.values())
    short, lacking = loaded - spare, []
    spare -= loaded
    suspects = [(match_id, key) for match_id, key in log.games.items() if key in short]
    for match_id, key in suspects if short.total() <= spare.total() else ():
        if short[key] and spare[now := _as_game(stage, stage.match_row(match_id)).key]:
            short[key] -= 1
            spare[now] -= 1
    for match_id, key in reversed(suspects):
        if short[key] > 0:
            lacking.append(match_id)
        short[key] -= 1
    return spare, lacking[::-1]


def _as_game(stage: RoundStage, row: MatchRow) -> LoggedGame:
    return LoggedGame(row.a_id, row.b_id or 0, stage.as_match(row).recorded or parse_result("void"))


def _as_one_step(
    stage: FreeStage, games: list[LoggedGame], as_evidence: bool, earlier: list[int], no_sides: bool
) -> list[int]:
    """The `earlier` matches become evidence only now, together with the rest of their log."""
    # A cluster is one piece of evidence, so its earlier games are weighed again with the new ones.
    clusters = {game.cluster for game in games} | {stage.match_row(match_id).cluster for match_id in earlier}
    if clusters != {None}:
        earlier = earlier + [id_ for id_, cluster in stage.read.in_clusters(as_evidence) if cluster in clusters]
    step, booked = stage.step("load a log", as_evidence), _open_by_pair(stage)
    listed = Counter(pair for game in games if booked and (pair := frozenset(game[:2])) in booked)
    # A pair with several rows could sort them to choose which settles which booking's bet.
    chosen = {pair for pair, rows in listed.items() if rows > 1}
    ids = []
    for game in games:
        if booked and (waiting := booked.get(pair := frozenset(game[:2]))):
            row = waiting.popleft()
            results.store_result(stage, row.id, _as_seated(game, row))
            if pair in chosen or game.cluster is not None:
                stage.write.update("matches", row.id, origin=Origin.IMPORTED.value, cluster=game.cluster)
            ids.append(row.id)
        else:
            sides = {"a_id": game.a_id, "b_id": game.b_id, "no_sides": 1 if no_sides else None}
            logged = {"round": step, "origin": Origin.IMPORTED.value, "cluster": game.cluster}
            ids.append(stage.write.insert("matches", **logged, **sides, **results.as_columns(game.result)))
    rows = [row for row in map(stage.match_row, earlier) if row.origin == Origin.IMPORTED]
    for row in rows:
        stage.write.update("matches", row.id, round=step)
    if rows:
        stage.close_step()
        verdicts.replay(stage, min(row.round for row in rows))
    else:
        verdicts.settle(stage)
    tables.call_next(stage)
    return ids


def _into_open_matches(stage: RoundStage, games: list[LoggedGame], name: str) -> list[int]:
    waiting, ids = _open_by_pair(stage), []
    for game in games:
        if not (rows := waiting.get(frozenset(game[:2]))):
            raise _refusal(name, game.row, no_open_match(*map(stage.roster.name_of, game[:2])))
        row = rows.popleft()
        results.record(stage, row.id, _as_seated(game, row).spelled, False, None)
        ids.append(row.id)
    return ids


def _open_by_pair(stage: RoundStage) -> dict[frozenset[int], deque[MatchRow]]:
    waiting = defaultdict[frozenset[int], deque[MatchRow]](deque)
    for row in results.unplayed(stage):
        waiting[frozenset((row.a_id, row.b_id or 0))].append(row)
    return waiting


def _as_seated(game: LoggedGame, row: MatchRow) -> Result:
    return game.result if game.a_id == row.a_id else game.result.turned


def _refusal(name: str, row: int, cause: object) -> InputFileError:
    return InputFileError(f"{name}, row {row}: {cause}")
