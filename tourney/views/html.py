"""Filling the templates of the report, the printouts and the hall's pages."""

import re
from collections.abc import Iterable
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from tourney.domain import wording
from tourney.domain.anonymity import anonymous_line
from tourney.domain.bundle import web_address
from tourney.domain.standing import Competition
from tourney.views import bracket_figure, places, plot, sheet, showing
from tourney.views.lists import side_headings
from tourney.views.pairings import fared


def render(template: str, **context: object) -> str:
    return _templates().get_template(template).render(context)


def source(name: str) -> str:
    """Of a style sheet that the printouts share with the hall."""
    return _templates().get_template(name).render()


def isolated(sentence: str, names: Iterable[str]) -> Markup:
    """Each name in its own `<bdi>`. Without that, a right-to-left name turns round the score or the list beside it."""
    present = sorted({name for name in names if name in sentence}, key=len, reverse=True)
    pieces = re.split(rf"(?<!\w)({'|'.join(map(re.escape, present))})(?!\w)", sentence) if present else [sentence]
    return Markup().join(Markup("<bdi>%s</bdi>") % piece if place % 2 else piece for place, piece in enumerate(pieces))


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals |= {
        "plot": plot,
        "places": places,
        "Competition": Competition,
        "Role": sheet.Role,
        "bracket_figure": bracket_figure,
        "side_headings": side_headings,
        "count": wording.count,
        "has_much_to_read": showing.has_much_to_read,
        "AT_A_GLANCE": sheet.AT_A_GLANCE,
        "IN_FULL": sheet.IN_FULL,
    }
    environment.filters |= {
        f.__name__: f for f in (isolated, anonymous_line, fared, web_address, plot.points, wording.percent)
    }
    environment.filters |= {"as_a_place": showing.as_a_place, "known_as": showing.known_as}
    environment.filters |= {"number": lambda value: f"{value:,.10g}", "along": lambda share: f"{share * 100:.1f}%"}
    return environment
