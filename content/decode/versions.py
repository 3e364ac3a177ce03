"""Names from formats before 0.14 and after 0.18, so that such a file is told apart from a misspelt one."""

from content.decode.reader import Reader, Refused, variant_name
from content.errors import quote
from content.ron.lexer import Value

# Each with what took its place.
_OLD_VARIANTS = {
    "StoryMessage": "use `NarrativeCue`",
    "SetControllerVerb": "use the `SetShipCapability..` actions",
    "ForceTorpedoLaunch": "use `ForceTorpedoFire`",
    "Impact": "",
    "Channel": "",
    "Grammar": "",
}
_OLD_FIELDS = {
    "hull": "use `design`",
    "modifications": "use `patch` or `section_patches`",
    "hidden": "use `role`",
    "menu_backdrop": "use `role: Backdrop`",
    "ammo_capacity": "use `ammunition: Limited(n)`",
}
_DROPPED_FIELDS = {
    ("Player", "infinite_ammo"): "use the action `SetInfiniteAmmo`",
    ("Asteroid", "impact_sound"): "leave it out, and give the rock a `kind`",
}
_OLD_SCALE = (
    "lengths in files this old were in tens of metres, so multiply each position, radius, range and speed"
    " by 10, but not a section's place in its ship"
)
_NEW_SUBJECTS = ("Recipe", "Consumable", "Encounter", "Palette", "Music")
_NEW_FIELDS = (("Goal", "steps"), ("PlaySound", "category"), ("PlaySound", "at"))
# A later price table pays a job by these.
_NEW_PAY_WORDS = ("range", "threat", "pay")
_DROPPED_GOALS = ("MiningEmpire", "OwnYard", "Flagship")


def too_old(reader: Reader, offset: int, form: str, hint: str) -> Refused:
    message = f"{quote(form)} is too old: it is from before format 0.14, and this game reads 0.14 to 0.18"
    return reader.refuse("too-old", offset, message, f"{hint}. Also, {_OLD_SCALE}" if hint else _OLD_SCALE)


def too_new(reader: Reader, offset: int, form: str) -> Refused:
    message = f"{quote(form)} is too new: it is from a format after 0.18, the latest that this game reads"
    return reader.refuse("too-new", offset, message)


def refuse_foreign_variant(reader: Reader, offset: int, name: str) -> None:
    """Raises if this unknown variant belongs to another version of the format."""
    if name in _OLD_VARIANTS:
        raise too_old(reader, offset, name, _OLD_VARIANTS[name])
    if any(subject in name for subject in _NEW_SUBJECTS):
        raise too_new(reader, offset, name)


def takes_foreign_field(reader: Reader, owner: str, key: Value, value: Value) -> bool:
    """Whether this unknown field is another version's and can be ignored. Raises if it cannot be."""
    name = key.value
    if instead := _OLD_FIELDS.get(name) or _DROPPED_FIELDS.get((owner, name)):
        raise too_old(reader, key.offset, f"{name}:", instead)
    pays = owner in ("PriceTable", "JobTimes") and any(word in name for word in _NEW_PAY_WORDS)
    if pays or (owner, name) in _NEW_FIELDS or "palette" in name:
        raise too_new(reader, key.offset, f"{name}:")
    if (owner, name) == ("Player", "speed_cap"):
        if variant_name(value) != "None":
            reader.warn("speed-cap", key.offset, "`speed_cap` is ignored: ships have no speed limit")
        return True
    return False


def drops_goal(reader: Reader, value: Value) -> bool:
    """Whether this is a kind of goal that no release kept, which loads as none."""
    if (name := variant_name(value)) not in _DROPPED_GOALS:
        return False
    reader.warn("old-goal", value.offset, f"the goal `{name}` is from before format 0.16, and is ignored")
    return True


def drops_action(reader: Reader, value: Value) -> bool:
    """Whether this is `SetSpeedCap`, which loads and does nothing."""
    if value.name != "SetSpeedCap":
        return False
    inner = value.value[0] if value.type == "TUPLE" and value.value else value
    fields = inner.value if inner.type == "STRUCT" else []
    if any(key.value != "id" and variant_name(cap) != "None" for key, cap in fields):
        reader.warn("speed-cap", value.offset, "`SetSpeedCap` is ignored: ships have no speed limit")
    return True
