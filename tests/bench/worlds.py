"""Snapshots as the channel prints them, for the fake game and the view's tests. Arguments are in metres."""

RADAR_PAIR = ["targeting.radar_hold", "targeting.radar_clear"]
BUTTONS = ["flight.main_drive", "targeting.combat_stance", *RADAR_PAIR]
AXES = ["camera.camera_rotate"]


def units(vector):
    return [round(axis / 10, 4) for axis in vector]


def section(id, kind="Hull", hp=60.0, weapon=None, **rest):
    health = {"current": hp, "max": 60.0}
    return {
        "id": id,
        "class": kind,
        "health": health,
        "alive": hp > 0,
        "disabled": False,
        "weapon": weapon,
    } | rest


def turret(**rest):
    return {
        "kind": "turret",
        "firing": False,
        "on_target": True,
        "ammo": None,
        "reload": None,
        "charge": None,
    } | rest


def ship(id, at=(0, 0, 0), velocity=(0, 0, 0), **rest):
    return {
        "id": id,
        "name": id.title(),
        "allegiance": "Enemy",
        "controller": "AI",
        "position": units(at),
        "rotation": [0.0, 0.0, 0.0, 1.0],
        "linear_velocity": units(velocity),
        "angular_velocity": [0.0, 0.0, 0.0],
        "health": {"current": 600.0, "max": 600.0},
        "defeated": False,
        "autopilot": {"engaged": None, "completed": None},
        "docking": {"docked": False, "connection": None, "pair": None},
        "sections": [],
    } | rest


def player(**rest):
    return ship("player", allegiance="Player", controller="Player", **rest)


def rock(id, at, radius=100):
    return {"id": id, "name": None, "kind": "Asteroid", "position": units(at), "radius": radius / 10}


def snapshot(*ships, **rest):
    return {
        "schema": 2,
        "scenario": "duel",
        "game_state": "Playing",
        "ships": list(ships),
        "state_hash": "0",
        "content_hash": "0",
        "tally": {},
    } | rest
