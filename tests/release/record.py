"""Pin a release: `python -m tests.release.record OUT.zip`, with that release installed. A pin is never made again."""

import getpass
import json
import random
import sys
import tempfile
import zipfile
from pathlib import Path

import tourney
from tests.playing import NAMES
from tests.release.events import RULES, create, exports, play_on, records, result_of, undisturbed, verdicts

_SIXTEEN = [f"{name} {number}" for name in NAMES for number in (1, 2)]
_LATER_FILES = {"elimination-paired": 3, "judged": 3, "judged-ranking": 3}  # the first version that has each


def untidy_rounds(event):
    play_on(event, 2)
    first = next(match for match in event.matches(1) if match.b)
    if not getattr(event.settings, "paired", False):
        event.record(first.id, "2-1" if first.result != "1-0" else "1-2", correct=True)
    event.set(tables=2)
    late, void, *rest = (match for match in event.pair() if match.b)
    event.postpone(late.id)
    event.record(void.id, "void")
    event.undo()
    for match in (void, *rest):
        event.record(match.id, result_of(match))
    one = next(match for match in event.pair() if match.b)
    event.record(one.id, result_of(one))
    if event.stages()[1:]:
        event.record(late.id, result_of(late))


def untidy_bracket(event):
    play_on(event, 1)
    first = next(match for match in event.matches(1) if match.b)
    event.record(first.id, "2-1" if first.result != "1-0" else "1-2", correct=True)
    one = next(match for match in event.pair() if match.b)
    event.record(one.id, "a-absent")


def untidy_ladder(event, folder):
    luck = random.Random(1)
    pairs = [sorted(luck.sample([player.name for player in event.players()], 2)) for _ in range(30)]
    for a, b in pairs[:10]:
        event.played(*luck.choice([(a, b, "1-0"), (b, a, "3-11"), (a, b, "draw")]))
    for length in (20, 30):
        (folder / "log.csv").write_text("a,b,result\n" + "".join(f"{a},{b},1-0\n" for a, b in pairs[10:length]))
        event.import_results(folder / "log.csv", as_evidence=True)
    event.record(event.matches(all=True)[0].id, "void", correct=True)
    one, *_ = event.pair()
    event.record(one.id, result_of(one))


def untidy_bundles(event):
    event.set_player("Ada", title="=Kites", link="https://example.org/kites")
    play_on(event, 3)
    bundle = event.bundles()[0]
    event.rank(bundle.grader, sorted((entry.name for entry in bundle.entries), reverse=True), correct=True)
    event.unrank(event.bundles()[1].grader)
    event.undo()


def untidy_votes(event, folder):
    from PIL import Image

    for number, player in enumerate(event.players()):
        Image.new("RGB", (48, 32), (30 * number, 90, 200)).save(folder / "picture.png")
        (folder / "text.txt").write_text(f"Entry number {number}.\n")
        event.attach(player.name, folder / "picture.png", folder / "text.txt")
    event.detach("Gus")
    event.conflict("Ines", "Chen")
    play_on(event, 3)
    event.vote(event.next_pair("Joss").id, "skip")
    event.vote((pair := event.next_pair("Kai")).id, "tie")
    event.vote(pair.id, pair.a, correct=True)
    event.next_pair("Ines")


def make_untidy(event, rule, folder):
    event.links()
    event.revoke_link("Kai" if rule.startswith("judged") else "Dara")
    event.links()
    event.add_prize("Gold")
    event.add_prize("Runners-up", places=2)
    event.set(name="Friday “Blitz”")
    event.set_player("Bram", club="Oslo")
    event.rename("Eli", "Élodie")
    event.undo()
    event.redo()
    event.undo()
    if rule.startswith("swiss"):
        event.set_player("Bram", rating=1800)
        event.skip("Chen", round=2, points=0.5)
        event.keep_apart("Ada", "Bram", through=2)
        event.adjust("Dara", -0.5, "Late")
    if rule.startswith("peer"):
        untidy_bundles(event)
    elif rule.startswith("judged"):
        untidy_votes(event, folder)
    elif rule.endswith("free"):
        untidy_ladder(event, folder)
    elif rule.startswith("knockout"):
        untidy_bracket(event)
    else:
        untidy_rounds(event)


def with_forfeits_and_a_leaver(event, rounds):
    for number in range(rounds):
        for match in event.pair():
            if match.b is not None and not event.finished:
                away = "Chen" in (match.a, match.b) and number % 2
                event.record(match.id, ("a-absent" if match.a == "Chen" else "b-absent") if away else result_of(match))
    event.withdraw("Ada")


def main(out, version):
    getpass.getuser = lambda: "organizer"
    rules = [rule for rule in RULES if _LATER_FILES.get(rule, 1) <= version]
    with zipfile.ZipFile(out, "x", zipfile.ZIP_LZMA) as pins, tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)

        def pin(name, event):
            facts = {"exports": exports(event, folder), "links": event.links(), "verdicts": verdicts(event)}
            pins.write(event.path, f"{name}.tourney")
            facts |= {"history": [action.summary for action in event.history()], "records": records(event)}
            with event.rehearsal():
                facts["next"] = play_on(event, 3)
            pins.writestr(f"{name}.json", json.dumps(facts))

        for rule in rules:
            size = {"tiers": 5, "borda-free": 4, "swiss-dutch": 8}.get(rule, 7)  # Seven take too long to place.
            players = ["Ada", "Bram", "Dara", "Eli"] if size == 4 else NAMES[:size]
            with create(tourney, folder / f"{rule}.tourney", rule, players, seed=5) as event:
                make_untidy(event, rule, folder)
                pin(f"{rule}.part-played", event)
                for stage in range(2, len(event.stages()) + 1):
                    while event.standings().stage < stage:
                        play_on(event, 1)
                    if not event.finished:
                        pin(f"{rule}.stage-{stage}", event)
                play_on(event, 400)
                assert event.finished, rule
                pin(f"{rule}.finished", event)
        leavers = {"elimination": 14, "borda": 14, "tiers": 14, "elimination-free": 4, "round-robin": 4, "race": 4}
        for rule, rounds in leavers.items():
            with create(tourney, folder / f"{rule}-left.tourney", rule, NAMES[:6], seed=6) as event:
                with_forfeits_and_a_leaver(event, rounds)
                pin(f"{rule}.leaver", event)
        for rule in ("knockout", "round-robin-groups"):
            with create(tourney, folder / f"{rule}-cut-short.tourney", rule, NAMES, seed=7) as event:
                play_on(event, 2)
                event.finish()
                pin(f"{rule}.cut-short", event)
        with create(tourney, folder / "sixteen.tourney", "knockout-double", _SIXTEEN, seed=8) as event:
            play_on(event, 3)
            pin("knockout-double.sixteen", event)
        draws = {f"{rule}.{players}": undisturbed(tourney, rule, players) for rule in rules for players in (7, 8)}
        pins.writestr("draws.json", json.dumps(draws))


if __name__ == "__main__":
    main(sys.argv[1], int(Path(sys.argv[1]).stem.removeprefix("version-")))
