"""Starts OpenGL with nothing on screen. Call `open_headless` before importing anything that draws."""

import os
import threading
import warnings
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple
from weakref import WeakSet

from engine.core.errors import UserError
from engine.render.drivers import Context, card_asked_for, start_context
from engine.render.idle_gpu import why_idle
from engine.render.presets import is_software


class _Opened(NamedTuple):
    context: Context
    process: int
    chosen: bool
    """The user named the card."""


_opened: _Opened | None = None
_borrowed = threading.Lock()
_unwanted: deque[Callable[[], None]] = deque()
"""Each frees something in the context, and waits until that is current."""
holders: WeakSet[object] = WeakSet()
"""Whatever still has something in the context."""


def open_headless(gpu: int | None = None) -> Context:
    """Makes the process's one context current. The first call chooses its card: see `start_context`."""
    global _opened
    if _opened is None:
        card = card_asked_for(gpu)
        _opened = _Opened(start_context(card), os.getpid(), card is not None)
    # Mesa's threads are not forked, and drawing would wait on them for ever.
    if not owns_headless():
        raise UserError(
            "cannot draw: this process was forked from one that was drawing. "
            "Start it with multiprocessing's 'spawn', or close the parent's pictures first"
        )
    context = _opened.context
    if gpu not in (None, context.card):
        raise UserError(f"cannot draw on card {gpu}: this process already draws on card {context.card}")
    context.take()
    return context


def fallback_warning() -> str | None:
    """What to tell the user if the context draws in software unasked, on a machine that has a GPU."""
    if _opened is None or _opened.chosen or not is_software(_opened.context.renderer):
        return None
    cause = why_idle()
    return cause and (
        f"THE GPU IS NOT BEING USED: drawing falls back to {_opened.context.renderer}, which is far slower. "
        f"The likely cause: {cause}"
    )


def warn_of_fallback() -> None:
    if warning := fallback_warning():
        warnings.warn(warning, RuntimeWarning, stacklevel=1)


@contextmanager
def borrow_headless() -> Iterator[None]:
    """Makes the context current for a block. EGL lets one thread have it, so it is then given back."""
    with _borrowed, _current():
        yield


def release_soon(release: Callable[[], None]) -> None:
    """Calls `release` with the context current: now if it is free, and else when it is next given back.

    The collector may call this on any thread, and in the middle of a draw.
    """
    if not owns_headless():
        return
    _unwanted.append(release)
    if _borrowed.acquire(blocking=False):
        try:
            with suppress(UserError), _current():
                pass
        finally:
            _borrowed.release()


def owns_headless() -> bool:
    """Whether there is a context, and this process made it."""
    return _opened is not None and _opened.process == os.getpid()


@contextmanager
def _current() -> Iterator[None]:
    """Frees what is unwanted at the end, and leaves the thread with the context only if it had it."""
    had_it = _opened is not None and owns_headless() and _opened.context.is_current()
    context = open_headless()
    try:
        yield
    finally:
        while _unwanted:
            _unwanted.popleft()()
        if not had_it:
            context.give_back()


def close_unused_context() -> None:
    """Destroys the process's context, unless a picture still needs it."""
    if owns_headless() and not holders:
        close_headless()


def close_headless() -> None:
    """Destroys the context, and whatever is still in it. `open_headless` makes another."""
    global _opened
    if _opened is not None:
        context, _opened = _opened.context, None
        _unwanted.clear()
        context.close()
