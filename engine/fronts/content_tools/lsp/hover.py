"""What the reference says of a field, a variant or an id, as Markdown."""

import re
from enum import StrEnum
from functools import cache
from pathlib import Path

from components.text import printable
from content.defs.node import Node
from content.defs.shapes import fields_of
from content.source import Source
from engine.fronts.content_tools.lsp.names import Mention
from engine.fronts.content_tools.lsp.places import Place, Slot
from engine.fronts.content_tools.lsp.projects import Project, mention_at, places_in
from engine.fronts.content_tools.reference import comments, default_text, field_meaning, summary, variant_form
from engine.fronts.content_tools.spelling import type_text


def type_words(cls: type[Node], name: str) -> str:
    """A field's type as the reference writes it, but without the links within that page."""
    return re.sub(r"\[(\w+)\]\(#\w+\)", r"\1", type_text(fields_of(cls)[name]))


@cache
def about_field(cls: type[Node], name: str) -> str:
    default = default_text(cls, name)
    need = "Required." if default == "required" else f"By default {default}."
    return f"`{name}`: {type_words(cls, name)}\n\n{field_meaning(cls, name)} {need}"


@cache
def about_variant(cls: type[Node]) -> str:
    fields = (f"- `{name}`: {type_words(cls, name)}" for name in cls.__struct_fields__)
    return "\n".join([f"`{variant_form(cls)}`", "", summary(cls), "", *fields]).strip()


def members(slot: Slot) -> dict[str, StrEnum]:
    """The bare names that may stand there."""
    kind = slot.shape.choices[0] if slot.shape else None
    return {each.value: each for each in kind} if isinstance(kind, type) and issubclass(kind, StrEnum) else {}


def about_member(member: StrEnum) -> str:
    return f"`{member}`\n\n{comments(type(member)).get(member.name) or summary(type(member))}"


def _as_text(text: str) -> str:
    """A mod's words, which must not become a link or a picture."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", printable(text))


def _about_id(project: Project, source: Source, mention: Mention) -> str:
    lines = [f"The {mention.kind} **{_as_text(mention.name)}**"]
    if item := project.catalog_item(mention):
        lines += [_as_text(getattr(item, field, "")) for field in ("name", "description", "about")]
    for at in project.definitions(source, mention)[:1]:
        lines.append(f"Defined in {_as_text(Path(at.file).name)}, on line {at.line}")
    return "\n\n".join(filter(None, lines))


def _about(place: Place) -> str | None:
    slot, word = place.slot, place.piece.text
    if not place.is_field and word in slot.variants:
        return about_variant(slot.variants[word])
    if not place.is_field and word in members(slot):
        return about_member(members(slot)[word])
    return about_field(slot.owner, slot.field) if slot.owner else None


def hover(project: Project, source: Source, offset: int) -> str | None:
    if mention := mention_at(source, offset):
        return _about_id(project, source, mention)
    place = next((each for each in places_in(source) if each.piece.start <= offset <= each.piece.end), None)
    return _about(place) if place else None
