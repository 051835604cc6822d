"""The players, the matches and the history."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from operator import itemgetter
from typing import Any

from tourney.domain.attributes import CLUB, LINK, RATING, SHARED, TITLE, Attribute, attributes_of
from tourney.domain.change import Action
from tourney.domain.kinds import shown
from tourney.domain.match import Match, State, Suggestion
from tourney.domain.player import Entrant, Player, Status
from tourney.domain.result import Outcome, spelled_score, spelled_share
from tourney.domain.settings import Settings
from tourney.domain.stage import StageInfo
from tourney.domain.standing import Standing
from tourney.domain.wording import listing
from tourney.formats.format import Format, JudgingFormat
from tourney.views.crosstable import MARKS, mark_of
from tourney.views.scores import HOW_TO_ADD, NO_SCORE, Scores
from tourney.views.sheet import ALWAYS, Cell, Column, Sheet, data_sheet

_OF_MATCHES = ("id", "round", "table", "a", "b", "state", "result", "games", "points")
_NOTE_WIDTH = 60
_TONES = {Status.ACTIVE: "good", Status.ABSENT: "warning", Status.WITHDRAWN: "muted"}


def players_sheet(
    players: Sequence[Player], format_: Format, files: Mapping[int, Sequence[str]] | None = None
) -> Sheet[Player]:
    """`files` are the names of those that each entry shows."""
    number = Column[Player]("Id", align=">", name="id", tone="muted", width=5, short="No.")
    name = Column[Player](format_.entrant[0].capitalize(), name="name", cut="middle", tone=_unless_withdrawn)
    status = Column[Player]("Status", lambda p: p.presence, name="status", tone=lambda p: _TONES[p.status], cut="end")
    attributes = attribute_columns(players, format_.attributes)
    # Programs count on the place of the status, which follows only the oldest attributes.
    oldest = [each.name for each in format_.attributes if each in (RATING, TITLE, LINK)]
    before = [column for column in attributes if column.name in oldest]
    exported = [number, name, *before, status, *(column for column in attributes if column not in before)]
    if isinstance(format_, JudgingFormat):  # Its entries have more columns than fit, so the empty ones go.
        attributes = [column for column in attributes if any(map(column.datum, players))]
    if files:
        attributes.insert(0, Column("Shows", lambda p: ", ".join(files.get(p.id, ())), tone="muted", cut="end"))
    return Sheet([number, name, *attributes, status], players, exported=exported)


def attribute_columns(people: Sequence[Player | Entrant], own: Sequence[Attribute]) -> list[Column[Any]]:
    """Where room is short, the organizer's own keys give way first."""
    return [
        _attribute_column(each, ALWAYS if each in (*own, CLUB) else 2 if each in SHARED else 3)
        for each in attributes_of(people, own)
    ]


def _attribute_column(attribute: Attribute, priority: int) -> Column[Any]:
    figure = attribute.kind.given_as is int
    return Column(
        attribute.label if attribute.listed else "",
        lambda player: shown(attribute.of(player)),
        ">" if figure else "<",
        name=attribute.name,
        value=attribute.of,
        cut="" if figure else "end",
        priority=priority,
    )


def _unless_withdrawn(player: Player) -> str:
    return "muted" if player.status == Status.WITHDRAWN else ""


def side_headings(settings: Settings) -> tuple[str, str]:
    return settings.sides or ("Player", "Player")


def tag_column(matches: Iterable[Match]) -> list[Column[Match]]:
    """None where no match has a label or a group."""
    tags = {(match.label, match.group) for match in matches} - {(None, None)}
    heading = "Match" if any(label for label, _ in tags) else "Group"
    width = max((len(label or group or "") for label, group in tags), default=0)
    column = Column[Match](heading, lambda m: m.label or m.group or "", tone="muted", width=width, cut="end")
    return [column] if tags else []


def fixtures_sheet(matches: Sequence[Match], sides: Sequence[str], scores: Scores) -> Sheet[Match]:
    def result(match: Match) -> Cell:
        if scores.lacking(match):
            return [(f"{scores.shown(match)}, {NO_SCORE}", "warning")]
        return [(match.shown_result, "good")] if match.result else [("bye" if match.b is None else "·", "muted")]

    columns = [
        *tag_column(matches),
        Column[Match](sides[0], align=">", name="a", cut="middle"),
        Column[Match]("Result", result, "^"),
        Column[Match](sides[1], name="b", cut="middle"),
    ]
    return Sheet(columns, matches, group=_round_heading)


def _round_heading(match: Match) -> str:
    return f"Round {match.round}, not drawn yet" if match.suggested else f"Round {match.round}"


def matches_sheet(
    matches: Sequence[Match],
    postponed: Sequence[Match],
    why: bool,
    in_rounds: bool,
    sides: Sequence[str],
    scores: Scores,
) -> Sheet[Match]:
    numbers = ("id", "round", "table") if in_rounds else ("id", "table")
    columns: list[Column[Match]] = [
        *(Column(name.capitalize(), align=">", name=name) for name in numbers),
        *tag_column(matches),
        Column(sides[0], name="a"),
        Column("Result", scores.shown),
        Column(sides[1], name="b"),
        Column("Note", lambda match: match.explanation if why else _remark(match, in_rounds)),
    ]
    if any(match.cost is not None for match in matches):
        columns.append(Column("Cost", lambda match: shown(match.cost), ">"))
    waiting = listing([f"match {match.id} ({match.describe()})" for match in postponed], 4)
    warnings = [f"Postponed, and still to be recorded: {waiting}."] if postponed else []
    if legend := scores.legend(matches):
        warnings.append(f"{legend}, and scores count here. {HOW_TO_ADD}")
    return Sheet(columns, matches, warnings=warnings)


def _remark(match: Match, in_rounds: bool) -> str:
    if match.note:
        return f"{match.note[:_NOTE_WIDTH]}…" if len(match.note) > _NOTE_WIDTH else match.note
    return "made by hand" if match.by_hand and in_rounds else ""


def suggestions_sheet(suggestions: Sequence[Suggestion]) -> Sheet[Suggestion]:
    return Sheet([Column("Player", name="a"), Column("Player", name="b"), Column("Why", name="reason")], suggestions)


def answer_form(suggestions: Sequence[Suggestion], games: int) -> Sheet[Any]:
    """To fill in and load back. The number of games so far tells its answers from those to the next batch."""
    rows = [(each.a, each.b, each.reason, None, games) for each in suggestions]
    return data_sheet(["a", "b", "reason", "result", "asked_after"], rows)


def batch_sheet(suggestions: Sequence[Suggestion]) -> Sheet[Any]:
    """A row a pair."""
    times = Counter(frozenset((each.a, each.b)) for each in suggestions)
    busiest = Counter(name for pair in times for name in pair)
    rows = [(*sorted(pair, key=lambda name: (-busiest[name], name)), games) for pair, games in times.most_common()]
    headings = (("Player", "<"), ("Against", "<"), ("Games", ">"))
    columns = [Column[Any](text, align=align, value=itemgetter(place)) for place, (text, align) in enumerate(headings)]
    return Sheet(columns, rows)


def own_matches_sheet(
    matches: Sequence[Match], player_id: int, scores: Scores, in_rounds: bool = True, standings: Iterable[Standing] = ()
) -> Sheet[Match]:
    """Where there are tie-breaks, with each opponent's points and record, from which most of them follow."""
    rivals = {player.id: player for player in standings if player.tiebreaks and player.id != player_id}

    def theirs(match: Match) -> Cell:
        rival = rivals.get(match.a_id) or rivals.get(match.b_id or 0)
        return f"{rival.points:g} ({rival.record})" if rival else ""

    def result(match: Match) -> Cell:
        if match.result is None:
            waiting = "to play" if match.state == State.QUEUED else match.state.value
            return [("" if match.suggested else f"table {match.table}" if match.table else waiting, "muted")]
        is_a = match.a_id == player_id
        mark, games = mark_of(match, is_a), match.games and (match.games if is_a else match.games[::-1])
        score = f" {spelled_score(*games, match.drawn_games)}" if games else ""
        if match.share:
            score = f" {spelled_share(match.share if is_a else 1 - match.share)}"
        elif scores.lacking(match):
            score = f", {NO_SCORE}"
        return [(MARKS[mark] + score, {"W": "good", "L": "bad", "D": ""}.get(mark, "muted"))]

    opponent = Column[Match]("Opponent", lambda m: (m.b if m.a_id == player_id else m.a) or "", cut="middle")
    round_ = Column[Match]("Round" if in_rounds else "", align=">", name="round", tone="muted")
    points = [Column("Their points", theirs, tone="muted")] if rivals else []
    return Sheet([round_, Column("Result", result), opponent, *points, *tag_column(matches)], matches)


def match_log(
    matches: Sequence[Match], skips: Iterable[tuple[int, int]], players: Iterable[Player], in_rounds: bool = True
) -> Sheet[Any]:
    """With a row for each skipped round, so that it imports as the same event."""
    names = {player.id: player.name for player in players}
    seated = {(match.round, player_id) for match in matches for player_id in (match.a_id, match.b_id)}
    more = ["stage", "group", "label"] if any(match.stage > 1 or match.tag for match in matches) else []
    if any(match.note or match.cost is not None for match in matches):
        more += ["note", "cost"]
    rows: list[list[Any]] = [
        [
            m.id,
            m.round if in_rounds else None,
            m.table,
            m.a,
            m.b,
            m.state,
            _result_to_import(m),
            _undated(spelled_share(m.share)) if m.share else m.games and _undated(m.shown_result),
            m.bye_points,
            *(getattr(m, name) for name in more),
        ]
        for m in matches
    ]
    rows += [
        [None, number, None, names[player_id], None, "skip", None, None, None, *[None] * len(more)]
        for number, player_id in skips
        if (number, player_id) not in seated
    ]
    return data_sheet([*_OF_MATCHES, *more], sorted(rows, key=lambda row: row[1] or 0))


def _result_to_import(match: Match) -> str | None:
    if match.split_score == "0-0":  # As a score, it would come back as a draw.
        return Outcome.BOTH_ABSENT
    return match.split_score or match.result


def _undated(score: str) -> str:
    """A spreadsheet makes a date of 2-1 and a time of 2:1, but leaves an en dash alone."""
    return score.replace("-", "–")


def history_sheet(actions: Sequence[Action]) -> Sheet[Action]:
    when = Column[Action](
        "When",
        lambda action: f"{action.at.astimezone():%Y-%m-%d %H:%M:%S}",
        tone="muted",
        width=12,
        brief=lambda action: f"{action.at.astimezone():%d %b %H:%M}",
    )
    who = Column[Action]("Who", name="who", tone="muted", cut="middle")
    return Sheet([when, who, Column("What", name="summary", cut="end")], actions)


def stage_rounds(stage: StageInfo, opening: str = "") -> str:
    return "" if stage.first_round is None else f"{opening}{stage.first_round} to {stage.last_round or 'the end'}"


def stages_sheet(stages: Sequence[StageInfo]) -> Sheet[StageInfo]:
    columns = [
        Column[StageInfo]("Stage", align=">", name="number"),
        Column[StageInfo]("Players", lambda stage: f"top {stage.take:,}" if stage.take else "all", name="take"),
        Column[StageInfo]("Format", name="format"),
        Column[StageInfo]("Rounds", stage_rounds),
        Column[StageInfo]("State", name="state"),
    ]
    return Sheet(columns, stages)
