"""Two worlds that differ only in what a seat cannot sense look the same to it, byte for byte."""

from random import Random

import msgspec
import pytest

from bench.gym.episode import Episode
from bench.gym.observation import encode
from bench.tasks import make_task
from components.body import Body, Identity
from components.controls import Pause
from components.ship import Hull
from engine import Game
from engine.core.game import FromSeat
from engine.core.inputs import Button, Give
from engine.core.session import show
from engine.core.wires import PANES, turn_pane
from engine.perception import perceive
from engine.screens.compose import compose
from engine.screens.shell.registry import COMMANDS, READONLY
from systems.orders.giving import order_refusal
from systems.orders.registry import read_order
from systems.physics.damage import wound
from tests.hud.test_layout import laid_out, words
from tests.perception.fogged import fog_text, seated
from tests.support import ABOUT_FACE, STANCE, beacon, planet, rock, ship
from tests.text.typist import Typist

ROUNDS = 3
RED = 'team: "red"'


def hiding_place(dice, behind_cover=True):
    """Out of every radar's range, or in the planet's shadow."""
    if behind_cover and dice.random() < 0.5:
        return dice.uniform(-900.0, 900.0), dice.uniform(-900.0, 900.0), dice.uniform(8500.0, 11_000.0)
    return dice.uniform(-9e4, 9e4), dice.uniform(4e5, 5e5), dice.uniform(-9e4, 9e4)


def hidden_things(dice, prefix):
    makers = (
        lambda id: ship(id, at=hiding_place(dice), extra=dice.choice([RED, 'team: "blue"', ""])),
        lambda id: beacon(id, hiding_place(dice)),
        lambda id: rock(id, dice.randint(5, 40), hiding_place(dice, behind_cover=False)),
    )
    return [dice.choice(makers)(f"{prefix}{dice.randrange(1000)}_{n}") for n in range(dice.randint(1, 5))]


def scenario(seen, unseen, seats):
    """`seen` draws what both worlds share, and `unseen` the rest, and when that is spawned."""

    def ahead():
        return seen.uniform(-900.0, 900.0), seen.uniform(-600.0, 600.0), seen.uniform(-2500.0, -1200.0)

    spawns = [
        seated("player", 0, "blue", (0.0, 0.0, 0.0), design="block_line_warship"),
        seated("wing", 0, "blue", (300.0, 0.0, 0.0)),
        planet("moon", 2000, (0.0, 0.0, 5000.0), mass=1.0),
        ship("foe", at=(0.0, 0.0, -900.0), rotation=ABOUT_FACE, extra=RED),
        ship("stranger", at=ahead(), extra=RED),
        ship("runaway", at=ahead(), extra=RED),
        rock("lode", 10, ahead()),
        beacon("gate", ahead()),
    ]
    others = hidden_things(unseen, "early")
    if seats == 2:
        others.append(seated("rival", 1, "red", hiding_place(unseen, behind_cover=False)))
    for each in others:
        spawns.insert(unseen.randint(0, len(spawns)), each)
    late = ", ".join([*hidden_things(unseen, "late"), ship("newcomer", at=ahead())])
    timer = 'TimerStart((key: "late", seconds: "1.2"))'
    return fog_text(*spawns, timer, events=f"(name: OnTimerEnd, actions: [{late}])")


class World:
    def __init__(self, seed, hidden_seed):
        self.dice = Random(hidden_seed)
        text = scenario(Random(seed), self.dice, seats=1 + seed % 2)
        task = make_task("duel")
        task.text, task.target = text, "foe"
        self.game = game = Episode(task)
        game.core.one_attempt = False
        self.typist = Typist(game.core)
        if game.seats == 2 and hidden_seed % 2:
            game.core.apply([FromSeat(1, Button(STANCE)), FromSeat(1, Give({"do": "fire"}))])
        self.typist.do("weapons up", "radar on", "wait 62", "radar off")
        assert perceive(self.sim, 0).vessel.targeting.combat.contact.id == "foe"
        self.sim.of(self.sim.find("runaway"), Body).position = hiding_place(self.dice)
        self.typist.do("wait 1")

    @property
    def sim(self):
        return self.game.core.sim

    def meddle_with_the_hidden(self):
        sim, dice = self.sim, self.dice
        seen = perceive(sim, 0)
        hidden = [row for row in sim.query(Body, Identity) if not seen.senses(row[0])]
        assert hidden
        for serial, body, identity in hidden:
            hull = sim.get(serial, Hull)
            body.position, body.velocity = (
                hiding_place(dice, hull is not None),
                (dice.uniform(-9, 9), 0.0, 0.0),
            )
            identity.name = f"renamed {dice.random()}"
            if hull:
                wound(sim, serial, hull, dice.randrange(20), dice.uniform(1.0, 900.0))
            if identity.id != "rival" and dice.random() < 0.2:
                sim.retire(serial)

    def shell(self):
        core, guesses = self.game.core, ("runaway", "stranger", "rival", "foe", "#6", "#7", "#9", "#12")
        reads = [spec for spec in COMMANDS.values() if spec.kind == READONLY]
        lines = [spec.name for spec in reads] + [
            f"{spec.name} {guess}" for spec in reads if spec.arguments for guess in guesses
        ]
        return [repr(core.screens(core.seat(0)).command(line, discreet=False)) for line in lines]

    def map(self):
        seat = self.game.core.seat(0)
        show(seat, Pause.INTERFACE)
        turn_pane(seat, PANES.index("map"))
        page = compose(self.game.core, seat)
        show(seat, Pause.UNPAUSED)
        drawn = [[getattr(node, name) for name in node.__dataclass_fields__] for node in page.nodes]
        return [[value for value in values if not callable(value)] for values in drawn], page.glass

    def refusals(self):
        seat = self.game.core.seat(0)
        targets = ["runaway", "stranger", "rival", *(f"#{number}" for number in range(15))]
        orders = [{"do": do, "target": id} for do in ("goto", "lock", "attack", "face") for id in targets]
        orders += [{"do": "stop", "ship": id} for id in targets]
        return [order_refusal(seat, read_order(order)) for order in orders]

    def shown(self):
        """After a few more ticks, all that each reader tells."""
        text = [
            self.typist.ask(line).lines for line in ("wait 6", "look", "contacts", "actions", "face runaway")
        ]
        self.game.size_up()
        hud = laid_out(self)
        return {
            "view": msgspec.json.encode(self.game.view(expand="all")),
            "text": text,
            "text observation": self.game.text(),
            "observation": encode(self.game.situation).tobytes(),
            "shell": self.shell(),
            "map": self.map(),
            "hud": (hud.marks.rows, hud.panels.rows, words(hud)),
            "refusals": self.refusals(),
        }


@pytest.mark.parametrize("seed", range(4))
def test_nothing_that_a_seat_cannot_sense_changes_what_it_is_shown(seed):
    worlds = World(seed, 2 * seed), World(seed, 2 * seed + 1)
    for _ in range(ROUNDS):
        for world in worlds:
            world.meddle_with_the_hidden()
        one, other = (world.shown() for world in worlds)
        for reader in one:
            assert one[reader] == other[reader], reader
    vessel = perceive(worlds[0].sim, 0).vessel
    assert len(vessel.lost) == 1 and vessel.contact(worlds[0].sim.find("newcomer"))
    assert worlds[0].game.state_hash != worlds[1].game.state_hash


def test_every_reader_tells_of_a_ship_that_comes_into_range():
    """So none of them passes the test above by saying nothing."""
    worlds = World(0, 0), World(0, 0)
    sim = worlds[1].sim
    sim.of(sim.find("runaway"), Body).position = (-200.0, 0.0, -400.0)
    one, other = (world.shown() for world in worlds)
    assert [reader for reader in one if one[reader] == other[reader]] == []


def test_unseen_fire_and_unseen_ships_change_no_fight_that_a_seat_can_see():
    """Ships would otherwise share one stream of luck, and pilots would think on the beat of their serials."""

    def views(*unseen):
        armed = "inventory: {PdcRound: 8000, Torpedo: 4}"
        own = ship("player", "block_line_warship", controller="Player(())", extra=armed)
        foe = ship("foe", at=(0.0, 0.0, -900.0), rotation=ABOUT_FACE, controller="AI(())", extra=armed)
        far = [
            ship(team, at=(900.0 * at, 5e5, 0.0), controller="AI(())", extra=f'{armed}, team: "{team}"')
            for at, team in enumerate(unseen)
        ]
        game = Game(ron=fog_text(*far, own, foe))
        game.step(1)
        game.order("attack", target="#2")
        game.step(400)
        return game.view(), [each["health"] for each in game.snapshot()["ships"] if each["id"] in unseen]

    (alone, _), (beside, healths) = views(), views("red", "blue")
    assert alone == beside
    assert all(each["current"] < each["max"] for each in [alone["me"]["health"], *healths])
