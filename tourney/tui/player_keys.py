"""The keys that act on a player, wherever one is shown. Each names a flow of `flows.players.run`."""

from tourney.tui.keys import Key

DETAIL = Key("enter", "player('detail')", "details", help="The player's matches, and why they stand where they do")
EDIT = Key("e", "player('edit')", "edit", help="Rename, rate, or fix a table")
CHECK = Key("c", "player('check')", "check in/out", "in/out", help="Check in or out. Nobody checked out is paired")
SKIP = Key("k", "player('skip')", help="Skip the next round, or play it after all")
WITHDRAW = Key("w", "player('withdraw')", "withdraw", help="Withdraw, or bring back")
OPTIONS = Key("o", "player('menu')", "options", help="All options, such as reinstating or removing")
PLAYER_ACTIONS = (EDIT, CHECK, SKIP, WITHDRAW, OPTIONS)
PLAYER_KEYS = (DETAIL, *PLAYER_ACTIONS)
