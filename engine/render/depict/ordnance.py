"""What weapons have launched: tracers and torpedoes."""

import numpy as np

from components import vec
from components.body import Body
from components.run import TICK_S
from components.ship import Hull, Side
from components.vec import Quat, Vec
from components.weapons import Damage, Missile, Rounds, Row
from content.defs import sections as kinds
from engine.perception import Perception
from engine.render.art.objects import TORPEDO_HALF_M, torpedo
from engine.render.depict.draft import Draft, linear
from engine.render.depict.ships import AFT, plume
from engine.render.imported.replacements import projectile_models
from engine.render.scene import Floats, Model, Piece, Prop, Rgb, Shape, Sprite, facing
from systems.lifecycle.spawn import colour_of
from systems.ship.sides import allegiance
from systems.sim import Sim

TRACER_SHARE = 0.2
"""Of a stream's rounds, those that are seen. All of them would merge into a line."""
FEW_ROUNDS = 8
"""With no more than this in flight, every one is seen."""
MOST_TRACERS = 1200
MOST_MODELLED_ROUNDS = 40
STREAK_S = 0.028
TRACER_M = 1.3
FRIENDLY: Rgb = (1.0, 0.6, 0.16)
HOSTILE: Rgb = (1.0, 0.22, 0.12)
PIERCING: Rgb = (0.35, 0.8, 1.0)
MOTOR: Rgb = (1.0, 0.6, 0.25)


def depict_rounds(seen: Perception, draft: Draft, eye_velocity: Vec, frozen_s: float) -> None:
    """Adds the tracers of the rounds in flight.

    Once an outcome has frozen the world, the tracers fly on for a moment and fade.
    """
    table, gain = seen.rounds, 1.0 - frozen_s / 0.5
    if not table.shape[1] or gain <= 0.0:
        return
    # The golden ratio spreads the chosen numbers evenly, however many guns take turns.
    share = max(TRACER_SHARE, FEW_ROUNDS / table.shape[1])
    spread = table[Row.NUMBER] * 0.6180339887
    table = table.compress(spread - np.floor(spread) < share, axis=1)[:, -MOST_TRACERS:]
    velocities = table[Row.VX : Row.VZ + 1].T
    flown_s = (table[Row.TICKS_TOTAL] - table[Row.TICKS_LEFT]) * TICK_S
    # Rounds leave in step with the ticks; showing each a little behind hides that.
    behind_s = np.minimum(table[Row.NUMBER] * 0.7548776662 % 1.0 * TICK_S, flown_s)
    relative = velocities - eye_velocity
    sprites = np.zeros((table.shape[1], Sprite.COLUMNS))
    sprites[:, Sprite.HEAD] = table[:3].T + relative * (frozen_s - behind_s)[:, None]
    sprites[:, Sprite.TAIL] = -relative * np.minimum(STREAK_S, flown_s - behind_s)[:, None]
    sprites[:, Sprite.VELOCITY] = velocities
    sides = seen.seat.sim.one(Rounds).sides
    enemies = np.array([allegiance(seen.seat, side) is Side.ENEMY for side in sides])
    hostile, piercing = enemies[table[Row.SIDE].astype(int)], table[Row.KIND] == Damage.PIERCE
    colours = np.array([FRIENDLY, PIERCING, HOSTILE])[np.where(hostile, 2, piercing)]
    burning = np.minimum(table[Row.TICKS_LEFT] / 12.0, 1.0)
    ranges_m = np.linalg.norm(sprites[:, Sprite.HEAD] - draft.camera.position, axis=1)
    # Far streams pile up into a glare, and a round that passes the lens would fill the picture.
    widths = TRACER_M * draft.camera.focal_px / draft.camera.size[1] / np.maximum(ranges_m, 1.0)
    dimming = np.interp(widths, (0.0006, 0.0018, 0.006, 0.012, 0.04), (0.22, 0.7, 1.3, 0.9, 0.1))
    sprites[:, Sprite.COLOUR] = colours * (gain * burning * dimming)[:, None]
    sprites[:, Sprite.RADIUS_M :] = (TRACER_M, 2.0, Shape.GLOW, 0.0)
    draft.tables.append(sprites)
    if not frozen_s:
        _depict_modelled_rounds(seen.seat.sim, draft, table, ranges_m)


def _depict_modelled_rounds(sim: Sim, draft: Draft, table: Floats, ranges_m: Floats) -> None:
    """The nearest of those with a tracer. A round knows only its ship, whose first turret gives its look."""
    models: dict[float, list[Model]] = {}
    for owner in set(table[Row.OWNER].tolist()):
        if (hull := sim.get(int(owner), Hull)) and (rigs := sim.blueprint(hull.design).turrets):
            models[owner] = projectile_models(sim, next(iter(rigs.values())).gun.projectile_render_mesh)
    if not any(models.values()):
        return
    for column in table.T[np.argsort(ranges_m, kind="stable")[:MOST_MODELLED_ROUNDS]].tolist():
        if column[Row.RAKE_M] < 0.0 and models.get(column[Row.OWNER]):
            position, velocity = tuple(column[: Row.VX]), tuple(column[Row.VX : Row.OWNER])
            _add_projectile(draft, models[column[Row.OWNER]], position, facing(velocity), velocity)


def _add_projectile(draft: Draft, models: list[Model], position: Vec, rotation: Quat, velocity: Vec) -> None:
    reach_m = max(model.reach_m for model in models)
    if draft.visible_px(position, reach_m):
        draft.props.append(
            Prop([*map(Piece, models)], position, rotation, reach_m, velocity, fixed=len(models))
        )


def depict_torpedoes(sim: Sim, draft: Draft) -> None:
    for serial, body, missile in sim.query(Body, Missile):
        if serial in draft.unseen or not draft.camera.sees(body.position, 6.0 * TORPEDO_HALF_M):
            continue
        bay = sim.blueprint(missile.design).kind(missile.bay, kinds.Torpedo)
        models = projectile_models(sim, bay.projectile_render_mesh)
        models = models or [torpedo(linear(colour_of(bay.torpedo_type.tint)))]
        _add_projectile(draft, models, body.position, body.rotation, body.velocity)
        if missile.throttle > 0.0:
            out = vec.rotate(body.rotation, AFT)
            mouth = vec.along(body.position, out, TORPEDO_HALF_M)
            plume(draft, mouth, out, body.velocity, MOTOR, 2.6, 34.0, 1.0)
            draft.light(Shape.FLARE, mouth, body.velocity, MOTOR, 12.0, least_px=13.0)
