"""`bench play`: one agent in one scenario, from launch to score and movie."""

from pathlib import Path

from bench.agents.agent import Agent
from bench.commands.filming import film
from bench.display.console import Console
from bench.referee.process import Launch
from bench.referee.referee import Referee
from bench.referee.resume import Past, has_begun, make_room
from bench.referee.stage import Stage
from bench.runs import rundir
from bench.runs.audit import RunStart, as_utf8
from bench.runs.score import score_table
from bench.runs.target import short_name
from bench.support.budget import Budget, overrides
from bench.support.errors import BenchError, CannotResume, GameError, explain
from bench.support.interrupts import Interrupted, Interrupts

DEFAULT_GOAL = "Win the objectives with little damage and no wasted ammunition."


def play(
    launch: Launch,
    agent: Agent,
    budget: Budget,
    goal: str,
    out: Path | None,
    console: Console,
    resume: bool = False,
) -> int:
    """Plays a run, or with `resume` goes on with the one in `out`, and returns the exit status.

    A score is written only after the audit's end, and no process is left.
    """
    if launch.recording is not None:
        launch.recording.check_free(out)
    start = _start(launch, agent, budget, goal)
    with Interrupts() as interrupts:
        if not resume:
            out = agent.claim_run_dir(out, short_name(start.scenario))
        elif out is None or not (out / rundir.AUDIT).is_file():
            raise CannotResume(f"cannot resume {out}: it holds no {rundir.AUDIT}")
        with rundir.occupied(out):
            past = Past(out, start, launch.target) if resume and has_begun(out) else None
            if past and past.is_over and past.ledger.score:
                rundir.write_score(out, past.ledger.score)
                console.result(f"{out}\n{score_table(past.ledger.score)}")
                console.tell("this run was over already, and stays as it ended")
                return 0
            if past and (past.is_over or not agent.is_scripted):
                make_room(out)
                return _sit(launch._replace(target=past.target), agent, start, out, console, interrupts, past)
            if resume:
                make_room(out)
                (out / rundir.SCORE).unlink(missing_ok=True)
            launch = launch._replace(target=launch.target.written_in(out))
            return _sit(launch, agent, start, out, console, interrupts, None)


def _start(launch: Launch, agent: Agent, budget: Budget, goal: str) -> RunStart:
    target, task = launch.target, launch.target.task
    return RunStart(
        scenario=as_utf8(target.typed),
        agent=as_utf8(agent.name),
        goal=as_utf8(goal),
        seed=launch.seed,
        budget=budget,
        world_seed=target.world_seed,
        task=target.task_played,
        overrides=overrides(goal, budget, task.goal, task.budget) if task else (),
    )


def _sit(
    launch: Launch,
    agent: Agent,
    start: RunStart,
    run_dir: Path,
    console: Console,
    interrupts: Interrupts,
    past: Past | None,
) -> int:
    """Plays from the run's start, or from where its audit stops, until it ends or is interrupted."""
    with Stage(launch, run_dir, console, interrupts, resumed=past is not None) as stage:
        referee = Referee(stage, start.budget, start.goal or "", past.ledger if past else None)
        if past:
            try:
                past.catch_up(stage, console)
            except (GameError, Interrupted) as error:
                # Nothing has been written, so the run stands as unfinished as it was.
                console.tell(f"error: {error}")
                return interrupts.exit_status(1)
        try:
            if past:
                referee.take_up(past.ledger)
            else:
                stage.open(start)
                referee.start_clock()
            if not past or referee.ended_by is None:
                agent.play(referee)
        except GameError as error:
            referee.fail("game_error", str(error))
        except Interrupted:
            referee.end("interrupted")
        except OSError as error:
            referee.fail("bench_error", explain(error))
        score = referee.close()
        try:
            rundir.write_score(run_dir, score)
        except BenchError as error:
            referee.failure = referee.failure or str(error)
            stage.mishap(str(error))
        stage.let_game_exit()
        console.result(f"{run_dir}\n{score_table(score)}" if stage.tick else str(run_dir))
        if referee.unfinished and stage.tick:
            console.tell(f"the run is unfinished; to go on, add to the command: --resume --out {run_dir}")
        return stage.wrap_up(referee.failure, film)
