"""Reference pilots, which fly through the referee's requests and read only the view.

`space`, `pilot` and `travel` are the skills that all share, and `flight` seats one. `trials` has the flight
for each seeded task. Every other module is one pilot, or a part of the one that its name begins with.
"""
