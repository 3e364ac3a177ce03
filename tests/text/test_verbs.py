"""Each verb gives the game's own orders, and each row of `actions` is a verb."""

import pytest

from components.body import Body
from components.controls import Controls, Pause
from components.flight import Autopilot, Helm, Manoeuvre
from components.items import HULL_PLATE, STONE_ORE, TORPEDO
from components.sensors import Radar
from components.ship import Cargo, Hull
from components.vec import FORWARD, rotate, sub, unit
from components.weapons import Weapons
from engine.core.inputs import Give
from engine.core.wires import FLIGHT, WIRES
from engine.fronts.text.wording import VERB_OF_WIRE
from systems.orders.registry import KEYS
from tests.cargo.scenes import NEW_GAME_HOLD, TRADER_HOLD, ore_rock, tender, warship
from tests.support import Play, base_game, beacon, part_of, planet, player, ship
from tests.text.typist import Typist

PANE_ACTS = {"map.map_goto": "goto", "ship.ship_repair": "repair"}
"""The other wires of the Tab interface move its camera or its selection, or rebind a key."""
ORDER_OF_WIRE = {wire: kind.name() for wire, (kind, _) in KEYS.items()} | PANE_ACTS
ORDER_OF_WIRE["camera.camera_rotate"] = "face"


def alongside(theirs=TRADER_HOLD):
    typist = Typist.at(warship(NEW_GAME_HOLD), tender(theirs), ore_rock(), beacon("buoy", (0.0, 4000.0, 0.0)))
    typist.lock("tender")
    return typist


def docked(theirs=TRADER_HOLD):
    typist = alongside(theirs)
    typist.do("dock", "wait 1")
    return typist


def dent(typist, section_id, hp):
    part = part_of(typist, "player", section_id)
    typist.of("player", Hull).hp[part] -= hp
    return part


def test_a_script_of_verbs_flies_as_the_keys_do():
    typist, play = Typist(base_game("hunt")), Play(base_game("hunt"))
    typist.do(
        "burn on", "wait 20", "burn off", "weapons up", "radar on", "wait 70", "radar off", "stop", "wait 9"
    )
    play.press("flight.main_drive").run(20).release("flight.main_drive")
    play.press("targeting.combat_stance", "targeting.radar_hold").run(70).release("targeting.radar_hold")
    play.tap("flight.autopilot_stop").run(7)
    assert typist.of("player", Radar).combat
    for kind in (Body, Radar, Autopilot, Weapons):
        assert repr(typist.of("player", kind)) == repr(play.of("player", kind))


def test_every_wire_that_a_pilot_needs_is_worked_by_the_verb_that_is_named_for_it(monkeypatch):
    assert set(VERB_OF_WIRE) == {name for name, wire in WIRES.items() if wire.context == FLIGHT} | {
        *PANE_ACTS
    }
    onward = 'NextScenario((scenario_id: "hunt", linger: true))'
    scene = 'Cinematic((key: "s", skippable: true, steps: [(after: 99, actions: [])]))'
    start = (warship(NEW_GAME_HOLD), tender(), planet("moon", 300.0, (0.0, -1200.0, 0.0)), scene)
    typist = Typist.at(*start, events=f"(name: OnUndocked, actions: [{onward}])")
    sent = []

    def noting(method):
        return lambda inputs: method(sent.append(each[1]) or each for each in inputs)

    for name in ("step", "apply"):
        monkeypatch.setattr(typist.game, name, noting(getattr(typist.game, name)))
    dent(typist, "spinal_lance", 10.0)
    fill = {"TARGET": str(typist.number("moon")), "SECTION": "spinal_lance", "DIRECTION TICKS": "up 1"}
    lines = dict(VERB_OF_WIRE)
    for blank, word in fill.items():
        lines = {wire: line.replace(blank, word) for wire, line in lines.items()}
    lines["flight.rcs_aim"] = "rcs left 1"

    def work(*wires):
        for wire in wires:
            sent.clear()
            typist.do(lines.pop(wire), "wait 2")
            done = {
                each.order["do"] if isinstance(each, Give) else getattr(each, "wire", "") for each in sent
            }
            assert ORDER_OF_WIRE.get(wire, wire) in done, wire
            assert not any("refused" in event for event in typist.blocks[-1].events), wire

    typist.do("wait 46")
    work("scenario.cinematic_skip", "ship.ship_repair")
    typist.lock("tender", combat=True)
    typist.do("wait 90")
    work("targeting.component_next", "targeting.component_prev", "targeting.radar_clear")
    typist.do("weapons down")
    typist.lock("tender")
    work("flight.dock", "flight.dock_helm")
    work(
        *(
            wire
            for wire in list(lines)
            if wire.startswith(("camera.", "flight.rcs", "flight.main", "flight.roll"))
        )
    )
    work("flight.autopilot_stop", "flight.autopilot_orbit", "flight.autopilot_off", "map.map_goto")
    typist.do("dock", "wait 1")
    work(
        "flight.autopilot_goto",
        "targeting.combat_stance",
        "targeting.radar_hold",
        "scenario.scenario_advance",
    )
    assert not lines


def hurt_and_firing():
    typist = alongside()
    dent(typist, "spinal_lance", 30.0)
    typist.lock("rock", combat=True)
    typist.do("fire pdc", "goto buoy", "wait 5")
    return typist


@pytest.mark.parametrize(
    ("situation", "targets"),
    [
        (docked, ["tender"]),
        (lambda: docked(f"{TRADER_HOLD}, lootable: true"), ["tender"]),
        (hurt_and_firing, ["tender", "rock", "buoy", "section spinal_lance"]),
    ],
)
def test_every_enabled_row_runs_through_act_as_its_line_does_and_no_other_row_runs(situation, targets):
    typist, outcomes = situation(), set()
    typist.do("save")
    for target in targets:
        for row in typist.do("load", f"actions {target}").rows:
            number, line, disabled = row[1], row[2], row[6]
            outcomes.add(bool(disabled))
            if disabled:
                assert disabled in typist.refused(f"act {number} {target}")
                continue
            hashes = []
            for typed in (f"execute {number} {target}", line):
                block = typist.do(typed, "wait 2")
                assert not any("refused" in event or "not done" in event for event in block.events), line
                hashes.append(typist.game.state_hash)
                typist.console.load("quick")
            assert hashes[0] == hashes[1], line
    assert outcomes == {True, False}


def test_a_row_gives_the_gates_own_reason_and_marks_what_is_on():
    typist = Typist(base_game("tutorial"))
    rows = {row[2]: row[0] for row in typist.do("burn on", "wait 1", "menu").rows}
    assert rows["burn on"].endswith("burn on | no cost | active | CONTROL")
    assert "stop | no cost | DISABLED: stop is withheld" in rows["stop"]


@pytest.mark.parametrize("place", [(900.0, 400.0, -300.0), (-50.0, -700.0, 800.0), (0.0, 0.0, 1000.0)])
@pytest.mark.parametrize("by_hand", [False, True])
def test_face_swings_by_the_bearing_that_the_frame_shows(place, by_hand):
    typist = Typist.at(player(), beacon("buoy", place))
    row = next(line for line in typist.do("look").frame if line.startswith("> #"))
    bearing = row[35:].replace("steady", "").split()
    lines = [" ".join(bearing[at : at + 2]) for at in range(0, len(bearing), 2)]
    typist.do(*(lines if by_hand else ["face buoy", "face BU"]), "wait 420")
    own = typist.of("player", Body)
    assert rotate(own.rotation, FORWARD) == pytest.approx(unit(sub(place, own.position)), abs=0.02)


def test_swings_past_a_half_turn_are_one_swing_the_short_way():
    long, short = Typist.at(player()), Typist.at(player())
    long.do("left 180", "up 135", "wait 1")
    short.do("right 108", "down 81", "wait 1")
    aims = [rotate(each.of("player", Helm).aim, FORWARD) for each in (long, short)]
    assert aims[0] == pytest.approx(aims[1]) and aims[0][0] > 0.0


def test_face_measures_from_the_aim_that_the_queued_verbs_leave():
    typist = Typist.at(player(), beacon("buoy", (3000.0, 0.0, 0.0)))
    typist.do("burn on", "wait 60", "stop", "weapons up", "left 70", "wait 40", "weapons down")
    assert "the autopilot is steering" in typist.refused("face buoy")
    assert " ahead " in typist.do("manual", "face buoy", "rcs up 2", "wait 3").text.split("== CONTACTS")[1]


@pytest.mark.parametrize(
    ("direction", "axis", "sign"),
    [("right", 0, 1), ("left", 0, -1), ("up", 1, 1), ("down", 1, -1), ("back", 2, 1), ("forward", 2, -1)],
)
def test_the_jets_push_for_the_ticks_asked_and_then_stop(direction, axis, sign):
    typist = Typist.at(player())
    words = typist.do(f"rcs {direction} 4", f"rcs {direction} 6", "wait 3", "wait 60").words
    assert typist.of("player", Body).velocity[axis] == pytest.approx(sign * 8.175, abs=0.01)
    assert f"drift 8.2 {direction} (m/s)" in words


def test_a_target_is_a_number_or_the_start_of_one_earned_label():
    places = {"alpha": -900.0, "alps": -1900.0}
    typist = Typist.at(
        player(), *(beacon(id, (0.0, 0.0, z)) for id, z in places.items()), ship("s", at=(900.0, 0.0, 0.0))
    )
    for typed in ("4", "#4", "ship #4", "neutral #4", "@ship(4)", "NEUT"):
        assert typist.do(f"actions {typed}").rows[0][2] == "face 4"
    assert typist.do("actions ALPH").rows[0][2] == "face 2"
    assert typist.refused("face alp") == "`alp` could be alpha #2, alps #3"
    assert "nothing on the radar" in typist.refused("face beacon #4")


def test_a_target_may_be_called_what_the_briefing_calls_it():
    typist = Typist.at(
        player(), beacon("buoy", (0.0, 0.0, -900.0)).replace('label: "buoy"', 'label: "Far Mark"')
    )
    assert {typist.do(f"actions {typed}").rows[0][2] for typed in ("mark", "buoy", "far mark buoy")} == {
        "face 2"
    }
    assert "it shows Far Mark #2" in typist.refused("face it") and "`lock" in typist.refused("target 2")


def test_fire_waits_until_the_weapons_are_hot_and_works_only_the_selection():
    typist = Typist.at(warship(NEW_GAME_HOLD))

    def firing():
        return sum(mount.firing for mount in typist.of("player", Weapons).mounts)

    typist.do("select clear")
    assert "no mount is selected" in typist.refused("fire")
    assert (
        "once the weapons are hot" in typist.do("select add pdc", "select toggle 1", "fire", "wait 9").words
    )
    assert firing() == 0 and typist.do("weapons up", "wait 2") and firing() == 5
    assert typist.do("cease pdc_aft", "wait 1") and firing() == 3
    assert typist.do("weapons down", "wait 1", "weapons up", "wait 3") and firing() == 0
    assert typist.do("fire all", "cease all", "wait 2") and firing() == 0


def test_radar_off_keeps_a_lock_however_soon_and_clear_drops_it():
    typist = alongside()
    typist.do("radar on", "wait 2", "radar off", "wait 30")
    assert typist.of("player", Radar).travel and not typist.of("player", Radar).search
    typist.do("radar clear", "wait 2")
    assert typist.of("player", Radar).travel is None


def test_an_autopilot_verb_lets_go_of_the_drive_and_saying_it_twice_does_not_cancel_it():
    typist = Typist.at(player())
    typist.do("burn on", "wait 60", "stop", "stop", "wait 5", "stop", "wait 5")
    assert typist.of("player", Autopilot).course.action is Manoeuvre.STOP
    assert any(event.endswith("autopilot: stop complete") for event in typist.do("wait 400").events)


def test_a_goto_says_where_to_and_is_told_even_when_there_is_nowhere_to_go():
    typist = alongside()
    assert typist.do("goto").above == ["To the travel lock, tender #2."]
    assert typist.do("wait 5").events[-1].endswith("autopilot: goto complete")


def test_a_radar_left_on_does_not_steal_the_lock_when_a_goto_flips():
    typist = Typist.at(player(), beacon("far", (0.0, 0.0, -3000.0)), beacon("astern", (0.0, 0.0, 900.0)))
    typist.do("radar on", "wait 70", "goto", "wait 1100")
    assert typist.of("player", Radar).travel.target == typist.number("far")


def test_changing_stance_with_the_radar_left_on_says_that_it_needs_starting_again():
    typist = Typist(base_game("hunt"))
    assert "`radar on` again" in typist.do("radar on", "wait 70", "weapons up").above[0]
    assert "COMBAT LOCK" in typist.do("radar on", "wait 70").text


def test_deals_move_goods_and_credits_in_the_next_tick_and_leave_the_interface_shut():
    typist = docked()
    cargo = typist.of("player", Cargo)
    typist.do("buy stone ore 25", "sell PdcRound 100", "give hull", "buy rations all")
    assert cargo.credits == 2000
    events = typist.do("wait 1").events
    assert cargo.credits == 2000 - 25 * 4 + 100 * 3 - 40 * 8 and len(events) == 4
    assert (cargo.items[STONE_ORE], cargo.items[HULL_PLATE]) == (25, 11)
    assert typist.console.seat.one(Controls).pause is Pause.UNPAUSED
    assert "has only 5" in typist.refused("buy stone 6") and "is a trader" in typist.refused("take stone")
    assert "buy refused" in typist.do("buy stone 5", "buy stone 5", "wait 1").events[-1]


def test_a_wreck_is_looted_and_cargo_is_jettisoned():
    typist = docked(f"{TRADER_HOLD}, lootable: true")
    typist.do("take credits", "take torpedo 2", "wait 1", "dock", "wait 1", "jettison hull 3")
    assert any("canister ejected" in event for event in typist.do("wait 120").events)
    cargo = typist.of("player", Cargo)
    assert (cargo.credits, cargo.items[TORPEDO], cargo.items[HULL_PLATE]) == (2500, 14, 9)


def test_repair_spends_plates_and_does_not_lift_a_trigger_on_the_mouse():
    mapping = 'Player((input_mapping: {"gun_top": [Mouse(Left)]}))'
    typist = Typist.at(ship("player", "wren_trainer", controller=mapping, extra="inventory: {HullPlate: 5}"))
    hull, part = typist.of("player", Hull), dent(typist, "bow_port", 50.0)
    dented = hull.hp[part]
    typist.do("weapons up", "fire gun_top", "wait 5", "repair bow_port", "wait 2")
    assert hull.hp[part] == dented + 20.0 and any(
        mount.firing for mount in typist.of("player", Weapons).mounts
    )
    typist.do("repair bow all", "cease", "wait 1")
    assert hull.hp[part] == dented + 50.0 and typist.of("player", Cargo).items[HULL_PLATE] == 2
    assert not any(mount.firing for mount in typist.of("player", Weapons).mounts)


def test_load_brings_back_the_frame_with_its_log_cursor_and_queue():
    typist = hurt_and_firing()
    saved = typist.do("focus tender", "select toggle 2", "rcs up 30", "wait 3", "left 10", "SAVE Mine")
    future = typist.do("wait 50"), typist.game.state_hash
    assert typist.do("load mine").frame == saved.frame
    assert (typist.do("wait 50"), typist.game.state_hash) == future
