"""The screens of peer grading."""
