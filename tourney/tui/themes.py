"""The two colour schemes. Their greys are near enough to neutral to stay grey on a 256-colour terminal."""

from textual.theme import Theme

DARK = Theme(
    name="tourney-dark",
    dark=True,
    primary="#6cb6ff",
    secondary="#464d5a",
    accent="#f2c14e",
    success="#6fd39b",
    warning="#f0a35e",
    error="#ff7b7b",
    foreground="#dde3ec",
    background="#15171b",
    surface="#15171b",
    panel="#22252b",
    variables={"faint": "#484e5a", "muted": "#979faa", "selected": "#333944", "rival": "#ff8ac4"},
)
LIGHT = Theme(
    name="tourney-light",
    dark=False,
    primary="#0b5cad",
    secondary="#9fb0c8",
    accent="#8a5a00",
    success="#13703f",
    warning="#a34d00",
    error="#b3261e",
    foreground="#1c2430",
    background="#fcfcfa",
    surface="#fcfcfa",
    panel="#e9edf3",
    variables={"faint": "#c5cdd8", "muted": "#5b6778", "selected": "#d6e6fa", "rival": "#b81d73"},
)
