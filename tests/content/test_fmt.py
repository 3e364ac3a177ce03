import os
import random

import pytest

from content.bundles import BASE_FOLDER
from content.ron.layout import laid_out
from content.ron.parser import parse, read_source
from content.ron.pieces import CLOSER_OF, pieces
from content.source import Source
from engine.fronts.content_tools import main
from tests.content.pieces import start, write_mod

MESSY = '// Top.\n[ Style( (id:"a" ,) ), // Beside.\n\n\n/* Above. */\nStyle((\nid:r#"b // c"#))]'
TIDY = """// Top.
[
  Style((id: "a")), // Beside.

  /* Above. */
  Style((
    id: r#"b // c"#,
  )),
]
"""


def meaning(value):
    if isinstance(value, list | tuple):
        return [meaning(each) for each in value]
    return (value.type, value.name, meaning(value.value)) if hasattr(value, "offset") else value


def comments(text):
    return [piece.text.rstrip() for piece in pieces(text) if piece.kind in ("COMMENT", "HEADER")]


def check(text):
    tidy = laid_out(text)
    assert laid_out(tidy) == tidy and comments(tidy) == comments(text)
    assert meaning(parse(Source("new", tidy))) == meaning(parse(Source("old", text)))


def test_the_base_content_keeps_its_meaning_and_comments_and_settles_at_once():
    for file in BASE_FOLDER.rglob("*.ron"):
        check(read_source(file).text)


def test_so_does_the_corpus(corpus):
    files = list(corpus.parent.rglob("*.ron"))
    assert files
    for file in files:
        check(read_source(file).text)


def test_so_does_any_file_with_comments_anywhere():
    rng = random.Random(1)

    def words(depth):
        if not depth or rng.random() < 0.25:
            return [rng.choice(["1", "None", f'"{"x" * rng.randrange(60)}"', '"a\nb"', 'r#"a"//"#'])]
        opener = rng.choice("(([{")
        key = ["k", ":"] * (opener == "{" or (opener == "(" and rng.random() < 0.6))
        inside = [word for _ in range(rng.randrange(4)) for word in (*key, *words(depth - 1), ",")]
        name = ["N"] * (opener == "(" and rng.random() < 0.5)
        return [*name, opener, *inside[: rng.choice((None, -1))], CLOSER_OF[opener]]

    for _ in range(400):
        odds, gaps = rng.choice((0.0, 0.05, 0.3)), ["\n", "\n\n", "// c\n", "/* b */", "/* m\n /* n */ */"]
        spaced = ("".join(gap for gap in rng.sample(gaps, 3) if rng.random() < odds) + w for w in words(4))
        check(rng.choice(("", "#![enable(implicit_some)] ")) + "".join(spaced) + rng.choice(("", " // end")))


def test_a_long_line_is_broken_from_the_outside_in():
    text = laid_out(f'[A((name: X, actions: [B((text: "{"x" * 70}", at: (1,2,3))), C(())]))]')
    assert text == f'[A((name: X, actions: [\n  B((text: "{"x" * 70}", at: (1, 2, 3))),\n  C(()),\n]))]\n'


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_file_keeps_its_line_ends_its_permissions_and_the_link_to_it(tmp_path, line_end):
    file, link = tmp_path / "a.content.ron", tmp_path / "link.ron"
    file.write_text(MESSY, encoding="utf-8-sig", newline=line_end)
    file.chmod(0o640)
    link.symlink_to(file)
    before = file.read_bytes()
    assert main(["fmt", "--check", str(link)]) == 1 and file.read_bytes() == before
    assert main(["fmt", str(link)]) == 0 and main(["fmt", "--check", str(link)]) == 0
    assert file.read_bytes() == TIDY.replace("\n", line_end).encode()
    assert link.is_symlink() and file.stat().st_mode & 0o777 == 0o640


def test_a_file_that_does_not_parse_is_untouched_and_the_rest_of_its_mod_is_done(tmp_path, capsys):
    mod = write_mod(tmp_path, "m", start()[:-1])
    before = (mod / "test.content.ron").read_bytes()
    assert main(["fmt", str(mod)]) == 1
    assert "[syntax]" in capsys.readouterr().err and (mod / "test.content.ron").read_bytes() == before
    assert (mod / "m.bundle.ron").read_text().endswith("(dependencies: []))\n")


def test_a_write_that_fails_leaves_the_old_file_and_no_other(tmp_path, monkeypatch, capsys):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    (file := tmp_path / "a.content.ron").write_text(MESSY)
    assert main(["fmt", str(file)]) == 1 and "No space left" in capsys.readouterr().err
    assert file.read_text() == MESSY and list(tmp_path.iterdir()) == [file]


def test_an_attribute_that_touches_a_word_stays_whole():
    assert laid_out("None#![enable(implicit_some)]") == "None\n#![enable(implicit_some)]\n"


def test_a_zip_is_refused_as_a_zip(tmp_path, capsys):
    packed = tmp_path / "m.zip"
    assert main(["pack", str(write_mod(tmp_path, "m", start())), "--out", str(packed)]) == 0
    before = packed.read_bytes()
    assert main(["fmt", str(packed)]) == 1 and packed.read_bytes() == before
    advice = "a zip cannot be formatted: format the mod's folder, and pack it again"
    assert capsys.readouterr().err == f"{packed}: {advice}\n"
