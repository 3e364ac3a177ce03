"""The top-down scope: the aim points up the page, and the pilot's ship is in the middle."""

from collections.abc import Sequence

from components.vec import sub, unrotate
from engine.fronts.text.page import heading
from engine.perception.facts import Contact, Flight, Kind, Relation
from engine.perception.figures import distance_text

HALF_ROWS, HALF_COLUMNS = 3, 15
RANGES_M = [factor * 10.0**power for power in range(2, 10) for factor in (1, 2, 5)]
SIDES = {Relation.HOSTILE: "H", Relation.OWN: "F", Relation.NEUTRAL: "N"}
GLYPHS = {
    Kind.TORPEDO: "!",
    Kind.WRECK: "w",
    Kind.ASTEROID: "o",
    Kind.PLANET: "O",
    Kind.BEACON: "B",
    Kind.POINT: "B",
    Kind.CRATE: "c",
    Kind.CANISTER: "c",
}
LEGEND = (
    "^ you, aiming up the page",
    "[ ] the cursor",
    "H hostile  ! torpedo",
    "F friendly N neutral",
    "B beacon   c cargo",
    "O planet   o asteroid",
    "w wreck",
)


def scope(flight: Flight, ranked: Sequence[Contact], cursor: Contact | None) -> list[str]:
    """Draws the scope.

    It reaches as far as the cursor. Where two things share a cell, the one ranked first is drawn.
    """
    wanted_m = cursor.range_m if cursor else 0.0
    reach_m = next((each for each in RANGES_M if each >= wanted_m), wanted_m)
    rows = [[" "] * (2 * HALF_COLUMNS + 3) for _ in range(2 * HALF_ROWS + 1)]
    for contact in [*reversed(ranked), *([cursor] if cursor else [])]:
        x, _, z = unrotate(flight.look, sub(contact.position, flight.position))
        if contact is cursor or contact.range_m <= reach_m:
            cells = rows[HALF_ROWS + round(z / reach_m * HALF_ROWS)]
            column = 1 + HALF_COLUMNS + round(x / reach_m * HALF_COLUMNS)
            cells[column] = GLYPHS.get(contact.kind) or SIDES[contact.relation]
            if contact is cursor:
                cells[column - 1], cells[column + 1] = "[", "]"
    rows[HALF_ROWS][HALF_COLUMNS + 1] = "^"
    return [
        heading("SCOPE", f"from above, {distance_text(reach_m)} to the edge"),
        *(f"  |{''.join(cells)}|  {key}" for cells, key in zip(rows, LEGEND, strict=True)),
    ]
