"""The stable names by which an event line and the cursor refer to things."""

from engine.fronts.text.notes import Anchor
from engine.fronts.text.page import safe
from engine.perception.facts import Contact, Kind, LastKnown

SECTION, OBJECTIVE = "section", "objective"
NOUNS = {
    Kind.SHIP: "ship",
    Kind.TORPEDO: "ship",
    Kind.WRECK: "body",
    Kind.ASTEROID: "body",
    Kind.PLANET: "body",
    Kind.BEACON: "beacon",
    Kind.POINT: "beacon",
    Kind.CRATE: "canister",
    Kind.CANISTER: "canister",
}


def anchor_of(contact: Contact) -> Anchor:
    return NOUNS[contact.kind], str(contact.number)


def anchor_text(anchor: Anchor) -> str:
    return f"@{anchor[0]}({safe(anchor[1])})"


def named(contact: Contact | LastKnown) -> str:
    """Its label, with its number."""
    label, number = safe(contact.label), f"#{contact.number}"
    return label if label.endswith(number) else f"{label} {number}"
