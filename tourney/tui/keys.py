"""Keys, each described once for its binding, the key bar and the help; and the queue that they run in."""

from collections.abc import Awaitable, Callable, Iterable
from typing import Any

from textual.app import App
from textual.binding import Binding, BindingType
from textual.message import Message

from tourney.domain.offers import Offer
from tourney.domain.values import frozen


@frozen
class Key:
    keys: str  # Textual's names, with commas between
    action: str
    label: str = ""  # for the key bar; without one, the key is not in the bar
    short: str = ""  # for a narrow key bar
    shown: str = ""  # how the key is written, if not as its name
    help: str = ""
    needs: Offer | None = None  # It is shown only where the stage offers this.

    @property
    def first(self) -> str:
        return self.keys.split(",")[0]

    @property
    def cap(self) -> str:
        return self.shown or self.first


def bind(keys: Iterable[Key]) -> list[BindingType]:
    """The app runs priority bindings one at a time, in the order typed, however fast that is."""
    return [Binding(key.keys, key.action, show=False, priority=True) for key in keys]


class Turn(Message):
    def __init__(self, step: Callable[[], Awaitable[object]]) -> None:
        super().__init__()
        self.step = step


def in_turn(app: App[Any], step: Callable[[], Awaitable[object]]) -> None:
    app.post_message(Turn(step))


SWITCH_BARS = Key(
    "b",
    "switch_bars",
    "estimate/guarantee",
    "switch bars",
    help="Switch the bars between the estimate and the guarantee",
)
FILTER = Key("f", "filter", "filter", help="On the standings: only one club, category or the like")

# The keys that act on a player, wherever one is shown. Each names a flow of `flows.players.run`.
DETAIL = Key("enter", "player('detail')", "details", help="Their results, and why they stand where they do")
EDIT = Key("e", "player('edit')", "edit", help="Edit their name, rating, club and the rest", needs=Offer.MATCHES)
# Among entries, e opens their tab.
DESCRIBE = Key(
    "t", "player('edit')", "title and link", "title", help="Edit its title, link or name", needs=Offer.ENTRIES
)
CHECK = Key(
    "c",
    "player('check')",
    "check in/out",
    "in/out",
    help="Check in or out. Nobody checked out is paired",
    needs=Offer.CHECK_IN,
)
SKIP = Key("k", "player('skip')", help="Skip the next round, or play it after all", needs=Offer.SKIPPING)
WITHDRAW = Key("w", "player('withdraw')", "withdraw", help="Withdraw, or bring back")
OPTIONS = Key("o", "player('menu')", "options", help="All options, such as removing someone")
REMOVE = Key(
    "delete,backspace",
    "player('remove')",
    shown="del",
    help="Remove an entry that was added by mistake",
    needs=Offer.ENTRIES,
)
ATTACH = Key(
    "p", "player('attach')", "picture or text", "picture", help="Give it a picture or a text", needs=Offer.VOTES
)
PLAYER_ACTIONS = (EDIT, CHECK, SKIP, WITHDRAW, OPTIONS)
PLAYER_KEYS = (DETAIL, *PLAYER_ACTIONS, DESCRIBE, ATTACH, REMOVE)
