"""The score: what the reports say happened, and the table that shows it. Nothing here trusts the agent."""

from collections import Counter

from bench.runs.newgame import wrong_world
from components.text import clip, displayable
from engine.protocol.report import Json, SeatReport, Tally
from engine.protocol.units import TICKS_PER_S

LABEL_COLUMNS = 21
MAX_CELL_CHARS = 300
TALLY_DECIMALS = 4
"""As the game rounds."""


def game_seconds(tick: int) -> float:
    return round(tick / TICKS_PER_S, 2)


class _OwnTally:
    """The game's tally, less what it gained in steps that were played in another scenario."""

    def __init__(self) -> None:
        self._total = Tally()
        self._foreign = Tally()
        self._kills: set[str] = set()

    def take(self, tally: Tally, *, is_own: bool) -> None:
        before, self._total, foreign = self._total, tally, self._foreign
        if not is_own:
            foreign.damage_taken += tally.damage_taken - before.damage_taken
            foreign.sections_lost += tally.sections_lost - before.sections_lost
            foreign.ammo_spent += tally.ammo_spent - before.ammo_spent
        elif tally.kills != before.kills:
            self._kills.update(Counter(tally.kills) - Counter(before.kills))

    def counts(self) -> Json:
        total, foreign = self._total, self._foreign
        return {
            "damage_taken": round(abs(total.damage_taken - foreign.damage_taken), TALLY_DECIMALS),
            "sections_lost": total.sections_lost - foreign.sections_lost,
            "ammo_spent": total.ammo_spent - foreign.ammo_spent,
            "kills": len(self._kills),
            "attempts": total.attempts,
        }


class Scorer:
    """Follows the reports on one seat. All but `attempts` counts only in the scenario that was set."""

    def __init__(self, world_seed: int | None = None) -> None:
        """With `world_seed`, nothing is scored until New Game has made that world."""
        self._points: float | None = None
        self.is_set_up = world_seed is None
        self.setup_failure: str | None = None
        self._world_seed = world_seed
        self.outcome = "none"
        self._outcome_tick: int | None = None
        self._tick = 0
        self._last: SeatReport | None = None
        self._bad_lines = 0
        self._cheated = False
        self._tally = _OwnTally()
        self._seen: set[str] = set()
        self._completed: set[str] = set()
        self._own_scenarios: set[str | None] = set()

    def take(self, tick: int, report: SeatReport, bad_lines: int) -> None:
        view, tally = report.view, report.tally
        self._tick = tick
        self._bad_lines += bad_lines
        self._cheated |= tally.cheated
        if self._world_seed is not None:
            self.setup_failure = self.setup_failure or wrong_world(view, self._world_seed)
            arrived = view["game_state"] == "Playing" and view["me"] is not None
            self.is_set_up |= arrived and not self.setup_failure
        if not self.is_set_up:
            return
        before, self._last = self._last, report
        if before is None:
            self._own_scenarios.add(report.began_in or view["scenario"])
        if before is None or self._was_chained_to(report, before):
            self._own_scenarios.add(view["scenario"])
        self._tally.take(tally, is_own=self._is_own_step(report, before or report))
        if not self._counts(report):
            return
        self._points = view.get("points", self._points)
        log = view["objective_log"]
        self._seen.update(card["id"] for card in view["objectives"] + log)
        self._completed.update(entry["id"] for entry in log if entry["kind"] == "completed")
        if view["outcome"] is not None and self.outcome == "none":
            self.outcome = view["outcome"]["kind"].lower()
            self._outcome_tick = tick if tally.outcome_tick is None else tally.outcome_tick

    def from_world(self) -> Json:
        """The keys of the score that a replay must reproduce."""
        last = self._last
        return {
            "outcome": self.outcome,
            "outcome_tick": self._outcome_tick,
            "points": self._points,
            "objectives_seen": sorted(self._seen),
            "objectives_completed": sorted(self._completed),
            "ticks": self._tick,
            "game_seconds": game_seconds(self._tick),
            **self._tally.counts(),
            "bad_lines": self._bad_lines,
            "cheated": self._cheated,
            "world_seed": self._world_seed if self.is_set_up else None,
            "end": _end({}, []) if last is None or self.setup_failure else _end(last.view, _every_body(last)),
        }

    def _counts(self, report: SeatReport) -> bool:
        own = report.view["scenario"] in self._own_scenarios and not self.setup_failure
        return report.view["game_state"] == "Playing" and own

    def _is_own_step(self, report: SeatReport, before: SeatReport) -> bool:
        """Whether a step was played in the scenario that is scored.

        A pilot switches on a step's first tick, but a foreign script may lead here in mid-step.
        """
        stayed = self._counts(before) and report.tally.attempts == before.tally.attempts
        began_here = (report.began_in or report.view["scenario"]) in self._own_scenarios
        return self._counts(report) and (stayed or began_here)

    def _was_chained_to(self, report: SeatReport, before: SeatReport) -> bool:
        """Whether the script, and not the pilot, switched to this scenario.

        A switch that the script made is no new attempt; every switch that a pilot can make is one.
        """
        same_attempt = report.tally.attempts == before.tally.attempts
        # One step may hold both a retry and the switch that it leads to.
        retried = report.began_in is not None and report.began_in in self._own_scenarios
        return report.view["game_state"] == "Playing" and (retried or (self._counts(before) and same_attempt))


def _every_body(report: SeatReport) -> list[Json]:
    tiers = report.view["bodies"]
    grouped = [body for group in report.grouped_bodies().values() for body in group]
    return sorted(tiers["near"] + tiers["in_the_way"] + grouped, key=lambda body: body["id"])


def _end(observation: Json, bodies: list[Json]) -> Json:
    me = observation.get("me") or {}
    autopilot = me.get("autopilot") or {}

    def columns(records: list[Json], *keys: str) -> list[Json]:
        return [{key: record.get(key) for key in keys} for record in records]

    return {
        "autopilot": autopilot.get("engaged"),
        "autopilot_completed": autopilot.get("completed"),
        **{key: me.get(key) for key in ("gravity_well", "speed_mps", "travel_lock", "docking", "cargo")},
        "contacts": columns(observation.get("contacts", []), "id", "distance_m", "defeated"),
        "beacons": columns(observation.get("beacons", []), "id", "distance_m"),
        "bodies": columns(bodies, "id", "surface_m", "radius_m"),
    }


def score_table(score: Json) -> str:
    if "seats" not in score:
        return _table(_rows(score))
    names = [f"seat {number} ({agent})" for number, agent in enumerate(score["agents"])]
    if score["unfinished"]:
        verdict = {"unfinished": score["unfinished"]["message"]}
    else:
        verdict = {"winner": "none: a draw" if score["winner"] is None else names[score["winner"]]}
    if score["forfeits"]:
        verdict["forfeited"] = ", ".join(names[number] for number in score["forfeits"])
    seats = (
        f"{displayable(name)}\n{score_table(seat)}" for name, seat in zip(names, score["seats"], strict=True)
    )
    return "\n\n".join([_table(verdict), *seats])


def _rows(score: Json) -> Json:
    rows = {
        "outcome": score["outcome"],
        **({} if score.get("points") is None else {"points": score["points"]}),
        "ended_by": score["ended_by"],
        "objectives": f"{len(score['objectives_completed'])}/{len(score['objectives_seen'])}",
        "ticks": f"{score['ticks']} ({score['game_seconds']} s)",
        "turns / gestures": f"{score['turns']} / {score['gestures']}",
        "damage_taken": f"{score['damage_taken']:.1f}",
        **{key: score[key] for key in ("sections_lost", "ammo_spent", "kills", "bad_lines")},
    }
    if score.get("unfinished"):
        rows["unfinished"] = score["unfinished"]["message"]
    if score.get("resumes"):
        rows["resumes"] = score["resumes"]
    if score["attempts"] > 1:
        rows["attempts"] = score["attempts"]
    if score["cheated"]:
        rows["cheats"] = "ARMED: this run is marked"
    if llm := score["llm"]:
        rows["llm"] = (
            f"{llm['messages']} messages, {llm['input']} in, {llm['output']} out, cost {llm['cost']:.4f}"
        )
    if score["agent_status"] is not None:
        rows["agent_status"] = score["agent_status"]
    rows["end"] = _end_row(score["end"])
    return rows


def _table(rows: Json) -> str:
    return "\n".join(
        f"{label:<{LABEL_COLUMNS}}{displayable(clip(str(value), MAX_CELL_CHARS))}"
        for label, value in rows.items()
    )


def _end_row(end: Json) -> str:
    if end["speed_mps"] is None:
        return "no player ship"
    helm = end["autopilot"]
    if helm is None:
        parts = ["helm manual"]
    else:
        target = f" {helm['target']}" if isinstance(helm.get("target"), str) else ""
        parts = [f"helm {helm['action']}{target} ({helm['phase']})"]
    if end["gravity_well"] is not None:
        parts.append(f"well {end['gravity_well']}")
    for label, records, key in (
        ("body", end["bodies"], "surface_m"),
        ("beacon", end["beacons"], "distance_m"),
        ("contact", end["contacts"], "distance_m"),
    ):
        if records:
            range_m, name = min((record[key], record["id"]) for record in records)
            parts.append(f"{label} {name} {range_m:.0f} m")
    docking = end["docking"]
    if docking["connection"] is not None:
        parts.append(f"docked {docking['connection']['ship']}")
    elif docking["pair"] is not None:
        parts.append(f"dock gap {docking['pair']['gap_m']:.0f} m")
    return ", ".join(parts)
