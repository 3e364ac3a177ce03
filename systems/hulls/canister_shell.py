"""The design of a canister's shell. It is the game's own, so no content can name or replace it."""

from components.cargo import CANISTER_DESIGN, CANISTER_HALF_M, CANISTER_HP
from components.ship import CELL_M
from components.vec import IDENTITY, ZERO, scale
from content.defs.sections import Cuboid, Hull, SectionBase
from content.defs.ships import Integrity, Presentation
from content.design import ResolvedDesign, ResolvedSection

_BOX = Cuboid(scale(CANISTER_HALF_M, 2.0 / CELL_M))
_BASE = SectionBase(CANISTER_DESIGN, CANISTER_HP, "Canister", collider=_BOX)
CANISTER_SHELL = ResolvedDesign(
    (ResolvedSection(CANISTER_DESIGN, None, ZERO, IDENTITY, _BASE, Hull()),),
    (),
    Integrity(),
    Presentation(style="industrial"),
)
