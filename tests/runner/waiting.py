"""Waiting for other processes. The limit is only there so that a broken run fails instead of hanging."""

import os
import time
from pathlib import Path


def eventually(condition):
    give_up = time.monotonic() + 20
    while not condition():
        if time.monotonic() > give_up:
            return False
        time.sleep(0.01)
    return True


def is_running(pid):
    try:
        os.kill(pid, 0)
        # A container may have nobody to collect its zombies.
        return not Path("/proc").is_dir() or ") Z " not in Path(f"/proc/{pid}/stat").read_text()
    except (ProcessLookupError, FileNotFoundError):
        return False


def all_gone(pid_file):
    pids = [int(pid) for pid in pid_file.read_text().split()]
    return bool(pids) and eventually(lambda: not any(map(is_running, pids)))
