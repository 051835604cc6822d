"""The Hall tab: serving the projector and the phones, and settling what the players report."""

from tourney.tui.phones.pane import PhonesPane

__all__ = ["PhonesPane"]
