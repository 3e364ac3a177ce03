"""The verb that commands a ship which the seat is not flying."""

from engine.fronts.text.arguments import own_ship
from engine.fronts.text.cockpit import Cockpit, Refused
from engine.fronts.text.verbs.registry import MANY, Deed, Words, plan_words, queues, verb


@verb("order SHIP VERB...", "Give any verb that queues to another of your ships", most=MANY)
def command(cockpit: Cockpit, words: Words) -> Deed:
    """A ship's name may have spaces, so it runs up to the first verb."""
    at = next((at for at in range(1, len(words)) if queues(words[at])), None)
    if at is None or words[at].lower() == "order":
        raise Refused("usage: order SHIP VERB..., such as `order 2 goto 5` or `order 2 attack 7`")
    return plan_words(cockpit.aboard(own_ship(cockpit, words[:at])), words[at:])[1]
