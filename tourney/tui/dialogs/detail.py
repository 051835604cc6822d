"""One player or entry: where they stand and why, and the results behind that."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from tourney.domain.bundle import web_address
from tourney.domain.player import Status
from tourney.domain.standing import Fate, Standing, Standings
from tourney.domain.wording import odds
from tourney.tui.dialogs.dialog import CLOSE, Dialog, prose
from tourney.tui.keys import CHECK, EDIT, OPTIONS, PLAYER_ACTIONS, WITHDRAW, Key, bind
from tourney.tui.widgets.leads import LeadLines
from tourney.tui.widgets.table import Table
from tourney.views.fates import fate_in_words
from tourney.views.leads import leads_on
from tourney.views.places import place_in_words, prospect, tiebreaks_in_words
from tourney.views.sheet import Sheet

_OPEN = Key("o", "open_link", "open the link")


class Detail(Dialog[str]):
    BINDINGS = bind([Key("enter,q", "close")])

    def __init__(
        self, player: Standing, standings: Standings, results: Sheet[Any], run: Callable[[str], Awaitable[None]]
    ) -> None:
        """`run` starts one of the player's flows by its name."""
        super().__init__(player.name, then=run)
        self._url = web_address(player.link)
        table = Table[Any](empty="No matches yet.")
        table.show(results)
        self.own_keys: Sequence[Key]
        if not standings.of_entries:
            if player.affiliation:
                self.body.append(prose(player.affiliation, "emphasis"))
            self.body += [prose(_situation(player, standings)), LeadLines(leads_on(player, standings)), table]
            self.own_keys, self.keys = PLAYER_ACTIONS, (CHECK, WITHDRAW, EDIT, OPTIONS, CLOSE)
        else:
            about = "\n".join(filter(None, (player.title, player.link)))
            if about:
                self.body.append(prose(about, "emphasis"))
            self.body.append(prose(_of_entry(player, standings)))
            if results.rows:
                self.body.append(table)
            self.own_keys = [_OPEN] if self._url else []
            self.keys = (*self.own_keys, CLOSE)
            self.add_class("brief")

    async def action_player(self, flow: str) -> None:
        await self.answer(flow)

    def action_open_link(self) -> None:
        if self._url:
            self.app.open_url(self._url)


def _situation(player: Standing, standings: Standings) -> str:
    points = "" if player.points is None else f" with {player.points:g} {'point' if player.points == 1 else 'points'}"
    facts = f"Ranked {place_in_words(player, standings)}{points}: {player.record} in wins, draws and losses."
    if player.place is None:
        facts = "No place, as there are no results."
    if player.name in standings.winners:
        return f"{facts} {standings.summary}"
    away = {Status.WITHDRAWN: "Withdrawn.", Status.ABSENT: "Away, and not being paired."}.get(player.status)
    on_points = player.tier_range and f"On points: {fate_in_words(player, standings)}."
    cut = prospect(player, standings)
    in_reach = "Can still win." if player.fate is Fate.IN and not (standings.cut or standings.finished) else ""
    return " ".join(filter(None, (facts, tiebreaks_in_words(player), away, on_points, player.reason or in_reach, cut)))


def _of_entry(entry: Standing, standings: Standings) -> str:
    if not entry.contender:
        return "Withdrawn."
    fate = fate_in_words(entry, standings)
    sentences = [f"Rank {entry.place or entry.rank:,}, {fate}." if entry.judged else "Not judged yet."]
    if entry.judged and entry.chance is not None:
        sentences.append(
            f"The model estimates its true rank at {entry.shown_ranks}, and its chance of being the best "
            f"at {odds(entry.chance)}."
        )
    if entry.judged and entry.reason:
        sentences.append(entry.reason)
    if entry.agreement is not None:
        sentences.append(f"As a grader, they agree with the others on {entry.agreement:.0%} of their pairs.")
    return " ".join(sentences)
