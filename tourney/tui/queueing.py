"""Running a step in its turn among the keys, with refusals shown instead of raised."""

from collections.abc import Awaitable, Callable
from typing import Any

from textual.app import App
from textual.message import Message


class Turn(Message):
    def __init__(self, step: Callable[[], Awaitable[object]]) -> None:
        super().__init__()
        self.step = step


def in_turn(app: App[Any], step: Callable[[], Awaitable[object]]) -> None:
    app.post_message(Turn(step))
