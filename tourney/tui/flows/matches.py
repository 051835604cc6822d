"""Drawing matches, and all that a match's menu offers."""

from functools import partial

from tourney.api import Event
from tourney.domain.change import Change
from tourney.domain.errors import TourneyError
from tourney.domain.kinds import shown, typed_number, whole
from tourney.domain.limits import MAX_ROUNDS
from tourney.domain.match import Match, State
from tourney.domain.offers import Offer
from tourney.domain.player import Status
from tourney.domain.result import Outcome, parse_result
from tourney.domain.wording import count, listing
from tourney.event.office import Office
from tourney.formats import setting_named
from tourney.tui.desk import Desk
from tourney.tui.dialogs.choice import Choice, Confirm, Option
from tourney.tui.dialogs.find import Find, Found
from tourney.tui.dialogs.form import Form, FormField, Values
from tourney.tui.flows import clock, logs
from tourney.tui.flows import players as player_flows
from tourney.tui.flows.event import add_round
from tourney.tui.flows.results import as_seen, heading, key_in, record
from tourney.tui.flows.scores import score

WINS = {"1": Outcome.A_WON, "2": Outcome.B_WON}


async def next_round(desk: Desk) -> None:
    def draw(event: Event) -> Change:
        before = event.round
        waiting = sum(match.is_open for match in event.pair())
        if event.round == before:
            raise TourneyError(
                f"Round {Office(event).current_round()} still needs {count(waiting, 'result')}. "
                "For a match that cannot be played, press f." + " To draw ahead, press m." * Office(event).draws_ahead()
            )
        return Change.of(f"Round {event.round} is drawn", f"Not here, so not paired: {listing(away)}." * bool(away))

    await desk.browse(None)
    room = desk.room
    # Whoever asked to skip the round is not missing, and checking them in would cancel their bye.
    absent = [player for player in await desk.read(Event.players) if player.status == Status.ABSENT]
    away = [player.name for player in absent if room.last_round + 1 not in player.skips]
    if room.finished and room.last_round == room.stages.limit and not await desk.read(lambda e: e.certified):
        await add_round(desk)
    elif away and not room.last_round:
        text = f"{count(len(away), 'player')} will not be paired until checked in: {listing(away, 12)}."
        await desk.ask(Confirm("Start without them?", text, "draw round 1", partial(desk.act, draw)))
    else:
        await desk.act(draw)


async def draw_bracket(desk: Desk) -> None:
    await desk.browse(None)
    if desk.room.started and not desk.room.finished:
        raise TourneyError("Each match appears by itself once its players are known. If one cannot be played, press f.")
    draw = partial(desk.act, lambda event: Office(event).draw())
    away = [player.name for player in await desk.read(Event.players) if player.status == Status.ABSENT]
    if away and not desk.room.started:
        text = f"{count(len(away), 'player')} will not be in the bracket, and cannot join later: {listing(away, 12)}."
        await desk.ask(Confirm("Start without them?", text, "draw the bracket", draw))
    else:
        await draw()


def menu_options(desk: Desk) -> list[Option]:
    room, options = desk.room, []
    if room.clock or (room.open_matches and desk.offers(Offer.ROUNDS)):
        options.append(Option("c", "The round clock…", partial(clock.menu, desk)))
    if room.settings.rounds is not None:
        options.append(Option("a", "Add a round…", partial(add_round, desk)))
    if desk.offers(Offer.FREE_ORDER):
        options.append(Option("b", "Book matches for everyone who is free", partial(desk.act, _book_all)))
        options.append(Option("n", "The next comparisons, as a file to fill in…", partial(logs.save_event_batch, desk)))
    if room.draws_ahead:
        options.append(Option("d", "Draw rounds ahead…", partial(_draw_ahead, desk)))
    if (playing_on := room.settings[setting_named("keep_playing")]) is not None:
        label = "Stop pairing those who are out" if playing_on else "Let those who are out keep playing"
        options.append(Option("k", label, partial(desk.act, lambda event: event.set(keep_playing=not playing_on))))
    if not desk.offers(Offer.BRACKET):
        options.append(Option("l", "Load a log of games…", partial(logs.load, desk)))
    if not (desk.offers(Offer.BRACKET) and room.started):
        options.append(Option("i", "Begin check-in: mark everyone as not here yet", partial(desk.act, _check_out_all)))
    return [] if room.finished or room.stages.between else options


async def _draw_ahead(desk: Desk) -> None:
    async def save(values: Values) -> None:
        def draw(event: Event) -> Change:
            with event.batch():
                first = event.round + 1
                last = whole(typed_number(values["round"]), "The round", first, MAX_ROUNDS)
                event.pair()
                event.pair(ahead=last - Office(event).current_round())
            if event.round < first:
                raise TourneyError(f"Round {first} cannot be drawn: the event ends before it, or too few are here.")
            drawn = f"Round {first} is" if event.round == first else f"Rounds {first} to {event.round} are"
            return Change.of(f"{drawn} drawn", "→ shows later rounds, and v one player's matches.")

        await desk.act(draw)

    text = "Players can then meet in any order. Enter holidays first: a round that is drawn cannot be skipped."
    usual = min(desk.room.last_round + 4, desk.room.stages.limit or MAX_ROUNDS)
    await desk.ask(Form("Draw rounds ahead", [FormField("round", "Up to round", usual)], save, "draw", text))


def _book_all(event: Event) -> Change:
    with event.batch():
        before = len(Office(event).unplayed())
        event.pair()
        if not (booked := len(Office(event).unplayed()) - before):
            raise TourneyError("No useful match is left for those who are free, or no table is.")
    return Change(f"Booked {count(booked, 'match', 'matches')}")


async def book(desk: Desk, match: Match) -> None:
    await desk.act(lambda event: Office(event).book_pair(match.a, match.b or "", match.reason))


def _check_out_all(event: Event) -> Change:
    change = event.check_out(*(player.name for player in event.players() if player.status != Status.WITHDRAWN))
    return change.with_remarks("On the Players tab, c checks a player in and / finds one.")


async def for_one_side(desk: Desk, match: Match, flow: str) -> None:
    """Run one of a player's flows, after asking which of the two is meant."""
    sides = [("1", match.a, match.a_id), ("2", match.b, match.b_id)]
    options = [
        Option(key, name, partial(player_flows.run, desk, player_id, flow))
        for key, name, player_id in sides
        if name is not None and player_id is not None
    ]
    await (options[0].run() if len(options) == 1 else desk.ask(Choice("Which player?", options)))


def _not_played(desk: Desk, match: Match) -> list[Option]:
    results = [
        ("1", f"{match.a} wins by forfeit", Outcome.B_ABSENT),
        ("2", f"{match.b} wins by forfeit", Outcome.A_ABSENT),
        ("b", "Neither came: both are out" if match.label else "Both forfeit: neither came", Outcome.BOTH_ABSENT),
        ("v", "Void: no result and no points", Outcome.VOID),
    ]
    possible = results[:3] if match.label else results  # In a bracket no match is void.
    options = [Option(key, label, partial(record, desk, match, outcome)) for key, label, outcome in possible]
    if match.is_open and not match.suggested:
        effect = "close the round without it" if desk.offers(Offer.SKIPPING) else "free its players and its table"
        options.append(Option("p", f"Postpone: {effect}", partial(_postpone, desk, match)))
    return options


async def forfeit(desk: Desk, match: Match) -> None:
    await desk.ask(Choice("Not played", _not_played(desk, match), heading(match)))


async def menu(desk: Desk, match: Match) -> None:
    swaps, in_rounds = [], desk.offers(Offer.ROUNDS)
    being_played = in_rounds and match.round >= desk.room.shown_round and match in desk.room.matches
    if being_played and (match.is_open or (match.state == State.BYE and desk.room.open_matches)):
        sides = [(key, name) for key, name in (("l", match.a), ("r", match.b)) if name is not None]
        swaps = [Option(key, f"Swap {name} with…", partial(_swap, desk, name)) for key, name in sides]
    if match.b is None:
        if swaps:
            await desk.ask(Choice("Bye", swaps, f"{match.describe()}.\n{match.explanation}"))
        return
    options = [
        *_results(desk, match),
        *[Option("+", "Book it", partial(book, desk, match))] * match.suggested,
        *swaps,
        Option("o", "Options for a player…", partial(for_one_side, desk, match, "menu")),
    ]
    title = f"{match.label or f'Round {match.round}'}, match" if in_rounds else "Match"
    text = "\n".join([heading(match), match.explanation, *_details(match)])
    await desk.ask(
        Choice("Not booked" if match.suggested else f"{title} {match.id}", options, text, _typing(desk, match))
    )


def _details(match: Match) -> list[str]:
    first = match.first_game and parse_result(match.first_game).describe(match.a, match.b or "")
    told = {"First game": first, "Cost": shown(match.cost), "Note": match.note}
    return [f"{label}: {text}" for label, text in told.items() if text]


async def ask_result(desk: Desk, match: Match) -> None:
    options = (
        _results(desk, match) + [Option("+", "Not played yet: book it", partial(book, desk, match))] * match.suggested
    )
    await desk.ask(Choice("How did it end?", options, heading(match), _typing(desk, match)))


def _results(desk: Desk, match: Match) -> list[Option]:
    """Where scores are the evidence, a digit starts one, so the winners have other keys."""
    keys, unscored = ("ab", ", with no score") if desk.wants_scores else ("12", "")
    unscored = " both games" * bool(desk.room.settings.paired) + unscored
    options = [
        Option(keys[0], f"{match.a} won{unscored}", partial(key_in, desk, match, Outcome.A_WON)),
        Option(keys[1], f"{match.b} won{unscored}", partial(key_in, desk, match, Outcome.B_WON)),
        *[Option("=", "Draw", partial(record, desk, match, Outcome.DRAW))] * (not match.label),
        Option(
            "f", "Forfeit or postpone…" if match.label else "Forfeit, void or postpone…", partial(forfeit, desk, match)
        ),
    ]
    if desk.room.settings.paired and not desk.wants_scores:
        narrowly = (("3", match.a, "0.75"), ("4", match.b, "0.25"))
        options[2:2] = [
            Option(k, f"{name} won one, drew one", partial(key_in, desk, match, s)) for k, name, s in narrowly
        ]
    label = f"Just type the score, {match.a}'s first…" if desk.wants_scores else "Type a score…"
    options.insert(0 if desk.wants_scores else -1, Option("t", label, partial(score, desk, match)))
    return options


def _typing(desk: Desk, match: Match) -> list[Option]:
    """A digit that is no result's key starts a score."""
    return [Option(digit, "", partial(score, desk, match, digit)) for digit in "0123456789"]


async def _postpone(desk: Desk, match: Match) -> None:
    await as_seen(desk, match, desk.act(lambda event: event.postpone(match.id, seen=match)))


async def _swap(desk: Desk, name: str) -> None:
    async def swap_with(found: Found) -> None:
        await desk.act(lambda event: event.swap(name, found.player.name))

    places = [match for match in desk.room.matches if match.is_open or match.state == State.BYE]
    movable = {player_id for match in places for player_id in (match.a_id, match.b_id)}
    players = [p for p in await desk.read(Event.players) if p.id in movable and p.name != name]
    await desk.ask(Find(f"Swap {name} with", players, places, swap_with))
