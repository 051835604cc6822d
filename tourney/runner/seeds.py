"""The seed that each match's command is given."""

import hashlib

_MASK = 2**31 - 1  # Fits a signed 32-bit integer, so any language's generator takes it.


def match_seed(event_seed: int, match_id: int) -> int:
    """A shuffle of the ids, keyed by the event. Each step can be undone, so no two matches share a seed."""
    key = hashlib.sha256(f"match seeds {event_seed}".encode()).digest()
    seed = match_id
    for start in range(0, len(key), 8):
        offset, factor = int.from_bytes(key[start : start + 4]), int.from_bytes(key[start + 4 : start + 8])
        seed = (seed + offset) * (factor | 1) & _MASK
        seed ^= seed >> 15
    return seed
