"""The organizer's actions, each one transaction. Front ends change an event only through here."""
