"""Run an event through the installed commands, and the demo through the installed app."""

import asyncio
import json
import subprocess
import sys
import urllib.request
from pathlib import Path

import tourney
from tourney import web
from tourney.tui.app import TourneyApp


def run(*arguments: object) -> str:
    return subprocess.run(["tourney", *map(str, arguments)], check=True, stdout=subprocess.PIPE, text=True).stdout


def play_an_event() -> None:
    run("new", "club.tourney", "--confidence", 0.6)
    run("players", "add", "club.tourney", "Ada", "Bram")
    while not (standings := json.loads(run("standings", "club.tourney", "--json")))["finished"]:
        for match in json.loads(run("pair", "club.tourney", "--json")):
            run("result", "club.tourney", match["id"], "1-0" if match["a"] == "Ada" else "0-1")
    assert (standings["winner"], standings["certified"]) == ("Ada", True)
    run("export", "club.tourney", "club.html")
    assert "Ada" in Path("club.html").read_text("utf-8")
    with tourney.open("club.tourney") as event, web.start(event, port=0) as server:
        page = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(server.url).read()
    assert b"Bram" in page


async def play_the_demo() -> None:
    async with TourneyApp(demo=True).run_test() as pilot:
        await pilot.press("space")
        assert pilot.app.event.standings()[0].wins + pilot.app.event.standings()[0].draws == 1


assert Path(tourney.__file__).is_relative_to(sys.prefix), "this must be the installed copy"
play_an_event()
asyncio.run(play_the_demo())
print("The installed wheel ran an event and the demo.")
