"""`bench run`, `ladder` and `climb`: many runs, here or on a cluster, gathered into an index and a report.

`plan` says what to play, and `sweep` hands it to a pool, which keeps some `runner` processes warm. Each try
begins as `tries` says, and what `collect` makes of it enters the `store`, whose index `results`, `compare`
and `report` read. A ladder is a sweep whose runs are matches, and `standings` has its figures.
`headline` scores a suite, and a `climb` is a sweep that picks its own levels.
"""
