"""Take each protection of the guarantee out of a copy of the code, one by one, and see that a test fails.

The test that failed last time runs first, and all of the guarantee's tests if that one passes.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.page import PAGE, ROOT

TESTS = [f"tests/evidence/test_{name}.py" for name in ("protections", "cycles", "tight", "published")]
TESTS += [f"tests/formats/test_{name}.py" for name in ("leagues", "tiers", "tiers_published")]

# The protection, then a piece of code that stands once in the package, and what replaces it.
REMOVALS = [
    ("a void match is booked at its worst", "seated[a] = seated[b] = round_.drawn", "seated[a] = seated[b] = known"),
    ("a swapped match is", "round_.settled & ~round_.swapped", "round_.settled"),
    (
        "a postponed match is, until it is played",
        "round_.drawn & round_.settled & ~",
        "round_.drawn & (round_.settled | round_.late) & ~",
    ),
    (
        "a late result steers no bet",
        "Origin.POSTPONED if match.origin == Origin.DRAWN else match.origin",
        "match.origin",
    ),
    ("someone swapped into the bye is", "seated[round_.unseated] = True", "pass"),
    ("someone swapped out of the bye stays out of the bets", "seated[round_.drawn_byes] = False", "pass"),
    ("only contenders of the lot are in the bets", "seated &= round_.in_the_lot", "pass"),
    (
        "imports prove nothing",
        "return round_ if row.first_draw is None",
        "return replace(round_, drawn=~round_.drawn, present=~round_.present, contenders=~round_.contenders) "
        "if not row.present else round_ if row.first_draw is None",
    ),
    ("a forfeit is a loss", "_A_SCORES = np.array([1, 0.5, 0, 0, 1,", "_A_SCORES = np.array([1, 0.5, 0, 1, 1,"),
    (
        "each field has its series of lots",
        "(stage.read.last_lot(players) or stage.after + stage.imported_rounds) + 1",
        "number",
    ),
    ("an undone draw is remembered", "lots.remember_undone(self)", "pass"),
    ("a redrawn match is booked at its worst", "known &= opponent[a] == b", "pass"),
    (
        "only rounds of today's field count",
        "bool((round_.field != self.field.withdrawn).all())",
        "round_.field.any()",
    ),
    ("published: only rounds of every survivor", " and drawn[contenders].all()", ""),
    ("a leaver is no challenger", "evidence.seated & ~self.field.left_as_contender", "evidence.seated"),
    ("nor is one who was out only through another", "if _strike_withdrawn_contenders(stage, contest):", "if False:"),
    (
        "the live capital must agree",
        "[log_sum(book.position()[0]) for book in self.books]",
        "[log_sum(self.book.position()[0])]",
    ),
    ("borda keeps a live capital too", "return self.books[1:]", "self.books_differ = False; return []"),
    (
        "a withdrawal picks no nominee",
        "pool = evidence.seated\n",
        "pool = evidence.seated & ~self.field.left_as_contender\n",
    ),
    ("the last to stay is not certified", "left == 1 and self.out_in.any()", "left == 1"),
    (
        "epsilon halves the eliminations' error",
        "(1 if self.settings.epsilon is None else 2) / self.delta",
        "1 / self.delta",
    ),
    ("each nominee's bar is higher", "2 * number * (number + 1) / delta", "4 / delta"),
    ("a bye shrinks Borda's epsilon", "stretch=(drawn - drawn % 2) / drawn", "stretch=1"),
    (
        "the bars hold for all at once",
        "most, matches, self.settings.delta / max(len(self.field), 1)",
        "most, matches, self.settings.delta",
    ),
    ("so do those of tiers", "settings.delta / max(int((~field.withdrawn).sum()), 1))", "settings.delta)"),
    ("a round cut short by the budget proves nothing", " and not cut_short", ""),
    ("BRank's byes stand", "byes_must_stand = True", "byes_must_stand = False"),
    ("kept evidence certifies nothing", "self.mixed_fields |= not same_field", "pass"),
    ("nor do matches of mixed lengths", "self.mixed_lengths |=", "_ ="),
    (
        "epsilon is stretched no further than the lot allows",
        "in_the_lot / (in_the_lot - 1)",
        "in_the_lot / max(in_the_lot - 2, 1)",
    ),
    (
        "the lot that a holiday replaces counts at its worst",
        'return self.settings.schedule != "free" and (round_.number > self.field.after + 1 or not odd)',
        "return False",
    ),
    (
        "a cycle's missing game counts at its worst",
        "np.concatenate([self.most, unknown])",
        "np.concatenate([self.most, 0.0 * unknown])",
    ),
    ("a log's order is not trusted", "games = self._shuffled(games, round_.number)", "pass"),
    ("proved ranks share the error", "math.log(self.open_claims / error)", "math.log(1 / error)"),
    ("and take it from the verdict's", "self.settings.delta * (1 - RANKS_SHARE)", "self.settings.delta"),
]


def home_of(code: str, tree: Path) -> Path:
    files = [path for path in (tree / "tourney").rglob("*.py") for _ in range(path.read_text("utf-8").count(code))]
    if len(files) != 1:
        raise LookupError(f"{code!r} stands {len(files)} times in the package. Bring its removal up to date.")
    return files[0]


def failing_test(old: str = "", new: str = "", named: str = "") -> str | None:
    with tempfile.TemporaryDirectory() as scratch:
        for folder in ("tourney", "tests", "data"):
            shutil.copytree(ROOT / folder, Path(scratch, folder))
        shutil.copy(ROOT / "pyproject.toml", scratch)
        if old:
            file = home_of(old, Path(scratch))
            file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")
        command = [sys.executable, "-m", "pytest", "-qx", "--tb=no", "-k", named, *TESTS]
        report = subprocess.run(command, cwd=scratch, capture_output=True, text=True).stdout
    failure = re.search(r"^FAILED \S+::(\w+)", report, re.MULTILINE)
    return failure and failure[1]


def main() -> None:
    if broken := failing_test():
        sys.exit(f"{broken} fails with every protection in place, so a failure would show nothing.")
    print("| Protection | A test that fails without it |\n|---|---|")
    for protection, old, new in REMOVALS:
        if sys.argv[1:] and not any(word in protection for word in sys.argv[1:]):
            continue
        named = re.search(rf"^\| {re.escape(protection)} \| (\w+)", PAGE.read_text("utf-8"), re.MULTILINE)
        failed = (named and failing_test(old, new, named[1])) or failing_test(old, new)
        print(f"| {protection} | {failed or '**none**'} |", flush=True)


if __name__ == "__main__":
    main()
