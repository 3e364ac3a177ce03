"""Checks stations, start roles, the price table and trade profiles."""

from collections.abc import Hashable, Iterable
from typing import TypeVar

from components.items import ItemCategory
from components.vec import FORWARD, along, dot, rotate, sub
from content.defs.economy import Factor, PriceTable, StartRole, TradeProfile
from content.defs.sections import CargoIntake, Controller, Docking, Thruster
from content.defs.ships import DesignPrototype
from content.defs.stations import Service, StationDesign
from content.design import ResolvedDesign, ResolvedSection
from content.errors import quote
from content.lint.designs import check_design
from content.lint.report import Report
from content.lint.ships import check_fit

K = TypeVar("K", bound=Hashable)


def _repeats(keys: Iterable[K]) -> list[tuple[int, K]]:
    """Each key that has come before, with its place."""
    firsts: dict[K, int] = {}
    return [(at, key) for at, key in enumerate(keys) if firsts.setdefault(key, at) != at]


def _of_kind(design: ResolvedDesign, kind: type) -> list[ResolvedSection]:
    return [section for section in design.sections if isinstance(section.kind, kind)]


def check_station(report: Report, station: StationDesign) -> None:
    _check_services(report, station)
    design, at = check_design(report, station.hull), station.where("hull")
    if design is None:
        return
    for kind in (Docking, Controller):
        if not _of_kind(design, kind):
            report.error("station-hull", at, f"a station needs a `{kind.spelling()}` section")
    if drives := _of_kind(design, Thruster):
        report.error(
            "station-hull", at, f"a station may have no `Thruster`, and {quote(drives[0].id)} is one"
        )
    if design.integrity.where("collapse_threshold") == design.integrity.at:
        hint = "add `integrity: (collapse_threshold: Some(0.5))`"
        report.error("station-hull", at, "a station must say when it collapses", hint)
    check_fit(report, station.stock, design, station.where("stock"))


def _check_services(report: Report, station: StationDesign) -> None:
    offered, at = station.services, station.where("services")
    if not offered:
        report.error("station-services", at, "a station needs at least one service")
    for _, service in _repeats(offered):
        report.warn("station-services", at, f"`{service}` is listed twice")
    if (Service.STORAGE in offered) != (station.storage_cap_g > 0):
        message = "`storage_cap_g` must be above 0 exactly when `Storage` is offered"
        report.error("station-services", station.where("storage_cap_g"), message)
    at = station.where("builds")
    if (Service.REBUILD in offered or Service.REFIT in offered) != bool(station.builds):
        message = "`builds` must list parts exactly when `Rebuild` or `Refit` is offered"
        report.error("station-services", at, message)
    for id in station.builds:
        message = "unknown section prototype {}"
        report.unknown("error", "unknown-prototype", at.of_string(id), message, id, report.catalog.sections)
    for _, id in _repeats(station.builds):
        report.error("station-services", at.of_string(id), f"`builds` lists {quote(id)} twice")


def check_role(report: Report, role: StartRole) -> None:
    at, ships = role.where("hull"), report.catalog.ships
    report.unknown("error", "unknown-design", at, "unknown ship design {}", role.hull, ships)
    design = check_design(report, DesignPrototype(role.hull)) if role.hull in ships else None
    if design is None:
        return
    ports = _of_kind(design, Docking)
    if not any(all(_is_inboard(each, port) for port in ports) for each in _of_kind(design, CargoIntake)):
        message = f"{quote(role.hull)} needs a cargo intake that stays inboard of every docking port's face"
        report.error("role-hull", at, message)
    if advanced := next((section for section in design.sections if section.base.advancement), None):
        message = f"a start role's hull has only parts of advancement 0, and {quote(advanced.id)} is not one"
        report.error("role-hull", at, message)
    check_fit(report, role.kit.stock, design, role.kit.where("stock"))


def _is_inboard(section: ResolvedSection, port: ResolvedSection) -> bool:
    outward = rotate(port.rotation, FORWARD)
    face = along(port.position, outward, port.base.collider.box[2] / 2.0)
    x, y, z = (size / 2.0 for size in section.base.collider.box)
    halves = (rotate(section.rotation, half) for half in ((x, 0.0, 0.0), (0.0, y, 0.0), (0.0, 0.0, z)))
    return dot(sub(section.position, face), outward) + sum(abs(dot(h, outward)) for h in halves) <= 1e-3


def check_price_table(report: Report, table: PriceTable) -> None:
    clamp, scarcity = table.clamp, table.scarcity
    for factor in (node for node in table.walk() if isinstance(node, Factor)):
        if factor.bid > factor.ask:
            report.error(
                "bid-over-ask", factor.at, f"a bid of {factor.bid:g} is over its ask of {factor.ask:g}"
            )
        elif factor.bid < clamp.min or factor.ask > clamp.max:
            message = f"a factor must lie within the clamp, {clamp.min:g} to {clamp.max:g}"
            report.error("out-of-range", factor.at, message)
    for name, holds, words in (
        ("starved", scarcity.starved.bid >= 1.0, "at least 1"),
        ("glut", scarcity.glut.ask <= 1.0, "at most 1"),
        ("glut_share", scarcity.glut_share > 1.0, "above 1"),
    ):
        if not holds:
            report.error("out-of-range", scarcity.where(name), f"`{name}` must be {words}")
    clusters: list[tuple[str, ItemCategory]] = [(rule.cluster, rule.category) for rule in table.clusters]
    roles: list[tuple[str, ItemCategory]] = [(rule.role, rule.category) for rule in table.roles]
    for rules, pairs in ((table.clusters, clusters), (table.roles, roles)):
        for at, (owner, category) in _repeats(pairs):
            report.error("repeated-rule", rules[at].at, f"`{owner}` has a second rule for `{category}`")


def check_trade_profile(report: Report, profile: TradeProfile) -> None:
    report.warn("not-played", profile.at, "visiting traders are not played, so a `TradeProfile` does nothing")
    for at, role in _repeats(each.role for each in profile.generated):
        report.error("repeated-rule", profile.generated[at].at, f"the role `{role}` is listed twice")
    for at, (item, side) in _repeats((each.item, each.side) for each in profile.trades):
        report.error("repeated-rule", profile.trades[at].at, f"`{side}` of {quote(item)} is listed twice")
