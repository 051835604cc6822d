"""The settings as keywords, for editors and type checkers. A test holds them to the settings' declarations."""

from collections.abc import Sequence
from datetime import date
from typing import Literal, TypedDict


class _ChangeableSettings(TypedDict, total=False):
    name: str | None
    rounds: int | None
    tables: int | None
    best_of: int | None
    round_minutes: int | None
    clock_waits: bool | None
    use_ratings: bool | None
    sides: str | Sequence[str] | None
    paired: bool | None
    win_points: float | None
    draw_points: float | None
    loss_points: float | None
    bye_points: float | None
    forfeit_points: float | None
    tiebreaks: str | Sequence[str] | None
    keep_playing: bool | None
    filler: bool | None
    tiers: str | Sequence[int] | None
    top: int | None
    budget: int | None
    batches: int | None
    pairing: Literal["dutch", "groups"] | None
    cycles: int | None
    groups: int | None
    losses: int | None
    third_place: bool | None
    # Peer grading and judging
    bundle: int | None
    anonymous: bool | None
    goal: Literal["winner", "ranking", "favourite"] | None
    votes: int | None
    floor: bool | None
    # The rating report
    place: str | None
    federation: str | None
    start_date: str | date | None
    end_date: str | date | None
    round_dates: str | Sequence[str | date | None] | None
    arbiter: str | None
    deputies: str | Sequence[str] | None
    time_control: str | None


class SettingChanges(_ChangeableSettings, total=False):
    """What `set` takes."""

    points: str | Sequence[float]  # for a win, a draw and a loss


class NewSettings(_ChangeableSettings, total=False):
    """What a new event or stage takes. Each format has only some of them."""

    seed: int | None
    confidence: float | None
    epsilon: float | None
    bounds: Literal["tight", "published"] | None
    evidence: Literal["wins", "scores"] | None
    schedule: Literal["rounds", "free"] | None
    rank_by: Literal["points", "strength"] | None
    keep_evidence: bool | None
    cut: bool | None
    cut_to: int | None
    max_meetings: int | None
