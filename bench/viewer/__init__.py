"""`bench view`: serves runs, sweeps and ladders to a browser, with the engine's own picture.

The `server` answers the page from the `listing` of what is under PATH. It gets its `pictures` from the
`picture_worker`, a child process that keeps a seekable `replay` of each open run.
"""
