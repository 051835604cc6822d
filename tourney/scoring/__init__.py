"""Points, tie-breaks, and the order that they give."""
