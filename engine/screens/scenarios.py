"""The list of scenarios: lessons, then each campaign in its order, then the rest."""

from functools import partial
from typing import NamedTuple

from components.screens import Menu, Screens
from content.catalog import Catalog
from content.defs.scenario import Role, Scenario
from engine.core.game import CoreGame
from engine.screens.menus import start_from_menu, turn_to
from engine.screens.page import BELOW_RAIL, BUTTON_HEIGHT, Look, Node, Page, Rect, Size, Tone
from systems.seats import Seat


class Listed(NamedTuple):
    scenario: Scenario
    heading: str


def listed(catalog: Catalog) -> list[Listed]:
    """Each scenario once, in the first place that it has. A world without a fixed seed has none."""
    every = catalog.scenarios
    rows = [Listed(each, "Lesson") for each in every.values() if each.role is Role.LESSON]
    for campaign in catalog.campaigns.values():
        chapters = [every[id] for id in campaign.scenarios if id in every and every[id].role is Role.CHAPTER]
        rows += [Listed(each, f"{campaign.name} {number}") for number, each in enumerate(chapters, 1)]
    rows += [Listed(each, "") for each in every.values() if each.role is Role.CHAPTER]
    unique: dict[str, Listed] = {}
    for row in rows:
        generated = row.scenario.generated
        if generated is None or generated.seed is not None:
            unique.setdefault(row.scenario.id, row)
    return list(unique.values())


def scenario_list(page: Page, game: CoreGame, seat: Seat) -> None:
    panel = Rect(200, BELOW_RAIL, 880, 440)
    screens, rows, inner = seat.one(Screens), listed(seat.sim.catalog), panel.inset(28)
    back = partial(turn_to, seat, Menu.TOP)

    def select(index: int) -> None:
        screens.scenario, screens.message = index % len(rows), ""

    def row(index: int, rect: Rect) -> Node:
        scenario, heading = rows[index]
        return Node(Look.ROW, rect, scenario.name, f"Scenario Row {scenario.id}", heading)

    page.cover(0.45, back=back)
    page.add(Node(Look.PANEL, panel, tone=Tone.ACCENT))
    page.text(inner.band(0, 28), "SCENARIOS", size=Size.HEADING)
    page.listing(Rect(inner.x, inner.y + 48, 380, 336), "Scenario", len(rows), screens.scenario, row, select)
    detail = Rect(inner.x + 412, inner.y + 48, inner.w - 412, inner.h - 48)
    left, right = detail.band(-BUTTON_HEIGHT, BUTTON_HEIGHT).split(2)
    page.button(left, "Scenarios Back Button", "Back", back)
    if not rows:
        return
    scenario, heading = rows[screens.scenario]
    page.submit = play = partial(start_from_menu, seat, scenario.id)
    page.step = lambda by: select(screens.scenario + by)
    page.text(detail.band(0, 16), (heading or "Single scenario").upper(), Tone.ACCENT, Size.CAPTION)
    page.text(detail.band(22, 28), scenario.name, size=Size.HEADING)
    page.add(Node(Look.RULE, detail.band(60, 1)))
    page.paragraph(detail.band(74, 144), scenario.description, Tone.PLAIN)
    page.report(detail.band(-BUTTON_HEIGHT - 48, 40), screens, f"voidhelm --scenario {scenario.id}")
    page.button(right, "Scenario Play Button", "Play", play, Look.PRIMARY)
