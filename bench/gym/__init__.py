"""What a trained policy sees and does, and the tasks as Gymnasium environments, which `engine.env` registers.

The environments and the `policy:` seat share one observation and one action, and so play alike.
"""
