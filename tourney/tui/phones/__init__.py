"""The Hall tab: serving the projector and the phones, and settling what the players report."""

from tourney.api import Event
from tourney.domain.errors import TourneyError
from tourney.tui.phones.pane import PhonesPane

__all__ = ["PhonesPane", "attention"]


def attention(event: Event) -> str:
    """A few words for the headline, such as "1 dispute". Empty if nothing waits."""
    try:
        return event.reports_in_brief()
    except TourneyError:  # Trouble with the file is reported where the file is watched.
        return ""
