"""The layers, and what each may depend on."""

import ast
import re
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

from tourney import formats

PACKAGE = Path(__file__).parents[1] / "tourney"
# A layer imports only from itself and those before it.
RULES = ["domain", "stats", "evidence", "scoring", "formats", "ratings"]
CORE = [*RULES, "store", "stages", "event", "views", "files", "simulation", "runner", "api"]
PUBLIC = ["__init__"]
FRONT_ENDS = ["tui", "web", "cli"]
LAYERS = [*CORE, *PUBLIC, *FRONT_ENDS, "__main__"]
FRONT_END_LIBRARIES = {
    "textual",
    "rich",
    "click",
    "flask",
    "fastapi",
    "starlette",
    "uvicorn",
    "aiohttp",
    "django",
    "http.server",
}
SQL = re.compile(
    r"\b(SELECT .*FROM|(INSERT|REPLACE) INTO|UPDATE .*SET|DELETE FROM|(CREATE|DROP|ALTER) TABLE|PRAGMA )", re.DOTALL
)


def imports(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{'.' * node.level}{node.module}.{alias.name}" for alias in node.names)


def layer_of(module):
    part = [*module.split("."), ""][1]
    return part if part in LAYERS else "__init__"


def is_within(module, libraries):
    return any(f"{module}.".startswith(f"{library}.") for library in libraries)


def breaches(layer, source):
    tree = ast.parse(source)
    allowed = set(LAYERS[: LAYERS.index(layer) + 1])
    if layer in FRONT_ENDS and layer != "cli":
        allowed -= set(FRONT_ENDS) - {layer}
    if layer == "simulation":
        allowed -= {"store", "stages", "event"}
    for module in imports(tree):
        if (
            module.startswith(".")
            or (is_within(module, ["tourney"]) and layer_of(module) not in allowed)
            or (is_within(module, ["sqlite3", "sqlite_utils"]) and layer != "store")
            or (is_within(module, FRONT_END_LIBRARIES) and layer not in FRONT_ENDS)
        ):
            yield f"imports {module}"
    texts = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant) and isinstance(node.value, str))
    if layer != "store" and any(map(SQL.search, texts)):
        yield "holds SQL"


def test_every_module_keeps_to_its_layer():
    found = [
        f"{path.relative_to(PACKAGE)} {breach}"
        for path in sorted(PACKAGE.rglob("*.py"))
        for breach in breaches(path.relative_to(PACKAGE).parts[0].removesuffix(".py"), path.read_text("utf-8"))
    ]
    assert found == []


@pytest.mark.parametrize(
    ("layer", "source"),
    [
        ("domain", "from tourney.stats.meetings import Meetings"),
        ("evidence", "from tourney.formats.contest import Contest"),
        ("formats", "def late():\n from tourney import event"),
        ("event", "import tourney"),
        ("event", "from ..files import roster"),
        ("event", "import sqlite3"),
        ("simulation", "from tourney.store import schema"),
        ("api", "from textual.app import App"),
        ("tui", "from tourney.cli.output import say"),
        ("tui", "from tourney import web"),
        ("web", "from tourney.tui.desk import Desk"),
        ("cli", "sql = f'SELECT name FROM {table}'"),
    ],
)
def test_a_breach_would_be_seen(layer, source):
    assert len([*breaches(layer, source)]) == 1


def sources():
    paths = sorted(PACKAGE.rglob("*.py"))
    names = (".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts) for path in paths)
    return {name.removesuffix(".__init__"): path.read_text("utf-8") for name, path in zip(names, paths, strict=True)}


def circle_in(modules):
    def module_of(imported):
        return imported if imported in modules else imported.rpartition(".")[0]

    needs = {name: {*map(module_of, imports(ast.parse(source)))} for name, source in modules.items()}
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as circle:
        return circle.args[1]
    return []


def test_no_modules_import_each_other_in_a_circle():
    assert circle_in(sources()) == []


@pytest.mark.parametrize(
    "source", ["import p.a", "from p import a", "if TYPE_CHECKING:\n from p.a import A", "def late():\n import p.a"]
)
def test_a_circle_would_be_seen(source):
    chain = {"p.a": "from p.b import B", "p.b": "from p import c"}
    assert circle_in(chain | {"p.c": ""}) == []
    assert {*circle_in(chain | {"p.c": source})} == {"p.a", "p.b", "p.c"}


def formats_named_in(source):
    tree = ast.parse(source)
    homes = [name for name, module in sys.modules.items() if name.startswith("tourney.") and "FORMAT" in vars(module)]
    names = formats.FORMATS.keys() - formats.all_settings().keys()  # "tiers" is a setting as well
    # "judged" is a field of a standing as well, so it may stand in a list of those, beside "link".
    tuples = [node.elts for node in ast.walk(tree) if isinstance(node, ast.Tuple)]
    fields = [each for row in tuples if any(getattr(each, "value", "") == "link" for each in row) for each in row]
    constants = (node for node in ast.walk(tree) if isinstance(node, ast.Constant) and node not in fields)
    texts = [node.value for node in constants if node.value in names]
    return texts + [module for module in imports(tree) if is_within(module, homes)]


def test_front_ends_and_views_never_ask_which_format_it_is():
    shown = {name: source for name, source in sources().items() if layer_of(name) in [*FRONT_ENDS, "views"]}
    assert {name: found for name, source in shown.items() if (found := formats_named_in(source))} == {}


@pytest.mark.parametrize(
    "source",
    [
        "if settings.format == 'round-robin': pass",
        "if settings.format in ('judged', 'other'): pass",
        "from tourney.formats import peer",
        "from tourney.formats.tiers.contest import BUDGET",
    ],
)
def test_asking_would_be_seen(source):
    assert len(formats_named_in(source)) == 1


def test_nothing_stands_in_for_matches_or_asks_whether_there_are_any():
    found = [
        (name, word) for name, code in sources().items() for word in re.findall(r".*(?:NoMatches|has_matches).*", code)
    ]
    assert found == []
