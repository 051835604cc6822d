"""The event as one self-contained web page, for the screen and for paper."""
