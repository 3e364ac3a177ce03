"""Tells what each tick brought, as far as the pilot can know it."""

from collections.abc import Callable

from components.body import Body, Identity
from components.events import BrokeUp, Cue, Cut, Detonated, Event, Fired, Notice, PartLost, Struck
from components.flight import Autopilot, Manoeuvre, Phase
from components.mission import Mission
from components.run import Clock
from components.seat import Knowledge
from components.ship import Hull, Ship
from components.staging import Staging
from components.vec import distance
from components.weapons import Damage
from content.defs import sections as kinds
from engine.fronts.text.anchors import OBJECTIVE, SECTION, anchor_of, named
from engine.fronts.text.page import safe
from engine.fronts.text.seat import Anchor, Entry, Memory
from engine.fronts.text.spelling import spoken
from engine.perception.contacts import Contacts
from engine.perception.facts import Kind
from engine.perception.figures import distance_text
from engine.perception.mission import read_briefing
from systems.physics.gravity import well_of
from systems.seats import Seat as WorldSeat
from systems.sim import Sim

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
    def __init__(self, sim: Sim, memory: Memory, emit: Callable[[Entry], None]) -> None:
        self._sim, self._memory, self._emit = sim, memory, emit
        self._mission = sim.one(Mission)
        self._player = sim.player

    def tell(self, text: str, anchor: Anchor | None = None) -> None:
        entry, memory = Entry(self._sim.one(Clock).tick, text, anchor), self._memory
        memory.recent = [*memory.recent[1 - LOG_LINES :], entry]
        memory.newest_anchor = anchor or memory.newest_anchor
        self._emit(entry)

    def observe(self, *, ticked: bool) -> bool:
        """Call it after every tick, and after whatever else changes the game. True for a new scenario."""
        sim, memory = self._sim, self._memory
        if switched := sim.one(Mission) is not self._mission:
            self._mission, memory.radio_lines, memory.log_entries = sim.one(Mission), 0, 0
            memory.standing, memory.seen, memory.objectives = {}, {}, {}
        if not memory.standing:
            self._changed("scenario", f"{safe(read_briefing(sim).name)} begins")
        elif ticked:
            for event in sim.events:
                self._hear(event)
        if self._player and not sim.player and not switched:
            self.tell("your ship is lost")
        self._player = sim.player
        if sim.player:
            self._watch_helm(ticked)
            briefed = len(self._mission.log) > memory.log_entries
            if switched or briefed or not ticked or sim.one(Clock).tick % SWEEP_TICKS == 0:
                self._sweep()
        self._watch_mission()
        return switched

    def _changed(self, topic: str, text: str, anchor: Anchor | None = None, ended: str = "") -> None:
        """Tells `text` if it is news, and `ended` when there stops being any."""
        if self._memory.standing.get(topic, "") != text:
            self._memory.standing[topic] = text
            if text or ended:
                self.tell(text or ended, anchor)

    def _starts_burst(self, name: str) -> bool:
        bursts, now = self._memory.bursts, self._sim.now
        last, bursts[name] = bursts.get(name), now
        return last is None or now - last > BURST_GAP_TICKS

    def _about(self, text: str, serial: int, *, sensed: bool = False) -> None:
        """Tells of a thing that the radar has shown, or that is `sensed` now, and of no other."""
        sim, seen = self._sim, self._memory.seen
        if sim.player and sim.exists(serial) and (sensed or serial in seen):
            contact = self._contacts().recall(serial)
            assert contact
            seen[serial] = anchor_of(contact)[0], named(contact)
        if serial in seen:
            self.tell(text.replace("{}", seen[serial][1]), (seen[serial][0], str(serial)))

    def _contacts(self) -> Contacts:
        return Contacts(WorldSeat(self._sim, 0), self._sim.player, False, False)

    def _is_known(self, serial: int) -> bool:
        return serial in self._sim.one(Knowledge).known

    def _hear(self, event: Event) -> None:
        own = self._player
        match event:
            case Notice():
                self._notice(event)
            case Fired(ship) if ship == own:
                self._own_shot(event)
            case Fired(ship) if ship in self._memory.seen and self._starts_burst(f"fire {ship}"):
                self._about("{} opens fire", ship)
            case Struck(body, kind=kind) if body == own and self._starts_burst("struck"):
                self.tell("caught in a blast" if kind is Damage.EXPLOSIVE else "your hull is being hit")
            case Struck(body) if body != own and self._is_known(body) and self._starts_burst(f"hit {body}"):
                self._about("{} is being hit", body)
            case PartLost():
                self._part_lost(event)
            case BrokeUp(body) if body == own:
                self.tell("your ship is breaking up")
            case BrokeUp(body):
                self._about("{} breaks up", body)
            case Detonated(position=place, radius_m=radius_m) if self._sim.player:
                range_m = distance(place, self._sim.of(own, Body).position)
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
        if event.body == self._player:
            self.tell(f"you lose {safe(section.id)}", (SECTION, section.id))
        elif self._is_known(event.body) and not isinstance(section.kind, kinds.Hull):
            self._about(f"{{}} loses a section: {safe(section.base.name)}", event.body)

    def _notice(self, event: Notice) -> None:
        cue, own, sim = event.cue, self._player, self._sim
        if cue is Cue.DEFEATED and event.ship == own:
            self.tell("your ship is out of action")
        elif cue is Cue.DEFEATED and self._is_known(event.ship):
            self._about("{} is out of action", event.ship)
        elif event.ship != own:
            return
        elif cue is Cue.HOSTILE_LOCK and event.other in self._memory.seen:
            self._about("{} has a lock on you", event.other)
        elif cue is Cue.HOSTILE_LOCK:
            self.tell("something has a lock on you")
        elif cue in CUES_ABOUT:
            self._about(CUES_ABOUT[cue], event.other, sensed=True)
        elif cue in OWN_CUES and (event.part is None or not sim.player):
            self.tell(OWN_CUES[cue])
        elif cue in OWN_CUES and event.part is not None:
            section = sim.blueprint(sim.of(own, Hull).design).design.sections[event.part]
            is_turret = isinstance(section.kind, kinds.Turret)
            if not is_turret or self._starts_burst(f"{cue.name} {section.base.name}"):
                name = section.base.name if is_turret else section.id
                self.tell(f"{safe(name)}: {OWN_CUES[cue]}", (SECTION, section.id))

    def _watch_helm(self, ticked: bool) -> None:
        sim = self._sim
        autopilot = sim.of(sim.player, Autopilot)
        course, flying = autopilot.course, ""
        if course is not None:
            holding = course.action is Manoeuvre.ORBIT and course.phase is Phase.HOLD
            flying = f"autopilot: {course.action.lower()} {'holding' if holding else 'engaged'}"
        done = f"autopilot: {(autopilot.completed or '').lower()} complete"
        if ticked and self._memory.course_asked:
            self._memory.course_asked, self._memory.standing["course"] = False, "asked"
        off = f"autopilot off: {autopilot.broke_off.words}" if autopilot.broke_off else "autopilot off"
        self._changed("course", flying, ended=done if autopilot.arrived else off)
        falling = "entered a gravity well" if well_of(sim, sim.player) else ""
        self._changed("well", falling, ended="left the gravity well")

    def _sweep(self) -> None:
        memory, now = self._memory, self._sim.now
        # The pilot's own torpedoes are told of when they are fired and when they end.
        contacts = {
            serial: contact
            for serial, contact in ((c.serial, c) for c in self._contacts().nearest_first(terrain=False))
            if contact.kind is not Kind.TORPEDO or contact.threat
        }
        for serial in [serial for serial in memory.seen if serial not in contacts]:
            noun, label = memory.seen.pop(serial)
            if noun in ("ship", "beacon"):
                self.tell(f"{label} is off the radar", (noun, str(serial)))
        for serial, contact in contacts.items():
            fresh, anchor = serial not in memory.seen, anchor_of(contact)
            memory.seen[serial] = anchor[0], named(contact)
            if fresh and contact.kind is not Kind.WRECK:
                what = "torpedo" + " inbound" * contact.locking if contact.kind is Kind.TORPEDO else "contact"
                self.tell(f"{what}: {named(contact)} at {distance_text(contact.range_m)}", anchor)
        memory.bursts = {name: last for name, last in memory.bursts.items() if now - last <= BURST_GAP_TICKS}

    def _objective_anchor(self, id: str) -> Anchor:
        """An objective is often named for the ship that it is about. Then it goes by a number."""
        names, sim = self._memory.objectives, self._sim
        if id not in names:
            strangers = [
                word.casefold()
                for serial, identity, _ in sim.query(Identity, Ship)
                if serial != sim.player and not self._is_known(serial)
                for word in (identity.id, *identity.name.split())
            ]
            betrays = any(word and word in id.casefold() for word in strangers)
            names[id] = f"#{len(names) + 1}" if betrays else id
        return OBJECTIVE, names[id]

    def _watch_mission(self) -> None:
        mission, memory, card = self._mission, self._memory, self._sim.one(Staging).title
        self._changed("scene", "a scene begins" if mission.cinematic else "", ended="the scene ends")
        if card is not None and card.since_tick == self._sim.now:
            self._changed(
                "title", safe("title: " + ", ".join(filter(None, (card.location, card.date, card.note))))
            )
        for entry in mission.log[memory.log_entries :]:
            verb = "new objective" if entry.kind == "posted" else "objective done"
            self.tell(f"{verb}: {spoken(entry.message)}", self._objective_anchor(entry.id))
        for line in mission.comms[memory.radio_lines :]:
            self.tell(f"radio {safe(line.speaker)}: {spoken(line.text)}")
        memory.log_entries, memory.radio_lines = len(mission.log), len(mission.comms)
        if verdict := mission.outcome:
            self._changed("outcome", f"run ended: {verdict.kind}. {spoken(verdict.message or '')}".rstrip())
