"""What happens after a key: the questions to ask, and the action to take."""
