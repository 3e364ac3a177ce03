"""Finds what is wrong with merged content: before a scenario starts, and on demand for a whole bundle."""

from collections.abc import Callable
from typing import Any

from content.bundles import Bundle
from content.catalog import Catalog
from content.defs.economy import PriceTable, StartRole, TradeProfile
from content.defs.items import Item
from content.defs.scenario import Campaign, ContentItem, Role, Scenario
from content.defs.sections import Section
from content.defs.ships import DesignPrototype, Ship
from content.defs.stations import Station, StationObject, StationPrototype
from content.errors import ContentError, Finding, quote, suggest
from content.lint.blame import blamed
from content.lint.bodies import FAIRNESS_RULES, check_bodies, within_limits
from content.lint.designs import check_design, check_prototype
from content.lint.economy import check_price_table, check_role, check_station, check_trade_profile
from content.lint.events import check_parties
from content.lint.flow import check_flow
from content.lint.names import check_names
from content.lint.orders import check_orders
from content.lint.payloads import check_payloads
from content.lint.points import check_points
from content.lint.report import Report
from content.lint.script import N, ScriptIndex
from content.lint.seats import check_seats
from content.lint.station_orbits import check_station_orbits
from content.lint.values import check_values
from content.lint.world import check_world
from content.shelf import Table


def check_start(catalog: Catalog, scenario_id: str) -> list[str]:
    """The warnings for one scenario and what it uses. Raises `ContentError` listing every error."""
    if scenario_id not in catalog.scenarios:
        raise _unknown_scenario(catalog, scenario_id)
    refusal = f"the scenario {quote(scenario_id)} cannot start:"
    return _verdict(catalog, _check_scenario, catalog.scenarios[scenario_id], refusal)


def check_ship(catalog: Catalog, ship_id: str) -> list[str]:
    """As `check_start`, for one catalog ship."""
    return _verdict(
        catalog, check_design, DesignPrototype(ship_id), f"the ship {quote(ship_id)} cannot be built:"
    )


def check_catalog_station(catalog: Catalog, station_id: str) -> list[str]:
    """As `check_start`, for one catalog station."""
    refusal = f"the station {quote(station_id)} cannot be built:"
    return _verdict(catalog, _check_definition, catalog.stations[station_id], refusal)


def _verdict(catalog: Catalog, check: Callable[[Report, N], object], subject: N, refusal: str) -> list[str]:
    def find(among: Catalog) -> list[Finding]:
        report = Report(among)
        check(report, subject)
        # An unfair start is the author's to mend, but it can be played.
        return [f._replace(level="warning") if f.rule in FAIRNESS_RULES else f for f in report.findings()]

    findings = blamed(catalog, find)
    if errors := [finding for finding in findings if finding.level == "error"]:
        raise ContentError(refusal, *errors)
    return [str(finding) for finding in findings]


def check_bundle(catalog: Catalog, bundle: Bundle) -> list[Finding]:
    """Every finding for the items of one of the catalog's bundles, beyond those that loading it gave."""
    replaced = {item.id for item in bundle.items if _replaces_a_part(catalog, item)}
    return blamed(catalog, lambda each: _check_bundle(each, bundle, replaced))


def _check_bundle(catalog: Catalog, bundle: Bundle, replaced: set[str]) -> list[Finding]:
    report = Report(catalog)
    for item in bundle.items:
        if isinstance(item, Scenario):
            _check_scenario(report, item)
        elif isinstance(item, Section):
            check_prototype(report, item)
        elif isinstance(item, Ship):
            check_design(report, DesignPrototype(item.id))
        elif not isinstance(item, Item):  # An item is checked as it loads.
            _check_definition(report, item)
    findings = report.findings()
    if replaced:
        # A replaced section or ship can break whatever was built from the old one.
        ships, stations = _built_from(catalog.ships, replaced), _built_from(catalog.stations, replaced)
        for ship_id in ships:
            check_design(report, DesignPrototype(ship_id))
        for station_id in stations:
            _check_definition(report, catalog.stations[station_id])
        for scenario_id in _built_from(catalog.scenarios, {*replaced, *ships, *stations}):
            _check_scenario(report, catalog.scenarios[scenario_id], again=True)
        own = set(findings)
        findings += [f for f in report.findings() if f.level == "error" and f not in own]
        # A ship that only shares its id with a start role's hull is still a sound ship.
        own.update(findings)
        roles = Report(catalog)
        for role in catalog.start_roles.values():
            check_role(roles, role)
        findings += [
            f._replace(level="warning") for f in roles.findings() if f.level == "error" and f not in own
        ]
    return findings


def _check_definition(report: Report, item: ContentItem) -> None:
    check_values(report, item)
    match item:
        case Campaign():
            _check_campaign(report, item)
        case Station():
            check_station(report, item.design)
        case StartRole():
            check_role(report, item)
        case PriceTable():
            check_price_table(report, item)
        case TradeProfile():
            check_trade_profile(report, item)


def _built_from(table: Table[Any], parts: set[str]) -> list[str]:
    """The ids of those that may use one of the parts. A stock one that names none need not be parsed."""
    texts = ((name, table.stock_text(name)) for name in table)
    return [name for name, text in texts if text is None or not parts.isdisjoint(text.split('"'))]


def _replaces_a_part(catalog: Catalog, item: ContentItem) -> bool:
    table = catalog.ships if isinstance(item, Ship) else catalog.sections
    return isinstance(item, Ship | Section) and item.id in table.replaced


def _unknown_scenario(catalog: Catalog, scenario_id: str) -> ContentError:
    hint = suggest(scenario_id, catalog.scenarios, otherwise=" ").strip()
    lines = [
        f"unknown scenario {quote(scenario_id)}" + (f": {hint}" if hint else ""),
        "the known scenarios are " + ", ".join(sorted(catalog.scenarios)),
    ]
    if catalog.switched_off:
        lines.append("mods that are switched off: " + ", ".join(mod.id for mod in catalog.switched_off))
    return ContentError(*lines)


def _check_scenario(report: Report, scenario: Scenario, *, again: bool = False) -> None:
    """`again` leaves out the checks that no ship or section bears on."""
    script = ScriptIndex(scenario)
    if not again:
        check_values(report, scenario)
        check_names(report, script)
        check_flow(report, script)
        check_seats(report, script)
        check_payloads(report, script)
        check_points(report, script)
        check_world(report, script)
    if within_limits(report, script):
        check_bodies(report, script)
        check_orders(report, script)
        check_parties(report, script)
        _check_stations(report, script)
        check_station_orbits(report, script)
    if scenario.generated is not None:
        _check_economy(report)


def _check_stations(report: Report, script: ScriptIndex) -> None:
    stations = report.catalog.stations
    for source in (placed.design for placed in script.all(StationObject)):
        if not isinstance(source, StationPrototype):
            check_station(report, source)
        elif source.id in stations:
            _check_definition(report, stations[source.id])
        else:
            report.unknown(
                "error", "unknown-design", source.where("id"), "unknown station {}", source.id, stations
            )


def _check_economy(report: Report) -> None:
    """Checks what mods give that any generated world may use."""
    for bundle in report.catalog.bundles[1:]:
        for item in bundle.items:
            if isinstance(item, Station | StartRole | PriceTable):
                _check_definition(report, item)


def _check_campaign(report: Report, campaign: Campaign) -> None:
    scenarios = report.catalog.scenarios
    seen: set[str] = set()
    for member in campaign.scenarios:
        at = campaign.where("scenarios").of_string(member)
        if member in seen:
            report.warn("campaign-repeat", at, f"the campaign lists {quote(member)} more than once")
        elif member not in scenarios:
            report.unknown("error", "campaign-member", at, "unknown scenario {}", member, scenarios)
        elif scenarios[member].role is not Role.CHAPTER:
            report.error("campaign-member", at, f"{quote(member)} is not a `Chapter`")
        elif (world := scenarios[member].generated) is not None and world.seed is None:
            report.error("campaign-member", at, f"{quote(member)} has no seed, so only New Game starts it")
        seen.add(member)
