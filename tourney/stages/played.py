"""Results that come with their players' names, and not with a match's id."""

from tourney.domain.errors import TourneyError
from tourney.domain.match import Origin
from tourney.stages.free.stage import FreeStage
from tourney.stages.rounds import results
from tourney.stages.rounds.stage import RoundStage


def played(
    stage: RoundStage, a_name: str, b_name: str, text: str, no_sides: bool = False, withdrawn_too: bool = False
) -> str:
    """With `no_sides`, the order of the names does not say who had which side.

    `withdrawn_too` is for a game that was reported before one of the two withdrew.
    """
    a, b = stage.roster.find_two(a_name, b_name)
    result = stage.read_result(text)
    if row := next((row for row in results.unplayed(stage) if {row.a_id, row.b_id} == {a.id, b.id}), None):
        return results.record(stage, row.id, (result if row.a_id == a.id else result.turned).spelled, False, None)
    if not isinstance(stage, FreeStage):
        raise TourneyError(no_open_match(a.name, b.name))
    stage.roster.find_all([a_name, b_name], withdrawn_too)
    if stage.suggested == (stage.read.last_round(), a.id, b.id):
        # It was asked for and then played, so like a booking it has its sides by lot and its place in the order.
        step, origin, reason = stage.step("enter a game"), Origin.DRAWN, "Played as suggested."
    else:
        step, origin, reason = stage.typed_step("enter a game"), Origin.ADDED, "Chosen by the players."
    sides = {"a_id": a.id, "b_id": b.id, "no_sides": 1 if no_sides else None}
    stage.write.insert("matches", round=step, origin=origin.value, reason=reason, **sides, **results.as_columns(result))
    stage.suggested = None
    results.advance(stage, step)
    return result.describe(stage.roster.name_of(a.id), stage.roster.name_of(b.id))


def no_open_match(a: str, b: str) -> str:
    return (
        f"{a} and {b} have no open match, and an event in rounds takes only those that were drawn. "
        "To let any two play, create an event with --schedule free."
    )
