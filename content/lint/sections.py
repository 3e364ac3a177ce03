"""Checks that the parts of one section agree with each other."""

from collections.abc import Iterator

from components.items import ItemCategory
from components.ship import CELL_M
from components.vec import TINY, length
from content.defs.sections import (
    Batch,
    Build,
    CargoIntake,
    Cuboid,
    Cue,
    Joint,
    Mining,
    Muzzle,
    SectionBase,
    SectionKind,
    Turret,
    Unlimited,
    Weapon,
)
from content.design import MOST_LINK_POINTS, joints
from content.errors import quote
from content.lint.report import Report
from content.recipes import recipe_cost_cr, strip_parts
from content.source import Position

NORMAL_WITHIN = 0.001
# How far off X or Y a hinge may lean, as a share of its axis, and still count as along it.
AXIS_WITHIN = 0.001
MOST_JOINTS = 64


def check_section(report: Report, base: SectionBase, kind: SectionKind) -> None:
    _check_link_points(report, base)
    if base.build is not None:
        _check_recipe(report, base.build)
    check_magazine(report, kind, kind.where("reload"))
    if isinstance(kind, Turret):
        _check_turret(report, kind)
    elif isinstance(kind, CargoIntake):
        _check_opening(report, base, kind, (Cue.INTAKE_DOOR,))
        _check_intake(report, base, kind)
    elif isinstance(kind, Mining):
        _check_opening(report, base, kind, (Cue.STOW_LIFT, Cue.STOW_DOORS))


def _check_recipe(report: Report, build: Build) -> None:
    items, at = report.catalog.items, build.where("parts")
    if any(id not in items or not items[id].price_lot for id in build.parts):
        return
    for id in build.parts:
        if items[id].category is not ItemCategory.PARTS:
            report.error("recipe", at.of_name(id), f"a recipe takes only `Parts`, and {quote(id)} is not one")
    cost_cr = recipe_cost_cr(items, build)
    yield_cr = sum(items[id].worth_cr(count) for id, count in strip_parts(build).items())
    if yield_cr >= cost_cr > 0:
        message = (
            f"this recipe prints money: it costs {cost_cr}, and what stripping yields sells for {yield_cr}"
        )
        report.error("prints-money", build.at, message, "lower `strip_yield`, or raise `credits`")


def check_magazine(report: Report, kind: SectionKind, at: Position) -> None:
    if isinstance(kind, Weapon) and isinstance(kind.reload, Batch) and isinstance(kind.ammunition, Unlimited):
        hint = "make `reload` `Disabled`, or `ammunition` `Limited(n)`"
        report.error("reload-unlimited", at, "a weapon with `Unlimited` ammunition cannot reload", hint)


def _check_link_points(report: Report, base: SectionBase) -> None:
    if len(base.link_points) > MOST_LINK_POINTS:
        report.error(
            "limit", base.where("link_points"), f"a section may have at most {MOST_LINK_POINTS} link points"
        )
    seen: set[str] = set()
    for point in base.link_points:
        if point.id in seen:
            report.error("link-point", point.at, f"the link point id {quote(point.id)} is used twice")
        seen.add(point.id)
        if abs(length(point.normal) - 1.0) > NORMAL_WITHIN:
            report.error("link-point", point.where("normal"), "a link point's `normal` must have length 1")


def _check_turret(report: Report, turret: Turret) -> None:
    every = list(joints(turret.root))
    if len(every) > MOST_JOINTS:
        report.error("limit", turret.root.at, f"a turret may have at most {MOST_JOINTS} joints")
    seen: set[str] = set()
    for joint in every:
        if joint.muzzle is not None:
            if joint.muzzle.id in seen:
                report.error(
                    "muzzle", joint.muzzle.at, f"the muzzle id {quote(joint.muzzle.id)} is used twice"
                )
            seen.add(joint.muzzle.id)
        if joint.min is not None and joint.max is not None and joint.min > joint.max:
            report.error("joint-limits", joint.where("min"), "`min` is above `max`")
        if joint.axis is None and (joint.min is not None or joint.max is not None):
            report.warn("joint-limits", joint.at, "limits mean nothing on a joint with no `axis`")
    if not seen:
        hint = 'give a joint `muzzle: Some((id: "main", fire_rate: 10))`'
        report.error("muzzle", turret.root.at, "a turret needs a muzzle", hint)
    _check_hinges(report, turret.root, "")
    _check_shared_hinges(report, turret.root)


def _muzzles(joint: Joint, hinge: Joint | None) -> Iterator[tuple[Muzzle, Joint | None]]:
    """Each muzzle with the last hinge on the way to it, which in a tree settles all the others."""
    hinge = hinge if joint.axis is None else joint
    if joint.muzzle is not None:
        yield joint.muzzle, hinge
    for child in joint.children:
        yield from _muzzles(child, hinge)


def _check_shared_hinges(report: Report, root: Joint) -> None:
    muzzles = list(_muzzles(root, None))
    for muzzle, hinge in muzzles[1:]:
        first, first_hinge = muzzles[0]
        if hinge is not first_hinge:
            message = f"the muzzles {quote(first.id)} and {quote(muzzle.id)} hang on different hinges"
            hint = "a turret aims all its muzzles as one: put them under the same hinges, or make two turrets"
            report.error("hinge-split", muzzle.at, message, hint)


def _check_hinges(report: Report, joint: Joint, above: str) -> None:
    """Checks the hinges of a turret's joints.

    `above` holds a letter for the axis of each hinge between the root and this joint.
    """
    if joint.axis is not None:
        at, size = joint.where("axis"), length(joint.axis)
        x, y, z = (abs(part) for part in joint.axis)
        letter = "X" if x > y else "Y"
        if size <= TINY:
            report.error("hinge-axis", at, "a hinge's `axis` cannot be zero")
        elif max(min(x, y), z) > AXIS_WITHIN * size:
            hint = "use `(0, 1, 0)` to traverse and `(1, 0, 0)` to elevate, and turn the section to suit"
            report.error("hinge-axis", at, "a hinge must turn about its joint's X or Y", hint)
        elif letter in above and any(inner.muzzle for inner in joints(joint)):
            report.error("hinge-repeat", at, f"only one hinge about {letter} may lie on the way to a muzzle")
        else:
            above += letter
    for child in joint.children:
        _check_hinges(report, child, above)


def _check_opening(report: Report, base: SectionBase, kind: SectionKind, cues: tuple[Cue, ...]) -> None:
    if not isinstance(base.collider, Cuboid):
        report.error("opening", base.where("collider"), f"a `{kind.spelling()}` needs a `Cuboid` collider")
    for cue in cues:
        if base.track(cue) is None:
            report.error("opening", base.where("animations"), f"a `{kind.spelling()}` needs a `{cue}` track")


def _check_intake(report: Report, base: SectionBase, intake: CargoIntake) -> None:
    if intake.capture_gap >= intake.detection_range:
        report.error(
            "intake", intake.where("capture_gap"), "`capture_gap` must be less than `detection_range`"
        )
    for name, face_cells in zip(("aperture_width", "aperture_height"), base.collider.box, strict=False):
        if getattr(intake, name) > face_cells * CELL_M:
            report.error(
                "intake", intake.where(name), f"`{name}` is more than the face's {face_cells * CELL_M:g} m"
            )
