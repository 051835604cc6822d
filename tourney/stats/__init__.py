"""The strength model, and the table of pairs that it is fitted to."""
