"""A text that is read through a template has the definitions that it has as a file."""

import pytest

from bench.tasks import TASKS, make_task
from content import templates
from content.catalog import load_catalog
from content.errors import ContentError
from content.templates import text_catalog


def as_a_file(text, folder):
    (file := folder / "it.content.ron").write_text(text)
    return load_catalog(file, installed=False).bundles[-1].items


@pytest.mark.parametrize("name", TASKS)
def test_every_layout_is_read_as_its_file_is(name, tmp_path):
    texts = [make_task(name, seed=seed).text for seed in range(6)]
    catalogs = [text_catalog(text) for text in texts]
    assert [each.bundles[-1].items for each in catalogs] == [as_a_file(text, tmp_path) for text in texts]


def test_a_second_layout_is_not_parsed(monkeypatch):
    text_catalog(make_task("dock", seed=0).text)
    monkeypatch.setattr(templates, "parse", None)
    monkeypatch.setattr(templates.Bundle, "read", None)
    assert text_catalog(make_task("dock", seed=1).text).default_scenario


def scenario(name='"A"', ticks="60", goal='r#"say "one" now"#', key='"x + 1"'):
    return f"""[Scenario((id: "a", name: {name}, description: "", cubemap: "", goal: {goal},
        budget: (ticks: {ticks}),
        events: [(name: OnStart, actions: [VariableSet((key: "x", expression: {key}))])]))]"""


@pytest.mark.parametrize(
    "change", [{"name": r'"B \"b\""'}, {"goal": 'r#"say "two" now"#'}, {"key": "7"}, {"key": '"x * 2"'}]
)
def test_any_literal_may_change_and_change_back(change, tmp_path):
    for text in (scenario(), scenario(**change), scenario()):
        assert text_catalog(text).bundles[-1].items == as_a_file(text, tmp_path)


@pytest.mark.parametrize("fault", [{"ticks": "0.5"}, {"key": '"x +"'}, {"name": r'"\q"'}])
def test_a_fault_is_refused_each_time_and_spoils_no_later_text(fault, tmp_path):
    text_catalog(scenario())
    for _ in range(2):
        with pytest.raises(ContentError, match=r"text\.content\.ron:\d"):
            text_catalog(scenario(**fault))
    assert text_catalog(scenario()).bundles[-1].items == as_a_file(scenario(), tmp_path)


@pytest.mark.parametrize(("health", "is_shared"), [(10, True), (20, False)])
def test_designs_are_inherited_only_from_content_with_the_same_parts(health, is_shared):
    section = '[Section((base: (id: "mine", name: "", description: "", health: {}), kind: Hull(())))]'
    first, second = text_catalog(section.format(10)), text_catalog(section.format(health))
    second.inherit_designs(first)
    assert (second.compiled is first.compiled) == is_shared
