"""Peer-graded events in tests. The name that sorts first is the best entry."""

import tourney
from tests.playing import NAMES


def jam(path=None, names=NAMES, **settings):
    return tourney.create(path, "peer", names, **{"seed": 1, "bundle": 4, **settings})


def truly(bundle):
    return sorted(entry.name for entry in bundle.entries)


def hand_in(event, but=()):
    for bundle in event.bundles():
        if bundle.grader not in but and not bundle.done:
            event.rank(bundle.grader, truly(bundle))
    return event


def rankings(event):
    return {
        bundle.grader: ([entry.name for entry in bundle.ranking], [entry.name for entry in bundle.unjudged])
        for bundle in event.assigned_bundles()
        if bundle.done
    }
