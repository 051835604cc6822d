"""Judged events for tests. An entry whose name sorts first is the better one."""

import io

from PIL import Image

import tourney

ENTRIES = ["Acorn", "Badger", "Comet", "Delta", "Ember", "Fjord", "Gecko", "Heron"]
JUDGES = ["Ada", "Bram", "Chen"]


def a_fair(path=None, entries=ENTRIES, judges=JUDGES, **settings):
    event = tourney.create(path, "judged", entries, **{"seed": 1} | settings)
    event.add_judges(judges)
    return event


def vote(event, judge, prefer=min):
    pair = event.next_pair(judge)
    if pair is not None:
        event.vote(pair.id, prefer(pair.a, pair.b))
    return pair


def vote_in_turn(event, turns, judges=JUDGES):
    return [vote(event, judge) for _ in range(turns) for judge in judges]


def picture(path, colour="red", size=(60, 40), **how):
    path.parent.mkdir(exist_ok=True)
    Image.new("RGBA" if len(colour) == 4 and isinstance(colour, tuple) else "RGB", size, colour).save(path, **how)
    return path


def opened(webp):
    return Image.open(io.BytesIO(webp), formats=["WEBP"])
