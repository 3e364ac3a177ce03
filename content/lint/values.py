"""Checks single values against what their annotations ask: ranges, keys, item ids and asset references."""

from functools import cache
from typing import Any, get_args, get_origin

from content.bundles import BASE_ID, inside
from content.catalog import split_ref
from content.defs.node import LARGEST, SMALLEST, Bounds, Mark, Node
from content.defs.shapes import Shape, fields_of, shape_of
from content.errors import quote
from content.files import stays_inside
from content.lint.report import Report
from content.source import Position


def check_values(report: Report, root: Node) -> None:
    for node in root.walk():
        for name, mark in marked_fields(type(node)):
            value = getattr(node, name)
            if isinstance(mark, Bounds):
                if any(not mark.low <= number <= mark.high for number in _numbers(value)):
                    report.error("out-of-range", node.where(name), f"`{name}` must be {range_words(mark)}")
            elif mark is Mark.KEY and value is not None and not value.strip():
                report.error("empty-name", node.where(name), f"`{name}` must not be empty")
            elif mark is Mark.ASSET and value is not None:
                _check_ref(report, node, name, value)
            elif mark is Mark.ITEM and value:
                _check_items(report, node.where(name), value)


def _check_items(report: Report, at: Position, value: Any) -> None:
    """Checks one item id, or a map or list of ids with their counts."""
    stacks = [(value, 1)] if isinstance(value, str) else value.items() if isinstance(value, dict) else value
    for id, count in stacks:
        if id not in report.catalog.items:
            report.unknown(
                "error", "unknown-item", at.of_name(id), "unknown item {}", id, report.catalog.items
            )
        elif count == 0:
            report.error("zero-count", at, f"the count of {quote(id)} is zero", "leave the item out")


@cache
def marked_fields(cls: type[Node]) -> list[tuple[str, Mark | Bounds]]:
    return [(name, mark) for name, shape in fields_of(cls).items() for mark in marks_within(shape)]


def marks_within(shape: Shape) -> tuple[Mark | Bounds, ...]:
    """A field's own marks, and for a list, tuple or map those of its first element."""
    kind = shape.choices[0]
    return shape.marks + (marks_within(shape_of(get_args(kind)[0])) if get_origin(kind) else ())


def range_words(bounds: Bounds) -> str:
    if bounds.low == -bounds.high:
        return f"within {bounds.high:,.0f} of zero"
    low = {SMALLEST: "above 0"}.get(bounds.low, f"at least {bounds.low:g}")
    return low if bounds.high == LARGEST else f"{low} and at most {bounds.high:,.10g}"


def _numbers(value: Any) -> list[float]:
    if isinstance(value, tuple):
        return [number for part in value for number in _numbers(part)]
    return [value] if isinstance(value, int | float) else []


def _check_ref(report: Report, node: Node, name: str, ref: str) -> None:
    owner, at = report.catalog.bundle_of(node), node.where(name)
    if owner is None:
        return
    bundle_id, relative = split_ref(ref)
    if not stays_inside(relative) or (bundle_id == owner.id and inside(owner.folder, relative) is None):
        report.error("outside-folder", at, f"{quote(relative)} does not name a file inside its own folder")
    elif not ref.startswith("dep://"):
        if owner.manifest is not None:
            fixed = f"dep://{ref}" if bundle_id == BASE_ID else f"self://{ref.rpartition('://')[2]}"
            report.error("bare-asset", at, "in a mod, an asset must say whose it is", f"write {quote(fixed)}")
    elif bundle_id == BASE_ID:
        return
    elif owner.manifest is None:
        if report.catalog.asset_path(ref) is None:
            report.warn(
                "missing-file", at, f"no file {quote(relative)}, so built-in art or silence stands in"
            )
    elif bundle_id == owner.id:
        message, fix = "{} is not among the mod's `resources`", "list it in the manifest"
        report.unknown("error", "undeclared-resource", at, message, relative, owner.manifest.resources, fix)
    else:
        message, fix = "{} is not among the mod's `dependencies`", "list it in the manifest's `meta`"
        report.unknown("error", "undeclared-dependency", at, message, bundle_id, owner.dependencies, fix)
