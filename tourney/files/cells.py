"""Keeps a spreadsheet from running a name as a formula, or taking it for an error."""

import re

SPREADSHEET_ERROR = re.compile(r"#(?:NAME\?|REF!|VALUE!|WERT!|DIV/0!|N/A|NV|NUM!|NULL!|ERROR!)|Err:5\d\d")

# The apostrophe is guarded too, or a name that starts with '= could not be told from a guarded one.
# Many spreadsheets split a row at semicolons, and so start a new cell in the middle of a name.
_AT_THE_START = rf"(?=[=+\-@']|(?:{SPREADSHEET_ERROR.pattern})\Z)"
_AFTER_A_SEMICOLON = r"(?=[ \"]*[=+\-@'])"
_NEEDS_GUARD = re.compile(rf"\A{_AT_THE_START}|(?<=;){_AFTER_A_SEMICOLON}")
_GUARD = re.compile(rf"\A'{_AT_THE_START}|(?<=;)'{_AFTER_A_SEMICOLON}")


def guard(text: str) -> str:
    """The cell to write for `text`."""
    return _NEEDS_GUARD.sub("'", text)


def unguard(text: str) -> str:
    """The text that `guard` was given. A name such as 't Hart, which it never writes, stays whole."""
    return _GUARD.sub("", text) if "'" in text else text
