"""A small process that ends the matches in play if the run is killed too abruptly to do so itself.

It reads a line for each process group: its id when it starts, and minus its id when it is gone.
Its input closes when the run does, however that happens.
"""

import os
import signal
import sys
import time


def main() -> None:
    groups: set[int] = set()
    unread = b""
    while chunk := os.read(sys.stdin.fileno(), 65536):
        *lines, unread = (unread + chunk).split(b"\n")
        for group in map(int, lines):
            if group > 0:
                groups.add(group)
            else:
                groups.discard(-group)
        time.sleep(0.02)  # Waking for every line would slow the quickest matches.
    for group in groups:
        signal_group(group, signal.SIGKILL)


def signal_group(group: int, number: int) -> None:
    try:
        os.killpg(group, number)
    except (ProcessLookupError, PermissionError):  # macOS answers the second for a group of zombies.
        return


if __name__ == "__main__":
    main()
