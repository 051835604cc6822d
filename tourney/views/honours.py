"""The prize list, and a season's table."""

from collections.abc import Sequence
from functools import partial

from tourney.domain.prizes import Award
from tourney.domain.season import Season, SeasonStanding
from tourney.domain.standing import Standings
from tourney.views.sheet import Cell, Column, Sheet


def prizes_sheet(awards: Sequence[Award], standings: Standings, public: bool = False) -> Sheet[Award]:
    """A `public` one does not say who may win each, which can be private."""
    several = {award.title for award in awards if award.place > 1}

    def place(award: Award) -> str:
        if award.title in several:
            return _place(award.place, award.shared)
        return "shared" if award.shared else ""

    columns = [
        Column[Award]("Prize", name="title", cut="end", tone="strong"),
        Column[Award]("Place", place, ">", name="place", tone="muted"),
        Column[Award](
            "Winner",
            lambda a: a.name or "–",
            name="name",
            cut="middle",
            tone=lambda a: "accent" if a.final and a.name else "",
        ),
    ]
    if not public:
        heading = "For" if any(award.only for award in awards) else ""
        columns.append(Column(heading, name="only", tone="muted", cut="end", priority=2))
    columns += [
        Column("", name="shared"),
        Column("", name="final"),
        Column("Note" if any(award.note for award in awards) else "", name="note", tone="muted", cut="end", priority=3),
    ]
    warnings = [] if awards else ["There are no prizes yet."]
    if any(award.name and not award.final for award in awards):
        waiting = "A postponed match is still to be played" if standings.finished else "The event is not finished"
        warnings.append(f"{waiting}, so these are the prizes as things stand.")
    elif awards and standings.finished and standings.confidence is not None:
        sure = "Only the winner is" if standings.certified and not standings.tiers else "No prize is"
        warnings.append(f"The prizes follow the order of the standings, among those who played. {sure} certified.")
    return Sheet(columns, awards, warnings=warnings)


def season_sheet(season: Season) -> Sheet[SeasonStanding]:
    def result(leg: int, player: SeasonStanding) -> Cell:
        points = player.results[leg]
        if points is None:
            return [("–", "faint")]
        return _figure(points) if player.counted[leg] else [(f"({_figure(points)})", "muted")]

    shared = {player.place for player in season if player.place != player.rank}
    columns = [
        Column[SeasonStanding]("", name="rank"),
        Column[SeasonStanding]("#", lambda p: _place(p.place, p.place in shared), name="place", tone="muted"),
        Column[SeasonStanding]("Player", name="name", cut="middle"),
        Column[SeasonStanding]("", name="federation_id"),
        Column[SeasonStanding]("Points", lambda player: _figure(player.points), ">", name="points", tone="strong"),
        Column[SeasonStanding]("Events", align=">", name="events", tone="muted"),
    ]
    columns += [
        Column(label, partial(result, leg), ">", name=label, value=partial(_earned, leg), priority=1)
        for leg, label in enumerate(season.events)
    ]
    verdict = season.summary
    if any(sum(player.counted) < player.events for player in season):
        verdict += " Those in parentheses do not count."
    return Sheet(columns, season.players, verdict=verdict, warnings=season.notes)


def _place(place: int, shared: bool) -> str:
    return f"{place}=" if shared else str(place)


def _earned(leg: int, player: SeasonStanding) -> float | None:
    return player.results[leg]


def _figure(points: float) -> str:
    return f"{round(points, 2):.10g}"
