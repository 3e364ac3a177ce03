"""The pilot with no model: close in, lock, fire, never steer. It checks the referee and sets a floor."""

from bench.agents.local import LocalAgent
from bench.client import Client, Gesture, View, press, release
from bench.referee.referee import Referee
from bench.shapes import Contact

ACT_TICKS = 30
CLOSE_TO_M = 2500.0
RADAR = "targeting.radar_hold"


class Baseline(LocalAgent):
    name = "baseline"

    def fly(self, client: Client, referee: Referee) -> None:
        view = client.observe()
        has_met_hostiles = False
        while not view["over"]:
            hostiles = [
                ship for ship in view["contacts"] if ship["allegiance"] == "Enemy" and not ship["defeated"]
            ]
            if has_met_hostiles and not hostiles:
                client.finish(report="No hostiles are left.")
                return
            has_met_hostiles = bool(hostiles)
            view = client.act(*_changes(view, hostiles), ticks=ACT_TICKS)


def _changes(view: View, hostiles: list[Contact]) -> list[Gesture]:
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
    return [(press if down else release)(wire) for wire, down in wanted.items() if down != (wire in held)]
