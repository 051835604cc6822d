"""Keeps a spreadsheet from running a name as a formula."""

# The apostrophe is guarded too, or a name that starts with '= could not be told from a guarded one.
_GUARDED = ("=", "+", "-", "@", "'")


def guard(text: str) -> str:
    """The cell to write for `text`."""
    return "'" + text if text.startswith(_GUARDED) else text


def unguard(text: str) -> str:
    """The text that `guard` was given. A name such as 't Hart, which it never writes, stays whole."""
    return text[1:] if text.startswith("'") and text.startswith(_GUARDED, 1) else text
