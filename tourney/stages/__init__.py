"""The ways of collecting results: in rounds, in a bracket, in free order, as rankings, or as judges' votes."""
