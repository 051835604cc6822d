"""Looking after one player."""

from functools import partial
from pathlib import Path
from typing import Any

from tourney.api import Event
from tourney.domain.attributes import attribute_named
from tourney.domain.change import Change
from tourney.domain.errors import TourneyError
from tourney.domain.kinds import typed_number
from tourney.domain.offers import Offer
from tourney.domain.player import Player, Status
from tourney.event.jury import Jury
from tourney.event.office import Office
from tourney.tui.desk import Action, Desk
from tourney.tui.dialogs.choice import Choice, Option
from tourney.tui.dialogs.detail import Detail
from tourney.tui.dialogs.form import Form, FormField, Values, changed, file_form
from tourney.tui.flows import rulings
from tourney.tui.flows.roster import offer_seat, weigh_evidence
from tourney.views.bundles import placings_sheet
from tourney.views.judging import votes_sheet
from tourney.views.lists import own_matches_sheet
from tourney.views.sheet import Sheet


async def run(desk: Desk, player_id: int, flow: str) -> None:
    """Start one of the flows below by its name, on the player as they are now."""
    flows = {each.__name__: each for each in (detail, menu, edit, check, skip, withdraw, remove, attach)}
    player = next((player for player in await desk.read(Event.players) if player.id == player_id), None)
    if player is None:
        raise TourneyError("That player has just been removed.")
    await flows[flow](desk, player)


async def detail(desk: Desk, player: Player) -> None:
    def results(event: Event) -> Sheet[Any]:
        if Office(event).offers(Offer.BUNDLES):
            return placings_sheet(event.assigned_bundles(), player.id)
        if Office(event).offers(Offer.VOTES):
            return votes_sheet([vote for vote in event.votes()[::-1] if player.id in (vote.a_id, vote.b_id)])
        matches = event.matches_of(player.name)[::-1]
        return own_matches_sheet(matches, player.id, desk.room.scores, Office(event).offers(Offer.ROUNDS), standings)

    for standing in (standings := await desk.fresh_standings()):
        if standing.id == player.id:
            await desk.ask(Detail(standing, standings, await desk.read(results), partial(run, desk, player.id)))


async def menu(desk: Desk, player: Player) -> None:
    name, next_round = player.name, desk.room.last_round + 1
    editable = ", ".join(["name", *(attribute.words for attribute in desk.format.attributes)])
    options = [Option("e", f"Edit {editable}, club and more…", partial(edit, desk, player))]
    if desk.offers(Offer.VOTES):
        options.append(Option("p", "Give it a picture or a text…", partial(attach, desk, player)))
    if player.id in await desk.read(lambda event: Jury(event).file_names()):
        options.append(Option("d", "Remove its picture and text", partial(desk.act, lambda event: event.detach(name))))
    gone = player.status == Status.WITHDRAWN
    playing = not gone and not desk.room.finished and desk.offers(Offer.SKIPPING)
    if not gone and not desk.room.finished and desk.offers(Offer.CHECK_IN):
        checking = "Check out: not paired until checked in" if player.status == Status.ACTIVE else "Check in"
        options.append(Option("c", checking, partial(check, desk, player)))
    if playing:
        skipping = f"Play round {next_round} after all" if next_round in player.skips else f"Skip round {next_round}"
        options += [
            Option("k", skipping, partial(skip, desk, player)),
            Option("h", "Holiday: skip several rounds, or a later one…", partial(_holiday, desk, player)),
        ]
        if to_come := [number for number in player.skips if number >= next_round]:
            back: Action = lambda event: event.skip(name, to_come[0], through=to_come[-1], cancel=True)  # noqa: E731
            options.append(Option("b", "Back early: skip no more rounds", partial(desk.act, back)))
    options += [] if gone else await rulings.player_options(desk, player)
    leaving = "Bring back into the event…" if gone else "Withdraw from the event…"
    options.append(Option("w", leaving, partial(withdraw, desk, player)))
    if playing and desk.room.open_matches and all(player.id not in (m.a_id, m.b_id) for m in desk.room.matches):
        options.append(Option("s", "Seat opposite the bye", partial(desk.act, lambda event: event.seat(name))))
    standings = await desk.fresh_standings()
    out = any(each.id == player.id and each.out_in_round and each.stage == standings.stage for each in standings)
    if out and not gone and desk.offers(Offer.REINSTATING):
        reinstate = partial(desk.confirm, "Overrule the elimination?", "reinstate", lambda e: e.reinstate(name))
        options.append(Option("i", "Reinstate: overrule the elimination…", reinstate))
    if not await desk.read(lambda event: event.matches_of(name)):
        options.append(Option("x", "Remove: entered by mistake", partial(remove, desk, player)))
    await desk.ask(Choice(name, options))


async def edit(desk: Desk, player: Player) -> None:
    async def save(values: Values) -> None:
        def apply(event: Event) -> Change:
            new = changed(attributes, fields, values)
            if another := values["another attribute"]:
                key, equals, value = another.partition("=")
                if not equals:
                    raise TourneyError("Write another attribute as its name, an = and its value: school=Riverside.")
                new[key] = attribute_named(key, attributes).kind.parse(value.strip())
            with event.batch():
                changes = [event.set_player(player.name, **new)] if new else []
                if values["name"] != player.name:
                    changes.append(event.rename(player.name, values["name"]))
            return Change(". ".join(change.summary for change in changes) or "Nothing changed")

        await desk.act(apply)

    name = FormField("name", "Name", player.name)
    attributes = await desk.read(lambda event: Office(event).attributes(spare=True))
    fields = [FormField.of(attribute, attribute.of(player)) for attribute in attributes]
    fields.append(
        FormField("another attribute", "Another", blank="school=Riverside", hint="Any name, an = and its value.")
    )
    # An entry is opened for its title far more often than for its name.
    fields.insert(len(desk.format.attributes) if desk.offers(Offer.ENTRIES) else 0, name)
    await desk.ask(Form(f"Edit {desk.format.entrant[0]}", fields, save))


async def attach(desk: Desk, player: Player) -> None:
    async def give(path: Path) -> None:
        await desk.act(lambda event: event.attach(player.name, path))

    hint = "A picture, or a text in .txt or .md. The event file keeps it."
    await desk.ask(file_form(f"What {player.name} shows", "keep it", "entry.png", hint, give))


async def remove(desk: Desk, player: Player) -> None:
    await desk.act(lambda event: event.remove(player.name))


async def check(desk: Desk, player: Player) -> None:
    if player.status == Status.ACTIVE:
        await desk.act(lambda event: event.check_out(player.name))
    else:
        await desk.act(lambda event: event.check_in(player.name))
        await offer_seat(desk, player.name)


async def skip(desk: Desk, player: Player) -> None:
    if not desk.offers(Offer.ROUNDS):
        raise TourneyError("There are no rounds to skip. While someone is away, c keeps them out of the suggestions.")
    await desk.act(lambda event: event.skip(player.name, cancel=event.round + 1 in player.skips))


async def withdraw(desk: Desk, player: Player) -> None:
    """Or, for someone who has withdrawn, bring them back."""
    name = player.name

    async def come_back(keep: bool) -> None:
        action: Action = lambda event: event.return_(name, keep_evidence=keep)  # noqa: E731
        await desk.confirm("Bring them back?", "bring back", action, then=partial(offer_seat, desk, name))

    async def leave(keep: bool) -> None:
        async def confirm(open_match: str | None) -> None:
            await desk.confirm(
                "Withdraw?", "withdraw", lambda event: event.withdraw(name, open_match=open_match, keep_evidence=keep)
            )

        unplayed = [m for m in await desk.read(lambda event: event.matches_of(name)) if m.b and m.result is None]
        if not unplayed or desk.room.finished:
            await confirm(None)
            return
        options = [
            Option("f", "Forfeit: the opponent gets the points", partial(confirm, "forfeit")),
            Option("v", "Void: nobody gets points", partial(confirm, "void")),
        ]
        if desk.offers(Offer.BRACKET):
            options = [Option("f", "Forfeit: the opponent goes on", partial(confirm, "forfeit"))]
        await desk.ask(Choice(f"Withdraw {name}", options, f"Still to be played: {unplayed[0].describe()}."))

    await weigh_evidence(desk, come_back if player.status == Status.WITHDRAWN else leave)


async def _holiday(desk: Desk, player: Player) -> None:
    async def save(values: Values) -> None:
        first, last = typed_number(values["first"]), typed_number(values["last"])
        cancel = last is None and first in player.skips
        await desk.act(lambda event: event.skip(player.name, first, through=last, cancel=cancel))

    fields = [
        FormField(
            "first", "From round", desk.room.last_round + 1, hint="Naming one round that they skip cancels that."
        ),
        FormField("last", "To round", blank="only that one", hint="The last round that they miss."),
    ]
    await desk.ask(Form(f"{player.name} is away", fields, save))
