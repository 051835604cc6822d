"""Points, tie-breaks and places, and who makes a cut."""
