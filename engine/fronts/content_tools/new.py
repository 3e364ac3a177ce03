"""`content new`: a small mod to start from."""

import re
import shlex
import unicodedata
from importlib.resources import files
from pathlib import Path
from string import Template

from components.constants import MANIFEST_SUFFIX
from components.text import printable
from content.bundles import BASE_ID
from content.catalog import load_catalog
from content.errors import ContentError, quote
from content.files import CONTENT_SUFFIX


def new(folder: Path) -> None:
    name = folder.resolve().name
    unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name.lower()))
    mod_id = "_".join(re.findall(r"\w+", unaccented))
    if not mod_id:
        raise ContentError(f"{quote(name)} cannot name a mod: it needs a letter or a digit")
    if mod_id == BASE_ID or mod_id in load_catalog(installed=False).scenarios:
        raise ContentError(
            f"the id {quote(mod_id)} is the game's own, and a mod would replace it: choose another"
        )
    title = printable(name).replace("_", " ").replace("\\", "\\\\").replace('"', '\\"')
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(not entry.name.startswith(".") for entry in folder.iterdir()):
            raise ContentError(f"{folder}: this folder is not empty, so nothing was written")
        for suffix in (MANIFEST_SUFFIX, CONTENT_SUFFIX):
            template = Template((files(__package__) / f"starter{suffix}.in").read_text(encoding="utf-8"))
            text = template.substitute(id=mod_id, title=title)
            (folder / f"{mod_id}{suffix}").write_text(text, encoding="utf-8")
    except OSError as error:
        raise ContentError(f"{folder}: cannot make the mod there: {error.strerror}") from None
    where = printable(shlex.quote(f"./{folder}" if str(folder).startswith("-") else str(folder)))
    print(printable(f"Made the mod `{mod_id}`. Its mission is in {folder / (mod_id + CONTENT_SUFFIX)}"))
    print(f"  check it:  voidhelm content lint {where}")
    print(f"  map it:    voidhelm content preview {where}")
    print(f"  fly it:    voidhelm --scenario-file {where}")
    print(f"  test it:   voidhelm bench play {where} --agent baseline")
