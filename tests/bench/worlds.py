"""Views as the game reports them, for the fake game and the scorer's tests. The ship never turns from -Z."""

from math import hypot

RADAR_PAIR = ["targeting.radar_hold", "targeting.radar_clear"]
BUTTONS = ["flight.main_drive", "targeting.combat_stance", *RADAR_PAIR]
AXES = ["camera.camera_rotate"]
FAR_GROUP = "5-10km.starboard"


def far_rock(flown_m):
    surface_m = round(hypot(9000.0, flown_m) - 100.0, 1)
    return {"id": "far", "kind": "Asteroid", "radius_m": 100.0, "surface_m": surface_m}


def me(flown_m=0.0, speed_mps=0.0, **rest):
    turret = {"kind": "turret", "firing": False, "on_target": True, "ammo": None}
    health = {"current": 60.0, "max": 60.0}
    return {
        "id": "player",
        "name": "Player",
        "position_m": [0.0, 0.0, round(-flown_m, 1) + 0.0],
        "speed_mps": round(speed_mps, 1),
        "velocity_bearing_deg": [0.0, 0.0] if speed_mps else None,
        "turn_rate_dps": 0.0,
        "health": {"current": 600.0, "max": 600.0},
        "defeated": False,
        "autopilot": {"engaged": None, "completed": None},
        "docking": {"docked": False, "connection": None, "pair": None},
        "sections": [{"id": "gun", "class": "Turret", "health": health, "alive": True, "weapon": turret}],
        "hull_plates": {"total": 0, "damaged": 0, "lost": 0},
        "withheld_capabilities": [],
        **dict.fromkeys(("cargo", "weapons_hot", "combat_lock", "travel_lock", "radar", "gravity_well")),
    } | rest


def enemy(id, ahead_m, closing_mps, hp):
    return {
        "id": id,
        "name": id.title(),
        "allegiance": "Enemy",
        "health": {"current": hp, "max": 600.0},
        "defeated": hp <= 0,
        "speed_mps": 0.0,
        "distance_m": round(abs(ahead_m), 1),
        "bearing_deg": [0.0 if ahead_m >= 0 else 180.0, 0.0],
        "closing_mps": round(closing_mps if ahead_m >= 0 else -closing_mps, 1),
    }


def view(**rest):
    group = {"key": FAR_GROUP, "count": 1, "nearest_surface_m": 8900.0}
    return {
        "game_state": "Playing",
        "scenario": "duel",
        "world_seed": None,
        "ui": {"pause": "Unpaused"},
        "outcome": None,
        "me": None,
        "bodies": {"near": [], "in_the_way": [], "groups": [group], "expanded": [], "named": []},
        "ordnance": {"inbound": 0, "outbound": 0, "torpedoes": []},
        "orders": {"answers": [], "under_way": [], "ended": []},
        **{key: [] for key in ("objectives", "objective_log", "comms", "contacts", "beacons", "canisters")},
    } | rest
