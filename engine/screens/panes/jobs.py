"""The Jobs pane: the docked station's board, the jobs that are held, the chart and the stances."""

from functools import partial

from components.screens import Screens, Viewer
from engine.perception import Perception, perceive
from engine.perception.figures import distance_text, time_text
from engine.perception.jobs import goal_text, stance_text
from engine.protocol.jobs import ChartedStation, Job, Stance
from engine.screens.page import (
    BELOW_RAIL,
    BUTTON_HEIGHT,
    CENTRE,
    Look,
    Node,
    Page,
    Rect,
    Size,
    Tone,
    sentence,
)
from engine.screens.panes.frame import MAIN, SIDE, hints, order_from_pane, pane_keys
from systems.jobs.board import DISCARD_CR
from systems.orders.board import AcceptJob, DiscardJob, DropJob, HandIn, PayFine, Travel
from systems.orders.giving import order_refusal
from systems.orders.order import Order
from systems.seats import Seat

Row = tuple[str, str, str]
"""The id of what it stands for, its text and its note."""
Buttons = dict[str, tuple[str, Order]]
"""Each one's text and order, by name."""


def _select(seat: Seat, rows: list[Row], index: int) -> None:
    seat.one(Viewer).listed, seat.one(Screens).message = rows[index][0], ""


def _list(page: Page, seat: Seat, panel: Rect, title: str, rows: list[Row], otherwise: str) -> None:
    inner, name = panel.inset(12), f"Jobs{title.title().replace(' ', '')}"
    page.add(Node(Look.PANEL, panel))
    page.caption(inner.band(0, 16), title)
    if not rows:
        page.text(inner.band(70, 20), otherwise, Tone.DIM, align=CENTRE)

    def row(index: int, place: Rect) -> Node:
        return Node(Look.ROW, place, rows[index][1], f"{name}Row{index}", rows[index][2])

    selected = next((index for index, each in enumerate(rows) if each[0] == seat.one(Viewer).listed), None)
    page.listing(inner.band(22, inner.h - 22), name, len(rows), selected, row, partial(_select, seat, rows))


def _job_row(job: Job) -> Row:
    goods = f" {job['count']} {job['item']}" if job["kind"] in ("Procure", "Recover") else ""
    return (
        job["id"],
        f"{job['kind']}{goods}{', done' if job['state'] == 'done' else ''}",
        f"{job['reward_cr']} cr",
    )


def _describe(page: Page, kind: str, title: str, about: str, facts: dict[str, str]) -> None:
    inner = SIDE.inset(20)
    page.text(inner.band(0, 16), kind.upper(), Tone.ACCENT, Size.CAPTION)
    page.text(inner.band(20, 28), title, size=Size.HEADING)
    page.paragraph(inner.band(60, 80), about, Tone.PLAIN)
    page.facts(inner.band(150, 100), facts)


def _job(page: Page, job: Job) -> Buttons:
    facts = {"Reward": f"{job['reward_cr']} cr", "Distance": distance_text(job["distance_m"])}
    if job["expires_in_s"] is not None:
        facts["On offer for"] = time_text(job["expires_in_s"])
    _describe(page, job["state"].replace("_", " "), job["kind"], job["task"], facts)
    id = job["id"]
    if job["state"] == "offered":
        return {
            "Accept": ("Accept", AcceptJob(job=id)),
            "Discard": (f"Discard, {DISCARD_CR} cr", DiscardJob(job=id)),
        }
    return {
        "HandIn": ("Hand in", HandIn(job=id)),
        "Travel": ("Travel there", Travel(to=id)),
        "Drop": ("Drop", DropJob(job=id)),
    }


def _station(page: Page, station: ChartedStation) -> Buttons:
    facts = {
        "Distance": distance_text(station["distance_m"]),
        "Market": station["market"],
        "Advancement": f"{station['advancement']:.2f}",
    }
    about = f"A station of {station['civilization']}: {station['stance'] or 'extinct'}."
    _describe(page, "station", station["name"], about, facts)
    return {"Travel": ("Travel there", Travel(to=station["id"]))}


def _civilization(page: Page, stance: Stance) -> Buttons:
    about = f"{stance_text(stance)}. Three jobs are a step up, and three kills a step down."
    _describe(page, "civilization", stance["name"], about, {})
    fine = stance["fine_cr"]
    return {"PayFine": (f"Pay the fine, {fine} cr", PayFine(civilization=stance["id"]))} if fine else {}


def _inspect(page: Page, seat: Seat, facts: Perception, jobs: list[Job]) -> Buttons:
    """Describes the selected row, or else the goal, and returns its buttons."""
    listed = seat.one(Viewer).listed
    if job := next((each for each in jobs if each["id"] == listed), None):
        return _job(page, job)
    if station := next((each for each in facts.chart if each["id"] == listed), None):
        return _station(page, station)
    if stance := next((each for each in facts.stances if each["id"] == listed), None):
        return _civilization(page, stance)
    goal = facts.jobs["goal"] if facts.jobs else None
    about = f"{goal['title']}: {goal_text(goal)}" if goal else "Select a job, a station or a civilization."
    _describe(page, "", "JOBS", about, {})
    return {}


def jobs_pane(page: Page, seat: Seat) -> None:
    facts, inner = perceive(seat.sim, seat.number), SIDE.inset(20)
    assert facts.jobs is not None
    board, held = facts.jobs["board"], facts.jobs["held"]
    room = Rect(MAIN.x, BELOW_RAIL, MAIN.w, MAIN.bottom - BELOW_RAIL)
    top, foot = room.band(0, 176).split(2, 16), room.band(192, room.h - 192).split(2, 16)
    no_offer = "Dock at a station to see its jobs" if board is None else "Nothing on offer"
    _list(page, seat, top[0], "On offer", [_job_row(job) for job in board or ()], no_offer)
    _list(page, seat, top[1], "Held", [_job_row(job) for job in held], "None")
    stations = [(each["id"], each["name"], distance_text(each["distance_m"])) for each in facts.chart]
    _list(page, seat, foot[0], "Chart", stations, "No station")
    stances = [(each["id"], each["name"], stance_text(each)) for each in facts.stances]
    _list(page, seat, foot[1], "Stances", stances, "None")
    page.add(Node(Look.PANEL, SIDE))
    refusals = []
    for row, (name, (text, order)) in enumerate(_inspect(page, seat, facts, [*(board or ()), *held]).items()):
        refusals.append(order_refusal(seat, order))
        place, look = inner.band(260 + 48 * row, BUTTON_HEIGHT), Look.BUTTON if row else Look.PRIMARY
        click = partial(order_from_pane, seat, order)
        page.button(place, f"Jobs{name}", text, click, look, enabled=not refusals[-1])
    page.report(
        inner.band(420, 100), seat.one(Screens), sentence(refusals[0]) if refusals and refusals[0] else ""
    )
    hints(page, seat, pane_keys(seat))
