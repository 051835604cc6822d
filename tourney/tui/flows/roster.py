"""Getting players into the event: typed, pasted or from a file."""

import os
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from tourney.api import Event
from tourney.domain.errors import TourneyError
from tourney.domain.names import free_name, name_key
from tourney.domain.offers import Offer
from tourney.domain.wording import count
from tourney.event.jury import Jury
from tourney.event.office import Office
from tourney.files.read.exhibits import read_works
from tourney.files.read.roster import RosterFile, parse_roster, read_roster
from tourney.files.read.values import typed_entrant
from tourney.formats import setting_named
from tourney.tui.desk import Desk
from tourney.tui.dialogs.choice import Choice, Confirm, Option
from tourney.tui.dialogs.form import file_form, typed_path
from tourney.tui.dialogs.roster import AddPlayers, RosterPreview


async def weigh_evidence(desk: Desk, then: Callable[[bool], Awaitable[object]]) -> None:
    """Where a new field means new evidence, ask first. `then` is told whether to keep the old."""
    if desk.room.settings[setting_named("keep_evidence")] is not False or not desk.room.started:
        await then(False)
        return
    options = [
        Option("s", "Start the evidence again, and keep the guarantee", partial(then, False)),
        Option("k", "Keep the evidence, and give up a certified result", partial(then, True)),
    ]
    text = "This event judges everyone against the whole field. With other players, that is another question."
    await desk.ask(Choice("The field is about to change", options, text))


async def add(desk: Desk) -> None:
    last_repeat = ""

    async def add_one(typed: str) -> str:
        nonlocal last_repeat
        if typed.count(",") > 1:  # One comma is "Halvorsen, Ingrid".
            await paste(desk, typed)
            return ""
        entrant, taken = typed_entrant(typed), await _entered(desk)
        name = entrant.name
        if name_key(name) in taken and name_key(name) != last_repeat:
            last_repeat = name_key(name)
            return f"{name} is already entered. For a namesake, type it again: they become {free_name(name, taken)}."
        last_repeat, name = "", free_name(name, taken)

        async def enter(keep: bool) -> None:
            await desk.act(lambda event: event.add(replace(entrant, name=name), keep_evidence=keep))
            await offer_seat(desk, name)

        await weigh_evidence(desk, enter)
        players = len(await _entered(desk))
        rated = f", rated {entrant.rating}" if entrant.rating else ""
        return (
            f"Added {name}{rated}. That makes {count(players, *desk.format.entrant)}." if players > len(taken) else ""
        )

    await desk.ask(AddPlayers(add_one, partial(paste, desk), f"Add {desk.format.entrant[1]}"))


async def paste(desk: Desk, text: str) -> None:
    path = typed_path(text)
    dropped = os.path.isfile(path) or _is_folder_of_works(desk, path)  # noqa: PTH113 - never raises
    await (_from_file(desk, path) if dropped else _preview(desk, partial(parse_roster, text)))


async def import_file(desk: Desk) -> None:
    folder = " Or a folder of pictures and texts." * desk.offers(Offer.VOTES)
    hint, title = f"Text, CSV or a workbook.{folder} → completes a name.", f"Add {desk.format.entrant[1]} from a file"
    await desk.ask(file_form(title, "preview", "roster.csv", hint, partial(_from_file, desk)))


def _is_folder_of_works(desk: Desk, path: Path) -> bool:
    return desk.offers(Offer.VOTES) and os.path.isdir(path)  # noqa: PTH112 - never raises


async def _from_file(desk: Desk, path: Path) -> None:
    if _is_folder_of_works(desk, path):
        found = await desk.with_progress(lambda _: read_works([path]))
        await desk.confirm(
            "Add these files?", "add them", lambda e: Jury(e).enter_works(found.works).with_remarks(*found.remarks)
        )
    else:
        await _preview(desk, partial(read_roster, path))


async def offer_seat(desk: Desk, name: str) -> None:
    """If the player could start at once opposite the bye, offer that."""
    bye = next((match for match in desk.room.matches if match.b is None), None)
    if bye is None or not desk.room.open_matches:
        return
    try:
        await desk.rehearse(lambda event: event.seat(name))
    except TourneyError:
        return
    text = f"{name} can take the seat opposite {bye.a}, who has the bye. No other table moves."
    await desk.ask(Confirm("Play this round?", text, "seat them", partial(desk.act, lambda event: event.seat(name))))


async def _preview(desk: Desk, read: Callable[..., RosterFile]) -> None:
    async def enter(roster: RosterFile) -> None:
        await weigh_evidence(
            desk, lambda keep: desk.act(lambda e: Office(e).add_new(roster.entrants, keep_evidence=keep))
        )

    await desk.ask(await RosterPreview(read, await _entered(desk), enter, desk.format.attributes).load())


async def _entered(desk: Desk) -> set[str]:
    return {name_key(player.name) for player in await desk.read(Event.players)}
