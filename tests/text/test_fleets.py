"""Several ships, several seats and fog, in words; and the verbs that are derived from orders."""

from typing import Literal

import pytest

from components.body import Body
from components.sensors import Radar
from components.vec import distance
from engine.fronts.text.verbs import derived, registry
from engine.fronts.text.wording import VERB_OF_WIRE
from systems.orders.order import Id, Key, Order, Switch
from systems.orders.registry import ORDERS
from tests.support import beacon, game_from_text, player, scenario_text, ship
from tests.text.typist import Typist, piped

HOSTILE = "allegiance: Some(Enemy)"
WING = ship("wing", at=(400.0, 0.0, 0.0), controller="Player(())")
RIVAL = ship("rival", at=(0.0, 0.0, -900.0), controller="Player((seat: 1))", extra='team: "red"')
BUOY = beacon("buoy", (0.0, 0.0, -2500.0))


def fogged(*objects, events=""):
    return scenario_text(*objects, events=events).replace('name: "Test"', 'fog: true, name: "Test"')


def test_lock_dwells_on_a_target_that_the_ship_does_not_face_and_leaves_the_radar_off():
    typist = Typist.at(player(), beacon("far mark", (0.0, 0.0, 900.0)), ship("s", at=(900.0, 0.0, 0.0)))
    assert "locks travel far mark #2 combat none" in typist.do("lock far mark", "wait 90").words
    words = typist.do("lock ship #3 combat", "wait 90").words
    assert "radar off locks travel far mark #2 combat s #3" in words


def test_the_autopilot_leaves_the_radar_to_a_lock_that_was_asked_for():
    typist = Typist.at(player(), BUOY, beacon("astern", (0.0, 0.0, 900.0)))
    assert (
        "travel astern #3" in typist.do("radar on", "wait 70", "lock astern", "goto astern", "wait 90").words
    )


def test_another_ship_takes_verbs_and_standing_orders_and_the_log_tells_how_they_end():
    typist = Typist.at(player(), WING, BUOY)
    assert "for a ship that your wires do not fly" in typist.refused("hold")
    assert "no ship of yours is `buoy`; you have player #1, wing #2" in typist.refused("order buoy stop")
    assert "usage: order SHIP VERB" in typist.refused("order wing look")
    words = typist.do("order wing goto buoy", "wait 60").words
    assert "== FLEET" in words and "m/s, goto #3" in words and "helm manual, drive off" in words
    assert typist.do("wait 1200").events[-1].endswith(" wing #2: goto done @ship(2)")
    assert distance(typist.of("wing", Body).position, typist.of("buoy", Body).position) < 700.0
    assert "guard #1" in typist.do("order #2 guard player", "wait 2").words
    assert typist.of("player", Body).velocity == (0.0, 0.0, 0.0)


def test_fly_switches_at_once_and_what_was_queued_stays_with_its_ship():
    typist = Typist.at(player(), WING)
    block = typist.do("burn on", "fly wing")
    assert block.events == ["0 you fly wing"] and "ship   wing: hull" in block.text
    assert "drive off" in typist.do("wait 30").text and not any("lost" in line for line in typist.told)
    assert typist.of("player", Body).velocity[2] < -10.0 and typist.of("wing", Body).velocity[2] == 0.0


def test_a_standing_order_goes_on_aboard_the_ship_that_is_switched_to():
    typist = Typist.at(player(), WING, BUOY)
    words = typist.do("order wing guard buoy", "wait 30", "fly 2", "wait 30").words
    assert "standing order: guard #3; `manual` ends it" in words and "autopilot" not in words
    assert "helm manual" in typist.do("manual", "wait 1").words


def test_the_rows_offer_a_lock_a_switch_and_standing_orders():
    typist = Typist.at(player(), WING, ship("foe", at=(0.0, 0.0, -3000.0), extra=HOSTILE))
    enabled = {row[2]: row[1] for row in typist.do("actions 3").rows if not row[6]}
    assert {"lock 3", "order 2 attack 3", "order 2 guard 3", "order 2 hold"} <= set(enabled)
    assert "attack #3" in typist.do(f"act {enabled['order 2 attack 3']} 3", "wait 2").words
    assert "fly 2" in [row[2] for row in typist.do("actions wing").rows]


def test_a_seat_sees_its_own_ship_and_one_that_is_not_there_is_refused(tmp_path):
    file = tmp_path / "duel.content.ron"
    file.write_text(scenario_text(player(), RIVAL))
    text = piped(b"burn on\nwait 30\nsave\n", "--scenario", file, "--seat", 1).stdout.decode()
    assert "seat 1  day 1" in text and "ship   rival: hull" in text and "threat: hostile #1" in text
    assert "drive on" in text and text.splitlines()[-1].startswith("-- err ")
    run = piped(b"look\n", "--scenario", file, "--seat", 2)
    assert (run.returncode, run.stdout) == (1, b"") and b"has seats 0 to 1\n" in run.stderr


def test_a_seat_that_the_next_scenario_lacks_goes_on_as_seat_0():
    onward = 'actions: [NextScenario((scenario_id: "hunt", linger: false))]'
    events = f'(name: OnUpdate, once: true, filters: [Expression("speed(rival) > 5")], {onward})'
    typist = Typist(game_from_text(scenario_text(player(), RIVAL, events=events)), seat=1)
    block = typist.do("burn on", "wait 60")
    assert "has no seat 1, so you take seat 0" in block.events[0] and "The Hunt begins" in block.events[1]
    assert "Patrol Gunship" in block.text and "drive off" in block.text


def test_a_contact_that_is_lost_is_shown_where_it_was_and_can_be_faced():
    typist = Typist(game_from_text(fogged(player(), WING, ship("foe", at=(3000.0, 0.0, 0.0), extra=HOSTILE))))
    typist.do("wait 1")
    typist.of("foe", Body).position = (0.0, 0.0, 500_000.0)
    block = typist.do("wait 120")
    assert block.events == ["30 hostile #3 is off the radar @ship(3)"]
    assert "== LOST" in block.text and "#3 hostile 3.00 km right 90 " in block.words
    assert "`face 3` turns to where it was" in typist.refused("goto 3")
    assert "#3 hostile 3.00 km ahead" in typist.do("face 3", "order wing move 3", "wait 2").words


def test_under_fog_no_byte_depends_on_what_the_seat_has_not_sensed():
    def played(*hidden):
        foe = ship("foe", at=(0.0, 0.0, -1500.0), extra=HOSTILE)
        goal = 'Objective((id: "find_ghost", message: "Find it."))'
        typist = Typist(game_from_text(fogged(*hidden, player(), WING, foe, BUOY, goal)))
        script = "wait 1|contacts|face ghost|goto 5|order ghost stop|actions|order wing attack 3|weapons up"
        for line in f"{script}|lock 3|wait 90|fire|wait 150|focus last|bodies|shell status".split("|"):
            typist.ask(line)
        assert typist.of("player", Radar).combat and any("is being hit" in line for line in typist.told)
        return [block.text for block in typist.blocks]

    far = (0.0, 0.0, 400_000.0)
    assert played() == played(ship("ghost", at=far, extra=HOSTILE), beacon("lost", (far[2], 0.0, 0.0)))


class Knit(Switch, frozen=True, tag="knit"):
    """Sections mend themselves."""

    keys = (Key("flight.knit", ("KeyV",)),)

    def begin(self, to):
        return f"Knitting is {'on' if self.on else 'off'}."


class Hail(Order, frozen=True, tag="hail"):
    """Call a ship."""

    target: Id
    tone: Literal["kind", "rude"] = "kind"
    times: int = 1

    def begin(self, to):
        return f"Hailed {self.target}, {self.tone}, {self.times} times."


@pytest.fixture
def new_orders(monkeypatch):
    for kind in (Knit, Hail):
        # Each entry is set first, so that it is taken out again after the test.
        monkeypatch.setitem(ORDERS, kind.name(), kind)
        monkeypatch.setitem(registry.VERBS, kind.name(), None)
        monkeypatch.setitem(VERB_OF_WIRE, "flight.knit", VERB_OF_WIRE.get("flight.knit"))
        derived.derive(kind)


def test_a_new_order_has_its_verb_its_help_line_and_its_rows(new_orders):
    typist = Typist.at(player(), beacon("far mark", (0.0, 0.0, -900.0)))
    words = typist.do("help").words
    assert "knit on|off Sections mend themselves hail TARGET [kind|rude] [TIMES] Call a ship" in words
    assert {"knit on", "knit off", "hail 2"} <= {row[2] for row in typist.do("actions").rows}
    assert typist.do("KNIT off", "hail far mark rude 3", "hail 2", "wait 1").events == [
        "1 Knitting is off.",
        "1 Hailed far mark, rude, 3 times.",
        "1 Hailed far mark, kind, 1 times.",
    ]
    assert VERB_OF_WIRE["flight.knit"] == "knit on" and "on or off" in typist.refused("knit maybe")
