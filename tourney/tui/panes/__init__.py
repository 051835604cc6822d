"""The tabs of the event screen."""
