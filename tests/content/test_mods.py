import pytest

from content.catalog import load_catalog
from content.errors import ContentError
from tests.content.pieces import findings, section, start, write, write_mod


def part(health):
    return section(health=health)


def order(catalog):
    return [bundle.id for bundle in catalog.bundles[1:]]


def test_a_later_bundle_replaces_an_item_whole(tmp_path):
    mod = write_mod(tmp_path, "m", section(id="light_hull_section", health=7))
    catalog = load_catalog(mods=[mod])
    plate = catalog.ship_design("block_picket").sections[-1]
    assert (plate.base.health, plate.base.link_points) == (7, ())
    assert catalog.content_hash != load_catalog().content_hash
    assert load_catalog().sections["light_hull_section"].base.health == 60


def test_installed_mods_load_first_then_named_ones_then_the_loose_file(tmp_path, installed):
    write_mod(installed, "z", part(1))
    named, loose = (
        write_mod(tmp_path, "a", part(2), start(id="one")),
        write(tmp_path, part(3), start(id="two")),
    )
    catalogs = load_catalog(), load_catalog(None, [named]), load_catalog(loose, [named])
    assert [catalog.sections["part"].base.health for catalog in catalogs] == [1, 2, 3]
    assert [catalog.default_scenario and catalog.default_scenario.id for catalog in catalogs] == [
        None,
        "one",
        "two",
    ]
    assert "part" not in load_catalog(installed=False).sections


def test_a_mod_loads_after_its_dependencies(tmp_path):
    mods = [
        write_mod(tmp_path, "a", needs=["b", "base"]),
        write_mod(tmp_path, "b", needs=["c"]),
        write_mod(tmp_path, "c"),
    ]
    assert order(load_catalog(mods=mods)) == ["c", "b", "a"]


def test_a_working_copy_hides_the_installed_mod(tmp_path, installed):
    write_mod(installed, "m", part(1), start(id="old"))
    catalog = load_catalog(write_mod(tmp_path, "m", start(id="new")))
    assert (catalog.default_scenario.id, "old" in catalog.scenarios) == ("new", False)


def test_the_mod_list_chooses_and_orders_installed_mods(installed):
    for name in "abc":
        write_mod(installed, name)
    entries = [f'(id: "{name}", bundle: "{name}/{name}.bundle.ron")' for name in ("c", "a", "gone")]
    entries += [
        '(id: "base", bundle: "base/base.bundle.ron", base: true)',
        '(id: "out", bundle: "../x.bundle.ron")',
    ]
    (installed / "mods.catalog.ron").write_text(f"(mods: [{', '.join(entries)}])")
    catalog = load_catalog()
    assert (order(catalog), [mod.id for mod in catalog.switched_off]) == (["c", "a"], ["gone", "out"])


def test_broken_mods_are_named_and_switched_off_and_the_rest_load(installed):
    write_mod(installed, "torn", part(1), "Scenario((")
    write_mod(installed, "typo", part(1), "Sceneario(())")
    write_mod(installed, "needy", needs=["torn"])
    write_mod(installed, "lonely", needs=["absent"])
    write_mod(installed, "ouro", needs=["boros"])
    write_mod(installed, "boros", needs=["ouro"])
    write_mod(installed, "base")
    write_mod(installed, "sound", start())
    catalog = load_catalog()
    assert (order(catalog), "part" in catalog.sections) == (["sound"], False)
    for name in ("torn", "typo", "needy", "lonely", "ouro", "boros", "base"):
        assert any(f"the mod `{name}` is switched off" in warning for warning in catalog.warnings)


def test_what_the_user_asked_to_play_is_refused_when_broken(tmp_path):
    with pytest.raises(ContentError, match="`absent` is not installed"):
        load_catalog(write_mod(tmp_path, "m", start(), needs=["absent"]))
    with pytest.raises(ContentError, match="needs exactly one"):
        load_catalog(tmp_path)
    with pytest.raises(ContentError, match="no such mod"):
        load_catalog(mods=[tmp_path / "typo"])


def test_a_repeat_inside_one_bundle_keeps_the_first(tmp_path):
    catalog = load_catalog(write(tmp_path, part(1), part(2)))
    assert catalog.sections["part"].base.health == 1
    assert "is ignored" in catalog.warnings[0]


def test_only_the_base_bundle_sets_the_new_game(tmp_path):
    catalog = load_catalog(
        mods=[write_mod(tmp_path, "m", start(), manifest='new_game_scenario: Some("test")')]
    )
    assert catalog.new_game_scenario != "test"
    assert "ignored outside the base" in catalog.warnings[0]


@pytest.mark.parametrize(
    "path", ["../secret.ron", "{secret}", "link.ron", "door/secret.ron", "..\\\\secret.ron"]
)
def test_a_manifest_cannot_reach_outside_its_folder(tmp_path, path):
    secret = write(tmp_path, start(id="secret"), name="secret.ron")
    mod = write_mod(tmp_path, "m")
    (mod / "link.ron").symlink_to(secret)
    (mod / "door").symlink_to(tmp_path)
    (mod / "m.bundle.ron").write_text(f'(content: ["{path.format(secret=secret)}"])')
    catalog = load_catalog(mods=[mod])
    assert "secret" not in catalog.scenarios
    assert "leads outside the mod's folder" in catalog.warnings[0]


def test_a_manifest_that_links_outside_is_not_read(tmp_path):
    (tmp_path / "private").write_text("hunter2 hunter2")
    (tmp_path / "m").mkdir()
    (tmp_path / "m" / "m.bundle.ron").symlink_to(tmp_path / "private")
    (warning,) = load_catalog(mods=[tmp_path / "m"]).warnings
    assert "links outside" in warning and "hunter2" not in warning


def test_assets_resolve_only_to_files_inside_their_own_bundle(tmp_path):
    art = write_mod(
        tmp_path, "art", start(id="a", sky="self://sky.png#Scene0"), manifest='resources: ["sky.png"]'
    )
    for path in (art / "sky.png", tmp_path / "sky.png"):
        path.write_bytes(b"")
    (art / "link.png").symlink_to(tmp_path / "sky.png")
    (art / "loop.png").symlink_to(art / "loop.png")
    catalog = load_catalog(write(tmp_path, start(sky="self://sky.png")), [art])
    assert catalog.asset_path(catalog.scenarios["a"].cubemap) == art / "sky.png"
    assert catalog.asset_path(catalog.scenarios["test"].cubemap) == tmp_path / "sky.png"
    for relative in (
        "link.png",
        "loop.png",
        "../sky.png",
        str(tmp_path / "sky.png"),
        "no.png",
        "a\0b",
        "x" * 999,
    ):
        assert catalog.asset_path(f"dep://art/{relative}") is None
    assert catalog.asset_path(str(tmp_path / "sky.png")) is None


@pytest.mark.parametrize(
    ("sky", "rules"),
    [
        ("self://sky.png", ["undeclared-resource"]),
        ("dep://other/sky.png", ["undeclared-dependency"]),
        ("base/textures/cubemap.png", ["bare-asset"]),
        ("self://../sky.png", ["outside-folder"]),
        ("dep://base/../../x", ["outside-folder"]),
        ("dep://art/sky.png", []),
        ("dep://base/anything.png", []),
    ],
)
def test_a_mod_declares_the_assets_that_it_uses(tmp_path, sky, rules):
    mod = write_mod(tmp_path, "m", start(sky=sky), needs=["art"])
    assert [finding.rule for finding in findings(mod, [write_mod(tmp_path, "art")])] == rules
