"""What each event of a season gives its players."""

from datetime import datetime
from pathlib import Path

from tourney.domain import kinds
from tourney.domain.errors import TourneyError
from tourney.domain.match import Match
from tourney.domain.names import free_name, name_key, printable
from tourney.domain.offers import Offer
from tourney.domain.placing import podium
from tourney.domain.result import Outcome
from tourney.domain.season import Leg, Season, add_up
from tourney.domain.standing import Standings
from tourney.domain.values import frozen
from tourney.domain.wording import count, listing, quoted
from tourney.event.office import Office
from tourney.event.open_event import OpenEvent, session_of

_PLACES_NAMED = 12
_POINTS = kinds.number(lambda points: 0 <= points <= 1_000_000, "from 0 to 1,000,000")


@frozen
class _SeasonEvent:
    path: str
    leg: Leg
    finished: bool
    history: list[datetime]  # newest first
    results: tuple[object, ...]
    notes: list[str]


class SeasonBuilder:
    """Takes the events one at a time, so that only one is ever open."""

    def __init__(self, best: object, place_points: object) -> None:
        self._best = None if best is None else kinds.whole(best, "The number of events that count", 1, 100_000)
        self._worth = None if place_points is None else _place_points(place_points)
        self._events: list[_SeasonEvent] = []
        self._notes: list[str] = []

    def take(self, event: OpenEvent, path: Path) -> None:
        with session_of(event).reading():
            standings, shown = event.standings(), printable(str(path))
            in_matches = Office(event).offers(Offer.MATCHES)
            matches = event.matches(all=True) if in_matches else []
            came = {player for match in matches for player in (match.a_id, match.b_id)}
            if not standings.has_places:
                self._notes.append(f"{shown} has no results yet, and was left out.")
                return
            if not (self._worth or in_matches):
                raise TourneyError(f"{shown} has no matches, and so no points. Give points by place, such as 10,7,5.")
            notes: list[str] = []
            ids = {each.id for each in standings if each.id in came or each.judged}
            earned = (
                self._by_place(standings, ids) if self._worth else _by_points(event, standings, matches, shown, notes)
            )
            leg = Leg(printable(path.stem), [(p, earned[p.id]) for p in event.players() if p.id in ids])
            results = (standings.name, event.settings.seed, *((s.name, s.record, s.points) for s in standings))
            history = [action.at for action in event.history()]
            self._keep(_SeasonEvent(shown, leg, standings.final, history, results, notes))

    def season(self) -> Season:
        events, notes = self._events, [*self._notes]
        if not events:
            raise TourneyError(" ".join([*notes, "A season needs at least one event with results."]))
        unfinished = [each.path for each in events if not each.finished]
        if unfinished:
            notes.append(f"Not finished, and counted as it stands, so the table can change: {listing(unfinished)}.")
        taken = {"rank", "place", "name", "federation_id", "points", "events"}  # the other columns' names
        legs = []
        for each in events:
            label = free_name(each.leg.label, taken)
            taken.add(name_key(label))
            legs.append(Leg(label, each.leg.earned))
        players, on_people = add_up(legs, self._best)
        counted = count(len(events), "event")
        if self._best is not None and self._best < len(events):
            best = "best counts" if self._best == 1 else f"best {self._best:,} count"
            counted += f", of which each player's {best}"
        summary = f"{counted}, with points {self._how_points_are_given()}."
        notes += [*(note for each in events for note in each.notes), *on_people]
        return Season([leg.label for leg in legs], not unfinished, summary, notes, players)

    def _how_points_are_given(self) -> str:
        if not self._worth:
            return "as scored"
        shown = [f"{points:g}" for points in self._worth[:_PLACES_NAMED]]
        if len(self._worth) > _PLACES_NAMED:
            shown.append("…")
        return f"by place ({', '.join(shown)})"

    def _by_place(self, standings: Standings, took_part: set[int]) -> dict[int, float]:
        """Those who share a place share the points of the places that they cover."""
        earned, above = dict.fromkeys(took_part, 0.0), 0
        for step in (step.only(took_part) for step in podium(standings)):
            covered = (self._worth or ())[above : above + step.places]
            earned |= {each.id: sum(covered) / len(step.players) for each in step.players}
            above += step.places
        return earned

    def _keep(self, new: _SeasonEvent) -> None:
        """A file whose whole history is in another's is that same event, such as a backup."""
        for place, old in enumerate(self._events):
            earlier, later = sorted((new, old), key=lambda each: len(each.history))
            if later.history[-len(earlier.history) :] == earlier.history:
                self._events[place] = later
                copy = f"{earlier.path} is a copy of {later.path}, and was left out."
                self._notes.append(f"{new.path} is given twice, and counts once." if new.path == old.path else copy)
                return
            in_common = len({*new.history} & {*old.history})
            if new.results == old.results or (
                new.history[-1] == old.history[-1] and 2 * in_common > len(later.history)
            ):
                self._notes.append(f"{new.path} and {old.path} look like copies of one event, but both were counted.")
        self._events.append(new)


def _by_points(
    event: OpenEvent, standings: Standings, matches: list[Match], shown: str, notes: list[str]
) -> dict[int, float]:
    stages = [standings] if standings.stage == 1 else [event.standings(n) for n in range(1, standings.stage + 1)]
    earned = dict.fromkeys((each.id for each in standings), 0.0)
    for stage in stages:
        for each in stage:
            earned[each.id] += each.points or 0
    brackets = {stage.stage for stage in stages if any(each.points is None for each in stage)}
    first_rounds = {match.stage: match.round for match in reversed(matches)}
    decided = (_winner_id(match, first_rounds[match.stage]) for match in matches if match.stage in brackets)
    winners = [winner for winner in decided if winner is not None]
    for winner in winners:
        earned[winner] += 1
    if winners:
        notes.append(
            f"{shown} has a bracket, where each win was taken for 1 point. Points by place may suit it better."
        )
    return earned


def _winner_id(match: Match, first_round: int) -> int | None:
    """A win by forfeit is a win, or staying away would keep a point from a rival. So is a bye that forfeits gave."""
    if match.b is None:
        return match.a_id if match.round > first_round and match.bye_points is None else None
    if match.result in (Outcome.A_WON, Outcome.B_ABSENT):
        return match.a_id
    return match.b_id if match.result in (Outcome.B_WON, Outcome.A_ABSENT) else None


def _place_points(given: object) -> tuple[float, ...]:
    listed = [*map(kinds.typed_number, given.replace(",", " ").split())] if isinstance(given, str) else given
    if not isinstance(listed, list | tuple) or not listed:
        raise TourneyError(f"Give the points for each place from the first down, such as 10,7,5, not {quoted(given)}.")
    worth = tuple(_POINTS.check(points, "The points for a place") for points in listed)
    if [*worth] != sorted(worth, reverse=True):
        raise TourneyError("A lower place cannot be worth more. Give the points from the first down, such as 10,7,5.")
    return worth
