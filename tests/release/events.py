"""The events by which a release is pinned, played through the public API alone."""

import random

from tests.playing import NAMES

_SURE = {"confidence": 0.8}
_TOP_4 = {"take": 4, "third_place": True}
RULES = {
    "elimination": {"format": "elimination", **_SURE},
    "elimination-epsilon": {"format": "elimination", "epsilon": 0.3, **_SURE},
    "elimination-published": {"format": "elimination", "bounds": "published", "rounds": 12},
    "elimination-scores": {"format": "elimination", "evidence": "scores", "keep_playing": True, **_SURE},
    "elimination-paired": {"format": "elimination", "paired": True, "epsilon": 0.2, **_SURE},
    "elimination-free": {"format": "elimination", "schedule": "free", **_SURE},
    "borda": {"format": "borda", **_SURE},
    "borda-published": {"format": "borda", "bounds": "published", "rounds": 12},
    "borda-free": {"format": "borda", "schedule": "free", **_SURE},
    "race": {"format": "race", "rounds": 8},
    "race-cut": {"format": "race", "rounds": 8, "cut": True},
    "race-cut-to": {"format": "race", "rounds": 8, "cut_to": 2},
    "race-top": {"format": "race", "rounds": 8, "top": 2},
    "race-strength": {"format": "race", "rounds": 8, "rank_by": "strength"},
    "swiss-dutch": {"format": "swiss", "rounds": 5},
    "swiss-groups": {"format": "swiss", "rounds": 5, "pairing": "groups"},
    "round-robin": {"format": "round-robin"},
    "round-robin-twice": {"format": "round-robin", "cycles": 2, "tiebreaks": "difference,scored,direct"},
    "round-robin-buchholz": {"format": "round-robin", "tiebreaks": "buchholz,wins"},
    "round-robin-groups": {"format": "round-robin", "groups": 2, "cycles": 2},
    "knockout": {"format": "knockout", "third_place": True},
    "knockout-double": {"format": "knockout", "losses": 2},
    "groups-playoff": {"format": "round-robin", "groups": 2, "cycles": 2, "stages": [_TOP_4]},
    "swiss-playoff": {"format": "swiss", "rounds": 5, "pairing": "groups", "stages": [{"take": 6, "losses": 2}]},
    "race-elimination-final": {
        "format": "race",
        "rounds": 5,
        "stages": [{"take": 4, "format": "elimination", "rounds": 6}, {"take": 2}],
    },
    "tiers": {"format": "tiers", "top": 2, **_SURE},
    "tiers-budget": {"format": "tiers", "top": 2, "budget": 90},
    "tiers-srank": {"format": "tiers", "top": 2, "budget": 90, "bounds": "published"},
    "tiers-brank": {"format": "tiers", "top": 2, "rounds": 12, "bounds": "published"},
    "peer": {"format": "peer"},
    "peer-published": {"format": "peer", "bounds": "published"},
    "judged": {"format": "judged", "votes": 24},
    "judged-ranking": {"format": "judged", "votes": 24, "goal": "ranking", "floor": True, "anonymous": True},
}
JUDGES = ["Ines", "Joss", "Kai"]
# The exports that hold only what was entered and announced, with no estimate and no prose.
_MATCH_EXPORTS = ["event.json", "matches.json", "matches.csv", "players.csv"]
_EXPORTS = {
    "peer": ["event.json", "bundles.json", "bundles.csv", "anonymous-bundles.csv", "key.csv", "rankings.csv"],
    "judged": ["event.json", "players.csv"],
}


def create(tourney, path, rule, players, seed):
    settings = dict(RULES[rule])
    stages = settings.pop("stages", ())
    event = tourney.create(path, players=players, seed=seed, **settings)
    for stage in stages:
        event.add_stage(**stage)
    if settings["format"] == "judged":
        event.add_judges(*JUDGES)
    return event


def result_of(match):
    """It rests on the round and the names alone, so the same draws give the same event."""
    luck = random.Random(f"{match.round} {match.a} {match.b}").random()
    if luck > 0.95 and not match.label:
        return "draw"
    return "1-0" if (match.a < match.b) == (luck < 0.9) else "0-1"


def play_on(event, rounds):
    """Returns what was drawn, as text."""
    return {"peer": _grade, "judged": _vote}.get(event.settings.format, _play)(event, rounds)


def _play(event, rounds):
    drawn = []
    while rounds and not event.finished:
        matches = event.pair()
        drawn.append(f"{matches[0].round}: " + " ".join(f"{match.a}-{match.b}" for match in matches))
        for match in matches:
            if match.b is not None and match.result is None and not event.finished:
                event.record(match.id, result_of(match))
        rounds -= 1
    return drawn


def _grade(event, rankings):
    bundles = event.bundles()
    for bundle in [bundle for bundle in bundles if not bundle.done][:rankings]:
        event.rank(bundle.grader, sorted(entry.name for entry in bundle.entries))
    return [f"{b.sheet} {b.grader}: " + " ".join(f"{e.code}={e.name}" for e in b.entries) for b in bundles]


def _vote(event, turns):
    asked = []
    for judge in JUDGES * turns:
        if not event.finished and (pair := event.next_pair(judge)):
            asked.append(f"{judge}: {pair.a}-{pair.b}")
            event.vote(pair.id, min(pair.a, pair.b))
    return asked


def verdicts(event):
    table = event.standings()
    return {
        "ending": [table.finished, table.ended_by, table.winner, table.certified],
        "players": {player.name: [player.out_in_round, player.tier, player.placed_in_round] for player in table},
    }


def records(event):
    return {player.name: [player.status, player.wins, player.draws, player.losses] for player in event.standings()}


def undisturbed(tourney, rule, players):
    with create(tourney, None, rule, NAMES[:players], seed=players) as event:
        return {"drawn": play_on(event, 40), **verdicts(event)}


def exports(event, folder):
    """Each export's text, by its name."""
    texts = {}
    for name in _EXPORTS.get(event.settings.format, _MATCH_EXPORTS):
        event.export(folder / name, what=name.split(".")[0])
        texts[name] = (folder / name).read_bytes().decode()
        (folder / name).unlink()
    return texts
