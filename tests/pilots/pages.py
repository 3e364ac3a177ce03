"""Reads the manual's own text, so that the tests hold no second copy of a figure or an example."""

import json
import re

from pytest import approx

from bench.referee.referee import MANUAL

NUMBER = r"(-?\d+(?:\.\d+)?)"


def text(page):
    return (MANUAL / f"{page}.md").read_text(encoding="utf-8")


def says(page, phrase, *measured, rel=0.04, abs=0.0):
    """The page has this phrase once, and the number at each `{}` is what was measured."""
    pattern = NUMBER.join(map(re.escape, phrase.split("{}")))
    (found,) = re.finditer(pattern, " ".join(text(page).split()))
    printed = [float(number) for number in found.groups()]
    assert printed == approx(list(measured), rel=rel, abs=abs), f"{page}.md: {phrase}: measured {measured}"


def row(page, label, measured, **tolerance):
    measured = list(measured)
    says(page, f"| {label} |{' {} |' * len(measured)}", *measured, **tolerance)


def examples(page):
    """Each fenced example, as its list of acts."""
    blocks = re.findall(r"```json\n(.*?)```", text(page), re.DOTALL)
    return [[json.loads(line) for line in block.splitlines()] for block in blocks]
