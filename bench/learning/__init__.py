"""What a trained policy sees and does: a view as a vector, and a vector as gestures.

The Gymnasium environments and the `policy:` seat both go through this package, and so play alike.
"""
