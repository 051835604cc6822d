"""Names in a TRF. Some programs count its columns in bytes and some in characters, and only in ASCII do they agree."""

import re

NAME_WIDTH = 33
FULL_NAME = re.compile(r"^### Player ([0-9]{1,4}) in full: (.{1,200}?) *$", re.MULTILINE)


def in_ascii(name: str) -> str:
    if name.isascii():
        return name
    from anyascii import anyascii  # Few commands need it.

    return " ".join(anyascii(name).split()) or "?"


def plain_name(name: str) -> str:
    """As it stands in a player's line."""
    return in_ascii(name)[:NAME_WIDTH].rstrip()


def full_name_comment(number: int, name: str) -> str:
    return f"### Player {number} in full: {name}"
