"""Dialogs. Each hands a typed value to whoever asked."""
