"""Registers things with Inspect under the package's name."""

from collections.abc import Callable
from typing import Any, TypeVar

PACKAGE = "voidhelm"

F = TypeVar("F", bound=Callable[..., Any])


def registered(decorator: Callable[..., Any], **options: Any) -> Callable[[F], F]:
    """`@task`, `@solver` or the like, for the name `voidhelm/FUNCTION`."""

    def register(function: F) -> F:
        # Inspect puts the top module's name, `bench`, before that of whatever it finds in site-packages.
        function.__module__ = PACKAGE
        wrapped: F = decorator(name=f"{PACKAGE}/{function.__name__}", **options)(function)
        return wrapped

    return register
