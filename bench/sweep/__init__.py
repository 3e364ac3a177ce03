"""`bench run`: many plays, on one machine or a cluster, gathered into an index and a report.

`plan` says what to play, and `sweep` hands it to a pool, which keeps some `runner` processes warm. Each try
begins as `tries` says, and what `collect` makes of it enters the `store`, whose index `results`, `compare`
and `report` read.
"""
