"""Nothing that a file can say is left without something to carry it out, or without a test."""

import re
from pathlib import Path
from typing import get_args

import pytest

import systems.script.runner  # noqa: F401
from content.defs.actions import Action, ReadoutFormat
from content.defs.events import Event, Filter, Logic
from content.defs.expressions import BinaryOp, Expr, QueryKind
from systems.script.dispatch import ACTIONS
from systems.script.expressions import EXPRESSIONS, OPERATIONS
from systems.script.filters import FILTERS
from systems.script.gauges import FORMATS
from systems.script.queries import QUERIES
from tests import support


@pytest.mark.parametrize(
    ("registry", "forms"),
    [
        (ACTIONS, get_args(Action)),
        (FILTERS, get_args(Filter | Logic)),
        (EXPRESSIONS, get_args(Expr)),
        (OPERATIONS, BinaryOp),
        (QUERIES, QueryKind),
        (FORMATS, ReadoutFormat),
    ],
)
def test_each_form_has_exactly_one_entry(registry, forms):
    assert set(registry) == set(forms)


def test_every_event_filter_and_action_is_written_in_some_test():
    paths = [*Path(__file__).parent.glob("*.py"), Path(support.__file__)]
    words = {word for path in paths for word in re.findall(r"\w+", path.read_text())}
    forms = {*Event, *(form.spelling() for form in get_args(Action | Filter | Logic))}
    assert forms - words == set()
