"""The safety and the triggers."""

from components.events import Cue
from components.flight import Intent
from components.sensors import Radar
from components.weapons import BayMount, RailgunMount, Weapons
from systems.combat.magazines import has_round
from systems.sim import Sim, System


def _go_cold(sim: Sim, serial: int, weapons: Weapons) -> None:
    weapons.cold_tick = sim.now
    for mount in weapons.mounts:
        mount.firing = False
    for bay in weapons.bays:
        bay.ordered = False
    for gun in weapons.railguns:
        gun.charge_s, gun.ordered = None, False
    sim.notice(Cue.SAFETY_ON, serial)


class Safety(System):
    """Weapons are hot while the stance is held or a combat lock stands. Only a press while hot counts."""

    def process(self, sim: Sim) -> None:
        for serial, intent, radar, weapons in sim.query(Intent, Radar, Weapons):
            was_hot, weapons.hot = weapons.hot, intent.stance or radar.combat is not None
            if not weapons.hot:
                if was_hot:
                    _go_cold(sim, serial, weapons)
                continue
            weapons.turrets_awake = True
            for mount in weapons.mounts if was_hot else ():
                if mount.part in intent.pressed:
                    mount.firing = True
                    if not has_round(mount):
                        sim.notice(Cue.DRY_TRIGGER, serial, mount.part)
                    elif isinstance(mount, BayMount | RailgunMount):
                        mount.ordered = mount.ready
                if mount.part not in intent.held:
                    mount.firing = False
