"""The rules: one esper processor per mechanic, ordered in `systems.schedule`.

They depend on `content` and `components`, and know of no front. The folders are subjects, not layers: a rule
calls another subject's functions directly.
"""
