"""Python's audit events, which tell what code is about to do while every builtin stays the real one."""

import sys
from collections.abc import Callable, Iterable
from typing import Any

Listener = Callable[[str, tuple[Any, ...]], None]
_listeners: dict[str, list[Listener]] = {}


def listen(events: Iterable[str], listener: Listener) -> None:
    """The latest listener hears first. All share one hook, since Python calls every hook for every event."""
    if not _listeners:
        sys.addaudithook(_dispatch)
    for event in events:
        _listeners.setdefault(event, []).insert(0, listener)


def _dispatch(event: str, arguments: tuple[Any, ...]) -> None:
    if event in _listeners:
        for listener in _listeners[event]:
            listener(event, arguments)


_dispatch.__cantrace__ = False  # type: ignore[attr-defined]  # Python looks this up for each event, and a miss is slow.
