"""The tables behind the players' phones."""

VERSION_1 = ""
