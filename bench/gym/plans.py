"""What one episode plays. Whatever does not depend on its seed is loaded, checked and compiled once."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from bench.support.errors import BenchError
from bench.tasks import TASKS, Task
from content.catalog import Catalog, load_catalog
from content.errors import ContentError
from content.lint import check_start
from content.templates import text_catalog
from engine.core.errors import UserError
from engine.core.launch import first_scenario

LAYOUTS_KEPT = 64
_latest: deque[Catalog] = deque(maxlen=1)


class Plan(NamedTuple):
    catalog: Catalog
    scenario_id: str
    seed: int
    ticks: int
    task: Task | None = None
    text: str = ""
    """The task's scenario."""
    seats: int | None = None
    """Of an arena."""


@contextmanager
def refusing() -> Iterator[None]:
    """Raises whatever is wrong with a user's content as `UserError`."""
    try:
        yield
    except (BenchError, ContentError) as error:
        raise UserError(str(error)) from None


def content_of(file: Path | None, mods: Sequence[Path]) -> Catalog:
    """As the referee's game has it, with no installed mod. A mod that is broken is refused."""
    return load_catalog(file, mods, installed=False).require_every_mod()


@lru_cache(maxsize=LAYOUTS_KEPT)
def _layout(text: str, folder: Path | None) -> Catalog:
    catalog = text_catalog(text, folder)
    if _latest:
        catalog.inherit_designs(_latest[0])
    _latest.append(catalog)
    return catalog


@lru_cache(maxsize=LAYOUTS_KEPT)
def _lint(catalog: Catalog, scenario_id: str) -> None:
    check_start(catalog, scenario_id)


def plan_of_text(task: Task, text: str, ticks: int, *, is_sound: bool) -> Plan:
    """The task's seed in this scenario, which is linted unless it `is_sound`."""
    # Its heading names the seed, and the rest may be the same for every seed.
    body = "\n" + text.partition("\n")[2] if text.startswith("//") else text
    with refusing():
        catalog = _layout(body, task.folder)
        scenario_id = first_scenario(catalog, task.typed)
        if not is_sound:
            _lint(catalog, scenario_id)
    return Plan(catalog, scenario_id, task.seed, ticks, task, text)


def plan_of(task: Task, ticks: int | None = None) -> Plan:
    """A stock task's layouts are linted by our tests, and a user's here."""
    is_stock = TASKS.get(task.name) is type(task)
    return plan_of_text(task, task.text, ticks or task.budget.ticks, is_sound=is_stock)
