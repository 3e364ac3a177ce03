"""`bench play`: one agent in one scenario, from launch to score and movie."""

from pathlib import Path

from bench import rundir
from bench.agents.agent import Agent
from bench.audit import Budget, RunStart, as_utf8
from bench.console import Console
from bench.errors import BenchError, GameError, explain
from bench.game import Launch
from bench.interrupts import Interrupted, Interrupts
from bench.referee import Referee
from bench.score import score_table
from bench.stage import Stage
from bench.target import short_name

DEFAULT_GOAL = "Win the objectives with little damage and no wasted ammunition."


def play(launch: Launch, agent: Agent, budget: Budget, goal: str, out: Path | None, console: Console) -> int:
    """Returns the exit status. A score is written only after the audit's end, and no process is left."""
    if launch.recording is not None:
        launch.recording.check_free(out)
    typed, name, goal = as_utf8(launch.target.typed), as_utf8(agent.name), as_utf8(goal)
    task = launch.target.task_played
    start = RunStart(scenario=typed, agent=name, goal=goal, seed=launch.seed, budget=budget, task=task)
    with Interrupts() as interrupts:
        run_dir = rundir.claim(out) if out else rundir.claim_for_play(short_name(typed), name)
        launch = launch._replace(target=launch.target.written_in(run_dir))
        with Stage(launch, run_dir, console, interrupts) as stage:
            referee = Referee(stage, budget, goal)
            try:
                stage.open(start)
                referee.start_clock()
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
            return stage.wrap_up(referee.failure)
