"""Events played by simulated players, through the formats and with no database."""
