"""`bench view`: serves runs, sweeps and ladders to a browser, with the engine's own picture.

The `server` answers the page from the `shelf`, which reads what is under PATH. It asks for pictures through
`projection` from the `projector`, a child process that keeps a `reel` of checkpoints for each open run.
"""
