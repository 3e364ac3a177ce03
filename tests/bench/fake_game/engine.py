"""Stands in for `python -m engine`: a duel along one axis, with faults scripted by the FAKE_GAME variable.

It logs its launch and every line it reads to stderr, where the tests find them.
"""

import argparse
import json
import os
import sys
import time
import zlib
from collections import defaultdict
from pathlib import Path

from tests.bench import worlds

SCRIPT = json.loads(os.environ.get("FAKE_GAME", "{}"))
GUN = "section.gun"


def say(message):
    print(json.dumps(message), flush=True)


def content_digest(paths):
    files = [file for path in paths for file in (sorted(path.rglob("*.ron")) if path.is_dir() else [path])]
    return f"{zlib.crc32(b''.join(file.read_bytes() for file in files)):x}"


class Duel:
    def __init__(self, args):
        self.args = args
        self.content_hash = content_digest(filter(None, [args.scenario_file, *args.mod]))
        self.tick = 0
        self.held = set()
        self.applied = []
        self.tally = {"attempts": 1, "ammo_spent": 0, "kills": [], "cheated": False, "outcome_tick": None}
        self.load("duel")

    def load(self, scenario):
        self.scenario, self.outcome = scenario, None
        self.flown_m, self.speed_mps, self.dwell, self.raider_hp = 0.0, 0.0, 0, 600.0

    def apply(self, number, line):
        wire = line.get("input") or line.get("aim", {}).get("name")
        if wire is not None and wire not in (worlds.AXES if "aim" in line else [*worlds.BUTTONS, GUN]):
            say({"schema": 1, "error": f"unknown wire {wire}", "line": number})
        elif "input" in line:
            (self.held.add if line["phase"] == "start" else self.held.discard)(wire)
        elif "command" in line:
            self.tally["cheated"] |= line["command"] == "cheats enable"
            if line["command"].startswith("scenario load "):
                self.tally["attempts"] += 1
                self.load(line["command"].split()[-1])
            self.applied.append({"command": line["command"], "state": "ok", "detail": "done", "rows": []})

    def run_tick(self):
        if self.tick == SCRIPT.get("die_at"):
            sys.exit("RuntimeError: the reactor melted")
        if self.tick == SCRIPT.get("hang_at"):
            time.sleep(600)
        if self.tick == SCRIPT.get("chain_at"):
            self.load("sequel")
        if self.args.trace_script and self.tick == 2:
            print("trace: 2 OnUpdate fired", file=sys.stderr, flush=True)
        if self.outcome is None:
            self.speed_mps += (80 + SCRIPT.get("extra_thrust", 0)) / 60 * ("flight.main_drive" in self.held)
            self.flown_m += self.speed_mps / 60
            self.dwell += "targeting.radar_hold" in self.held
            if GUN in self.held and self.dwell >= 58:
                self.tally["ammo_spent"] += 1
                self.raider_hp -= 7
            if self.raider_hp <= 0:
                self.outcome = {"kind": "Victory", "message": "Down."}
                self.tally |= {"kills": ["raider"], "outcome_tick": self.tick}

    def report(self, ask):
        won = self.outcome is not None
        card = {"id": f"win_{self.scenario}", "message": "Win."}
        state = (
            os.environ["NOVA_SEED"],
            self.tick,
            self.flown_m,
            self.dwell,
            self.raider_hp,
            sorted(self.held),
        )
        applied, self.applied = self.applied, []
        view = worlds.view(
            scenario=self.scenario,
            objectives=[] if won else [card],
            outcome=self.outcome,
            objective_log=[{"kind": kind} | card for kind in ["posted", "completed"][: 1 + won]],
            me=worlds.me(self.flown_m, self.speed_mps, combat_lock="raider" if self.dwell >= 58 else None),
            contacts=[worlds.enemy("raider", 2600 - self.flown_m, self.speed_mps, self.raider_hp)],
            inputs={
                "live": sorted(worlds.BUTTONS + worlds.AXES),
                "held": sorted(self.held),
                "shared": [worlds.RADAR_PAIR],
            },
            commands=applied,
            **({"cheats_marked": True} if self.tally["cheated"] else {}),
        )
        grouped = {worlds.FAR_GROUP: [worlds.far_rock(self.flown_m)]}
        report = {
            "frame": self.tick,
            "state_hash": f"{zlib.crc32(repr(state).encode()):x}",
            "content_hash": self.content_hash,
            "winnable": False,
            "seats": [{"seat": 0, "view": view, "tally": self.tally, "grouped": grouped}],
        }
        if ask.get("survey"):
            ships = [
                ["player", 0, "Player", False, [0, 0, -self.flown_m], [0, 0, -self.speed_mps]],
                ["raider", None, "Enemy", won, [0, 0, -2600], [0, 0, 0]],
            ]
            report["survey"] = {"ships": ships, "bodies": [["far", [9000, 0, 0], 100]], "beacons": []}
        if ask.get("snapshot"):
            report["snapshot"] = {"schema": 2}
        return report


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--scenario")
    parser.add_argument("--scenario-file", type=Path)
    parser.add_argument("--mod", type=Path, action="append", default=[])
    parser.add_argument("--trace-script", action="store_true")
    parser.add_argument("--stop-at-outcome", action="store_true")
    args, _ = parser.parse_known_args()
    settings = {name: os.environ.get(name) for name in ("NOVA_SEED", "NOVA_CONFIG_ROOT", "XDG_DATA_HOME")}
    print("launch", json.dumps({"argv": sys.argv[1:], **settings}), file=sys.stderr)
    print(SCRIPT.get("stderr", ""), file=sys.stderr, flush=True)
    if "load_error" in SCRIPT:
        say({"schema": 1, "error": SCRIPT["load_error"], "line": 0})
        sys.exit(1)
    if "mute" in SCRIPT:
        sys.stdin.read()
    duel, queued = Duel(args), defaultdict(list)
    for number, text in enumerate(sys.stdin, start=1):
        line = json.loads(text)
        ask = line.pop("report", None)
        print("read", json.dumps(line), file=sys.stderr)
        if SCRIPT.get("refuse_on_arrival") and len(line) > 1:
            say({"schema": 1, "error": "no " * 40, "line": number})
        elif len(line) > 1:
            queued[line["tick"]].append((number, line))
        else:
            while duel.tick < max([line["tick"], *queued]):
                duel.tick += 1
                for entry in queued.pop(duel.tick, []):
                    duel.apply(*entry)
                duel.run_tick()
                if args.stop_at_outcome and duel.tally["outcome_tick"] == duel.tick:
                    queued.clear()
                    break
            say("gibberish" if duel.tick == SCRIPT.get("babble_at") else duel.report(ask))
    if "exit_error" in SCRIPT:
        sys.exit(SCRIPT["exit_error"])


if __name__ == "__main__" and sys.argv[1:] == ["fork-server"]:
    from engine.protocol import forks

    forks.serve(main)
elif __name__ == "__main__":
    main()
else:
    # The bench imports `engine.protocol`, which has to be the real one.
    __path__ = [str(Path(__file__).parents[3] / "engine")]
