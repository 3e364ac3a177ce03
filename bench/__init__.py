"""The referee: seats an agent, steps the game as a process, scores, replays and films the run."""
