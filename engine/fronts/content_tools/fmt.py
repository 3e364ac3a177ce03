"""`content fmt`: gives content files the standard layout."""

import os
import shutil
import sys
from pathlib import Path

from components.constants import MANIFEST_SUFFIX
from components.text import counted, printable
from content.bundles import is_zip, manifests_in, open_bundle
from content.errors import ContentError
from content.ron.layout import laid_out
from content.ron.parser import check_size, parse, read_source
from content.source import Source
from engine.fronts.content_tools.lint import targets_of
from engine.protocol.files import replacing, write_atomically


def formatted(source: Source) -> str:
    """The source's text in the standard layout.

    Raises `ContentError` if the source does not parse, or would be past a limit once laid out.
    """
    parse(source)
    text = laid_out(source.text)
    if text != source.text:
        check_size(Path(source.name), len(text.replace("\n", "\r\n").encode(errors="replace")))
        parse(Source(f"{source.name} (laid out)", text))
    return text


def fmt(paths: list[Path], *, check: bool) -> int:
    files = dict.fromkeys(file for path in paths for file in _files(path))
    changed, failed = 0, 0
    for file in files:
        try:
            if _format(file, check):
                changed += 1
                print(printable(f"{'would format' if check else 'formatted'} {file}"))
        except ContentError as error:
            failed += 1
            print(error, file=sys.stderr)
    untouched = f", {failed} left untouched for a fault" if failed else ""
    print(f"{counted(len(files), 'file')}, {changed} {'to format' if check else 'formatted'}{untouched}")
    return 1 if failed or (check and changed) else 0


def _files(path: Path) -> list[Path]:
    """A file stands for itself, and a folder for its loose files and for those of its mods."""
    if not os.path.isdir(path):  # noqa: PTH112
        return [path]
    found: list[Path] = []
    for target in (each for each in manifests_in(path) or targets_of(path) if not is_zip(each)):
        is_mod = target.name.endswith(MANIFEST_SUFFIX)
        found += [target, *(open_bundle(target).contents if is_mod else ())]
    return found


def _format(file: Path, check: bool) -> bool:
    """Whether its layout is not the standard one. The file keeps its line ends and its permissions."""
    if is_zip(file):
        raise ContentError(f"{file}: a zip cannot be formatted: format the mod's folder, and pack it again")
    source = read_source(file)
    text = formatted(source)
    if check or text == source.text:
        return text != source.text
    real = file.resolve()
    try:
        data = text.replace("\n", "\r\n" if b"\r\n" in real.read_bytes() else "\n").encode()
        with replacing(real) as draft:
            write_atomically(draft, data)
            shutil.copymode(real, draft)
    except OSError as error:
        raise ContentError(f"{file}: cannot be written: {error.strerror}") from None
    return True
