"""Sizes beyond which input is refused at once. All are far above what anyone brings."""

MAX_PLAYERS = 10_000
MAX_NAME_LENGTH = 200
MAX_LINK_LENGTH = 2000
MAX_ROUNDS = 1_000_000
MAX_GAMES = 999_999
MAX_NOTE_LENGTH = 2000
MAX_COST = 10**12
MAX_RATING = 100_000
MAX_FILE_BYTES = 50 * 1024 * 1024
MAX_UNPACKED_BYTES = 100 * 1024 * 1024  # of a workbook, which is a zip archive
MAX_SHEET_CELLS = 5_000_000  # up to the farthest; more filled cells than that do not fit in a workbook
MAX_LINE_LENGTH = MAX_PLAYERS * (MAX_NAME_LENGTH + 4)  # a whole roster may be on one line
MAX_TABLE_ROWS = 1_000_000
MAX_TABLE_CELLS = 20_000_000
MAX_ROSTER_ROWS = 2 * MAX_PLAYERS  # room for titles and repeated sign-ups
MAX_REPLAYS = 20  # of a drawn match in a bracket, by a program or a simulation
MAX_STAGES = 10
MAX_ATTRIBUTES = 50  # kinds of them in an event
MAX_KEY_LENGTH = 60
MAX_PRIZES = 200
MAX_JUDGES = 1000
MAX_VOTES = 100_000  # skips too
MAX_PICTURE_BYTES = 20 * 1024 * 1024  # as it is given
MAX_PICTURE_PIXELS = 64_000_000
MAX_TEXT_BYTES = 100 * 1024
MAX_KEPT_BYTES = 200 * 1024 * 1024  # of all the pictures and texts in an event
