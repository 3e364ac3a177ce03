"""`bench play` and `bench match`: one agent or several in one scenario, from launch to score and movie."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from bench.agents.agent import Agent
from bench.commands.filming import Film, checked, filming
from bench.display.console import Console
from bench.referee.branch import Branch
from bench.referee.process import Launch
from bench.referee.referee import Referee, close
from bench.referee.resume import Past, has_begun, make_room
from bench.referee.stage import Stage
from bench.referee.table import Table
from bench.runs import rundir
from bench.runs.audit import RunStart, SeatStart, ViewKind, as_utf8
from bench.runs.ledger import Ledger
from bench.runs.matches import of_seat
from bench.runs.score import score_table
from bench.runs.target import short_name
from bench.support.budget import Budget, overrides
from bench.support.errors import BenchError, CannotResume, GameError, explain
from bench.support.interrupts import Interrupted, Interrupts
from engine.protocol.filming import Recording

DEFAULT_GOAL = "Win the objectives with little damage and no wasted ammunition."


class Entrant(NamedTuple):
    agent: Agent
    budget: Budget
    view: ViewKind = "full"


def play(
    launch: Launch,
    agent: Agent,
    budget: Budget,
    goal: str,
    out: Path | None,
    console: Console,
    resume: bool = False,
    recording: Recording | None = None,
) -> int:
    """`play_seats` for a run with one seat."""
    return play_seats(
        launch, [Entrant(agent, budget, agent.view(None))], goal, out, console, resume, recording
    )


def play_seats(
    launch: Launch,
    entrants: list[Entrant],
    goal: str,
    out: Path | None,
    console: Console,
    resume: bool = False,
    recording: Recording | None = None,
    branch: Branch | None = None,
) -> int:
    """Plays a run, or with `resume` goes on with the one in `out`, and returns the exit status.

    A score is written only after the audit's end, and no process is left.
    """
    recording = checked(recording, out)
    launch, agents = launch._replace(seats=len(entrants)), [entrant.agent for entrant in entrants]
    start = _start(launch, entrants, goal, branch)
    with Interrupts() as interrupts, filming(recording, start.budget.ticks, console, interrupts) as film:
        # A script's run costs nothing to repeat, and need not wait to hear that it can be filmed.
        if film and not all(agent.is_scripted for agent in agents):
            film.check_ready()
        if not resume:
            host = max(agents, key=lambda agent: agent.owns_stdout)
            out = host.claim_run_dir(out, short_name(start.scenario), start.agent)
        elif out is None or not (out / rundir.AUDIT).is_file():
            raise CannotResume(f"cannot resume {out}: it holds no {rundir.AUDIT}")
        with rundir.occupied(out):
            past = Past(out, start, launch.target) if resume and has_begun(out) else None
            if past and past.is_over and past.ledgers.score:
                rundir.write_score(out, past.ledgers.score)
                console.result(f"{out}\n{score_table(past.ledgers.score)}")
                console.tell("this run was over already, and stays as it ended")
                failures = film.make(out / rundir.AUDIT, lambda _: None) if film else []
                for failure in failures:
                    console.tell(f"error: {failure}")
                return interrupts.exit_status(int(bool(failures)))
            if past and (past.is_over or not all(agent.is_scripted for agent in agents)):
                make_room(out)
                return _sit(
                    launch._replace(target=past.target),
                    agents,
                    start,
                    out,
                    console,
                    interrupts,
                    past,
                    film,
                    branch,
                )
            if resume:
                make_room(out)
                (out / rundir.SCORE).unlink(missing_ok=True)
            launch = launch._replace(target=launch.target.written_in(out))
            return _sit(launch, agents, start, out, console, interrupts, None, film, branch)


def _start(launch: Launch, entrants: list[Entrant], goal: str, branch: Branch | None) -> RunStart:
    target, task, budget = launch.target, launch.target.task, entrants[0].budget
    seats = tuple(SeatStart(as_utf8(agent.name), budget, view) for agent, budget, view in entrants)
    return RunStart(
        scenario=as_utf8(target.typed),
        agent="-vs-".join(seat.agent for seat in seats),
        goal=as_utf8(goal),
        seed=launch.seed,
        budget=budget,
        world_seed=target.world_seed,
        task=target.task_played,
        overrides=overrides(goal, budget, task.goal, task.budget) if task else (),
        seats=seats if len(seats) > 1 else (),
        view=seats[0].view if len(seats) == 1 else "full",
        parent=branch.parent if branch else None,
    )


def _sit(
    launch: Launch,
    agents: list[Agent],
    start: RunStart,
    run_dir: Path,
    console: Console,
    interrupts: Interrupts,
    past: Past | None,
    film: Film | None,
    branch: Branch | None,
) -> int:
    """Plays from the run's start, or from where its audit stops, until it ends or is interrupted."""
    with (
        Stage(launch, run_dir, console, interrupts, resumed=past is not None) as stage,
        Table(stage) as table,
    ):
        earlier = [past.ledgers.seats[number] if past else None for number in range(len(agents))]
        referees = [
            Referee(table, number, own.budget, start.goal or "", earlier[number], own.view)
            for number, own in enumerate(start.by_seat())
        ]
        if past:
            for place, agent in zip(stage.places, agents, strict=True):
                place.history = [] if agent.is_scripted else None
            try:
                past.catch_up(stage, console)
            except (GameError, Interrupted) as error:
                # Nothing has been written, so the run stands as unfinished as it was.
                console.tell(f"error: {error}")
                return interrupts.exit_status(1)
        else:
            with _ending_faults(referees):
                stage.open(start)
        table.seat_all(lambda number: _seat(agents[number], referees[number], earlier[number], branch))
        score = close(referees, [seat.agent for seat in start.seats], start.parent)
        failure = _failure(referees, console)
        try:
            rundir.write_score(run_dir, score)
        except BenchError as error:
            failure = failure or str(error)
            stage.mishap(str(error))
        stage.let_game_exit()
        console.result(f"{run_dir}\n{score_table(score)}" if stage.tick else str(run_dir))
        if score["unfinished"] and stage.tick:
            console.tell(f"the run is unfinished; to go on, add to the command: --resume --out {run_dir}")
        return stage.wrap_up(failure, film)


def _seat(agent: Agent, referee: Referee, past: Ledger | None, branch: Branch | None) -> None:
    """Lets one agent play until its seat's run has ended, if the stage did open."""
    if referee.ended_by is not None:
        return
    with _ending_faults([referee]):
        if past:
            referee.take_up(past)
        else:
            referee.start_clock()
        if branch:
            referee.inherit(branch.acts[referee.number], branch.tick)
        if referee.stage.audit.failure:
            # An agent's log beside an audit with no first step would keep the run from being resumed.
            referee.check()
        elif not (past or branch) or referee.ended_by is None:
            agent.play(referee)
    # The other seats must not wait for an agent that has gone.
    referee.end("agent_exit")


@contextmanager
def _ending_faults(referees: list[Referee]) -> Iterator[None]:
    """Ends these seats' runs by whatever stops the block."""
    try:
        yield
    except (GameError, Interrupted, OSError) as error:
        for referee in referees:
            if isinstance(error, Interrupted):
                referee.end("interrupted")
            elif isinstance(error, OSError):
                referee.fail("bench_error", explain(error))
            else:
                referee.fail("game_error", str(error))


def _failure(referees: list[Referee], console: Console) -> str | None:
    """What fails the command. A forfeit is a result of its match, so its cause is only told."""
    if len(referees) == 1:
        return referees[0].failure
    failures: dict[str, None] = {}
    for referee in referees:
        if referee.failure is not None:
            words = of_seat(referee.number, len(referees), referee.failure)
            if referee.unfinished is None:
                console.tell(words)
            else:
                failures[words if referee.unfinished.kind == "agent" else referee.failure] = None
    return "\n".join(failures) or None
