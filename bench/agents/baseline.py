"""The pilot with no model: close in, lock, fire, never steer. It checks the referee and sets a floor."""

import msgspec

from bench.agents.agent import Agent
from bench.referee import Referee
from bench.snapshot import Json

ACT_TICKS = 30
CLOSE_TO_M = 2500.0
RADAR = "targeting.radar_hold"


class Baseline(Agent):
    name = "baseline"

    def play(self, referee: Referee) -> None:
        def ask(verb: str, **arguments: object) -> Json:
            referee.stage.interrupts.check()
            reply: Json = msgspec.json.decode(referee.answer(msgspec.json.encode({verb: arguments})))
            if "error" in reply:
                referee.fail("agent_error", f"the baseline's {verb} was refused: {reply['error']}")
            return reply.get("ok") or {"over": True}

        view = ask("observe")
        has_met_hostiles = False
        while not view["over"]:
            hostiles = [
                ship for ship in view["contacts"] if ship["allegiance"] == "Enemy" and not ship["defeated"]
            ]
            if has_met_hostiles and not hostiles:
                view = ask("finish", status="done", report="No hostiles are left.")
            else:
                has_met_hostiles = bool(hostiles)
                view = ask("act", gestures=_changes(view, hostiles), ticks=ACT_TICKS)


def _changes(view: Json, hostiles: list[Json]) -> list[Json]:
    me = view["me"]
    if me is None or not hostiles or RADAR not in view["inputs"]["live"]:
        return []
    locked = me["combat_lock"] is not None
    # A section that is gone has no wire left to press or release.
    wanted = {
        "flight.main_drive": min(ship["distance_m"] for ship in hostiles) > CLOSE_TO_M,
        "targeting.combat_stance": True,
        RADAR: not locked,
        **{f"section.{part['id']}": locked and part["alive"] for part in me["sections"] if "weapon" in part},
    }
    held = view["inputs"]["held"]
    return [{"press" if down else "release": wire} for wire, down in wanted.items() if down != (wire in held)]
