"""The content language as typed, frozen definitions, one module per subject.

These classes are the only description of the format: the decoder, the lint's checks on single values and the
reference page are all driven by them. A field's trailing comment is its entry in the reference.
"""
