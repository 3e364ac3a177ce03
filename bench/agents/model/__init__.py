"""`model:PROVIDER/MODEL`: any language model in the seat, through Inspect's model API.

Only `agent` and `settings` can be imported without Inspect, which takes seconds to load.
"""
