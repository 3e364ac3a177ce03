"""One language server, driven through its pipes by pygls's client."""

import asyncio
import random
from itertools import count

import pytest
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from content.defs.actions import Action
from content.defs.shapes import shape_of
from content.source import Source
from engine.fronts.content_tools.lsp.completion import complete
from engine.fronts.content_tools.lsp.hover import hover
from engine.fronts.content_tools.lsp.projects import Buffers, Project, edits_of, end_of_word, mention_at
from tools.perf.editor import editor as new_editor

PARTS = """[
  Ship((id: "tug", name: "A [tug](x)", design: (sections: [
    (id: "bridge", position: (0, 0, 0), source: Prototype(id: "basic_controller_section")),
    (id: "hold", position: (0, 0, 1), source: Prototype(id: "cargo_hull_section")),
  ]))),
  Item((id: "Parcel", about: "Post.", category: Food, mass_g: 10, ask_cr: 4, bid_cr: 3)),
]"""
MISSION = """[Scenario((id: "run", events: [
  (name: OnStart, actions: [
    SpawnScenarioObject((base: (name: "\U0001f680", id: "me", position: (0, 0, 0)),
      kind: Spaceship((design: Prototype(id: "tug"), controller: Player(()), inventory: {Parcel: 1})))),
    CreateScenarioArea((id: "gate", position: (0, 0, -900), radius: 50)), // me
    VariableSet((key: "laps", expression: 0)),
    TimerStart((key: "me", seconds: 5)),
  ]),
  (name: OnEnter, filters: [Entity((id: "gate", other_id: Some("me"))), Expression("event.other_id == 'me'")],
    actions: [VariableSet((key: "laps", expression: "laps + cargo(me, Parcel)"))]),
])),
Scenario((id: "other", events: [(name: OnStart, actions: [
  CreateScenarioArea((id: "me", position: (0, 0, 0), radius: 5)),
])]))]"""


def applied(text, edits):
    lines = [line.encode("utf-16-le") for line in text.split("\n")]
    data = text.encode("utf-16-le")

    def offset(position):
        return sum(len(line) + 2 for line in lines[: position.line]) + 2 * position.character

    for edit in sorted(edits, key=lambda edit: -offset(edit.range.start)):
        new = edit.new_text.encode("utf-16-le")
        data = data[: offset(edit.range.start)] + new + data[offset(edit.range.end) :]
    return data.decode("utf-16-le")


class Desk:
    """A mod of two files, of which the mission is open."""

    def __init__(self, run, editor, folder):
        self.run, self.editor = run, editor
        folder.mkdir()
        self.parts, self.mission = folder / "parts.content.ron", folder / "mission.content.ron"
        self.parts.write_text(PARTS)
        self.mission.write_text(MISSION, encoding="utf-8")
        (folder / "post.bundle.ron").write_text('(content: ["parts.content.ron", "mission.content.ron"])')

    def write(self, text):
        return self.run(self.editor.write(self.mission, text))

    def at(self, old, new=None):
        """Types `new` in place of `old`. A `|` is the cursor."""
        text = MISSION.replace(old.replace("|", ""), new or old, 1)
        self.text, self.offset = text.replace("|", ""), text.index("|")
        self.diagnostics = self.write(self.text)
        return self.editor.at(self.mission, self.offset)

    def offers(self, old, new):
        self.at(old, new)
        return {item.label: item for item in self.run(self.editor.offers(self.mission, self.offset))}

    def rename(self, old, name):
        document, position = self.at(old)
        params = lsp.RenameParams(text_document=document, position=position, new_name=name)
        return self.run(self.editor.text_document_rename_async(params)).changes

    def close(self):
        document = lsp.TextDocumentIdentifier(self.mission.as_uri())
        self.editor.text_document_did_close(lsp.DidCloseTextDocumentParams(document))


@pytest.fixture(scope="module")
def desks(tmp_path_factory):
    home, numbers = tmp_path_factory.mktemp("lsp"), count()
    with asyncio.Runner() as runner, pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_DATA_HOME", str(home))
        session = new_editor()
        editor = runner.run(session.__aenter__())
        yield lambda: Desk(runner.run, editor, home / f"mod {next(numbers)}")
        runner.run(session.__aexit__(None, None, None))


@pytest.fixture
def desk(desks):
    desk = desks()
    yield desk
    desk.close()


def test_faults_come_and_go_as_unsaved_text_changes(desk):
    assert desk.write(MISSION) == []
    text = MISSION.replace('id: "me", position: (0, 0, 0))', 'id: "me", position: "here")', 1)
    (fault,) = desk.write(text.replace("\n", "\r\n"))
    assert (fault.code, fault.severity) == ("wrong-type", lsp.DiagnosticSeverity.Error)
    assert applied(text, [lsp.TextEdit(fault.range, "(0, 0, 0)")]) == MISSION
    assert desk.write(MISSION) == []


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ('"tug"', '|"tugg"'),
        ("TimerStart", "|TimerStrat"),
        ("radius: 50", "|raduis: 50"),
        ("cargo(me", "|cargo(mee"),
        ("{Parcel", "{|Parcell"),
        ("-900), radius", "-900) |radius"),
        ('((key: "me", seconds: 5))', '|(key: "me", seconds: 5)'),
        ("Player(())", "|Player"),
        ("OnEnter", '|"OnEnter"'),
        ('key: "me"', "key: |me"),
        ('Expression("event', '|Expression(condition: "event'),
    ],
)
def test_a_fix_puts_the_slip_right(desk, right, wrong):
    document, position = desk.at(right, wrong)
    params = lsp.CodeActionParams(document, lsp.Range(position, position), lsp.CodeActionContext([]))
    (action,) = desk.run(desk.editor.text_document_code_action_async(params))
    assert applied(desk.text, action.edit.changes[document.uri]) == MISSION


@pytest.mark.parametrize(
    ("old", "new", "offered", "withheld"),
    [
        ("radius: 50", "radius: 50, |", {"name", "rotation"}, {"id", "radius", "events"}),
        ("Player(())", "Player((se|", {"seat", "input_mapping"}, {"design"}),
        ("Player(())", "|", {"Player", "AI", "None"}, {"Spaceship"}),
        ("OnEnter", "On|", {"OnEnter", "OnDocked"}, {"Victory"}),
        ('"tug")', '"|)', {"tug", "block_gunship"}, {"me", "cargo_hull_section"}),
        ('Some("me")', 'Some("|")', {"me", "gate"}, {"tug", "laps"}),
        ("{Parcel: 1}", "{|}", {"Parcel", "IronOre"}, {"tug"}),
        ("laps + ", "|", {"distance"}, {"me"}),
        ("laps + ", "| + ", {"laps", "distance", "elapsed"}, {"me"}),
        ("cargo(me", "cargo(|", {"me", "gate"}, {"laps", "distance"}),
        ("event.other_id", "event.|", {"other_id", "count"}, {"laps"}),
        ("Player(())", 'Player((input_mapping: {"|"}))', {"bridge", "hold"}, {"me"}),
        ("// me", "// |", set(), {"Objective"}),
    ],
)
def test_completion_offers_what_may_stand_there(desk, old, new, offered, withheld):
    labels = desk.offers(old, new).keys()
    assert offered <= labels and not withheld & labels


def test_every_action_is_offered_with_its_brackets_and_the_fields_that_it_needs(desk):
    offers = desk.offers('TimerStart((key: "me", seconds: 5))', "Tim|")
    assert offers.keys() == {cls.spelling() for cls in shape_of(Action).choices}
    done = applied(desk.text, [offers["TimerStart"].text_edit])
    assert done.replace("$1", "me").replace("$2", "5") == MISSION


@pytest.mark.parametrize(
    ("word", "told"),
    [
        ("rad|ius", "In metres."),
        ("Timer|Start", "Starts a timer"),
        ("On|Enter", "Other touched area"),
        ('"t|ug"', r"A \[tug\]\(x\)"),
    ],
)
def test_hover_gives_the_references_words(desk, word, told):
    assert (
        told
        in desk.run(desk.editor.text_document_hover_async(lsp.HoverParams(*desk.at(word)))).contents.value
    )


@pytest.mark.parametrize(
    ("old", "new", "file", "line"),
    [
        ("cargo(m|e", None, "mission.content.ron", 2),
        ('"t|ug"', None, "parts.content.ron", 1),
        ('"tug"', '"block_|gunship"', "ships/block_gunship.content.ron", None),
    ],
)
def test_definition_leads_into_this_file_the_mod_or_the_base_content(desk, old, new, file, line):
    (found,) = desk.run(desk.editor.text_document_definition_async(lsp.DefinitionParams(*desk.at(old, new))))
    assert found.uri.endswith(file) and line in (None, found.range.start.line)


def test_rename_changes_each_use_of_one_id_and_nothing_that_only_looks_like_it(desk):
    (edits,) = desk.rename("cargo(m|e", "tug-1").values()
    wanted = MISSION.replace('id: "me"', 'id: "tug-1"', 1).replace('Some("me")', 'Some("tug-1")')
    wanted = wanted.replace("'me'", "'tug-1'").replace("cargo(me", "cargo('tug-1'")
    assert applied(MISSION, edits) == wanted and desk.write(wanted) == []
    (edits,) = desk.rename('key: "la|ps"', "rounds").values()
    assert applied(MISSION, edits) == MISSION.replace("laps", "rounds")


def test_rename_reaches_the_mods_other_files(desk):
    changes = desk.rename("{Par|cel", "post/box")
    assert applied(PARTS, changes[desk.parts.as_uri()]) == PARTS.replace("Parcel", "post/box")
    wanted = MISSION.replace("{Parcel", '{"post/box"').replace("Parcel", "'post/box'")
    assert applied(MISSION, changes[desk.mission.as_uri()]) == wanted


@pytest.mark.parametrize(
    ("old", "name", "why"),
    [
        ('"ga|te"', "me", "another object"),
        ('"la|ps"', "a-b", "could not read"),
        ('"t|ug"', 'a"', "is made of"),
    ],
)
def test_a_rename_that_would_break_the_file_is_refused(desk, old, name, why):
    with pytest.raises(JsonRpcException, match=why):
        desk.rename(old, name)


def test_references_and_formatting(desk):
    document, position = desk.at('"ga|te"')
    params = lsp.ReferenceParams(lsp.ReferenceContext(True), document, position)
    assert [
        each.range.start.line for each in desk.run(desk.editor.text_document_references_async(params))
    ] == [4, 8]
    params = lsp.DocumentFormattingParams(document, lsp.FormattingOptions(2, True))
    desk.write('[ Style( (id:"s",) ) ]')
    assert applied(
        '[ Style( (id:"s",) ) ]', desk.run(desk.editor.text_document_formatting_async(params))
    ) == ('[Style((id: "s"))]\n')
    desk.write("[Style((")
    assert not desk.run(desk.editor.text_document_formatting_async(params))


def test_the_server_answers_after_junk(desk):
    for text in ("", '"', "/*", "(" * 5000, "\0\u2028\ufeff", MISSION[:200]):
        assert desk.write(text)[0].code == "syntax"
        desk.run(desk.editor.offers(desk.mission, len(text)))
    assert desk.write(MISSION) == []


def test_no_half_typed_file_upsets_any_feature(tmp_path):
    rng, buffers, file = random.Random(1), Buffers(), tmp_path.resolve() / "a.content.ron"
    for _ in range(150):
        whole = rng.choice((MISSION, PARTS))
        offset = rng.randrange(len(whole))
        typed, kept = (
            rng.choice(["", *"\"'([{}]):,\\.", 'r#"', "/*", "Some("]),
            offset + rng.choice((0, 1, 9, 9999)),
        )
        text = buffers.texts[str(file)] = whole[:offset] + typed + whole[kept:]
        project, source = Project(file, [], buffers), Source(str(file), text)
        start, end, _ = complete(project, source, offset)
        assert start <= offset <= end <= len(text)
        hover(project, source, offset)
        if mention := mention_at(source, offset):
            assert text[mention.start : mention.end] == mention.name
        for fault in project.faults:
            assert all(edit.end <= len(text) for edit in edits_of(fault)) and end_of_word(fault.at) <= len(
                text
            )
