"""Tells what each tick brought, as far as the seat can know it."""

from collections.abc import Callable, Iterable

from components.body import Body, Identity
from components.events import BrokeUp, Cue, Cut, Detonated, Event, Fired, Notice, PartLost, Struck
from components.flight import Autopilot, Manoeuvre, Phase
from components.mission import Mission, Story
from components.orders import OrderLog, Orders, Receipt
from components.refusals import Reason
from components.ship import Hull, Ship
from components.staging import Staging
from components.vec import distance
from components.weapons import Damage
from content.defs import sections as kinds
from engine.fronts.text.anchors import OBJECTIVE, SECTION, anchor_of, named
from engine.fronts.text.notes import Anchor, Entry, Log
from engine.fronts.text.page import safe
from engine.fronts.text.wording import course_name, in_verbs
from engine.perception import perceive
from engine.perception.facts import Kind
from engine.perception.figures import distance_text
from engine.perception.vessel import Vessel
from systems.orders.courses import CourseOrder
from systems.orders.locking import Lock
from systems.orders.order import Order
from systems.orders.registry import ORDERS
from systems.orders.standing import StandingOrder
from systems.orders.stations import Strip
from systems.physics.gravity import well_of
from systems.seats import Seat
from systems.sensing.ids import find_sensed, number_for
from systems.sensing.naming import is_known

LOG_LINES = 6
SWEEP_TICKS = 30
"""How often the radar is read for what has come and gone."""
BURST_GAP_TICKS = 90
HEARD_WITHIN_M = 3200.0
OWN_CUES = {
    Cue.RADAR_DENIED: "the radar cannot search: locking is withheld",
    Cue.SAFETY_ON: "weapons safe",
    Cue.HULL_LOW: "hull critical",
    Cue.BEAM_DEPLOY: "mining beam deploying",
    Cue.BEAM_STOW: "mining beam stowing",
    Cue.CANISTER_TAKEN: "canister taken aboard",
    Cue.CANISTER_EJECTED: "canister ejected",
    Cue.RAILGUN_CHARGE: "railgun charging",
    Cue.DRY_TRIGGER: "trigger pulled on an empty magazine",
    Cue.MAGAZINE_EMPTY: "magazine empty",
    Cue.RELOADED: "reloaded",
}
CUES_ABOUT = {
    Cue.LOCK_ON: "locked {}",
    Cue.LOCK_OFF: "lock off {}",
    Cue.RETARGET: "radar is on {}",
    Cue.DOCKED: "docked with {}",
    Cue.UNDOCKED: "undocked from {}",
}


class Journal:
    def __init__(self, seat: Seat, log: Log, emit: Callable[[Entry], None]) -> None:
        self._seat, self._sim, self._log, self._emit = seat, seat.sim, log, emit
        self._mission, self._ship = seat.sim.one(Mission), seat.ship
        self._facts = perceive(seat.sim, seat.number)

    def tell(self, text: str, anchor: Anchor | None = None) -> None:
        entry, log = Entry(self._facts.tick, text, anchor), self._log
        log.recent = [*log.recent[1 - LOG_LINES :], entry]
        log.newest_anchor = anchor or log.newest_anchor
        self._emit(entry)

    def observe(self, receipts: Iterable[Receipt] = (), *, ticked: bool) -> bool:
        """Logs what has changed.

        Call it after every tick, and after whatever else changes the game. True for a new scenario.
        """
        sim, seat, log = self._sim, self._seat, self._log
        self._facts = facts = perceive(sim, seat.number)
        for receipt in receipts:
            self._answer(receipt)
        if switched := sim.one(Mission) is not self._mission:
            self._mission, log.radio_lines, log.log_entries, log.orders_ended = sim.one(Mission), 0, 0, 0
            log.standing, log.seen, log.objectives = {}, {}, {}
        if not log.standing:
            self._changed("scenario", f"{safe(facts.briefing.name)} begins")
        elif ticked:
            for event in facts.events:
                self._hear(event)
        if self._ship and self._ship != seat.ship and not switched:
            self._changed_ship()
        self._ship = seat.ship
        if facts.vessel:
            self._watch_helm(facts.vessel)
            briefed = len(seat.one(Story).log) > log.log_entries
            if switched or briefed or not ticked or facts.tick % SWEEP_TICKS == 0:
                self._sweep(facts.vessel)
        self._watch_orders()
        self._watch_mission()
        return switched

    def _tell_order(self, receipt: Receipt, text: str) -> None:
        """Of any ship but the flown one, it says which."""
        ship = find_sensed(self._seat, receipt.ship or "")
        if ship == self._seat.ship or not ship:
            self.tell(safe(text))
        else:
            self._about(f"{{}}: {safe(text)}", ship, fresh=True)

    def _answer(self, receipt: Receipt) -> None:
        if receipt.refused:
            self._tell_order(receipt, f"{receipt.do} refused: {receipt.words}")
        elif receipt.words:
            self._tell_order(receipt, receipt.words)
        elif issubclass(ORDERS[receipt.do], CourseOrder) and self._is_flown(receipt):
            # A course may be over within its first tick, and that is to be told too.
            self._log.standing["course"] = "asked"

    def _is_flown(self, receipt: Receipt) -> bool:
        return find_sensed(self._seat, receipt.ship or "") == self._seat.ship

    def _watch_orders(self) -> None:
        """Of the flown ship's, only the ends that nothing else tells."""
        orders, log = self._seat.one(OrderLog), self._log
        fresh, log.orders_ended = orders.ends - log.orders_ended, orders.ends
        for end in orders.ended[-fresh:] if fresh > 0 else ():
            kind = ORDERS.get(end.do, Order)
            is_news = (
                issubclass(kind, StandingOrder | Strip)
                or (kind is Lock and end.reason)
                or not self._is_flown(end)
            )
            if is_news and end.reason not in (Reason.REPLACED, Reason.TAKEN_OVER):
                self._tell_order(end, f"{end.do} broken off: {end.words}" if end.reason else f"{end.do} done")

    def _changed_ship(self) -> None:
        if self._ship not in self._seat.ships:
            self.tell("your ship is lost")
        if vessel := self._facts.vessel:
            self._log.seen.pop(number_for(self._seat, vessel.serial), None)
            self._log.standing["course"] = ""
            self.tell(f"you fly {safe(vessel.flight.name)}")

    def _changed(self, topic: str, text: str, anchor: Anchor | None = None, ended: str = "") -> None:
        """Tells `text` if it is news, and `ended` when there stops being any."""
        if self._log.standing.get(topic, "") != text:
            self._log.standing[topic] = text
            if text or ended:
                self.tell(text or ended, anchor)

    def _starts_burst(self, name: str) -> bool:
        bursts, now = self._log.bursts, self._sim.now
        last, bursts[name] = bursts.get(name), now
        return last is None or now - last > BURST_GAP_TICKS

    def _about(self, text: str, serial: int, *, burst: str = "", fresh: bool = False) -> bool:
        """Tells of a thing that the log has named, or with `fresh` of any contact. False for any other."""
        number, seen, vessel = number_for(self._seat, serial), self._log.seen, self._facts.vessel
        if number not in seen and not fresh:
            return False
        if burst and not self._starts_burst(f"{burst} {number}"):
            return True
        if contact := vessel and vessel.contact(serial):
            seen[number] = anchor_of(contact)[0], named(contact)
        if number in seen:
            self.tell(text.replace("{}", seen[number][1], 1), (seen[number][0], str(number)))
        return True

    def _hear(self, event: Event) -> None:
        own = self._ship
        match event:
            case Notice():
                self._notice(event)
            case Fired(ship) if ship == own:
                self._own_shot(event)
            case Fired(ship):
                self._about("{} opens fire", ship, burst="fire")
            case Struck(body, kind=kind) if body == own and self._starts_burst("struck"):
                self.tell("caught in a blast" if kind is Damage.EXPLOSIVE else "your hull is being hit")
            case Struck(body) if body != own and is_known(self._seat, body):
                self._about("{} is being hit", body, burst="hit")
            case PartLost():
                self._part_lost(event)
            case BrokeUp(body) if body == own:
                self.tell("your ship is breaking up")
            case BrokeUp(body):
                self._about("{} breaks up", body)
            case Detonated(position=place, radius_m=radius_m) if self._seat.ship:
                range_m = distance(place, self._sim.of(self._seat.ship, Body).position)
                if range_m < HEARD_WITHIN_M:
                    self.tell(f"a torpedo {'bursts' if radius_m else 'dies'} {distance_text(range_m)} away")
            case Cut(ship) if ship == own and self._starts_burst("cut"):
                self.tell("the beam is cutting")

    def _own_shot(self, event: Fired) -> None:
        section = self._sim.blueprint(event.design).design.sections[event.part]
        if not isinstance(section.kind, kinds.Turret):
            self.tell(f"{safe(section.id)} fires", (SECTION, section.id))
        elif self._starts_burst("volley"):
            self.tell("your turrets open fire")

    def _part_lost(self, event: PartLost) -> None:
        sections, hull = self._sim.blueprint(event.design).design.sections, self._sim.get(event.body, Hull)
        if event.part >= len(sections) or hull is None or hull.collapse_tick is not None:
            return
        section = sections[event.part]
        if event.body == self._ship:
            self.tell(f"you lose {safe(section.id)}", (SECTION, section.id))
        elif is_known(self._seat, event.body) and not isinstance(section.kind, kinds.Hull):
            self._about(f"{{}} loses a section: {safe(section.base.name)}", event.body)

    def _notice(self, event: Notice) -> None:
        cue, own, sim = event.cue, self._ship, self._sim
        if cue is Cue.DEFEATED and event.ship == own:
            self.tell("your ship is out of action")
        elif cue is Cue.DEFEATED and is_known(self._seat, event.ship):
            self._about("{} is out of action", event.ship)
        elif event.ship != own:
            return
        elif cue is Cue.HOSTILE_LOCK:
            if not self._about("{} has a lock on you", event.other):
                self.tell("something has a lock on you")
        elif cue in CUES_ABOUT:
            self._about(CUES_ABOUT[cue], event.other, fresh=True)
        elif cue in OWN_CUES and (event.part is None or not sim.exists(own)):
            self.tell(OWN_CUES[cue])
        elif cue in OWN_CUES and event.part is not None:
            section = sim.blueprint(sim.of(own, Hull).design).design.sections[event.part]
            is_turret = isinstance(section.kind, kinds.Turret)
            if not is_turret or self._starts_burst(f"{cue.name} {section.base.name}"):
                name = section.base.name if is_turret else section.id
                self.tell(f"{safe(name)}: {OWN_CUES[cue]}", (SECTION, section.id))

    def _watch_helm(self, vessel: Vessel) -> None:
        autopilot = self._sim.of(vessel.serial, Autopilot)
        course, flying = autopilot.course, ""
        if course is not None:
            holding = course.action is Manoeuvre.ORBIT and course.phase is Phase.HOLD
            flying = f"autopilot: {course_name(course.action)} {'holding' if holding else 'engaged'}"
        done = f"autopilot: {autopilot.completed and course_name(autopilot.completed)} complete"
        off = f"autopilot off: {autopilot.broke_off.words}" if autopilot.broke_off else "autopilot off"
        orders = self._sim.get(vessel.serial, Orders)
        # Under a standing order the AI changes course many times a minute.
        if not (orders and any(job.mind for job in orders.jobs)):
            self._changed("course", flying, ended=done if autopilot.arrived else off)
        well = well_of(self._sim, vessel.serial)
        felt = well and (not self._facts.fog or self._facts.senses(well))
        self._changed("well", "entered a gravity well" if felt else "", ended="left the gravity well")

    def _sweep(self, vessel: Vessel) -> None:
        log, now = self._log, self._sim.now
        # The seat's own torpedoes are told of when they are fired and when they end.
        contacts = {
            each.number: each for each in vessel.traffic if each.kind is not Kind.TORPEDO or each.threat
        }
        for number in [number for number in log.seen if number not in contacts]:
            noun, label = log.seen.pop(number)
            if noun in ("ship", "beacon"):
                self.tell(f"{label} is off the radar", (noun, str(number)))
        for number, contact in contacts.items():
            fresh, anchor = number not in log.seen, anchor_of(contact)
            log.seen[number] = anchor[0], named(contact)
            if fresh and contact.kind is not Kind.WRECK and not contact.own:
                torpedo = "torpedo inbound" if contact.locking else "torpedo"
                what = torpedo if contact.kind is Kind.TORPEDO else "contact"
                self.tell(f"{what}: {named(contact)} at {distance_text(contact.range_m)}", anchor)
        log.bursts = {name: last for name, last in log.bursts.items() if now - last <= BURST_GAP_TICKS}

    def _names_a_stranger(self, id: str) -> bool:
        ships = (
            each for serial, each, _ in self._sim.query(Identity, Ship) if not is_known(self._seat, serial)
        )
        return any(
            word and word.casefold() in id.casefold()
            for each in ships
            for word in (each.id, *each.name.split())
        )

    def _objective_anchor(self, id: str) -> Anchor:
        """An objective goes by a number if its id names a ship that is unknown, and always under fog."""
        names = self._log.objectives
        if id not in names:
            names[id] = f"#{len(names) + 1}" if self._facts.fog or self._names_a_stranger(id) else id
        return OBJECTIVE, names[id]

    def _watch_mission(self) -> None:
        mission, log, card = self._mission, self._log, self._sim.one(Staging).title
        story = self._seat.one(Story)
        self._changed("scene", "a scene begins" if mission.cinematic else "", ended="the scene ends")
        if card is not None and card.since_tick == self._sim.now:
            self._changed(
                "title", safe("title: " + ", ".join(filter(None, (card.location, card.date, card.note))))
            )
        for entry in story.log[log.log_entries :]:
            verb = "new objective" if entry.kind == "posted" else "objective done"
            self.tell(f"{verb}: {in_verbs(entry.message)}", self._objective_anchor(entry.id))
        for line in story.comms[log.radio_lines :]:
            words = in_verbs(line.text) if line.seat is None else safe(line.text)
            self.tell(f"radio {safe(line.speaker)}: {words}")
        log.log_entries, log.radio_lines = len(story.log), len(story.comms)
        if verdict := self._seat.outcome:
            self._changed("outcome", f"run ended: {verdict.kind}. {in_verbs(verdict.message or '')}".rstrip())
