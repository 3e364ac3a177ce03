"""Writes the definitions' types and values as a content file spells them."""

from enum import StrEnum
from typing import Any, get_args, get_origin

from content.defs import (
    actions,
    economy,
    events,
    node,
    objects,
    scenario,
    sections,
    ships,
    stations,
    view_actions,
)
from content.defs.expressions import Binary
from content.defs.node import Fielded, Mark, Node, Positional
from content.defs.shapes import Shape, defaults_of, fields_of, shape_of

# Every union of variants that a field can have, under the name by which the reference links to it.
UNIONS: dict[str, Any] = {
    "ContentItem": scenario.ContentItem,
    "Action": actions.Action,
    "Filter": events.Filter,
    "Logic": events.Logic,
    "LookAt": view_actions.LookAt,
    "ObjectKind": objects.ObjectKind,
    "LightSource": objects.LightSource,
    "Region": objects.Region,
    "Color": node.Color,
    "DesignSource": ships.DesignSource,
    "SectionSource": ships.SectionSource,
    "KindPatch": ships.KindPatch,
    "StationSource": stations.StationSource,
    "World": scenario.World,
    "GoalKind": economy.GoalKind,
    "Pilot": ships.Pilot,
    "Button": ships.Button,
    "Well": ships.Well,
    "SectionKind": sections.SectionKind,
    "Collider": sections.Collider,
    "Motion": sections.Motion,
    "Ammunition": sections.Ammunition,
    "Reload": sections.Reload,
}
_UNION_NAMES = {get_args(union): name for name, union in UNIONS.items()}
_PLAIN = {float: "number", int: "count", bool: "bool", str: "string"}


def link(name: str) -> str:
    return f"[{name}](#{name.lower()})"


def type_text(shape: Shape) -> str:
    """A field's type, in Markdown."""
    return _bare_type(shape) + "?" * (shape.optional + shape.clearable)


def _bare_type(shape: Shape) -> str:
    for mark in shape.marks:
        if isinstance(mark, Mark) and mark is not Mark.OPTION:
            return f"[{mark.value}](#expressions)" if mark is Mark.CONDITION else str(mark.value)
    if Binary in shape.choices:
        return "[Expr](#expressions)"
    if len(shape.choices) > 1:
        return link(_UNION_NAMES[shape.choices])
    kind = shape.choices[0]
    parts = [type_text(shape_of(part)) for part in get_args(kind) if part is not ...]
    if get_origin(kind) is dict:
        return f"map of {parts[0]} to {parts[1]}"
    if get_origin(kind) is tuple:
        listed = get_args(kind)[-1] is ...
        return (
            f"list of {parts[0]}" if listed else "V3" if parts == ["number"] * 3 else f"({', '.join(parts)})"
        )
    return _PLAIN.get(kind) or ("[Query](#expressions)" if kind.__name__ == "Query" else link(kind.__name__))


def value_text(value: Any, shape: Shape) -> str:
    """A value of a field with this shape, leaving out whatever is at its default."""
    if isinstance(value, Node):
        return _node_text(value, variant=len(shape.choices) > 1)
    if isinstance(value, dict):
        inner = shape_of(get_args(shape.choices[0])[1])
        return "{" + ", ".join(f"{key}: {value_text(part, inner)}" for key, part in value.items()) + "}"
    if isinstance(value, tuple):
        parts = get_args(shape.choices[0])
        text = ", ".join(value_text(part, shape_of(parts[0])) for part in value)
        return f"[{text}]" if parts[-1] is ... else f"({text})"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.6g}"
    return f'"{value}"' if isinstance(value, str) and not isinstance(value, StrEnum) else str(value)


def changed_fields(value: Node) -> dict[str, str]:
    """The text of each field that is not at its default."""
    defaults = defaults_of(type(value))
    return {
        name: value_text(getattr(value, name), shape)
        for name, shape in fields_of(type(value)).items()
        if name not in defaults or getattr(value, name) != defaults[name]
    }


def _node_text(value: Node, variant: bool) -> str:
    fields = changed_fields(value)
    if isinstance(value, Positional):
        return value.spelling() + (f"({', '.join(fields.values())})" if fields else "")
    inside = "(" + ", ".join(f"{name}: {text}" for name, text in fields.items()) + ")"
    if not variant:
        return inside
    return value.spelling() + (inside if isinstance(value, Fielded) else f"({inside})")
