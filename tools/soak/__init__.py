"""`make soak`: random pilots in every scenario, task, arena and the open world, with the game under watch.

`plays` shares out the ticks, and plays and replays through the referee. `whims` is the pilot, `watch` holds
the checks, and `game` is the process in which they run.
"""
