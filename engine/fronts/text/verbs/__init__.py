"""The verbs. Importing this package registers them all, in the order in which `help` lists them."""

# isort: off
from engine.fronts.text.verbs import basics as basics
from engine.fronts.text.verbs import flying as flying
from engine.fronts.text.verbs import fighting as fighting
from engine.fronts.text.verbs import yard as yard
from engine.fronts.text.verbs import derived as derived
from engine.fronts.text.verbs import fleet as fleet
from engine.fronts.text.verbs import choosing as choosing
from engine.fronts.text.verbs import running as running
