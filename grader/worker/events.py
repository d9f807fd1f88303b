"""Python's audit events, which tell what code is about to do while every builtin stays the real one."""

import sys
from collections.abc import Callable, Iterable
from typing import Any

Listener = Callable[[str, tuple[Any, ...]], None]
_listeners: dict[str, Listener] = {}


def listen(events: Iterable[str], listener: Listener) -> None:
    """Each event has one listener. They share one hook, since Python calls every hook for every event."""
    if not _listeners:
        sys.addaudithook(_dispatch)
    _listeners.update(dict.fromkeys(events, listener))


def _dispatch(event: str, arguments: tuple[Any, ...]) -> None:
    if event in _listeners:
        _listeners[event](event, arguments)


_dispatch.__cantrace__ = False  # type: ignore[attr-defined]  # Python looks this up for each event, and a miss is slow.
