import os

import pytest

from content.catalog import load_catalog
from content.errors import ContentError
from content.ron import diagnosis
from content.ron.parser import parse
from content.source import Source


def plain(value):
    if value.type in ("STRUCT", "MAP"):
        inside = {plain(key): plain(part) for key, part in value.value}
    elif value.type in ("LIST", "TUPLE"):
        inside = [plain(part) for part in value.value]
    else:
        inside = list(value.value) if value.type == "VECTOR" else value.value
    return (value.name, inside) if value.name else inside


def read(text):
    return plain(parse(Source("f", text)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[7, -3, +2, 2_000, 0x1F, 0b11, 007, 18446744073709551615]", [7, -3, 2, 2000, 31, 3, 7, 2**64 - 1]),
        ("[1.5, 36_000.0, -4.371139e-8, 1., .5, 1E3, -inf]", [1.5, 36e3, -4.371139e-8, 1, 0.5, 1e3, -1e999]),
        (r'"a\"\'\\\n\r\t\0\x41\u{e9}"', "a\"'\\\n\r\t\0A\u00e9"),
        ('"two\nlines // kept"', "two\nlines // kept"),
        (r'[r"a\n", r#"say "hi""#, r##"#"#"##]', ["a\\n", 'say "hi"', '#"#']),
        ("[r#None, info, infinite, rock]", ["None", "info", "infinite", "rock"]),
        ("/* a /* nested */ b */ [1, // c\n 2,] // end", [1, 2]),
        ("(a /* c */ : 1, r#b: (), inf: 2,)", {"a": 1, "b": [], "inf": 2}),
        ('{"gun": [], PdcRound: 9,}', {"gun": [], "PdcRound": 9}),
        ('Timer ((key: "t"))', ("Timer", [{"key": "t"}])),
        ("Some((1, 2.5, 3))", ("Some", [[1, 2.5, 3]])),
        ("(1, /* y */ 2e0, 3,)", [1, 2, 3]),
        ("#![enable(implicit_some)]\n[]", []),
        ("[" * 128 + "]" * 128, eval("[" * 128 + "]" * 128)),
    ],
)
def test_every_form_parses(text, expected):
    assert read(text) == expected


def test_any_space_may_stand_around_a_vectors_numbers():
    for space in filter(str.isspace, map(chr, range(0x3001))):
        assert read(f"({space}1{space}, 2.5,{space}-3{space})") == [1, 2.5, -3]


GOOD = """[
  Scenario((
    id: "a",
    events: [
      (
        name: OnStart,
        actions: [
          Objective((id: "o", message: "Go")),
          Spawn((
            base: (id: "b", position: (0, 0, 0)),
            kind: Anchor(()),
          )),
        ],
      ),
    ],
  )),
]"""


@pytest.mark.parametrize(
    ("good", "bad", "line", "cause"),
    [
        ('"Go"', "\u201cGo\u201d", 8, "curly quote"),
        ('"Go"', '"Go\u201d', 8, "curly quote"),
        ('"Go"', "'Go'", 8, "double quotes"),
        ('"Go"', '"Go', 8, "no closing quote"),
        ('"Go"', 'Go"', 8, "no opening quote"),
        ('"Go"', r'"C:\sounds"', 8, "not a valid escape"),
        ('"Go"', r'"\u{D800}"', 8, "not a valid escape"),
        ('"Go"', "", 8, "`message` has no value"),
        ('"a",', '"a"', 4, "comma is missing"),
        ('"Go")),', '"Go"))', 9, "comma is missing"),
        ('"Go")),', '"Go"),', 8, "`)` is missing"),
        ("(0, 0, 0)),", "(0, 0, 0),", 10, "`)` is missing"),
        ("Spawn((", "Spawn(", 9, "`(` is missing"),
        ('"Go")),', '"Go"))),', 8, "`)` too many"),
        ("        ],\n", "", 7, "`]` is missing"),
        ("base:", "base", 10, "colon is missing"),
        ("name:", "name =", 6, "`=`"),
        ("(0, 0, 0)", "(0, \u22121, 0)", 10, "minus sign"),
        ("(0, 0, 0)", "(0, 5km, 0)", 10, "`5km` is not a number"),
        ("name:", "/* name:", 6, "never closed"),
        ("OnStart", "[" * 130, 6, "nested more than 128"),
        (GOOD, "  // nothing\n", 1, "empty"),
        (GOOD, "[]\n[]", 2, "follows the end"),
    ],
)
def test_a_slip_is_named_and_placed(good, bad, line, cause):
    with pytest.raises(ContentError) as caught:
        read(GOOD.replace(good, bad))
    (finding,) = caught.value.findings
    assert cause in finding.message
    assert finding.at.line == line


def test_a_message_shows_the_line_with_a_caret_and_no_control_characters():
    with pytest.raises(ContentError) as caught:
        read('[\n\t("\x1b[2J" 5)]')
    assert str(caught.value).splitlines() == [
        "f:2:10: error: a comma is missing before `5` [syntax]",
        '    ("\\x1b[2J" 5)]',
        "               ^",
        "    hint: add `,`",
    ]


@pytest.mark.parametrize(
    ("encoding", "place", "cause"),
    [("cp1252", ":2:7:", "0xE9"), ("utf-16", ":1:1:", "UTF-16"), ("utf-16-le", ":2:", "not UTF-8")],
)
def test_another_encoding_is_named_and_placed(tmp_path, encoding, place, cause):
    (tmp_path / "f").write_text("[\n// caf\u00e9\n]", encoding=encoding)
    with pytest.raises(ContentError, match=f"{place}.*{cause}"):
        load_catalog(tmp_path / "f")


def test_what_is_not_a_readable_file_is_refused(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for name, cause in (("pipe", "regular file"), ("gone", "cannot be read")):
        with pytest.raises(ContentError, match=cause):
            load_catalog(tmp_path / name)


def test_junk_is_not_read_to_its_end_to_explain_its_first_fault(monkeypatch):
    taken, tokens = [], diagnosis.tokens
    monkeypatch.setattr(diagnosis, "MOST_TOKENS_AHEAD", 100)
    monkeypatch.setattr(diagnosis, "tokens", lambda source: (taken.append(t) or t for t in tokens(source)))
    with pytest.raises(ContentError, match="f:1:4: error: a comma is missing"):
        read("[" + "a " * 2000)
    assert len(taken) < 2 * diagnosis.MOST_TOKENS_AHEAD


def test_a_bracket_too_many_is_not_compared_with_its_own_line():
    with pytest.raises(ContentError, match="count the brackets on this line"):
        read(GOOD.replace('"Go")),', '"Go"))),'))
