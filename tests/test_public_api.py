"""The Python API is what its page says, and its types can be seen by editors and imported by programs."""

import ast
import inspect
import re
import subprocess
import sys
from collections import Counter
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Literal, get_args, get_origin, get_type_hints

import pytest

import tourney
from tourney import api, formats
from tourney.domain.settings import Changes
from tourney.event.keywords import NewSettings, SettingChanges
from tourney.runner.limits import Limits

PACKAGE = Path(tourney.__file__).parent
PAGE = Path(__file__).parents[1] / "docs" / "reference" / "python.md"


def public_members(kind):
    """Its methods, and the functions behind its properties."""
    members = {name: getattr(member, "fget", member) for name, member in inspect.getmembers(kind) if name[0] != "_"}
    return {name: member for name, member in members.items() if inspect.isfunction(member)}


def names_for_type_checkers(module):
    names = {}
    for node in ast.parse(inspect.getsource(module)).body:
        if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
            exec(ast.unparse(node.body), {}, names)
    return names


def hints(owner):
    return get_type_hints(owner, localns=names_for_type_checkers(sys.modules[owner.__module__]))


def test_the_public_members_of_an_event_are_exactly_the_documented_ones():
    section = PAGE.read_text(encoding="utf-8").partition("\n## An event\n")[2].partition("\n## ")[0]
    attributes = re.findall(r"`(\w+)`", section.partition("Its attributes are")[2].partition(".")[0])
    methods = re.findall(r"`(\w+)\(", section)
    with tourney.create(None) as event:
        assert {name for name in dir(event) if name[0] != "_"} == {*attributes, *methods}


def test_every_public_function_has_a_docstring():
    exported = [getattr(tourney, name) for name in tourney.__all__]
    functions = [*filter(inspect.isfunction, exported), *public_members(tourney.Event).values()]
    assert [function.__name__ for function in functions if not function.__doc__] == []


def test_no_class_name_is_used_twice():
    sources = (path.read_text(encoding="utf-8") for path in PACKAGE.rglob("*.py"))
    # A module may define its class once for each platform.
    uses = Counter(name for source in sources for name in set(re.findall(r"^ *class (\w+)[(:]", source, re.MULTILINE)))
    assert uses["Event"] == 1 and [name for name, times in uses.items() if times > 1] == []


def types_handed_out(hint, found):
    """Adds our own types in `hint`, and those that their fields, properties and methods lead to."""
    for argument in hint if isinstance(hint, list) else get_args(hint):
        types_handed_out(argument, found)
    if isinstance(hint, type) and hint.__module__.startswith("tourney.") and hint not in found:
        found.add(hint)
        hidden = {field.name for field in fields(hint) if not field.repr} if is_dataclass(hint) else set()
        shown = [each for name, each in hints(hint).items() if name[0] != "_" and name not in hidden]
        types_handed_out(shown + [hints(member).get("return") for member in public_members(hint).values()], found)


def test_every_type_that_the_api_returns_or_passes_to_a_callable_is_exported():
    exported = [getattr(tourney, name) for name in tourney.__all__]
    returned = [hints(function)["return"] for function in filter(inspect.isfunction, exported)]
    found = set()
    types_handed_out([*returned, *hints(api.PlayWithMatch.__call__).values()], found)
    assert {tourney.RunMatch, tourney.RunReport, tourney.Entry, tourney.SeasonStanding} <= found
    assert found - set(exported) == set()


def test_type_checkers_see_the_same_exports_as_programs():
    assert names_for_type_checkers(tourney) == {name: getattr(tourney, name) for name in tourney.__all__}


def test_importing_the_package_loads_nothing_else():
    script = "import sys, tourney; print(*(name for name in sys.modules if name.startswith(('tourney', 'numpy'))))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["tourney"]


def test_the_typed_keywords_are_the_declared_settings():
    declared = formats.all_settings()
    changeable = {name for name, setting in declared.items() if setting.changes is not Changes.NEVER}
    assert get_type_hints(NewSettings).keys() == declared.keys()
    assert get_type_hints(SettingChanges).keys() == changeable | {"points"}


@pytest.mark.parametrize("name", formats.all_settings())
def test_a_keyword_has_the_type_of_its_setting(name):
    kind, allowed = formats.all_settings()[name].kind, get_args(get_type_hints(NewSettings)[name])
    if kind.choices and kind.given_as is str:
        assert get_origin(allowed[0]) is Literal and get_args(allowed[0]) == kind.choices
    else:
        assert allowed[0] is kind.given_as


def test_run_takes_every_limit_of_the_runner():
    keywords = inspect.signature(tourney.Event.run).parameters.keys() - {"self", "play", "paired"}
    assert keywords == inspect.signature(Limits).parameters.keys()
