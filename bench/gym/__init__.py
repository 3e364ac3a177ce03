"""What a trained policy sees and does, and the environments that `engine.env` offers: tasks and arenas.

The environments and the `policy:` seat share one observation and one action, and so play alike.
"""
